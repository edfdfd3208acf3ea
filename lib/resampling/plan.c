#include "resampling/plan.h"

#include "core/handle.h"
#include "core/limits.h"
#include "core/memory.h"
#include "data/dataset.h"
#include "model/spec.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

regfit_status rf_plan_publish(regfit_context *ctx, const regfit_plan *plan, regfit_plan **copy)
{
    const bool is_explicit = plan->kind == RF_PLAN_EXPLICIT;
    const rf_member members[] = {
        RF_MEMBER(plan, labels, plan->layers * plan->rows),
        RF_MEMBER(plan, train_offsets, plan->folds + 1),
        RF_MEMBER(plan, test_offsets, plan->folds + 1),
        RF_MEMBER(plan, train, is_explicit ? plan->train_offsets[plan->folds] : 0),
        RF_MEMBER(plan, test, is_explicit ? plan->test_offsets[plan->folds] : 0)};
    *copy = rf_handle_copy(ctx, plan, sizeof *plan, members, RF_COUNT(members));
    return rf_handle_status(*copy);
}

void regfit_plan_free(regfit_plan *plan)
{
    rf_handle_free(plan);
}

static regfit_status check_splits(regfit_context *ctx, const char *name, size_t count,
                                  size_t fewest, size_t repeats)
{
    if (count < fewest)
        return RF_INVALID(ctx, "%s is %zu, but must be at least %zu", name, count, fewest);
    if (repeats == 0)
        return RF_INVALID(ctx, "repeats is 0");
    if (count > RF_MAX_SPLITS / repeats)
        return RF_FAIL(ctx, REGFIT_ERROR_LIMIT,
                       "%s is %zu, with %zu repeats, past the limit of %d splits", name, count,
                       repeats, RF_MAX_SPLITS);
    return REGFIT_OK;
}

regfit_status regfit_plan_new_holdout(regfit_context *ctx, double test_fraction, uint64_t seed,
                                      regfit_plan **plan)
{
    RF_REQUIRE_RESULT(ctx, plan);
    if (!(test_fraction > 0.0 && test_fraction < 1.0))
        return RF_INVALID(ctx, "test_fraction is %g, but must lie between 0 and 1", test_fraction);
    return rf_plan_publish(ctx,
                           &(regfit_plan){.kind = RF_PLAN_HOLDOUT,
                                          .folds = 1,
                                          .layers = 1,
                                          .test_fraction = test_fraction,
                                          .seed = seed},
                           plan);
}

regfit_status regfit_plan_new_repeated_kfold(regfit_context *ctx, size_t folds, size_t repeats,
                                             uint64_t seed, regfit_plan **plan)
{
    RF_REQUIRE_RESULT(ctx, plan);
    RF_TRY(check_splits(ctx, "folds", folds, 2, repeats));
    return rf_plan_publish(
        ctx,
        &(regfit_plan){.kind = RF_PLAN_SHUFFLED, .folds = folds, .layers = repeats, .seed = seed},
        plan);
}

regfit_status regfit_plan_new_kfold(regfit_context *ctx, size_t folds, uint64_t seed,
                                    regfit_plan **plan)
{
    return regfit_plan_new_repeated_kfold(ctx, folds, 1, seed, plan);
}

regfit_status regfit_plan_new_contiguous_kfold(regfit_context *ctx, size_t folds,
                                               regfit_plan **plan)
{
    RF_REQUIRE_RESULT(ctx, plan);
    RF_TRY(check_splits(ctx, "folds", folds, 2, 1));
    return rf_plan_publish(
        ctx, &(regfit_plan){.kind = RF_PLAN_CONTIGUOUS, .folds = folds, .layers = 1}, plan);
}

regfit_status regfit_plan_new_leave_one_out(regfit_context *ctx, regfit_plan **plan)
{
    RF_REQUIRE_RESULT(ctx, plan);
    return rf_plan_publish(ctx, &(regfit_plan){.kind = RF_PLAN_LEAVE_ONE_OUT, .layers = 1}, plan);
}

regfit_status regfit_plan_new_time_ordered(regfit_context *ctx, size_t splits, size_t gap,
                                           regfit_plan **plan)
{
    RF_REQUIRE_RESULT(ctx, plan);
    RF_TRY(check_splits(ctx, "splits", splits, 1, 1));
    return rf_plan_publish(
        ctx, &(regfit_plan){.kind = RF_PLAN_TIME_ORDERED, .folds = splits, .layers = 1, .gap = gap},
        plan);
}

