/* A prediction adds its terms in the order of the features and fuses nothing, so its bits do not
 * depend on the layout, the threads or the CPU. */
#include "core/threads.h"
#include "model/model.h"

enum {
    LANES = 8,         /* rows whose sums run side by side */
    BLOCK_ROWS = 2048, /* whose sums stay in the first-level cache while columns stream past */
    PLAIN_COST = 16,   /* of a term, in flops */
    PRECISE_COST = 200
};

/* Input j of row i is at x[offsets[i] + j * stride]. */
typedef struct row_group {
    const double *x;
    const ptrdiff_t *offsets;
    ptrdiff_t stride;
    size_t count;
} row_group;

typedef struct lanes {
    double hi[LANES], lo[LANES];
} lanes;

/* Horner's rule on the tree of monomials: a coefficient, plus each child's input times its value.
 */
// NOLINTNEXTLINE(misc-no-recursion): at most as deep as the degree
static void evaluate(const regfit_model *model, size_t feature, const row_group *rows, lanes *value)
{
    const rf_basis *basis = &model->basis;
    const rf_monomial monomial = rf_basis_monomial(basis, feature);
    const size_t at = feature == RF_ROOT ? 0 : feature + 1;
    const rf_dd own = model->polynomial
                          ? model->polynomial[at]
                          : rf_dd_of(at ? model->coefficients[feature] : model->intercept);
    for (size_t i = 0; i < LANES; i++) {
        value->hi[i] = own.hi;
        value->lo[i] = own.lo;
    }
    for (size_t child = monomial.first_child; child < monomial.first_child + monomial.child_count;
         child++) {
        const size_t input = rf_basis_monomial(basis, child).input;
        const double scale = basis->scale ? basis->scale[input] : 1.0,
                     shift = basis->scale ? basis->shift[input] * scale : 0.0;
        lanes below;
        double x[LANES];
        evaluate(model, child, rows, &below);
        for (size_t i = 0; i < rows->count; i++)
            x[i] = rows->x[rows->offsets[i] + (ptrdiff_t)input * rows->stride] * scale;
        for (size_t i = 0; i < rows->count; i++) {
            const rf_dd term =
                rf_dd_mul(rf_two_sum(x[i], -shift), (rf_dd){below.hi[i], below.lo[i]});
            const rf_dd sum = rf_dd_add((rf_dd){value->hi[i], value->lo[i]}, term);
            value->hi[i] = sum.hi;
            value->lo[i] = sum.lo;
        }
    }
}

static bool is_plain(const regfit_model *model)
{
    return !model->polynomial && model->basis.degree == 1;
}

static void sum_lanes(const regfit_model *model, const row_group *rows, double *out)
{
    const double *x[LANES];
    double sums[LANES];
    for (size_t i = 0; i < LANES; i++) {
        x[i] = rows->x + rows->offsets[rf_min(i, rows->count - 1)];
        sums[i] = model->intercept;
    }
    for (size_t j = 0; j < model->basis.features; j++)
        for (size_t i = 0; i < LANES; i++)
            sums[i] += x[i][(ptrdiff_t)j * rows->stride] * model->coefficients[j];
    memcpy(out, sums, rows->count * sizeof *out);
}

static void predict_group(const regfit_model *model, const row_group *rows, double *out)
{
    lanes value;
    if (is_plain(model)) {
        sum_lanes(model, rows, out);
    } else {
        evaluate(model, RF_ROOT, rows, &value);
        memcpy(out, value.hi, rows->count * sizeof *out);
    }
}

static void sum_columns(const regfit_model *model, const regfit_dataset *data, size_t first,
                        size_t count, double *restrict out)
{
    for (size_t i = 0; i < count; i++)
        out[i] = model->intercept;
    for (size_t j = 0; j < model->basis.features; j++) {
        const double *column = data->x + first + (ptrdiff_t)j * data->column_stride,
                     beta = model->coefficients[j];
        for (size_t i = 0; i < count; i++)
            out[i] += column[i] * beta;
    }
}

