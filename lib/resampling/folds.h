/* A plan applied to some rows. */
#ifndef RF_RESAMPLING_FOLDS_H
#define RF_RESAMPLING_FOLDS_H

#include "data/accumulate.h"
#include "resampling/plan.h"

typedef struct rf_splits {
    const regfit_plan *plan;
    rf_rows rows;
    size_t count, folds;       /* in all, and in each layer */
    size_t repeats;            /* equal runs of splits, each with a standard error of its own */
    const size_t *first_layer; /* the fold of each position, if the plan deals the rows */
    /* For a learning curve: each training set is cut to this many rows, chosen by the seed. */
    size_t sample_size;
    uint64_t sample_seed;
} rf_splits;

/* A NULL plan means a stream's folds, and is refused for other data. */
regfit_status rf_splits_new(rf_call *call, const regfit_plan *plan, const regfit_dataset *data,
                            rf_rows rows, rf_splits *splits);

/* Whether each layer tests on each of its folds, and trains on all the others. */
static inline bool rf_splits_are_partitions(const rf_splits *splits)
{
    return splits->first_layer && splits->plan->kind != RF_PLAN_HOLDOUT && !splits->sample_size;
}

rf_cells rf_splits_layer(rf_call *call, const rf_splits *splits, size_t layer);

/* Both have an index. */
void rf_splits_rows(rf_call *call, const rf_splits *splits, size_t split, rf_rows *train,
                    rf_rows *test);

/* About how many rows a training set has. */
size_t rf_splits_training_size(const rf_splits *splits);

/* Runs a function on each split whose test rows have weight, perhaps on several at once. A run
 * takes about `flops`. */
typedef regfit_status (*rf_split_fn)(rf_call *call, void *user, size_t split, rf_rows train,
                                     rf_rows test);
regfit_status rf_for_each_split(rf_call *call, const rf_splits *splits, const regfit_dataset *data,
                                double flops, rf_split_fn run, void *user);

/* Whether any of the rows has weight. */
bool rf_has_weight(const regfit_dataset *data, rf_rows rows);

regfit_status rf_refuse_weightless_training(regfit_context *ctx, size_t split);

#endif
