/* The routes that never hold all the features' products. They fit several training sets at once,
 * and hand over each solution with its residuals on every row, which is all that a test needs. */
#ifndef RF_SOLVERS_COLUMN_ROUTES_H
#define RF_SOLVERS_COLUMN_ROUTES_H

#include "data/columns.h"
#include "solvers/problem.h"

/* The most training sets that are in hand at once. */
enum { RF_SETS_IN_HAND = 12 };

/* Features that are not listed have a coefficient of 0. */
typedef struct rf_solution {
    size_t set, lambda; /* which */
    const rf_weighting *training;
    size_t count;
    const size_t *features;
    rf_mat coefficients, residuals; /* this solution is their first column */
    double offset; /* the fit's value at the means of the features, less the mean of y */
    double kkt_residual;
} rf_solution;

/* Solutions for different sets may arrive at the same time. */
typedef struct rf_sink {
    void (*take)(rf_call *call, void *user, const rf_solution *solution);
    void *user;
} rf_sink;

regfit_status rf_working_set_paths(rf_call *call, const rf_problem *problem,
                                   const rf_weighting *sets, size_t set_count, rf_lambdas lambdas,
                                   rf_sink sink);
regfit_status rf_conjugate_paths(rf_call *call, const rf_problem *problem, const rf_weighting *sets,
                                 size_t set_count, rf_lambdas lambdas, rf_sink sink);

/* Returns the residuals of some solutions, and writes their offsets. */
rf_mat rf_column_residuals(rf_call *call, const rf_problem *problem, const rf_weighting *training,
                           const size_t *features, size_t count, rf_mat coefficients, size_t width,
                           double *offsets);

/* Weighs the sets, and takes the route that the first lambda needs. */
regfit_status rf_column_paths(rf_call *call, const rf_problem *problem, const rf_rows *sets,
                              size_t set_count, rf_lambdas lambdas, rf_sink sink);

#endif