static int compare_ids(const void *a, const void *b)
{
    const int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

static int compare_rows(const void *a, const void *b)
{
    const size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

void rf_sort_rows(size_t *rows, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (rows[i] < rows[i - 1]) {
            qsort(rows, count, sizeof *rows, compare_rows);
            return;
        }
}

size_t *rf_rank_ids(rf_call *call, const int64_t *ids, size_t count, size_t *distinct)
{
    size_t *ranks = RF_NEW(call, size_t, count);
    uint64_t largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = (uint64_t)ids[i] > largest ? (uint64_t)ids[i] : largest;
    const rf_arena mark = rf_mark(call);
    *distinct = 0;
    if (largest <= count) {
        size_t *rank_of = RF_ZEROS(call, size_t, (size_t)largest + 1);
        for (size_t i = 0; i < count; i++)
            rank_of[ids[i]] = 1;
        for (size_t id = 0; id <= largest; id++)
            rank_of[id] = rank_of[id] ? (*distinct)++ : 0;
        for (size_t i = 0; i < count; i++)
            ranks[i] = rank_of[ids[i]];
    } else {
        int64_t *sorted = memcpy(RF_NEW(call, int64_t, count), ids, count * sizeof *ids);
        qsort(sorted, count, sizeof *sorted, compare_ids);
        for (size_t i = 0; i < count; i++)
            if (i == 0 || sorted[i] != sorted[*distinct - 1])
                sorted[(*distinct)++] = sorted[i];
        for (size_t i = 0; i < count; i++)
            ranks[i] =
                (size_t)((int64_t *)bsearch(&ids[i], sorted, *distinct, sizeof *sorted, compare_ids)
                         - sorted);
    }
    rf_rewind(call, mark);
    return ranks;
}

static regfit_status new_grouped(rf_call *call, regfit_plan *made, const int64_t *group_ids,
                                 regfit_plan **plan)
{
    made->labels = rf_rank_ids(call, group_ids, made->rows, &made->label_count);
    if (made->label_count < made->folds)
        return RF_INVALID(call->ctx, "folds is %zu, but group_ids has only %zu groups", made->folds,
                          made->label_count);
    return rf_plan_publish(call->ctx, made, plan);
}

regfit_status regfit_plan_new_grouped_kfold(regfit_context *ctx, size_t folds,
                                            const int64_t *group_ids, size_t rows, uint64_t seed,
                                            regfit_plan **plan)
{
    RF_REQUIRE_RESULT(ctx, plan);
    RF_REQUIRE(ctx, group_ids);
    RF_TRY(check_splits(ctx, "folds", folds, 2, 1));
    RF_TRY(rf_check_row_count(ctx, rows, RF_MAX_ROWS));
    regfit_plan made = {
        .kind = RF_PLAN_GROUPED, .folds = folds, .layers = 1, .rows = rows, .seed = seed};
    RF_RETURN_CALL(ctx, new_grouped(call, &made, group_ids, plan));
}

static regfit_status publish_fold_ids(regfit_context *ctx, size_t *labels, size_t rows,
                                      size_t folds, size_t layers, regfit_plan **plan)
{
    regfit_plan made = {.kind = RF_PLAN_FOLD_IDS, .folds = folds, .layers = layers, .rows = rows};
    bool is_row_by_row = folds == rows && layers == 1;
    for (size_t i = 0; is_row_by_row && i < rows; i++)
        is_row_by_row = labels[i] == i;
    made.kind = is_row_by_row ? RF_PLAN_LEAVE_ONE_OUT : RF_PLAN_FOLD_IDS;
    made.labels = is_row_by_row ? NULL : labels;
    return rf_plan_publish(ctx, &made, plan);
}

static regfit_status new_fold_ids(rf_call *call, const int64_t *fold_ids, size_t rows,
                                  regfit_plan **plan)
{
    for (size_t i = 0; i < rows; i++)
        if (fold_ids[i] < 0)
            return RF_INVALID(call->ctx, "fold_ids is negative (%" PRId64 ") at row %zu",
                              fold_ids[i], i);
    size_t folds = 0;
    size_t *labels = rf_rank_ids(call, fold_ids, rows, &folds);
    if (folds < 2)
        return RF_INVALID(call->ctx,
                          "fold_ids has only one fold, which leaves no rows to train on");
    return publish_fold_ids(call->ctx, labels, rows, folds, 1, plan);
}

regfit_status regfit_plan_new_fold_ids(regfit_context *ctx, const int64_t *fold_ids, size_t rows,
                                       regfit_plan **plan)
{
    RF_REQUIRE_RESULT(ctx, plan);
    RF_REQUIRE(ctx, fold_ids);
    RF_TRY(rf_check_row_count(ctx, rows, RF_MAX_ROWS));
    RF_RETURN_CALL(ctx, new_fold_ids(call, fold_ids, rows, plan));
}

/* Copies one side of the splits, with each split's rows in order. */
static regfit_status read_side(rf_call *call, regfit_plan *plan, const char *name,
                               const size_t *offsets, const size_t *rows, size_t *own_offsets,
                               size_t **own_rows)
{
    if (!offsets || !rows)
        return RF_INVALID(call->ctx, "%s%s is NULL", name, offsets ? "" : "_offsets");

    for (size_t s = 0; s < plan->folds; s++) {
        if (offsets[s + 1] <= offsets[s] || offsets[s + 1] > PTRDIFF_MAX / sizeof *rows)
            return RF_INVALID(call->ctx,
                              "%s_offsets goes from %zu to %zu at split %zu, which must have rows",
                              name, offsets[s], offsets[s + 1], s);
        own_offsets[s + 1] = offsets[s + 1] - offsets[0];
    }
    *own_rows = RF_NEW(call, size_t, own_offsets[plan->folds]);
    for (size_t s = 0; s < plan->folds; s++) {
        for (size_t at = offsets[s]; at < offsets[s + 1]; at++) {
            if (rows[at] >= plan->rows)
                return RF_INVALID(call->ctx,
                                  "%s is %zu at position %zu, in split %zu, but there are %zu rows",
                                  name, rows[at], at, s, plan->rows);
            (*own_rows)[at - offsets[0]] = rows[at];
        }
        rf_sort_rows(*own_rows + own_offsets[s], offsets[s + 1] - offsets[s]);
    }
    return REGFIT_OK;
}

/* Tells whether the split has every row exactly once. */
static regfit_status check_split(regfit_context *ctx, const regfit_plan *plan, size_t split,
                                 bool *is_whole)
{
    size_t a = plan->train_offsets[split], b = plan->test_offsets[split], expected = 0;
    const size_t a_end = plan->train_offsets[split + 1], b_end = plan->test_offsets[split + 1];
    while (a < a_end || b < b_end) {
        if (a < a_end && b < b_end && plan->train[a] == plan->test[b])
            return RF_INVALID(ctx, "row %zu is in both train and test of split %zu", plan->test[b],
                              split);
        const bool trains = b == b_end || (a < a_end && plan->train[a] < plan->test[b]);
        *is_whole &= (trains ? plan->train[a++] : plan->test[b++]) == expected++;
    }
    *is_whole &= expected == plan->rows;
    return REGFIT_OK;
}

/* The fold ids that whole splits amount to, or NULL. */
static size_t *as_fold_ids(rf_call *call, const regfit_plan *plan, size_t *folds)
{
    for (*folds = 1; *folds < plan->folds && plan->test_offsets[*folds] < plan->rows;)
        ++*folds;
    const size_t layers = plan->folds / *folds;
    if (plan->folds % *folds != 0 || plan->test_offsets[plan->folds] != layers * plan->rows)
        return NULL;
    size_t *labels = memset(RF_NEW(call, size_t, layers * plan->rows), 0xff,
                            layers * plan->rows * sizeof(size_t));
    for (size_t s = 0; s < plan->folds; s++)
        for (size_t at = plan->test_offsets[s]; at < plan->test_offsets[s + 1]; at++) {
            size_t *label = &labels[s / *folds * plan->rows + plan->test[at]];
            if (*label != SIZE_MAX)
                return NULL;
            *label = s % *folds;
        }
    return labels;
}

static regfit_status new_explicit(rf_call *call, regfit_plan *made, const size_t *const sides[4],
                                  regfit_plan **plan)
{
    made->train_offsets = RF_ZEROS(call, size_t, made->folds + 1);
    made->test_offsets = RF_ZEROS(call, size_t, made->folds + 1);
    RF_TRY(read_side(call, made, "train", sides[0], sides[1], made->train_offsets, &made->train));
    RF_TRY(read_side(call, made, "test", sides[2], sides[3], made->test_offsets, &made->test));
    bool are_whole = true;
    for (size_t s = 0; s < made->folds; s++)
        RF_TRY(check_split(call->ctx, made, s, &are_whole));
    size_t folds = 0;
    size_t *labels = are_whole ? as_fold_ids(call, made, &folds) : NULL;
    return labels
               ? publish_fold_ids(call->ctx, labels, made->rows, folds, made->folds / folds, plan)
               : rf_plan_publish(call->ctx, made, plan);
}

regfit_status regfit_plan_new_explicit(regfit_context *ctx, size_t rows, size_t splits,
                                       const size_t *train_offsets, const size_t *train,
                                       const size_t *test_offsets, const size_t *test,
                                       regfit_plan **plan)
{
    RF_REQUIRE_RESULT(ctx, plan);
    RF_TRY(rf_check_row_count(ctx, rows, RF_MAX_ROWS));
    RF_TRY(check_splits(ctx, "splits", splits, 1, 1));
    regfit_plan made = {.kind = RF_PLAN_EXPLICIT, .folds = splits, .layers = 1, .rows = rows};
    const size_t *const sides[4] = {train_offsets, train, test_offsets, test};
    RF_RETURN_CALL(ctx, new_explicit(call, &made, sides, plan));
}

static regfit_status replace_plan(regfit_context *ctx, regfit_plan **own, const regfit_plan *plan)
{
    regfit_plan *copy = NULL;
    if (plan)
        RF_TRY(rf_plan_publish(ctx, plan, &copy));
    regfit_plan_free(*own);
    *own = copy;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_tuning_plan(regfit_context *ctx, regfit_spec *spec,
                                          const regfit_plan *plan)
{
    RF_REQUIRE(ctx, spec);
    return replace_plan(ctx, &spec->tuning_plan, plan);
}

regfit_status regfit_spec_set_selection_plan(regfit_context *ctx, regfit_spec *spec,
                                             const regfit_plan *plan)
{
    RF_REQUIRE(ctx, spec);
    return replace_plan(ctx, &spec->selection_plan, plan);
}
