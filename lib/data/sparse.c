#include "data/sparse.h"

#include "core/memory.h"
#include "kernels/kernels.h"

#include <inttypes.h>
#include <math.h>

static bool has_wide_indices(const regfit_dataset *data)
{
    return data->format == REGFIT_CSC_INT64 || data->format == REGFIT_CSR_INT64;
}

static int64_t integer_at(const void *array, bool wide, size_t at)
{
    return wide ? ((const int64_t *)array)[at] : ((const int32_t *)array)[at];
}

static regfit_status read_offsets(rf_call *call, const regfit_dataset *data, rf_sparse *matrix)
{
    size_t *start = RF_NEW(call, size_t, matrix->lines + 1);
    for (size_t k = 0; k <= matrix->lines; k++) {
        const int64_t offset = integer_at(data->offsets, has_wide_indices(data), k);
        const size_t least = k > 0 ? start[k - 1] : 0;
        if (offset < (int64_t)least || offset > (int64_t)data->entries)
            return RF_INVALID(call->ctx,
                              "offsets is %" PRId64 " at position %zu, but must ascend from %zu to "
                              "at most entries, %zu",
                              offset, k, least, data->entries);
        start[k] = (size_t)offset;
    }
    matrix->start = start;
    return REGFIT_OK;
}

static regfit_status name_bad_entry(regfit_context *ctx, const regfit_dataset *data,
                                    const rf_sparse *matrix)
{
    const bool by_row = rf_sparse_is_by_row(data);
    for (size_t k = 0; k < matrix->lines; k++)
        for (size_t e = matrix->start[k]; e < matrix->start[k + 1]; e++) {
            const int64_t index = integer_at(data->indices, has_wide_indices(data), e);
            if ((uint64_t)index >= matrix->length)
                return RF_INVALID(ctx, "indices is %" PRId64 " at position %zu, outside the %zu %s",
                                  index, e, matrix->length, by_row ? "columns" : "rows");
            if (!isfinite(data->x[e]))
                return RF_INVALID(ctx, "x is %s at row %zu, column %zu",
                                  rf_non_finite_name(data->x[e]), by_row ? k : (size_t)index,
                                  by_row ? (size_t)index : k);
        }
    return REGFIT_OK;
}

/* An index that does not fit becomes one that is out of range. */
static const uint32_t *narrow(rf_call *call, const int64_t *indices, size_t first, size_t end)
{
    uint32_t *narrowed = RF_NEW(call, uint32_t, end);
    for (size_t e = first; e < end; e++)
        narrowed[e] = (uint64_t)indices[e] > UINT32_MAX ? UINT32_MAX : (uint32_t)indices[e];
    return narrowed;
}

/* This and the next take all the entries in one loop, since the lines are often too short to
 * vectorise. */
static bool looks_valid(const rf_sparse *matrix, uint32_t index_limit)
{
    const size_t first = matrix->start[0], end = matrix->start[matrix->lines];
    uint32_t is_outside = 0;
    for (size_t e = first; e < end; e++)
        is_outside |= matrix->index[e] >= index_limit;
    const size_t in_vectors = (end - first) / RF_LANES * RF_LANES;
    double size = in_vectors ? rf_kernels()->magnitude(matrix->value + first, in_vectors) : 0.0;
    for (size_t e = first + in_vectors; e < end; e++)
        size += matrix->value[e];
    return !is_outside && isfinite(size);
}

static bool is_ordered(const rf_sparse *matrix)
{
    const size_t first = matrix->start[0], end = matrix->start[matrix->lines];
    size_t descents = 0;
    for (size_t e = first + 1; e < end; e++)
        descents += matrix->index[e] <= matrix->index[e - 1];
    for (size_t k = 1; k < matrix->lines; k++) {
        const size_t e = matrix->start[k];
        if (e > first && e < matrix->start[k + 1])
            descents -= matrix->index[e] <= matrix->index[e - 1];
    }
    return descents == 0;
}

regfit_status rf_sparse_read(rf_call *call, const regfit_dataset *data, rf_sparse *matrix)
{
    const bool by_row = rf_sparse_is_by_row(data), wide = has_wide_indices(data);
    *matrix = (rf_sparse){.lines = by_row ? data->rows : data->columns,
                          .length = by_row ? data->columns : data->rows,
                          .value = data->x};
    RF_TRY(read_offsets(call, data, matrix));
    matrix->index =
        wide ? narrow(call, data->indices, matrix->start[0], matrix->start[matrix->lines])
             : data->indices;
    matrix->is_ordered = is_ordered(matrix);
    const size_t negative = wide ? UINT32_MAX : (size_t)INT32_MAX + 1;
    if (!looks_valid(matrix, (uint32_t)rf_min(matrix->length, negative)))
        return name_bad_entry(call->ctx, data, matrix);
    return REGFIT_OK;
}

static void add_up_repeats(size_t lines, size_t *start, uint32_t *index, double *value)
{
    size_t kept = 0;
    for (size_t k = 0; k < lines; k++) {
        const size_t first = start[k];
        start[k] = kept;
        for (size_t e = first; e < start[k + 1]; e++) {
            if (kept > start[k] && index[kept - 1] == index[e]) {
                value[kept - 1] += value[e];
            } else {
                index[kept] = index[e];
                value[kept++] = value[e];
            }
        }
    }
    start[lines] = kept;
}

rf_sparse rf_sparse_transpose(rf_call *call, const rf_sparse *matrix)
{
    const size_t first = matrix->start[0], end = matrix->start[matrix->lines];
    /* Counted two places on, so that filling through start[k + 1] leaves the starts in place. */
    size_t *start = RF_ZEROS(call, size_t, matrix->length + 2);
    uint32_t *index = RF_NEW(call, uint32_t, end - first);
    double *value = RF_NEW(call, double, end - first);
    for (size_t e = first; e < end; e++)
        start[(size_t)matrix->index[e] + 2]++;
    for (size_t k = 2; k <= matrix->length; k++)
        start[k] += start[k - 1];
    for (size_t k = 0; k < matrix->lines; k++)
        for (size_t e = matrix->start[k]; e < matrix->start[k + 1]; e++) {
            const size_t at = start[(size_t)matrix->index[e] + 1]++;
            index[at] = (uint32_t)k;
            value[at] = matrix->value[e];
        }
    if (!matrix->is_ordered)
        add_up_repeats(matrix->length, start, index, value);
    return (rf_sparse){matrix->length, matrix->lines, start, index, value, true};
}
