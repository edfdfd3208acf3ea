/* Saved streams. The layout is in docs/formats.md. */
#include "core/limits.h"
#include "data/names_format.h"
#include "data/stream.h"

/* What rounding may add to a correlation, and what underflow may take from a sum of squares. */
static const double LARGEST_CORRELATION = 1.0 + 1e-6;
static const double LOST_SQUARE = 1e-280;

static uint64_t words_per_fold(uint64_t columns)
{
    const uint64_t size = columns + 1;
    return 3 + 3 * size + size * (size + 1);
}

static void write_fold(rf_writer *writer, const rf_moments *fold)
{
    const size_t size = fold->features + 1;
    rf_write_integer(writer, fold->rows);
    rf_write_precise(writer, &fold->weight.hi, &fold->weight.lo, 1);
    rf_write_precise(writer, fold->mean.hi, fold->mean.lo, size);
    rf_write_doubles(writer, fold->magnitude, size);
    for (size_t i = 0; i < size; i++)
        rf_write_precise(writer, rf_row(fold->gram, i).hi, rf_row(fold->gram, i).lo, i + 1);
}

static void write_stream(rf_writer *writer, const void *object)
{
    const regfit_stream *stream = object;
    rf_write_integer(writer, stream->columns);
    rf_write_integer(writer, stream->fold_count);
    rf_write_names(writer, stream->names);
    for (size_t k = 0; k < stream->fold_count; k++)
        write_fold(writer, &stream->folds[k]);
}

regfit_status regfit_stream_save(regfit_context *ctx, const regfit_stream *stream, void *buffer,
                                 size_t capacity, size_t *size)
{
    RF_REQUIRE(ctx, stream);
    return rf_save(ctx, RF_SAVED_STREAM, write_stream, stream, buffer, capacity, size);
}

/* Whether column i could have come from rows, as far as a look at pairs of columns can tell.
 * `norms` holds those of the earlier columns, and gets this one's. */
static bool is_plausible(const rf_moments *fold, size_t i, double *norms)
{
    const double square = rf_moments_square(fold, i), *products = rf_row(fold->gram, i).hi;
    if (square < 0.0 || fold->magnitude[i] < 0.0)
        return false;
    if (fold->rows == 0 && (square != 0.0 || fold->magnitude[i] != 0.0 || fold->mean.hi[i] != 0.0))
        return false;
    norms[i] = sqrt(square + LOST_SQUARE);
    size_t within = 0;
    for (size_t j = 0; j < i; j++)
        within += fabs(products[j]) <= LARGEST_CORRELATION * norms[i] * norms[j];
    return within == i;
}

static void read_fold(rf_reader *reader, rf_moments *fold, uint64_t most_rows, double *norms)
{
    const size_t size = fold->features + 1;
    fold->rows = rf_read_integer(reader, most_rows, "row count");
    rf_read_precise(reader, &fold->weight.hi, &fold->weight.lo, 1, "weight");
    rf_reader_expect(reader, fold->rows > 0 ? fold->weight.hi > 0.0 : fold->weight.hi == 0.0,
                     "weight");
    rf_read_precise(reader, fold->mean.hi, fold->mean.lo, size, "means");
    rf_read_finite(reader, fold->magnitude, size, "magnitudes");
    for (size_t i = 0; i < size; i++) {
        rf_read_precise(reader, rf_row(fold->gram, i).hi, rf_row(fold->gram, i).lo, i + 1,
                        "moments");
        rf_reader_expect(reader, is_plausible(fold, i, norms), "moments");
    }
}

static regfit_status fill(regfit_context *ctx, rf_reader *reader, const rf_names *names,
                          double *norms, regfit_stream *stream)
{
    uint64_t rows = 0;
    for (size_t k = 0; k < stream->fold_count && !reader->fault; k++) {
        read_fold(reader, &stream->folds[k], UINT64_MAX - rows, norms);
        rows += stream->folds[k].rows;
    }
    RF_TRY(rf_reader_close(ctx, reader));
    return names->text ? rf_names_copy(ctx, names, &stream->names) : REGFIT_OK;
}

static regfit_status load(rf_call *call, const void *buffer, size_t size, regfit_stream **stream)
{
    rf_reader reader;
    RF_TRY(rf_reader_open(call->ctx, RF_SAVED_STREAM, buffer, size, &reader));
    const size_t columns = rf_read_integer(&reader, RF_MAX_GRAM, "column count");
    const size_t folds = rf_read_integer(&reader, RF_MAX_STREAM_FOLDS, "fold count");
    rf_reader_expect(&reader, folds > 0, "fold count");
    const rf_names names = rf_read_names(call, &reader, columns);
    rf_reader_expect_words(&reader, folds * words_per_fold(columns), "column or fold count");
    RF_TRY(rf_reader_status(call->ctx, &reader));

    double *norms = RF_NEW(call, double, columns + 1);
    regfit_stream *made = NULL;
    RF_TRY(regfit_stream_new(call->ctx, columns, folds, &made));
    const regfit_status status = fill(call->ctx, &reader, &names, norms, made);
    if (status == REGFIT_OK)
        *stream = made;
    else
        regfit_stream_free(made);
    return status;
}

regfit_status regfit_stream_load(regfit_context *ctx, const void *buffer, size_t size,
                                 regfit_stream **stream)
{
    RF_REQUIRE_RESULT(ctx, stream);
    RF_RETURN_CALL(ctx, load(call, buffer, size, stream));
}
