#include "workload.h"

#include <stdlib.h>

enum { SEED = 7, GRID_POINTS = 8 };

static regfit_dataset *make_rows(guest *g, const inputs *in)
{
    const size_t rows = in->work->rows, columns = in->work->columns;
    const regfit_sparse_format format =
        in->work->storage == SPARSE_ROWS ? REGFIT_CSR_INT32 : REGFIT_CSC_INT32;
    regfit_dataset *dataset;
    if (in->values)
        MAKE(g, dataset,
             regfit_dataset_new_sparse(g->ctx, rows, columns, format, in->offsets, in->indices,
                                       in->values, in->entries, in->y, &dataset));
    else
        MAKE(g, dataset,
             regfit_dataset_new(g->ctx, rows, columns, in->x, (ptrdiff_t)columns, 1, in->y,
                                &dataset));
    CALL(g, regfit_dataset_set_weights(g->ctx, dataset, in->weights));
    CALL(g, regfit_dataset_set_names(g->ctx, dataset, in->names));
    return dataset;
}

static regfit_stream *save_and_load(guest *g, const regfit_stream *stream)
{
    size_t size = 0;
    CALL(g, regfit_stream_save(g->ctx, stream, NULL, 0, &size));
    void *bytes = new_buffer(size);
    CALL(g, regfit_stream_save(g->ctx, stream, bytes, size, &size));
    digest_bytes(g, bytes, size);
    regfit_stream *loaded;
    MAKE(g, loaded, regfit_stream_load(g->ctx, bytes, size, &loaded));
    free(bytes);
    return loaded;
}

/* The rows go in more than once, so that adding and merging meet both empty and filled streams. */
static regfit_dataset *make_streamed(guest *g, const inputs *in)
{
    regfit_dataset *block = make_rows(g, in);
    regfit_stream *stream, *total;
    MAKE(g, stream, regfit_stream_new(g->ctx, in->work->columns, FOLDS, &stream));
    MAKE(g, total, regfit_stream_new(g->ctx, in->work->columns, FOLDS, &total));
    CALL(g, regfit_stream_add(g->ctx, stream, block, in->ids));
    CALL(g, regfit_stream_merge(g->ctx, total, stream));
    CALL(g, regfit_stream_add(g->ctx, total, block, in->ids));
    regfit_stream *loaded = save_and_load(g, total);
    CALL(g, regfit_stream_merge(g->ctx, loaded, stream));

    regfit_dataset *dataset;
    MAKE(g, dataset, regfit_dataset_new_stream(g->ctx, loaded, &dataset));
    regfit_stream_free(loaded);
    regfit_stream_free(total);
    regfit_stream_free(stream);
    regfit_dataset_free(block);
    return dataset;
}

static regfit_status new_plan(regfit_context *ctx, const inputs *in, regfit_plan **plan)
{
    const size_t rows = in->work->rows, half = rows / 2;
    switch (in->work->plan) {
    case LEAVE_ONE_OUT:
        return regfit_plan_new_leave_one_out(ctx, plan);
    case HOLDOUT:
        return regfit_plan_new_holdout(ctx, 0.25, SEED, plan);
    case REPEATED:
        return regfit_plan_new_repeated_kfold(ctx, FOLDS, 2, SEED, plan);
    case CONTIGUOUS:
        return regfit_plan_new_contiguous_kfold(ctx, FOLDS, plan);
    case GROUPED:
        return regfit_plan_new_grouped_kfold(ctx, FOLDS - 1, in->ids, rows, SEED, plan);
    case FOLD_IDS:
        return regfit_plan_new_fold_ids(ctx, in->ids, rows, plan);
    case TIME_ORDERED:
        return regfit_plan_new_time_ordered(ctx, FOLDS - 1, 1, plan);
    case EXPLICIT:
        return regfit_plan_new_explicit(ctx, rows, 1, (size_t[]){0, half}, in->row_numbers,
                                        (size_t[]){0, rows - half}, in->row_numbers + half, plan);
    default:
        return regfit_plan_new_kfold(ctx, FOLDS, SEED, plan);
    }
}

