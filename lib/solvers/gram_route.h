/* Any objective, from the moments of the rows to fit. */
#ifndef RF_SOLVERS_GRAM_ROUTE_H
#define RF_SOLVERS_GRAM_ROUTE_H

#include "solvers/active_set.h"
#include "solvers/ridge.h"

regfit_status rf_gram_solve(rf_call *call, const rf_objective *objective, const rf_moments *moments,
                            rf_lambdas lambdas, const rf_demand *demand, rf_fits *fits);

/* An active set on all the features, with no penalty yet. */
rf_active_set rf_gram_active_set(rf_call *call, const rf_objective *objective,
                                 const rf_moments *normal);
void rf_gram_set_lambda(rf_active_set *set, const rf_penalty *penalty, double lambda);

#endif
