/* OLS and ridge from the normal equations (G + diag(ridge)) beta = X'y. */
#ifndef RF_SOLVERS_LEAST_SQUARES_H
#define RF_SOLVERS_LEAST_SQUARES_H

#include "data/moments.h"
#include "solvers/tableau.h"

typedef struct rf_elimination {
    rf_tableau tableau; /* of the features and y, swept on a largest independent set of features */
    size_t features, rank;
    /* A row for each dependent feature other than the constant ones, which combines the features
     * into 0. Entries that are only rounding error are exactly 0. */
    rf_mat null_space;
    size_t nullity;
    double amplification; /* the largest of any pivot */
} rf_elimination;

/* `normal` is about the means, or about 0 without an intercept. `ridge` covers y too, with 0, and
 * may be NULL. Features are preferred by the norm left in them over `metric`, or over their own
 * norm if that is NULL. In plain precision it returns RF_IMPRECISE past `limit`, so the nullity is
 * 0. */
regfit_status rf_eliminate(rf_call *call, const rf_moments *normal, const double *ridge,
                           const double *metric, double limit, rf_elimination *result);

/* Removes from a vector its part in the null space, to leave the least sum of metric v^2. A NULL
 * metric is all 1. */
regfit_status rf_project_out(rf_call *call, const rf_elimination *e, const double *metric,
                             rf_vec v);

/* Writes the solution of least norm in the metric. */
regfit_status rf_least_norm_solution(rf_call *call, rf_elimination *e, const double *metric,
                                     rf_vec beta);

#endif
