/* Leave-one-out from the fit on all rows. Removing a row takes one outer product from the Gram,
 * which changes its residual to e / (1 - h), where h is its leverage. */
#ifndef RF_RESAMPLING_LEAVE_ONE_OUT_H
#define RF_RESAMPLING_LEAVE_ONE_OUT_H

#include "resampling/scorecard.h"
#include "solvers/problem.h"

/* Where 1 - h is below this, the quotient has lost too many digits, and the row is refitted. */
#define RF_LEAST_SLACK 0.03

/* Leaves the card empty if there is no shortcut. Unless it keeps the rows as splits, the card has
 * one split that stands for them all. */
regfit_status rf_leave_one_out(rf_call *call, rf_problem *problem, rf_lambdas lambdas,
                               bool keeps_rows, rf_scorecard *card);

/* The weight that the penalty sees whichever row is left out. 0 if the penalty depends on the row,
 * through the scales or through unequal weights on the mean scale. */
double rf_constant_penalty_weight(const rf_problem *problem, double lambda);

/* Some rows, about the point that the fit on all rows passes through. */
typedef struct rf_loo_rows {
    rf_mat block;
    const double *weights;
    size_t count;
} rf_loo_rows;

rf_loo_rows rf_loo_load(rf_call *call, const rf_problem *problem, rf_vec center, size_t first,
                        size_t count);

/* For any objective. Writes each row's held-out residual at each lambda, or NaN to have it
 * refitted. */
regfit_status rf_loo_by_pivoting(rf_call *call, const rf_problem *problem, const rf_moments *normal,
                                 double constant_weight, rf_lambdas lambdas,
                                 const rf_loo_rows *rows, rf_mat residuals);

/* For wide OLS and ridge with a constant penalty. The residuals have a row for each of the
 * problem's, and are left empty if they cannot be had. */
regfit_status rf_loo_by_dual(rf_call *call, const rf_problem *problem, double constant_weight,
                             rf_lambdas lambdas, rf_mat *residuals);

#endif
