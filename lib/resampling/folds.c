#include "resampling/folds.h"

#include "core/random.h"
#include "core/threads.h"
#include "data/stream.h"

#include <float.h>
#include <stdlib.h>

/* Rounded up, but 0.07 of 100 rows is 7 although the double 0.07 is a little more. */
static size_t holdout_size(const regfit_plan *plan, size_t rows)
{
    return (size_t)ceil(plan->test_fraction * (double)rows * (1.0 - 4 * DBL_EPSILON));
}

typedef struct group {
    size_t rows, order, label;
} group;

static int largest_first(const void *a, const void *b)
{
    const group *left = a, *right = b;
    if (left->rows != right->rows)
        return left->rows < right->rows ? 1 : -1;
    return (left->order > right->order) - (left->order < right->order);
}

/* Each group, from the largest down and otherwise at random, joins the fold with the fewest rows.
 * Returns how many groups have rows. */
static size_t deal_groups(rf_call *call, const rf_splits *splits, size_t *folds)
{
    const regfit_plan *plan = splits->plan;
    const rf_arena mark = rf_mark(call);
    group *groups = RF_ZEROS(call, group, plan->label_count);
    size_t *fold_of = RF_NEW(call, size_t, plan->label_count),
           *sizes = RF_ZEROS(call, size_t, plan->folds), present = 0;
    for (size_t i = 0; i < splits->rows.count; i++)
        groups[plan->labels[rf_row_at(splits->rows, i)]].rows++;
    for (size_t label = 0; label < plan->label_count; label++)
        if (groups[label].rows > 0)
            groups[present++] = (group){groups[label].rows, 0, label};
    rf_random random = rf_random_new(plan->seed, 0);
    rf_random_deal(&random, present, present, fold_of);
    for (size_t g = 0; g < present; g++)
        groups[g].order = fold_of[g];
    qsort(groups, present, sizeof *groups, largest_first);
    for (size_t g = 0; g < present; g++) {
        size_t lightest = g < plan->folds ? g : 0;
        for (size_t k = 1; g >= plan->folds && k < plan->folds; k++)
            lightest = sizes[k] < sizes[lightest] ? k : lightest;
        sizes[lightest] += groups[g].rows;
        fold_of[groups[g].label] = lightest;
    }
    for (size_t i = 0; i < splits->rows.count; i++)
        folds[i] = fold_of[plan->labels[rf_row_at(splits->rows, i)]];
    rf_rewind(call, mark);
    return present;
}

/* NULL for a plan that does not deal the rows. A hold-out tests on fold 0. */
static const size_t *deal(rf_call *call, const rf_splits *splits, size_t layer)
{
    const regfit_plan *plan = splits->plan;
    const size_t rows = splits->rows.count;
    if (plan->kind == RF_PLAN_FOLD_IDS && !splits->rows.index)
        return plan->labels + layer * plan->rows;
    if (plan->kind != RF_PLAN_FOLD_IDS && plan->kind != RF_PLAN_SHUFFLED
        && plan->kind != RF_PLAN_CONTIGUOUS && plan->kind != RF_PLAN_HOLDOUT)
        return NULL;
    size_t *folds = RF_NEW(call, size_t, rows);
    rf_random random = rf_random_new(plan->seed, layer);
    if (plan->kind == RF_PLAN_FOLD_IDS) {
        for (size_t i = 0; i < rows; i++)
            folds[i] = plan->labels[layer * plan->rows + splits->rows.index[i]];
    } else if (plan->kind == RF_PLAN_CONTIGUOUS) {
        for (size_t k = 0, i = 0; k < plan->folds; k++)
            for (const size_t end = rf_part_start(rows, k + 1, plan->folds); i < end; i++)
                folds[i] = k;
    } else if (plan->kind == RF_PLAN_SHUFFLED) {
        rf_random_deal(&random, plan->folds, rows, folds);
    } else {
        const size_t tested = holdout_size(plan, rows);
        rf_random_deal(&random, rows, rows, folds);
        for (size_t i = 0; i < rows; i++)
            folds[i] = folds[i] >= tested;
    }
    return folds;
}

