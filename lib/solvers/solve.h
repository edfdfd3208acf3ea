/* Fitting a problem's rows, by whichever route suits it. */
#ifndef RF_SOLVERS_SOLVE_H
#define RF_SOLVERS_SOLVE_H

#include "solvers/ridge.h"

/* Makes the fits. The demand's `allows_dependence` is the problem's to set. */
regfit_status rf_solve(rf_call *call, rf_problem *problem, rf_lambdas lambdas, rf_demand demand,
                       rf_fits *fits);

/* One attempt, which may ask to be escalated. */
regfit_status rf_attempt_solve(rf_call *call, rf_problem *problem, rf_lambdas lambdas,
                               rf_demand demand, rf_fits *fits);

/* How many of the lambdas take the first one's route. Any others are 0, and make a LASSO OLS. */
size_t rf_leading_lambdas(const rf_objective *objective, rf_lambdas lambdas);

/* The penalty on the problem's rows and, if asked, the gradient -d(RSS / 2) at one fit, or at 0 if
 * there is none. */
typedef struct rf_outlook {
    rf_penalty penalty;
    double *squares, *gradient;
    uint64_t rows;
} rf_outlook;

regfit_status rf_problem_outlook(rf_call *call, rf_problem *problem, bool with_gradient,
                                 const rf_fits *fit, rf_outlook *outlook);

#endif
