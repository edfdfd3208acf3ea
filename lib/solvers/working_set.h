/* One training set's LASSO, restricted to the features that are likely to be in the model. */
#ifndef RF_SOLVERS_WORKING_SET_H
#define RF_SOLVERS_WORKING_SET_H

#include "solvers/active_set.h"
#include "solvers/column_routes.h"

#define RF_VACANT SIZE_MAX

/* The most lambdas that are solved in one round. */
enum { RF_MOST_AHEAD = 8 };

typedef struct rf_working_set {
    const rf_problem *problem;
    const rf_weighting *training;
    rf_penalty penalty;
    bool *is_member;
    double *beta; /* the last solution, for all the features */
    double *rate; /* how fast it was changing with lambda */
    double lambda;
    size_t count, *members; /* ascending */

    /* This round's lambdas and solutions. Row c of the coefficients is for members[c]. */
    rf_lambdas lambdas;
    rf_mat coefficients;
    double kkt_residuals[RF_MOST_AHEAD];
    rf_arena round;

    /* While there are few enough members, each has a slot in a Gram matrix. */
    size_t tableau_limit, capacity, *slots;
    bool has_tableau;
    rf_active_set set;
    rf_arena store;
} rf_working_set;

rf_working_set rf_working_set_new(rf_call *call, const rf_problem *problem,
                                  const rf_weighting *training);

/* Whether `is_member` now marks too many features for a tableau. */
bool rf_working_set_needs_descent(rf_working_set *w);

/* Solves a round on the marked features. A team is one set, or up to RF_LANES that need descent,
 * which then pool their members. */
regfit_status rf_working_sets_solve(rf_call *call, rf_working_set *const *team, size_t count);
regfit_status rf_working_sets_descend(rf_call *call, rf_working_set *const *team, size_t count);

#endif
