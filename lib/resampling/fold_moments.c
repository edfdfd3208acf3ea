#include "resampling/fold_moments.h"

#include "core/threads.h"

/* Some consecutive folds, dealt into groups whose moments are in hand. */
typedef struct level {
    const rf_problem *problem;
    const rf_fold_visitor *visitor;
    rf_cells folds; /* numbered from 0 */
    size_t visited, first_split;
    const rf_moments *outside; /* of the rows in no fold here, or NULL */
    size_t group_size, group_count;
    const rf_moments *groups;
} level;

static rf_cells group_cells(rf_call *call, level *l)
{
    l->group_size = (l->folds.count + RF_FOLDS_IN_HAND - 1) / RF_FOLDS_IN_HAND;
    l->group_count = (l->folds.count + l->group_size - 1) / l->group_size;
    if (l->group_size == 1)
        return l->folds;
    size_t *groups = RF_NEW(call, size_t, l->folds.rows.count);
    for (size_t i = 0; i < l->folds.rows.count; i++)
        groups[i] = l->folds.cell[i] / l->group_size;
    return (rf_cells){l->folds.rows, groups, l->group_count};
}

static rf_cells folds_in_group(rf_call *call, const level *l, size_t first, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < l->folds.rows.count; i++)
        kept += l->folds.cell[i] - first < count;
    size_t *rows = RF_NEW(call, size_t, kept), *cell = RF_NEW(call, size_t, kept);
    for (size_t i = 0, at = 0; at < kept; i++)
        if (l->folds.cell[i] - first < count) {
            rows[at] = rf_row_at(l->folds.rows, i);
            cell[at++] = l->folds.cell[i] - first;
        }
    return (rf_cells){{rows, kept}, cell, count};
}

static regfit_status visit_group(rf_call *call, void *argument, size_t group);

static regfit_status visit_level(rf_call *call, level *l)
{
    const double size = (double)l->groups->features + 1.0;
    const double flops = (double)l->visited * (l->visitor->flops + RF_FOLDS_IN_HAND * size * size);
    return rf_parallel(call, rf_threads_for(call, flops), l->group_count, visit_group, l);
}

static regfit_status visit_group(rf_call *call, void *argument, size_t group)
{
    const level *l = argument;
    const size_t first = group * l->group_size,
                 count = rf_min(l->group_size, l->folds.count - first);
    if (first >= l->visited || l->groups[group].rows == 0)
        return REGFIT_OK;
    const rf_moments others = rf_moments_sum(call, l->groups, l->group_count, group, l->outside);
    if (count == 1) {
        if (others.rows == 0)
            return rf_refuse_weightless_training(call->ctx, l->first_split + first);
        /* Columns may be far fainter, and weights lighter, in one training set than in all. */
        RF_TRY(rf_moments_check(call->ctx, &others, 1));
        return l->visitor->visit(call, l->visitor->user, l->first_split + first, &others,
                                 &l->groups[group]);
    }
    level inner = {l->problem,
                   l->visitor,
                   folds_in_group(call, l, first, count),
                   rf_min(count, l->visited - first),
                   l->first_split + first,
                   &others,
                   0,
                   0,
                   NULL};
    const rf_cells cells = group_cells(call, &inner);
    const rf_span whole = call->span;
    rf_moments *groups = NULL;
    rf_narrow(call, whole, 0.0, 0.0);
    RF_TRY(rf_accumulate(call, &l->problem->design, &cells, l->problem->precise, &groups));
    call->span = whole;
    inner.groups = groups;
    return visit_level(call, &inner);
}

static regfit_status read_groups(rf_call *call, rf_problem *problem, const void *key, level *top)
{
    const rf_cells cells = group_cells(call, top);
    if (key)
        return rf_problem_cells(call, problem, &cells, key, &top->groups);
    rf_moments *groups = NULL;
    RF_TRY(rf_accumulate(call, &problem->design, &cells, problem->precise, &groups));
    top->groups = groups;
    return rf_moments_check(call->ctx, groups, cells.count);
}

regfit_status rf_visit_cells(rf_call *call, rf_problem *problem, const rf_cells *cells,
                             const void *key, size_t visited, size_t first_split,
                             const rf_fold_visitor *visitor)
{
    const double size = (double)problem->design.features + 1.0,
                 reading = (double)cells->rows.count * size * size;
    const double share = reading / (reading + (double)visited * visitor->flops);
    const rf_arena mark = rf_mark(call);
    const rf_span whole = call->span;
    level top = {problem, visitor, *cells, visited, first_split, NULL, 0, 0, NULL};
    rf_narrow(call, whole, 0.0, share);
    RF_TRY(read_groups(call, problem, key, &top));
    rf_narrow(call, whole, share, 1.0);
    RF_TRY(visit_level(call, &top));
    call->span = whole;
    rf_rewind(call, mark);
    return REGFIT_OK;
}

/* A stream's plan lives in scratch, and its moments cost nothing to get again. */
static const void *key_of(const rf_problem *problem, const rf_splits *splits)
{
    return problem->design.data->storage == RF_STREAM ? NULL : splits->plan;
}

regfit_status rf_keep_fold_moments(rf_call *call, rf_problem *problem, const rf_splits *splits)
{
    if (!rf_splits_are_partitions(splits) || !key_of(problem, splits))
        return REGFIT_OK;
    const rf_arena mark = rf_mark(call);
    level top = {.folds = rf_splits_layer(call, splits, 0)};
    RF_TRY(read_groups(call, problem, splits->plan, &top));
    rf_rewind(call, mark);
    return REGFIT_OK;
}

typedef struct listed {
    const rf_problem *problem;
    const rf_fold_visitor *visitor;
} listed;

static regfit_status visit_listed(rf_call *call, void *user, size_t split, rf_rows train,
                                  rf_rows test)
{
    const listed *job = user;
    const rf_design *design = &job->problem->design;
    const rf_rows sides[2] = {train, test};
    rf_moments *moments[2];
    for (size_t side = 0; side < 2; side++) {
        RF_TRY(rf_accumulate(call, design, &(rf_cells){sides[side], NULL, 1}, job->problem->precise,
                             &moments[side]));
        RF_TRY(rf_moments_check(call->ctx, moments[side], 1));
    }
    return job->visitor->visit(call, job->visitor->user, split, moments[0], moments[1]);
}

regfit_status rf_visit_splits(rf_call *call, rf_problem *problem, const rf_splits *splits,
                              const rf_fold_visitor *visitor)
{
    if (!rf_splits_are_partitions(splits))
        return rf_for_each_split(call, splits, problem->design.data, visitor->flops, visit_listed,
                                 &(listed){problem, visitor});
    const size_t layers = splits->count / splits->folds;
    const rf_span whole = call->span;
    for (size_t layer = 0; layer < layers; layer++) {
        const rf_arena mark = rf_mark(call);
        const rf_cells cells = rf_splits_layer(call, splits, layer);
        rf_narrow_to_step(call, whole, layer, layers);
        RF_TRY(rf_visit_cells(call, problem, &cells, layer == 0 ? key_of(problem, splits) : NULL,
                              cells.count, layer * splits->folds, visitor));
        rf_rewind(call, mark);
    }
    call->span = whole;
    return REGFIT_OK;
}