static regfit_status check_fit(regfit_context *ctx, const regfit_plan *plan, size_t dataset_rows,
                               size_t rows)
{
    if (plan->rows && plan->rows != dataset_rows)
        return RF_INVALID(
            ctx, "the plan's fold ids, groups or splits are for %zu rows, but there are %zu",
            plan->rows, dataset_rows);
    if ((plan->kind == RF_PLAN_SHUFFLED || plan->kind == RF_PLAN_CONTIGUOUS) && plan->folds > rows)
        return RF_INVALID(ctx, "the plan has %zu folds, but there are only %zu rows", plan->folds,
                          rows);
    if (plan->kind == RF_PLAN_LEAVE_ONE_OUT && rows < 2)
        return RF_INVALID(ctx, "leave-one-out needs at least 2 rows, but there is %zu", rows);
    if (plan->kind == RF_PLAN_HOLDOUT && holdout_size(plan, rows) >= rows)
        return RF_INVALID(ctx, "a test_fraction of %g leaves none of %zu rows to train on",
                          plan->test_fraction, rows);
    if (plan->kind == RF_PLAN_TIME_ORDERED
        && (plan->folds >= rows || rows - rows / (plan->folds + 1) * plan->folds <= plan->gap))
        return RF_INVALID(ctx,
                          "%zu rows are too few for %zu splits in time order with a gap of %zu",
                          rows, plan->folds, plan->gap);
    return REGFIT_OK;
}

static bool is_one_fold(const size_t *folds, size_t rows)
{
    for (size_t i = 1; i < rows; i++)
        if (folds[i] != folds[0])
            return false;
    return true;
}

static regfit_status apply(rf_call *call, const regfit_plan *plan, size_t dataset_rows,
                           rf_rows rows, rf_splits *splits)
{
    RF_TRY(check_fit(call->ctx, plan, dataset_rows, rows.count));
    const size_t folds = plan->kind == RF_PLAN_LEAVE_ONE_OUT ? rows.count : plan->folds;
    *splits = (rf_splits){.plan = plan,
                          .rows = rows,
                          .count = folds * plan->layers,
                          .folds = folds,
                          .repeats = plan->layers};
    splits->first_layer = deal(call, splits, 0);
    if (plan->kind == RF_PLAN_FOLD_IDS && is_one_fold(splits->first_layer, rows.count))
        return RF_INVALID(call->ctx, "a training set has only one fold id to make its own choices "
                                     "by: use at least 3 folds, or give the spec its own plan");
    if (plan->kind == RF_PLAN_GROUPED) {
        size_t *dealt = RF_NEW(call, size_t, rows.count);
        const size_t groups = deal_groups(call, splits, dealt);
        if (groups < folds)
            return RF_INVALID(call->ctx,
                              "the plan has %zu folds, but the rows have only %zu groups", folds,
                              groups);
        splits->first_layer = dealt;
    }
    return REGFIT_OK;
}

regfit_status rf_splits_new(rf_call *call, const regfit_plan *plan, const regfit_dataset *data,
                            rf_rows rows, rf_splits *splits)
{
    if (data->storage != RF_STREAM) {
        RF_REQUIRE(call->ctx, plan);
        return apply(call, plan, data->rows, rows, splits);
    }
    if (plan)
        return rf_dataset_require_rows(
            call->ctx, data,
            plan->kind == RF_PLAN_LEAVE_ONE_OUT ? "leave-one-out" : "a plan other than NULL");
    if (rows.count < 2)
        return RF_INVALID(
            call->ctx,
            "cross-validation needs a stream with at least 2 folds, or 3 if it is nested");
    regfit_plan *own = RF_NEW(call, regfit_plan, 1);
    *own = (regfit_plan){.kind = RF_PLAN_FOLD_IDS,
                         .folds = data->rows,
                         .layers = 1,
                         .rows = data->rows,
                         .labels = rf_sequence(call, 0, data->rows)};
    return apply(call, own, data->rows, rows, splits);
}