typedef struct job {
    const regfit_model *model;
    const rf_design *design;
    rf_rows rows;
    size_t tasks;
    double *predictions;
} job;

static void predict_rows(rf_call *call, const job *job, size_t first, size_t count)
{
    const regfit_dataset *data = job->design->data;
    size_t rows[LANES];
    ptrdiff_t offsets[LANES];
    row_group group = {data->x, offsets, data->column_stride, count};
    for (size_t i = 0; i < count; i++) {
        rows[i] = rf_row_at(job->rows, first + i);
        offsets[i] = (ptrdiff_t)rows[i] * data->row_stride;
    }
    const rf_arena mark = rf_mark(call);
    if (data->storage == RF_SPARSE) {
        const rf_mat block = rf_mat_reserve(call, count, data->columns + 1, false);
        rf_design_load_rows(call, job->design, rows, NULL, count, block);
        group =
            (row_group){block.hi, rf_offsets(call, NULL, count, (ptrdiff_t)block.stride), 1, count};
    }
    predict_group(job->model, &group, job->predictions + first);
    rf_rewind(call, mark);
}

static regfit_status predict_part(rf_call *call, void *argument, size_t part)
{
    const job *job = argument;
    const regfit_dataset *data = job->design->data;
    const size_t start = rf_part_start(job->rows.count, part, job->tasks),
                 end = rf_part_start(job->rows.count, part + 1, job->tasks);
    for (size_t first = start; first < end; first += BLOCK_ROWS) {
        const size_t count = rf_min(BLOCK_ROWS, end - first);
        if (is_plain(job->model) && data->storage == RF_DENSE && data->row_stride == 1
            && !job->rows.index)
            sum_columns(job->model, data, first, count, job->predictions + first);
        else
            for (size_t i = 0; i < count; i += LANES)
                predict_rows(call, job, first + i, rf_min(LANES, count - i));
        RF_TRY(rf_progress(call, (double)(first - start) / (double)(end - start)));
    }
    return REGFIT_OK;
}

static void add_line(const regfit_model *model, const rf_sparse *matrix, bool by_row, size_t line,
                     rf_vec sums)
{
    const size_t first = matrix->start[line], end = matrix->start[line + 1];
    if (model->polynomial) {
        for (size_t e = first; e < end; e++) {
            const size_t i = by_row ? line : matrix->index[e], j = by_row ? matrix->index[e] : line;
            rf_add_to(sums, i,
                      rf_dd_mul(rf_dd_of(matrix->value[e] * rf_basis_unit(&model->basis, j)),
                                model->polynomial[j + 1]));
        }
    } else if (by_row) {
        double sum = sums.hi[line];
        for (size_t e = first; e < end; e++)
            sum += matrix->value[e] * model->coefficients[matrix->index[e]];
        sums.hi[line] = sum;
    } else {
        const double beta = model->coefficients[line];
        for (size_t e = first; e < end; e++)
            sums.hi[matrix->index[e]] += matrix->value[e] * beta;
    }
}

/* For a model of degree 1, over the stored entries alone. */
static void predict_sparse(rf_call *call, const regfit_model *model, const rf_sparse *matrix,
                           bool by_row, rf_rows rows, double *predictions)
{
    const size_t count = by_row ? matrix->lines : matrix->length;
    const rf_arena mark = rf_mark(call);
    const rf_vec sums = rf_vec_new(call, count, model->polynomial);
    for (size_t i = 0; i < count; i++)
        rf_set(sums, i, model->polynomial ? model->polynomial[0] : rf_dd_of(model->intercept));
    for (size_t line = 0; line < matrix->lines; line++)
        add_line(model, matrix, by_row, line, sums);
    for (size_t i = 0; i < rows.count; i++)
        predictions[i] = sums.hi[rf_row_at(rows, i)];
    rf_rewind(call, mark);
}

static bool skips_zeros(const regfit_model *model, const regfit_dataset *data)
{
    return data->storage == RF_SPARSE && model->basis.degree == 1
           && !rf_basis_is_shifted(&model->basis);
}