static void set_lambda(guest *g, const workload *work, regfit_spec *spec)
{
    if (work->lambda > 0)
        CALL(g, regfit_spec_set_lambda(g->ctx, spec, work->lambda));
    else if (work->l1_bound > 0)
        CALL(g, regfit_spec_set_l1_bound(g->ctx, spec, work->l1_bound));
    else if (work->degrees_of_freedom > 0)
        CALL(g, regfit_spec_set_degrees_of_freedom(g->ctx, spec, work->degrees_of_freedom));
    else if (work->method == REGFIT_ELASTIC_NET)
        CALL(g, regfit_spec_set_grid(g->ctx, spec, (double[]){10, 3, 1}, 3));
    else
        CALL(g, regfit_spec_set_automatic_grid(g->ctx, spec, GRID_POINTS, 0.05));
    if (work->method == REGFIT_ELASTIC_NET)
        CALL(g, regfit_spec_set_l1_ratios(g->ctx, spec, (double[]){0.2, 0.9}, 2));
}

static void set_constraints(guest *g, const workload *work, regfit_spec *spec)
{
    static const double lower[] = {0, 0, 0, -1, -1}, upper[] = {1, 1, 1, 0, 0};
    static const double factors[] = {0, 1, 2, 1, 1};
    CALL(g, regfit_spec_set_bounds(g->ctx, spec, lower, upper, LENGTH(lower)));
    if (work->method != REGFIT_OLS)
        CALL(g, regfit_spec_set_penalty_factors(g->ctx, spec, factors, LENGTH(factors)));
}

static void set_selection(guest *g, const workload *work, regfit_spec *spec)
{
    static const int64_t groups[] = {0, 1, 1, 2, 3};
    CALL(g, regfit_spec_set_selection(g->ctx, spec, work->search, work->criterion));
    if (work->columns == LENGTH(groups) && work->search == REGFIT_SEARCH_BACKWARD) {
        CALL(g, regfit_spec_set_feature_groups(g->ctx, spec, groups, LENGTH(groups)));
        CALL(g, regfit_spec_set_forced_features(g->ctx, spec, (size_t[]){0}, 1, (size_t[]){4}, 1));
    }
}

static regfit_spec *make_spec(guest *g, const workload *work, const regfit_plan *plan)
{
    regfit_spec *spec;
    MAKE(g, spec, regfit_spec_new(g->ctx, work->method, &spec));
    CALL(g, regfit_spec_set_standardize(g->ctx, spec, work->standardize));
    CALL(g, regfit_spec_set_inference(g->ctx, spec, work->action == INFERENCE));
    if (work->method != REGFIT_OLS)
        set_lambda(g, work, spec);
    if (work->constrained)
        set_constraints(g, work, spec);
    if (work->search != REGFIT_SEARCH_NONE)
        set_selection(g, work, spec);
    if (work->degree)
        CALL(g, regfit_spec_set_degrees(g->ctx, spec, work->action == FIT_CV ? 1 : work->degree,
                                        work->degree));
    if (work->action == CV_ERROR && work->search != REGFIT_SEARCH_NONE)
        CALL(g, regfit_spec_set_selection_plan(g->ctx, spec, plan));
    else if (work->action == CV_ERROR && work->method != REGFIT_OLS)
        CALL(g, regfit_spec_set_tuning_plan(g->ctx, spec, plan));
    return spec;
}

job open_job(guest *g, const inputs *in)
{
    job j = {.in = in};
    if (in->work->storage == STREAMED) {
        j.dataset = make_streamed(g, in);
    } else {
        j.dataset = make_rows(g, in);
        MAKE(g, j.plan, new_plan(g->ctx, in, &j.plan));
    }
    j.spec = make_spec(g, in->work, j.plan);
    return j;
}

void close_job(job *j)
{
    regfit_dataset_free(j->dataset);
    regfit_plan_free(j->plan);
    regfit_spec_free(j->spec);
}