rf_cells rf_splits_layer(rf_call *call, const rf_splits *splits, size_t layer)
{
    return (rf_cells){splits->rows, layer == 0 ? splits->first_layer : deal(call, splits, layer),
                      splits->folds};
}

/* The listed rows that are among the splits' own, as often as they are in both. */
static rf_rows intersect(rf_call *call, const rf_splits *splits, const size_t *offsets,
                         const size_t *listed)
{
    const rf_rows wanted = {listed + offsets[0], offsets[1] - offsets[0]}, rows = splits->rows;
    if (!rows.index)
        return wanted;
    size_t *kept = NULL, count = 0;
    for (int pass = 0; pass < 2; pass++) {
        kept = pass ? RF_NEW(call, size_t, count) : NULL;
        count = 0;
        for (size_t w = 0, first = 0; w < wanted.count; w++) {
            while (first < rows.count && rows.index[first] < wanted.index[w])
                first++;
            for (size_t i = first; i < rows.count && rows.index[i] == wanted.index[w]; i++, count++)
                if (kept)
                    kept[count] = wanted.index[w];
        }
    }
    return (rf_rows){kept, count};
}

/* The sample of each size extends that of the size below. */
static rf_rows sample(rf_call *call, const rf_splits *splits, size_t split, rf_rows train)
{
    size_t *kept = RF_NEW(call, size_t, train.count), count = 0;
    rf_random random = rf_random_new(splits->sample_seed, split);
    rf_random_deal(&random, train.count, train.count, kept);
    for (size_t i = 0; i < train.count; i++)
        if (kept[i] < splits->sample_size)
            kept[count++] = train.index[i];
    return (rf_rows){kept, count};
}

static void divide(rf_call *call, const rf_splits *splits, size_t split, rf_rows *train,
                   rf_rows *test)
{
    const regfit_plan *plan = splits->plan;
    const size_t rows = splits->rows.count, fold = split % splits->folds;
    const size_t *folds = rf_splits_layer(call, splits, split / splits->folds).cell;
    size_t test_first = fold, test_end = fold + 1, train_end = rows;
    if (plan->kind == RF_PLAN_TIME_ORDERED) {
        const size_t block = rows / (plan->folds + 1);
        test_first = rows - (plan->folds - fold) * block;
        test_end = test_first + block;
        train_end = test_first - plan->gap;
    }
    size_t *trained = RF_NEW(call, size_t, rows),
           *tested = RF_NEW(call, size_t, folds ? rows : test_end - test_first);
    *train = (rf_rows){trained, 0};
    *test = (rf_rows){tested, 0};
    for (size_t i = 0; i < rows; i++) {
        if (folds ? folds[i] == fold : i >= test_first && i < test_end)
            tested[test->count++] = rf_row_at(splits->rows, i);
        else if (i < train_end)
            trained[train->count++] = rf_row_at(splits->rows, i);
    }
}

void rf_splits_rows(rf_call *call, const rf_splits *splits, size_t split, rf_rows *train,
                    rf_rows *test)
{
    const regfit_plan *plan = splits->plan;
    const size_t in_plan = split % (splits->folds * plan->layers);
    if (plan->kind == RF_PLAN_EXPLICIT) {
        *train = intersect(call, splits, plan->train_offsets + in_plan, plan->train);
        *test = intersect(call, splits, plan->test_offsets + in_plan, plan->test);
    } else {
        divide(call, splits, in_plan, train, test);
    }
    if (splits->sample_size)
        *train = sample(call, splits, split, *train);
}

