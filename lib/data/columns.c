#include "data/columns.h"

#include "core/limits.h"
#include "core/threads.h"
#include "data/moments.h"

enum { BLOCK_DOUBLES = 32768, TASKS_PER_THREAD = 4, SPARSE_ENTRY_COST = 8 };

static size_t block_columns(const rf_design *design)
{
    return rf_padded(BLOCK_DOUBLES / design->data->rows + 1);
}

static double pass_flops(const rf_design *design, size_t width)
{
    const regfit_dataset *data = design->data;
    const double elements = data->storage == RF_SPARSE
                                ? SPARSE_ENTRY_COST * (double)design->by_column.start[data->columns]
                                : (double)data->rows * (double)design->features;
    return 2.0 * elements * (double)rf_padded(width);
}

static void load_features(rf_call *call, const rf_design *design, const size_t *features,
                          size_t count, rf_mat block)
{
    const rf_arena mark = rf_mark(call);
    size_t *columns = RF_NEW(call, size_t, count);
    for (size_t c = 0; c < count; c++)
        columns[c] = rf_design_feature(design, features[c]);
    rf_design_load_columns(call, design, columns, count, rf_all_rows(design->data), block);
    rf_rewind(call, mark);
}

void rf_columns_load(rf_call *call, const rf_design *design, const rf_weighting *w,
                     const size_t *features, size_t count, rf_mat block)
{
    load_features(call, design, features, count, block);
    for (size_t c = 0; c < count; c++)
        rf_kernels()->shift(rf_row(block, c).hi, w->mean[features[c]], design->data->rows);
}

typedef struct weighing {
    const rf_design *design;
    rf_weighting *sets;
    size_t set_count, tasks;
    const size_t *anchors; /* each set's heaviest row */
    bool centered;
} weighing;

/* The mean is an offset from one of the values, so that a constant column's is exact. */
static void weigh_dense(const weighing *job, size_t set, size_t feature, const double *x)
{
    const rf_weighting *w = &job->sets[set];
    const size_t rows = job->design->data->rows;
    const rf_kernel_set *kernels = rf_kernels();
    double sums[2], mean = job->centered ? x[job->anchors[set]] : 0.0;
    kernels->deviations(x, w->weights, mean, rows, sums);
    if (job->centered) {
        mean += sums[0] / w->total;
        if (sums[0] * (sums[0] / w->total) > 0.9 * sums[1])
            kernels->deviations(x, w->weights, mean, rows, sums);
        sums[1] -= sums[0] * (sums[0] / w->total);
    }
    w->mean[feature] = mean;
    w->square[feature] = rf_larger(0.0, sums[1]);
}

static regfit_status weigh_dense_block(rf_call *call, const weighing *job, size_t first,
                                       size_t count)
{
    const size_t rows = job->design->data->rows;
    const rf_arena mark = rf_mark(call);
    const rf_mat block = rf_mat_reserve(call, count, rows, false);
    load_features(call, job->design, rf_sequence(call, first, count), count, block);
    for (size_t c = 0; c < count; c++) {
        const rf_vec x = rf_row(block, c);
        if (!rf_is_in_range(rf_kernels()->magnitude(x.hi, rows), (double)rows, RF_MAX_MAGNITUDE))
            return RF_OUT_OF_RANGE;
        for (size_t s = 0; s < job->set_count; s++)
            if (job->sets[s].rows > 0)
                weigh_dense(job, s, first + c, x.hi);
    }
    rf_rewind(call, mark);
    return REGFIT_OK;
}

