/* Finding lambdas from the data. */
#ifndef RF_SOLVERS_GRID_H
#define RF_SOLVERS_GRID_H

#include "solvers/solve.h"

/* The least lambda at which the l1 penalty leaves every penalised coefficient at rest. */
regfit_status rf_largest_lambda(rf_call *call, rf_problem *problem, double *lambda);

/* The ends of an automatic grid. A ratio of 0 is the default. */
regfit_status rf_grid_ends(rf_call *call, rf_problem *problem, double ratio, double *top,
                           double *bottom);

rf_lambdas rf_log_grid(rf_call *call, double top, double bottom, size_t count);

/* The sum of f |s beta| for each fit, and the lambda at which a LASSO's equals a bound. */
void rf_l1_norms(const rf_problem *problem, const rf_penalty *penalty, const rf_fits *fits,
                 double *norms);
regfit_status rf_lambda_for_l1_norm(rf_call *call, rf_problem *problem, double norm,
                                    double *lambda);

regfit_status rf_lambda_for_degrees_of_freedom(rf_call *call, rf_problem *problem, double degrees,
                                               double *lambda);

#endif