size_t rf_splits_training_size(const rf_splits *splits)
{
    const regfit_plan *plan = splits->plan;
    const size_t rows = splits->rows.count;
    if (plan->kind == RF_PLAN_HOLDOUT)
        return rows - holdout_size(plan, rows);
    if (plan->kind == RF_PLAN_EXPLICIT)
        return rf_min(plan->train_offsets[plan->folds] / plan->folds, rows);
    return plan->kind == RF_PLAN_TIME_ORDERED ? rows / 2 : rows - rows / splits->folds;
}

bool rf_has_weight(const regfit_dataset *data, rf_rows rows)
{
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = rf_row_at(rows, i);
        if (data->storage == RF_STREAM ? data->stream->folds[row].rows > 0
                                       : rf_weight(data, row) > 0.0)
            return true;
    }
    return false;
}

regfit_status rf_refuse_weightless_training(regfit_context *ctx, size_t split)
{
    return RF_INVALID(ctx, "the total weight of the rows that fold %zu trains on is zero", split);
}

typedef struct each_split {
    const rf_splits *splits;
    const regfit_dataset *data;
    rf_split_fn run;
    void *user;
} each_split;

static regfit_status run_split(rf_call *call, void *argument, size_t split)
{
    const each_split *job = argument;
    rf_rows train, test;
    rf_splits_rows(call, job->splits, split, &train, &test);
    if (!rf_has_weight(job->data, test))
        return REGFIT_OK;
    if (!rf_has_weight(job->data, train))
        return rf_refuse_weightless_training(call->ctx, split);
    return job->run(call, job->user, split, train, test);
}

regfit_status rf_for_each_split(rf_call *call, const rf_splits *splits, const regfit_dataset *data,
                                double flops, rf_split_fn run, void *user)
{
    /* Too few splits to share out evenly leave the threads to the work inside each. */
    const size_t threads = rf_threads_for(call, (double)splits->count * flops);
    return rf_parallel(call, splits->count >= 2 * threads ? threads : 1, splits->count, run_split,
                       &(each_split){splits, data, run, user});
}

static regfit_status count_splits(rf_call *call, const regfit_plan *plan, size_t rows,
                                  size_t *count)
{
    rf_splits splits;
    RF_TRY(apply(call, plan, rows, (rf_rows){NULL, rows}, &splits));
    *count = splits.count;
    return REGFIT_OK;
}

regfit_status regfit_plan_split_count(regfit_context *ctx, const regfit_plan *plan, size_t rows,
                                      size_t *count)
{
    RF_REQUIRE(ctx, plan);
    RF_REQUIRE(ctx, count);
    RF_RETURN_CALL(ctx, count_splits(call, plan, rows, count));
}

static regfit_status write_split(rf_call *call, const regfit_plan *plan, size_t rows, size_t split,
                                 size_t *const arrays[2], size_t *const counts[2])
{
    rf_splits splits;
    rf_rows sides[2];
    RF_TRY(apply(call, plan, rows, (rf_rows){NULL, rows}, &splits));
    if (split >= splits.count)
        return RF_INVALID(call->ctx, "split is %zu, but the plan makes %zu", split, splits.count);
    rf_splits_rows(call, &splits, split, &sides[0], &sides[1]);
    for (size_t side = 0; side < 2; side++) {
        if (arrays[side])
            memcpy(arrays[side], sides[side].index, sides[side].count * sizeof(size_t));
        if (counts[side])
            *counts[side] = sides[side].count;
    }
    return REGFIT_OK;
}

regfit_status regfit_plan_split(regfit_context *ctx, const regfit_plan *plan, size_t rows,
                                size_t split, size_t *train, size_t *train_count, size_t *test,
                                size_t *test_count)
{
    RF_REQUIRE(ctx, plan);
    size_t *const arrays[2] = {train, test}, *const counts[2] = {train_count, test_count};
    RF_RETURN_CALL(ctx, write_split(call, plan, rows, split, arrays, counts));
}
