#include "data/dataset.h"

#include "core/limits.h"
#include "data/stream.h"

#include <inttypes.h>
#include <math.h>

regfit_status rf_check_row_count(regfit_context *ctx, size_t rows, uint64_t most_rows)
{
    if (rows == 0)
        return RF_INVALID(ctx, "rows is 0");
    if (rows > most_rows)
        return RF_FAIL(ctx, REGFIT_ERROR_LIMIT, "rows is %zu, past the limit of %" PRIu64, rows,
                       most_rows);
    return REGFIT_OK;
}

static regfit_status check_shape(regfit_context *ctx, size_t rows, size_t columns,
                                 uint64_t most_rows)
{
    RF_TRY(rf_check_row_count(ctx, rows, most_rows));
    if (columns > RF_MAX_COLUMNS)
        return RF_FAIL(ctx, REGFIT_ERROR_LIMIT, "columns is %zu, past the limit of %d", columns,
                       RF_MAX_COLUMNS);
    return REGFIT_OK;
}

static regfit_status publish(regfit_context *ctx, const regfit_dataset *made,
                             regfit_dataset **dataset)
{
    *dataset = rf_handle_copy(ctx, made, sizeof *made, NULL, 0);
    return rf_handle_status(*dataset);
}

regfit_status regfit_dataset_new(regfit_context *ctx, size_t rows, size_t columns, const double *x,
                                 ptrdiff_t row_stride, ptrdiff_t column_stride, const double *y,
                                 regfit_dataset **dataset)
{
    RF_REQUIRE_RESULT(ctx, dataset);
    RF_TRY(check_shape(ctx, rows, columns, RF_MAX_ROWS));
    if (columns > 0)
        RF_REQUIRE(ctx, x);
    const double reach = (double)(rows - 1) * fabs((double)row_stride)
                         + ((double)columns - 1.0) * fabs((double)column_stride);
    if (reach >= (double)(PTRDIFF_MAX / sizeof *x))
        return RF_INVALID(ctx,
                          "row_stride %td and column_stride %td overflow on %zu x %zu elements",
                          row_stride, column_stride, rows, columns);
    const regfit_dataset made = {.storage = RF_DENSE,
                                 .rows = rows,
                                 .columns = columns,
                                 .x = x,
                                 .row_stride = row_stride,
                                 .column_stride = column_stride,
                                 .y = y};
    return publish(ctx, &made, dataset);
}

regfit_status regfit_dataset_new_sparse(regfit_context *ctx, size_t rows, size_t columns,
                                        regfit_sparse_format format, const void *offsets,
                                        const void *indices, const double *values, size_t entries,
                                        const double *y, regfit_dataset **dataset)
{
    RF_REQUIRE_RESULT(ctx, dataset);
    RF_TRY(check_shape(ctx, rows, columns, RF_MAX_SPARSE_ROWS));
    RF_TRY(rf_check_enum(ctx, "format", (int)format, REGFIT_CSR_INT64));
    if (entries > PTRDIFF_MAX / sizeof *values)
        return RF_INVALID(ctx, "entries is %zu, which overflows", entries);
    RF_REQUIRE(ctx, offsets);
    if (entries > 0) {
        RF_REQUIRE(ctx, indices);
        RF_REQUIRE(ctx, values);
    }
    const regfit_dataset made = {.storage = RF_SPARSE,
                                 .rows = rows,
                                 .columns = columns,
                                 .x = values,
                                 .format = format,
                                 .offsets = offsets,
                                 .indices = indices,
                                 .entries = entries,
                                 .y = y};
    return publish(ctx, &made, dataset);
}

regfit_status regfit_dataset_new_stream(regfit_context *ctx, const regfit_stream *stream,
                                        regfit_dataset **dataset)
{
    RF_REQUIRE_RESULT(ctx, dataset);
    RF_REQUIRE(ctx, stream);
    regfit_dataset made = {
        .storage = RF_STREAM, .rows = stream->fold_count, .columns = stream->columns};
    RF_TRY(rf_stream_copy(ctx, stream, &made.stream));
    made.names = made.stream->names;
    made.stream->names = NULL;
    const regfit_status status = publish(ctx, &made, dataset);
    if (status != REGFIT_OK) {
        rf_handle_free(made.names);
        regfit_stream_free(made.stream);
    }
    return status;
}

void regfit_dataset_free(regfit_dataset *dataset)
{
    if (!dataset)
        return;
    rf_handle_free(dataset->names);
    regfit_stream_free(dataset->stream);
    rf_handle_free(dataset);
}

regfit_status regfit_dataset_set_weights(regfit_context *ctx, regfit_dataset *dataset,
                                         const double *weights)
{
    RF_REQUIRE(ctx, dataset);
    RF_TRY(rf_dataset_require_rows(ctx, dataset, "setting weights"));
    dataset->weights = weights;
    return REGFIT_OK;
}

regfit_status regfit_dataset_set_names(regfit_context *ctx, regfit_dataset *dataset,
                                       const char *const *names)
{
    RF_REQUIRE(ctx, dataset);
    rf_names *copy = NULL;
    if (names)
        RF_TRY(rf_names_new(ctx, names, dataset->columns, &copy));
    rf_handle_free(dataset->names);
    dataset->names = copy;
    return REGFIT_OK;
}

regfit_status rf_dataset_require_rows(regfit_context *ctx, const regfit_dataset *data,
                                      const char *purpose)
{
    if (data->storage == RF_STREAM)
        return RF_FAIL(ctx, REGFIT_ERROR_UNSUPPORTED,
                       "%s needs the rows, and a stream keeps only the moments of its folds",
                       purpose);
    return REGFIT_OK;
}

static regfit_status check_row(regfit_context *ctx, const regfit_dataset *data, size_t row)
{
    for (size_t j = 0; data->storage == RF_DENSE && j < data->columns; j++)
        if (!isfinite(rf_dense_at(data, row, j)))
            return RF_INVALID(ctx, "x is %s at row %zu, column %zu",
                              rf_non_finite_name(rf_dense_at(data, row, j)), row, j);
    return REGFIT_OK;
}

regfit_status rf_dataset_check_x(regfit_context *ctx, const regfit_dataset *data)
{
    for (size_t i = 0; i < data->rows; i++)
        RF_TRY(check_row(ctx, data, i));
    return REGFIT_OK;
}

regfit_status rf_dataset_check_weights(regfit_context *ctx, const regfit_dataset *data)
{
    for (size_t i = 0; data->weights && i < data->rows; i++) {
        const double weight = data->weights[i];
        if (!isfinite(weight))
            return RF_INVALID(ctx, "weights is %s at row %zu", rf_non_finite_name(weight), i);
        if (weight < 0.0)
            return RF_INVALID(ctx, "weights is negative (%g) at row %zu", weight, i);
        if (weight == 0.0)
            RF_TRY(check_row(ctx, data, i));
    }
    return REGFIT_OK;
}

regfit_status rf_dataset_check(regfit_context *ctx, const regfit_dataset *data)
{
    if (data->storage == RF_STREAM)
        return REGFIT_OK;
    if (!data->y)
        return RF_INVALID(ctx, "the dataset's y is NULL");
    for (size_t i = 0; i < data->rows; i++)
        if (!isfinite(data->y[i]))
            return RF_INVALID(ctx, "y is %s at row %zu", rf_non_finite_name(data->y[i]), i);
    return rf_dataset_check_weights(ctx, data);
}
