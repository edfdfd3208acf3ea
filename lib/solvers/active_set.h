/* The exact solver for LASSO, elastic net and bounds. It minimises
 *
 *     beta'G beta / 2 - beta'c + sum l1 |beta| + sum l2 beta^2 / 2,    lower <= beta <= upper.
 *
 * Each coefficient is either fixed at a kink (0 or a bound) or free between two. With that choice
 * made the problem is linear, and the tableau solves it; a pivot changes the choice. Every step
 * lowers the objective, and the result is checked against the true gradient. */
#ifndef RF_SOLVERS_ACTIVE_SET_H
#define RF_SOLVERS_ACTIVE_SET_H

#include "solvers/tableau.h"

/* Leaves 9 digits in the coefficients, in the worst direction. */
#define RF_LASSO_AMPLIFICATION 1e7

typedef struct rf_active_set {
    /* The problem. The caller fills in the arrays, and changes l1 and l2 between solves. */
    size_t size;
    rf_mat gram;
    rf_vec xy;
    double y_norm;
    double *l1, *l2, *lower, *upper;
    double *norm;         /* of each column; one with 0 is left alone */
    double amplification; /* the most that plain precision may be asked to bear */
    /* The problem is that of G - removed_weight x x' and c - removed_weight x y, if x is set. */
    rf_vec removed_x;
    rf_dd removed_y, removed_weight;

    /* The solution. */
    rf_vec beta;
    double kkt_residual;
    bool met_dependence;

    /* Where each variable is headed: a free one's coefficient, a fixed one's gradient. The solution
     * is optimal when all of them are between `low` and `high`. */
    rf_vec target;
    double *low, *high;

    rf_tableau tableau;
    bool is_built;
    double *built_l2; /* the l2 that is in the tableau, which may lag behind */
    size_t lagging_rounds;
    rf_vec gradient; /* c - G beta */
    double *side;    /* the sign of a free coefficient */
    double *point;   /* the free coefficients on their way to the target */
    double *tolerance;
    rf_vec trial;
} rf_active_set;

/* With room for `capacity` variables, and no bounds. */
rf_active_set rf_active_set_new(rf_call *call, size_t capacity, bool precise);

/* Takes the problem's matrix, and starts from `beta`, which is moved within the bounds. */
void rf_active_set_start(rf_active_set *set, rf_mat gram, size_t size);

/* Solves, from the last solution. Returns RF_IMPRECISE if the precision is not enough. */
regfit_status rf_active_set_solve(rf_call *call, rf_active_set *set);

/* Makes `target` optimal, where the tableau is exact for the problem. Nothing is checked. */
regfit_status rf_active_set_pivot(rf_active_set *set);

/* Takes in variables whose rows of the Gram, and other entries, the caller has just written over
 * fixed ones at 0 or past the end. Column c of `products` is the Gram's column slots[c]. */
void rf_active_set_admit(rf_call *call, rf_active_set *set, size_t size, const size_t *slots,
                         size_t count, rf_mat products);

/* Makes `set` a copy of a solved one, with a settled tableau, that it can change freely. */
void rf_active_set_fork(rf_active_set *set, const rf_active_set *parent);

/* The gradient that the penalty asks of a coefficient at `beta` that is moving to one side. */
static inline double rf_slope(double l1, double beta, double direction)
{
    return beta > 0.0 || (beta == 0.0 && direction > 0.0) ? l1 : -l1;
}

/* Sets `low` and `high` for a variable, from its state. */
void rf_active_set_bound(rf_active_set *set, size_t j);

#endif