static regfit_status check_finite(regfit_context *ctx, const regfit_model *model,
                                  const regfit_dataset *data, rf_rows rows,
                                  const double *predictions)
{
    if (model->basis.degree == 0)
        return rf_dataset_check_x(ctx, data);
    for (size_t i = 0; i < rows.count; i++)
        if (!isfinite(predictions[i])) {
            RF_TRY(rf_dataset_check_x(ctx, data));
            return RF_FAIL(ctx, REGFIT_ERROR_NUMERICAL,
                           "the prediction for row %zu is too large for a double",
                           rf_row_at(rows, i));
        }
    return REGFIT_OK;
}

regfit_status rf_model_predict(rf_call *call, const regfit_model *model, const rf_design *design,
                               rf_rows rows, double *predictions)
{
    if (skips_zeros(model, design->data)) {
        predict_sparse(call, model, &design->by_column, false, rows, predictions);
    } else {
        const double terms = (double)rows.count * (double)model->basis.features;
        job job = {model, design, rows,
                   rf_threads_for(call, terms * (is_plain(model) ? PLAIN_COST : PRECISE_COST)),
                   NULL};
        job.predictions = predictions;
        RF_TRY(rf_parallel(call, job.tasks, job.tasks, predict_part, &job));
    }
    return check_finite(call->ctx, model, design->data, rows, predictions);
}

regfit_status rf_model_check_dataset(regfit_context *ctx, const regfit_model *model,
                                     const regfit_dataset *dataset)
{
    RF_REQUIRE(ctx, model);
    RF_REQUIRE(ctx, dataset);
    RF_TRY(rf_dataset_require_rows(ctx, dataset, "prediction"));
    if (dataset->columns != model->basis.inputs)
        return RF_INVALID(ctx, "the dataset has %zu columns, but the model takes %zu",
                          dataset->columns, model->basis.inputs);
    return rf_names_match(ctx, &model->input_names, dataset->names, "model");
}

static regfit_status predict_all(rf_call *call, const regfit_model *model,
                                 const regfit_dataset *data, double *predictions)
{
    if (skips_zeros(model, data)) {
        rf_sparse given;
        RF_TRY(rf_sparse_read(call, data, &given));
        if (given.is_ordered) {
            predict_sparse(call, model, &given, rf_sparse_is_by_row(data), rf_all_rows(data),
                           predictions);
            return check_finite(call->ctx, model, data, rf_all_rows(data), predictions);
        }
    }
    rf_design design;
    RF_TRY(rf_design_new(call, data, &design));
    return rf_model_predict(call, model, &design, rf_all_rows(data), predictions);
}

regfit_status regfit_model_predict(regfit_context *ctx, const regfit_model *model,
                                   const regfit_dataset *dataset, double *predictions)
{
    RF_TRY(rf_model_check_dataset(ctx, model, dataset));
    RF_REQUIRE(ctx, predictions);
    RF_RETURN_CALL(ctx, predict_all(call, model, dataset, predictions));
}

regfit_status regfit_model_predict_row(regfit_context *ctx, const regfit_model *model,
                                       const double *inputs, size_t input_count, double *prediction)
{
    RF_REQUIRE(ctx, model);
    RF_REQUIRE(ctx, inputs);
    RF_REQUIRE(ctx, prediction);
    if (input_count != model->basis.inputs)
        return RF_INVALID(ctx, "input_count is %zu, but the model takes %zu", input_count,
                          model->basis.inputs);
    double value = model->intercept;
    if (is_plain(model))
        for (size_t j = 0; j < input_count; j++)
            value += inputs[j] * model->coefficients[j];
    else
        predict_group(model, &(row_group){inputs, &(ptrdiff_t){0}, 1, 1}, &value);
    for (size_t j = 0; (!isfinite(value) || model->basis.degree == 0) && j < input_count; j++)
        if (!isfinite(inputs[j]))
            return RF_INVALID(ctx, "inputs is %s at column %zu", rf_non_finite_name(inputs[j]), j);
    if (!isfinite(value))
        return RF_FAIL(ctx, REGFIT_ERROR_NUMERICAL, "the prediction is too large for a double");
    *prediction = value;
    return REGFIT_OK;
}
