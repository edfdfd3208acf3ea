#include "layout.h"

#include "calls.h"

#include <math.h>

const char *layout_name(layout form)
{
    static const char *const names[LAYOUT_COUNT] = {
        "row-major", "column-major", "padded",       "reversed",     "CSC32",        "CSC64",
        "CSR32",     "CSR64",        "untidy CSC32", "untidy CSC64", "untidy CSR32", "untidy CSR64",
    };
    return names[form];
}

layout draw_layout(generator *random)
{
    return random_chance(random, 2.0 / 3) ? random_between(random, ROW_MAJOR, REVERSED)
                                          : random_between(random, CSC32, UNTIDY_CSR64);
}

static regfit_dataset *dense_dataset(const problem *data, layout form)
{
    const ptrdiff_t rows = (ptrdiff_t)data->rows;
    const ptrdiff_t columns = (ptrdiff_t)data->columns;
    const ptrdiff_t strides[][2] = {{columns, 1}, {1, rows}, {2 * columns + 1, 2}, {-columns, -1}};
    const ptrdiff_t *stride = strides[form];
    double *x = data->x;
    if (form != ROW_MAJOR) {
        const ptrdiff_t size = rows * (form == PADDED ? stride[0] : columns);
        x = test_allocate((size_t)size, sizeof *x);
        for (ptrdiff_t k = 0; k < size; k++)
            x[k] = NAN;
        if (form == REVERSED && size > 0)
            x += size - 1;
        for (ptrdiff_t i = 0; i < rows; i++)
            for (ptrdiff_t j = 0; j < columns; j++)
                x[i * stride[0] + j * stride[1]] = data->x[i * columns + j];
    }
    regfit_dataset *dataset = NULL;
    OK(regfit_dataset_new(context(), data->rows, data->columns, x, stride[0], stride[1], data->y,
                          &dataset));
    return dataset;
}

typedef struct entries {
    int64_t *indices;
    double *values;
    size_t count;
} entries;

/* Only counts while there are no arrays. */
static void append(entries *list, size_t index, double value)
{
    if (list->values) {
        list->indices[list->count] = (int64_t)index;
        list->values[list->count] = value;
    }
    list->count++;
}

static void append_line(entries *list, const double *line, size_t length, size_t step)
{
    for (size_t k = 0; k < length; k++)
        if (line[k * step] != 0)
            append(list, k, line[k * step]);
}

/* Every third value comes as two halves far apart, which add up exactly. */
static void append_untidy_line(entries *list, const double *line, size_t length, size_t step)
{
    for (size_t k = length; k-- > 0;) {
        if (line[k * step] != 0)
            append(list, k, k % 3 ? line[k * step] : line[k * step] / 2);
        else if (k % 29 == 1)
            append(list, k, k % 2 ? 0 : 8);
    }
    for (size_t k = 0; k < length; k++) {
        if (line[k * step] != 0 && k % 3 == 0)
            append(list, k, line[k * step] / 2);
        else if (line[k * step] == 0 && k % 58 == 30)
            append(list, k, -8);
    }
}

static void compress(const problem *data, bool by_row, bool untidy, int64_t *offsets, entries *list)
{
    list->count = 0;
    for (size_t k = 0; k < (by_row ? data->rows : data->columns); k++) {
        (untidy ? append_untidy_line : append_line)(list, by_row ? cell(data, k, 0) : data->x + k,
                                                    by_row ? data->columns : data->rows,
                                                    by_row ? 1 : data->columns);
        offsets[k + 1] = (int64_t)list->count;
    }
}

static const void *as_index_type(const int64_t *values, size_t count, regfit_sparse_format format)
{
    if (format == REGFIT_CSC_INT64 || format == REGFIT_CSR_INT64)
        return values;
    int32_t *narrow = test_allocate(count, sizeof *narrow);
    for (size_t k = 0; k < count; k++)
        narrow[k] = (int32_t)values[k];
    return narrow;
}

static regfit_dataset *sparse_dataset(const problem *data, layout form)
{
    const regfit_sparse_format format = (regfit_sparse_format)((form - CSC32) % 4);
    const bool by_row = format == REGFIT_CSR_INT32 || format == REGFIT_CSR_INT64;
    const size_t lines = by_row ? data->rows : data->columns;
    int64_t *offsets = test_allocate(lines + 1, sizeof *offsets);
    entries list = {0};
    compress(data, by_row, form >= UNTIDY_CSC32, offsets, &list);
    list.indices = test_allocate(list.count, sizeof(int64_t));
    list.values = test_allocate(list.count, sizeof(double));
    compress(data, by_row, form >= UNTIDY_CSC32, offsets, &list);

    regfit_dataset *dataset = NULL;
    OK(regfit_dataset_new_sparse(context(), data->rows, data->columns, format,
                                 as_index_type(offsets, lines + 1, format),
                                 as_index_type(list.indices, list.count, format), list.values,
                                 list.count, data->y, &dataset));
    return dataset;
}

regfit_dataset *dataset_of(const problem *data, layout form)
{
    regfit_dataset *dataset =
        keep_dataset(form < CSC32 ? dense_dataset(data, form) : sparse_dataset(data, form));
    OK(regfit_dataset_set_weights(context(), dataset, data->weights));
    return dataset;
}

regfit_dataset *snapshot_of(const regfit_stream *stream)
{
    regfit_dataset *dataset = NULL;
    OK(regfit_dataset_new_stream(context(), stream, &dataset));
    return keep_dataset(dataset);
}

regfit_dataset *streamed(const problem *data, const int64_t *fold_ids, size_t folds)
{
    regfit_stream *stream = new_stream(data->columns, folds);
    OK(regfit_stream_add(context(), stream, dataset_of(data, ROW_MAJOR), fold_ids));
    return snapshot_of(stream);
}
