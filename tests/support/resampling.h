/* A plan as plain values, so that tests can draw one, list its splits and narrow it to some rows.
 */
#ifndef TESTS_RESAMPLING_H
#define TESTS_RESAMPLING_H

#include "random.h"

#include <regfit.h>

typedef enum plan_kind {
    NO_PLAN,
    HOLDOUT,
    KFOLD,
    REPEATED_KFOLD,
    CONTIGUOUS_KFOLD,
    GROUPED_KFOLD,
    LEAVE_ONE_OUT,
    FOLD_IDS,
    TIME_ORDERED,
    EXPLICIT,
    PLAN_KIND_COUNT
} plan_kind;

typedef struct split {
    size_t *train, *test;
    size_t train_count, test_count;
} split;

typedef struct split_list {
    split *splits;
    size_t count;
} split_list;

typedef struct resampling {
    plan_kind kind;
    size_t folds, repeats, gap;
    double test_fraction;
    uint64_t seed;
    const int64_t *ids; /* groups or folds */
    split_list given;
} resampling;

const char *plan_name(plan_kind kind);
plan_kind draw_plan_kind(generator *random);

/* A plan of that kind with about this many folds. */
resampling draw_resampling(generator *random, plan_kind kind, size_t rows, size_t folds);

/* Whether the library takes the plan for this many rows. */
bool plan_suits(const resampling *rule, size_t rows);

/* NULL for NO_PLAN. */
const regfit_plan *plan_of(const resampling *rule, size_t rows);
split_list splits_of(const regfit_plan *plan, size_t rows);

/* The plan for a problem made of the listed rows, which must ascend. */
resampling narrow_resampling(const resampling *rule, const size_t *rows, size_t count);

#endif
