#include "data/stream.h"

#include "core/limits.h"

/* A fold's rows: those of the Gram and of the mean, high and low, and the magnitudes. */
static size_t rows_per_fold(size_t columns)
{
    return 2 * (columns + 2) + 1;
}

static size_t stored_doubles(size_t columns, size_t folds)
{
    return folds * (rows_per_fold(columns) + 1) * rf_padded(columns + 1);
}

static void lay_out(regfit_stream *stream)
{
    const size_t size = stream->columns + 1, stride = rf_padded(size);
    stream->folds = (rf_moments *)(stream + 1);
    double *next = (double *)(stream->folds + stream->fold_count);
    memset(next, 0, stored_doubles(stream->columns, stream->fold_count) * sizeof *next);
    stream->credit = (rf_mat){next, NULL, stride};
    next += stream->fold_count * stride;
    for (size_t k = 0; k < stream->fold_count; k++) {
        const rf_mat rows = {next, next + (size + 1) * stride, stride};
        stream->folds[k] = (rf_moments){.features = stream->columns,
                                        .mean = rf_row(rows, size),
                                        .magnitude = next + 2 * (size + 1) * stride,
                                        .gram = rows};
        next += rows_per_fold(stream->columns) * stride;
    }
}

regfit_status regfit_stream_new(regfit_context *ctx, size_t columns, size_t folds,
                                regfit_stream **stream)
{
    RF_REQUIRE_RESULT(ctx, stream);
    if (folds == 0)
        return RF_INVALID(ctx, "folds is 0");
    if (columns > RF_MAX_GRAM)
        return RF_FAIL(ctx, REGFIT_ERROR_LIMIT, "columns is %zu, past a stream's limit of %d",
                       columns, RF_MAX_GRAM);
    if (folds > RF_MAX_STREAM_FOLDS)
        return RF_FAIL(ctx, REGFIT_ERROR_LIMIT, "folds is %zu, past a stream's limit of %d", folds,
                       RF_MAX_STREAM_FOLDS);
    regfit_stream *made = rf_handle_new(ctx, sizeof *made + folds * sizeof(rf_moments)
                                                 + stored_doubles(columns, folds) * sizeof(double));
    RF_TRY(rf_handle_status(made));
    *made = (regfit_stream){.columns = columns, .fold_count = folds};
    lay_out(made);
    *stream = made;
    return REGFIT_OK;
}

void regfit_stream_free(regfit_stream *stream)
{
    if (stream)
        rf_handle_free(stream->names);
    rf_handle_free(stream);
}

regfit_status rf_stream_copy(regfit_context *ctx, const regfit_stream *stream, regfit_stream **copy)
{
    regfit_stream *made = NULL;
    RF_TRY(regfit_stream_new(ctx, stream->columns, stream->fold_count, &made));
    if (stream->names && rf_names_copy(ctx, stream->names, &made->names) != REGFIT_OK) {
        regfit_stream_free(made);
        return REGFIT_ERROR_MEMORY;
    }
    memcpy(made->credit.hi, stream->credit.hi,
           stored_doubles(stream->columns, stream->fold_count) * sizeof(double));
    for (size_t k = 0; k < stream->fold_count; k++) {
        made->folds[k].rows = stream->folds[k].rows;
        made->folds[k].weight = stream->folds[k].weight;
    }
    *copy = made;
    return REGFIT_OK;
}

uint64_t regfit_stream_row_count(const regfit_stream *stream)
{
    uint64_t rows = 0;
    for (size_t k = 0; stream && k < stream->fold_count; k++)
        rows += stream->folds[k].rows;
    return rows;
}

size_t regfit_stream_column_count(const regfit_stream *stream)
{
    return stream ? stream->columns : 0;
}

size_t regfit_stream_fold_count(const regfit_stream *stream)
{
    return stream ? stream->fold_count : 0;
}
