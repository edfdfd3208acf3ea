#include "resampling.h"

#include "calls.h"

#include <string.h>

/* How often a test's explicit split may list one row. */
enum { MOST_LISTINGS = 3 };

const char *plan_name(plan_kind kind)
{
    static const char *const names[PLAN_KIND_COUNT] = {
        "no plan",        "hold-out",      "K-fold",   "repeated K-fold", "contiguous K-fold",
        "grouped K-fold", "leave-one-out", "fold ids", "time-ordered",    "explicit splits",
    };
    return names[kind];
}

plan_kind draw_plan_kind(generator *random)
{
    return random_between(random, HOLDOUT, EXPLICIT);
}

/* Ids with gaps between them, each used at least once and some much more often. */
static const int64_t *draw_ids(generator *random, size_t rows, size_t distinct)
{
    int64_t *ids = test_allocate(rows, sizeof *ids);
    const size_t *order = random_permutation(random, rows);
    for (size_t i = 0; i < rows; i++)
        ids[order[i]] = 3 * (int64_t)(i % 4 == 3 && i >= distinct ? 0 : i % distinct) + 2;
    return ids;
}

static split new_split(size_t capacity)
{
    return (split){.train = test_allocate(capacity, sizeof(size_t)),
                   .test = test_allocate(capacity, sizeof(size_t))};
}

/* Test sets overlap, and each split leaves some rows unused. */
static split_list draw_splits(generator *random, size_t rows, size_t count)
{
    const split_list list = {test_allocate(count, sizeof(split)), count};
    for (split *next = list.splits; next < list.splits + count; next++) {
        *next = new_split(rows);
        const size_t *order = random_permutation(random, rows);
        for (size_t i = 0; i < rows; i++) {
            if (i % 4 == 1)
                next->test[next->test_count++] = order[i];
            else if (i % 12 != 11)
                next->train[next->train_count++] = order[i];
        }
    }
    return list;
}

resampling draw_resampling(generator *random, plan_kind kind, size_t rows, size_t folds)
{
    resampling rule = {.kind = kind, .folds = folds, .seed = random_bits(random)};
    rule.repeats = random_between(random, 2, 3);
    rule.gap = random_between(random, 0, 1);
    rule.test_fraction = random_uniform(random, 0.15, 0.4);
    if (kind == GROUPED_KFOLD)
        rule.ids = draw_ids(random, rows, folds + (rows - folds) / 2);
    if (kind == FOLD_IDS)
        rule.ids = draw_ids(random, rows, folds);
    if (kind == EXPLICIT)
        rule.given = draw_splits(random, rows, folds);
    return rule;
}

static regfit_status new_explicit_plan(const split_list *list, size_t rows, regfit_plan **plan)
{
    size_t *train_offsets = test_allocate(list->count + 1, sizeof(size_t));
    size_t *test_offsets = test_allocate(list->count + 1, sizeof(size_t));
    for (size_t k = 0; k < list->count; k++) {
        train_offsets[k + 1] = train_offsets[k] + list->splits[k].train_count;
        test_offsets[k + 1] = test_offsets[k] + list->splits[k].test_count;
    }
    size_t *train = test_allocate(train_offsets[list->count], sizeof *train);
    size_t *test = test_allocate(test_offsets[list->count], sizeof *test);
    for (size_t k = 0; k < list->count; k++) {
        const split *next = &list->splits[k];
        memcpy(train + train_offsets[k], next->train, next->train_count * sizeof *train);
        memcpy(test + test_offsets[k], next->test, next->test_count * sizeof *test);
    }
    return regfit_plan_new_explicit(context(), rows, list->count, train_offsets, train,
                                    test_offsets, test, plan);
}

static regfit_status new_plan(const resampling *rule, size_t rows, regfit_plan **plan)
{
    regfit_context *ctx = context();
    switch (rule->kind) {
    case HOLDOUT:
        return regfit_plan_new_holdout(ctx, rule->test_fraction, rule->seed, plan);
    case KFOLD:
        return regfit_plan_new_kfold(ctx, rule->folds, rule->seed, plan);
    case REPEATED_KFOLD:
        return regfit_plan_new_repeated_kfold(ctx, rule->folds, rule->repeats, rule->seed, plan);
    case CONTIGUOUS_KFOLD:
        return regfit_plan_new_contiguous_kfold(ctx, rule->folds, plan);
    case GROUPED_KFOLD:
        return regfit_plan_new_grouped_kfold(ctx, rule->folds, rule->ids, rows, rule->seed, plan);
    case LEAVE_ONE_OUT:
        return regfit_plan_new_leave_one_out(ctx, plan);
    case FOLD_IDS:
        return regfit_plan_new_fold_ids(ctx, rule->ids, rows, plan);
    case TIME_ORDERED:
        return regfit_plan_new_time_ordered(ctx, rule->folds, rule->gap, plan);
    default:
        return new_explicit_plan(&rule->given, rows, plan);
    }
}

bool plan_suits(const resampling *rule, size_t rows)
{
    regfit_plan *plan = NULL;
    size_t count = 0;
    return new_plan(rule, rows, &plan) == REGFIT_OK
           && regfit_plan_split_count(context(), keep_plan(plan), rows, &count) == REGFIT_OK;
}

const regfit_plan *plan_of(const resampling *rule, size_t rows)
{
    if (rule->kind == NO_PLAN)
        return NULL;
    regfit_plan *plan = NULL;
    OK(new_plan(rule, rows, &plan));
    return keep_plan(plan);
}

split_list splits_of(const regfit_plan *plan, size_t rows)
{
    split_list list = {0};
    OK(regfit_plan_split_count(context(), plan, rows, &list.count));
    list.splits = test_allocate(list.count, sizeof(split));
    for (size_t k = 0; k < list.count; k++) {
        split *next = &list.splits[k];
        OK(regfit_plan_split(context(), plan, rows, k, NULL, &next->train_count, NULL,
                             &next->test_count));
        next->train = test_allocate(next->train_count, sizeof(size_t));
        next->test = test_allocate(next->test_count, sizeof(size_t));
        OK(regfit_plan_split(context(), plan, rows, k, next->train, &next->train_count, next->test,
                             &next->test_count));
    }
    return list;
}

/* Writes the places in `rows` of those listed rows that it holds, and counts them. */
static size_t renumber(const size_t *listed, size_t listed_count, const size_t *rows, size_t count,
                       size_t *places)
{
    size_t found = 0;
    for (size_t k = 0; k < listed_count; k++)
        for (size_t i = 0; i < count; i++)
            if (rows[i] == listed[k])
                places[found++] = i;
    return found;
}

resampling narrow_resampling(const resampling *rule, const size_t *rows, size_t count)
{
    resampling narrow = *rule;
    if (rule->ids) {
        int64_t *ids = test_allocate(count, sizeof *ids);
        for (size_t i = 0; i < count; i++)
            ids[i] = rule->ids[rows[i]];
        narrow.ids = ids;
    }
    narrow.given = (split_list){test_allocate(rule->given.count, sizeof(split)), 0};
    for (size_t k = 0; k < rule->given.count; k++) {
        const split *whole = &rule->given.splits[k];
        split part = new_split(count * MOST_LISTINGS);
        part.train_count = renumber(whole->train, whole->train_count, rows, count, part.train);
        part.test_count = renumber(whole->test, whole->test_count, rows, count, part.test);
        if (part.test_count > 0)
            narrow.given.splits[narrow.given.count++] = part;
    }
    return narrow;
}