static regfit_status weigh_sparse(rf_call *call, const weighing *job, size_t feature)
{
    const rf_sparse *matrix = &job->design->by_column;
    const size_t column = rf_design_feature(job->design, feature);
    const size_t first = matrix->start[column], end = matrix->start[column + 1];
    double magnitude = 0.0;
    for (size_t e = first; e < end; e++)
        magnitude += fabs(matrix->value[e]);
    if (!rf_is_in_range(magnitude, (double)(end - first), RF_MAX_MAGNITUDE))
        return RF_OUT_OF_RANGE;
    for (size_t s = 0; s < job->set_count; s++) {
        const rf_weighting *w = &job->sets[s];
        double sum = 0.0, square = 0.0;
        for (size_t e = first; e < end; e++) {
            const double weighted = w->weights[matrix->index[e]] * matrix->value[e];
            sum += weighted;
            square += weighted * matrix->value[e];
        }
        w->mean[feature] = job->centered && w->rows > 0 ? sum / w->total : 0.0;
        w->square[feature] = square - sum * w->mean[feature];
        if (rf_is_off_center(w, feature))
            return weigh_dense_block(call, job, feature, 1);
    }
    return REGFIT_OK;
}

static regfit_status weigh_task(rf_call *call, void *argument, size_t task)
{
    const weighing *job = argument;
    const rf_design *design = job->design;
    const bool is_sparse = design->data->storage == RF_SPARSE;
    const size_t end = rf_part_start(design->features, task + 1, job->tasks);
    const size_t step = is_sparse ? 1 : block_columns(design);
    for (size_t j = rf_part_start(design->features, task, job->tasks); j < end; j += step)
        RF_TRY(is_sparse ? weigh_sparse(call, job, j)
                         : weigh_dense_block(call, job, j, rf_min(step, end - j)));
    return REGFIT_OK;
}

static rf_weighting weighting_new(rf_call *call, const rf_design *design, rf_rows rows,
                                  size_t *anchor)
{
    rf_weighting w = {rf_doubles(call, design->data->rows),
                      0.0,
                      0,
                      false,
                      rf_doubles(call, design->features + 1),
                      rf_doubles(call, design->features + 1)};
    rf_dd total = rf_dd_of(0.0);
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = rf_row_at(rows, i);
        const double weight = rf_weight(design->data, row);
        w.weights[row] += weight;
        w.rows += weight > 0.0;
        total = rf_dd_add(total, rf_dd_of(weight));
        if (w.weights[row] > w.weights[*anchor])
            *anchor = row;
    }
    w.total = total.hi;
    return w;
}

regfit_status rf_weigh(rf_call *call, const rf_design *design, const rf_rows *sets, size_t count,
                       bool centered, rf_weighting *weightings)
{
    size_t *anchors = RF_ZEROS(call, size_t, count);
    const size_t threads = rf_threads_for(call, 4.0 * pass_flops(design, count));
    weighing job = {design, weightings, count, threads * TASKS_PER_THREAD, anchors, centered};
    const rf_vec y = rf_vec_new(call, design->data->rows, false);
    rf_copy(y, rf_plain(design->data->y), design->data->rows);
    for (size_t s = 0; s < count; s++) {
        weightings[s] = weighting_new(call, design, sets[s], &anchors[s]);
        weightings[s].centered = centered;
        if (weightings[s].rows > 0)
            weigh_dense(&job, s, design->features, y.hi);
    }
    return rf_parallel(call, threads, job.tasks, weigh_task, &job);
}

regfit_status rf_weighting_check(regfit_context *ctx, const rf_design *design,
                                 const rf_weighting *w)
{
    double magnitude = 0.0;
    for (size_t i = 0; i < design->data->rows; i++)
        magnitude += w->weights[i] > 0.0 ? fabs(design->data->y[i]) : 0.0;
    return rf_check_range(ctx, (double)w->rows, w->total, magnitude);
}

static void cross_sparse_column(const rf_design *design, size_t feature, rf_mat b, size_t width,
                                double *out)
{
    const rf_sparse *matrix = &design->by_column;
    const size_t column = rf_design_feature(design, feature), first = matrix->start[column];
    rf_kernels()->sparse_combine(matrix->value + first, matrix->index + first,
                                 matrix->start[column + 1] - first, b, width, out);
}

typedef struct scan {
    const rf_design *design;
    rf_mat b, out;
    size_t width, tasks;
} scan;

