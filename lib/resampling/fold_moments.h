/* The training and test moments of each fold of a partition. */
#ifndef RF_RESAMPLING_FOLD_MOMENTS_H
#define RF_RESAMPLING_FOLD_MOMENTS_H

#include "resampling/folds.h"
#include "solvers/problem.h"

/* The most folds whose moments are held side by side. One pass over the rows serves this many,
 * two passes the square of it, and so on. */
enum { RF_FOLDS_IN_HAND = 16 };

typedef struct rf_fold_visitor {
    /* Called for each fold that has weight, perhaps for several at once. */
    regfit_status (*visit)(rf_call *call, void *user, size_t split, const rf_moments *train,
                           const rf_moments *test);
    void *user;
    double flops; /* of one visit */
} rf_fold_visitor;

/* Visits the cells before `visited`, numbering them from `first_split`. If there is a key, the
 * problem keeps the moments under it. */
regfit_status rf_visit_cells(rf_call *call, rf_problem *problem, const rf_cells *cells,
                             const void *key, size_t visited, size_t first_split,
                             const rf_fold_visitor *visitor);

/* Visits every split of a plan, whether or not its layers are partitions. */
regfit_status rf_visit_splits(rf_call *call, rf_problem *problem, const rf_splits *splits,
                              const rf_fold_visitor *visitor);

/* Reads the rows into the problem's store now, if they would be kept there, so that work that only
 * needs their total does not take a pass of its own. */
regfit_status rf_keep_fold_moments(rf_call *call, rf_problem *problem, const rf_splits *splits);

#endif
