/* One training set's fit, kept so that the effect of adding or removing any feature is at hand.
 *
 * It holds the active rows of the tableau T (see solvers/tableau.h), and so never needs all of G.
 * Column j of those rows defines a combination u_j of the data's columns: for y, the residual; for
 * an inactive feature, what the active ones leave of it. Moving feature j in or out changes the
 * residual by -d u_j, where d = T_jy / T_jj. With H the test rows' products and M_ij = u_i'H u_j,
 * the test error becomes M_yy - 2 d M_jy + d^2 M_jj. */
#ifndef RF_SELECTION_REGRESSION_H
#define RF_SELECTION_REGRESSION_H

#include "solvers/tableau.h"

typedef struct rf_regression {
    size_t size; /* the features and y */
    bool precise, has_test;
    rf_mat train, test; /* G and H in full, where there is room for them */
    rf_vec train_y, test_y, train_diagonal, test_diagonal;
    double *ridge;
    double *uncertain_square; /* what the rounding errors in a column of G are relative to */
    double weight, test_weight;

    size_t count, capacity, *active;
    rf_mat rows, test_rows;             /* of T and of H, for the active features */
    rf_vec is_inactive, pivots, with_y; /* T_jj and T_jy */
    rf_vec test_squares, test_with_y;   /* M_jj and M_jy */
    double scale;                       /* of the terms that cancel in the error */
    double amplification;
    bool *is_redundant; /* in the set but not active, since it adds nothing */
    size_t redundant;
    rf_mat work;
    rf_arena *store;
} rf_regression;

/* Takes its memory from `store`, now and as it grows. The caller fills in the problem. */
rf_regression rf_regression_new(rf_call *call, rf_arena *store, size_t features, bool precise,
                                bool has_test);

/* Starts from no features. */
void rf_regression_reset(rf_regression *r);

typedef enum rf_verdict {
    RF_MOVES,        /* the formulas hold */
    RF_ADDS_NOTHING, /* it is constant, or depends on the active features in the test rows too */
    RF_IN_DOUBT      /* only a refit can tell */
} rf_verdict;

rf_verdict rf_regression_judge(const rf_regression *r, size_t feature);

/* Moves a feature that RF_MOVES. To add one, its rows of G and H are needed. */
void rf_regression_move(rf_call *call, rf_regression *r, size_t feature, rf_vec train_row,
                        rf_vec test_row);

/* Brings the errors up to date after some moves. */
void rf_regression_refresh(rf_regression *r);

/* The error, on the test rows if there are any and otherwise the RSS: now, and after moving some
 * features. The latter returns false if it is in doubt. */
typedef struct rf_outcome {
    double error, scale;
    size_t moved; /* the change in rank */
} rf_outcome;

rf_outcome rf_regression_outcome(const rf_regression *r);
bool rf_regression_try(rf_call *call, rf_regression *r, const size_t *features, size_t count,
                       rf_outcome *outcome);

/* Row i of `out` becomes the u_j of row i of the block, and leverages[i] its x'inv(G)x. */
void rf_regression_transform(rf_call *call, const rf_regression *r, rf_mat block, size_t count,
                             rf_mat out, rf_vec leverages);

#endif