static regfit_status scan_task(rf_call *call, void *argument, size_t task)
{
    (void)call;
    const scan *job = argument;
    const rf_design *design = job->design;
    const regfit_dataset *data = design->data;
    const size_t end = rf_part_start(design->features, task + 1, job->tasks);
    /* Across the rows of a row-major matrix, longer runs are easier to fetch ahead. */
    const size_t longest =
        data->storage == RF_SPARSE ? 1 : BLOCK_DOUBLES / rf_padded(job->width) + 1;
    for (size_t j = rf_part_start(design->features, task, job->tasks), run = 1; j < end; j += run) {
        const size_t column = rf_design_feature(design, j);
        for (run = 1;
             run < longest && j + run < end && rf_design_feature(design, j + run) == column + run;)
            run++;
        const rf_mat out = rf_corner(job->out, j, 0);
        rf_zero(rf_row(out, 0), run * out.stride);
        if (data->storage == RF_SPARSE) {
            cross_sparse_column(design, j, job->b, job->width, out.hi);
        } else {
            const rf_factor x = {data->x + (ptrdiff_t)column * data->column_stride, NULL,
                                 data->column_stride, data->row_stride};
            rf_multiply(out, 1.0, x, job->b, run, job->width, data->rows);
        }
    }
    return REGFIT_OK;
}

regfit_status rf_columns_scan(rf_call *call, const rf_design *design, rf_mat b, size_t width,
                              rf_mat out)
{
    const size_t threads = rf_threads_for(call, pass_flops(design, width));
    scan job = {design, b, out, width, threads * TASKS_PER_THREAD};
    return rf_parallel(call, threads, job.tasks, scan_task, &job);
}

/* How many features from here on to load as a dense block: none if the next can stay sparse. */
static size_t dense_run(const rf_design *design, const rf_weighting *w, const size_t *features,
                        size_t left)
{
    if (design->data->storage == RF_SPARSE)
        return rf_is_off_center(w, *features);
    return rf_min(block_columns(design), left);
}

void rf_columns_cross(rf_call *call, const rf_design *design, const rf_weighting *w,
                      const size_t *features, size_t count, rf_mat b, size_t width, rf_mat out)
{
    const size_t rows = design->data->rows;
    const rf_arena mark = rf_mark(call);
    const rf_mat block = rf_mat_reserve(call, block_columns(design), rows, false);
    for (size_t c = 0; c < count;) {
        const size_t run = dense_run(design, w, features + c, count - c);
        if (run == 0) {
            cross_sparse_column(design, features[c], b, width, rf_row(out, c).hi);
        } else {
            rf_columns_load(call, design, w, features + c, run, block);
            rf_multiply(rf_corner(out, c, 0), 1.0, rf_straight(block), b, run, width, rows);
        }
        c += rf_max(run, 1);
    }
    rf_rewind(call, mark);
}

void rf_columns_combine(rf_call *call, const rf_design *design, const rf_weighting *w,
                        const size_t *features, size_t count, rf_mat b, size_t width, rf_mat out)
{
    const size_t rows = design->data->rows;
    const rf_sparse *matrix = &design->by_column;
    const rf_arena mark = rf_mark(call);
    const rf_mat block = rf_mat_reserve(call, block_columns(design), rows, false);
    const rf_vec at_means = rf_vec_new(call, width, false);
    for (size_t c = 0; c < count;) {
        const size_t run = dense_run(design, w, features + c, count - c);
        if (run == 0 && rf_kernels()->magnitude(rf_row(b, c).hi, width) > 0.0) {
            const size_t column = rf_design_feature(design, features[c]),
                         first = matrix->start[column];
            rf_kernels()->sparse_spread(matrix->value + first, matrix->index + first,
                                        matrix->start[column + 1] - first, rf_row(b, c).hi, width,
                                        out);
            rf_add_scaled(at_means, rf_dd_of(w->mean[features[c]]), rf_row(b, c), width);
        } else if (run > 0) {
            rf_columns_load(call, design, w, features + c, run, block);
            rf_multiply(out, 1.0, rf_transposed(block), rf_corner(b, c, 0), rows, width, run);
        }
        c += rf_max(run, 1);
    }
    for (size_t i = 0; design->data->storage == RF_SPARSE && i < rows; i++)
        rf_add_scaled(rf_row(out, i), rf_dd_of(-1.0), at_means, width);
    rf_rewind(call, mark);
}
