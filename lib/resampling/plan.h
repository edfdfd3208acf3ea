#ifndef RF_RESAMPLING_PLAN_H
#define RF_RESAMPLING_PLAN_H

#include "core/call.h"

typedef enum rf_plan_kind {
    RF_PLAN_HOLDOUT,
    RF_PLAN_SHUFFLED,
    RF_PLAN_CONTIGUOUS,
    RF_PLAN_GROUPED,
    RF_PLAN_LEAVE_ONE_OUT,
    RF_PLAN_FOLD_IDS,
    RF_PLAN_TIME_ORDERED,
    RF_PLAN_EXPLICIT
} rf_plan_kind;

/* It makes `layers` times `folds` splits, where a layer is one dealing of the rows. Explicit splits
 * that amount to fold ids or to leave-one-out become those, and so get their shortcuts. */
struct regfit_plan {
    rf_plan_kind kind;
    size_t folds, layers;
    size_t rows; /* of the dataset that it was made for; 0 if any will do */
    size_t gap;
    double test_fraction;
    uint64_t seed;
    size_t *labels; /* for each layer and row, its fold or its group, counted from 0 */
    size_t label_count;
    size_t *train_offsets, *train, *test_offsets, *test; /* each split's rows ascend */
};

regfit_status rf_plan_publish(regfit_context *ctx, const regfit_plan *plan, regfit_plan **copy);

/* Replaces ids by their ranks among the distinct ones, and counts those. */
size_t *rf_rank_ids(rf_call *call, const int64_t *ids, size_t count, size_t *distinct);

void rf_sort_rows(size_t *rows, size_t count);

#endif
