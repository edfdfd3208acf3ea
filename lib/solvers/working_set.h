/* One training set's LASSO, restricted to the features that are likely to be in the model. */
#ifndef RF_SOLVERS_WORKING_SET_H
#define RF_SOLVERS_WORKING_SET_H

#include "solvers/active_set.h"
#include "solvers/column_routes.h"

#define RF_VACANT SIZE_MAX

typedef struct rf_working_set {
    const rf_problem *problem;
    const rf_weighting *training;
    rf_penalty penalty;
    bool *is_member;
    double *beta; /* the last solution, for all the features */
    double *rate; /* how fast it was changing with lambda */
    double lambda;
    size_t count, *members; /* ascending */

    /* While there are few enough members, each has a slot in a Gram matrix. */
    size_t tableau_limit, capacity, *slots;
    bool has_tableau;
    rf_active_set set;
    rf_arena store;
} rf_working_set;

rf_working_set rf_working_set_new(rf_call *call, const rf_problem *problem,
                                  const rf_weighting *training);

/* Solves on the features that `is_member` now marks. Row c of `coefficients`, which is made here,
 * is for members[c]. */
regfit_status rf_working_set_solve(rf_call *call, rf_working_set *w, rf_lambdas lambdas,
                                   rf_mat *coefficients, double *kkt_residuals);

#endif
