/* What removing each of a block of rows does to a solved active set, as long as no variable enters
 * or leaves. A removal takes a rank-one update from the tableau, and may change the penalty. */
#ifndef RF_RESAMPLING_REMOVALS_H
#define RF_RESAMPLING_REMOVALS_H

#include "resampling/leave_one_out.h"
#include "solvers/active_set.h"

enum { RF_REMOVALS_AT_ONCE = 48 };

typedef struct rf_removal {
    rf_vec x;
    rf_dd y;
    double weight;
    rf_dd inflation; /* the row's distance from the others' mean, over that from the mean of all */
    rf_dd removed;   /* the weight of the outer product that the Gram loses */
    bool is_fragile; /* too little is left without it, so it must be refitted */
    /* Its own penalty less that of all the rows, for a lambda of 1. Empty if they are the same. */
    rf_vec extra_l1, extra_l2;

    /* These hold for the current block and lambda. */
    rf_vec active_x, z; /* z is x as the tableau sees it */
    rf_dd residual, factor;
    rf_vec move; /* of the active set's target */
    bool is_sound, is_settled;
} rf_removal;

typedef struct rf_removals {
    const rf_objective *objective;
    const rf_moments *normal;
    const rf_active_set *whole;
    bool is_constant; /* the penalty */
    rf_removal *rows;
    double lambda;

    rf_penalty own;
    double *squares;
    rf_mat active_x, z, moves, pulls, changes, ridges;
    rf_vec is_active, is_fixed, signs, least_pull;
} rf_removals;

/* `penalty` is that of all the rows, or NULL if no removal changes it. */
rf_removals rf_removals_new(rf_call *call, const rf_objective *objective, const rf_moments *normal,
                            const rf_active_set *whole, const rf_penalty *penalty,
                            const rf_loo_rows *rows);

/* Leaves the penalty without this row in `own`. Returns false if a column's spread all but vanishes
 * with the row, which leaves it no digits. */
bool rf_removals_find_penalty(rf_removals *all, const rf_removal *r);

/* Call when the whole is solved at a new lambda, and its tableau settled and filled in. */
void rf_removals_aim(rf_removals *all, double lambda);

/* Finds the moves of up to RF_REMOVALS_AT_ONCE rows. One that is not sound needs a refit, and one
 * that has not settled still has an error. */
void rf_removals_follow(rf_removals *all, size_t first, size_t count);

#endif
