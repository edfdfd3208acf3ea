#include "workload.h"

#include "support/problem.h"

#include <string.h>
#include <sys/mman.h>

typedef struct mapping {
    void *start;
    size_t size;
} mapping;

static void unmap(void *object)
{
    const mapping *pages = object;
    munmap(pages->start, pages->size);
}

static const void *read_only_copy(const void *source, size_t count, size_t size)
{
    mapping *pages = test_allocate(1, sizeof *pages);
    pages->size = count * size;
    pages->start =
        mmap(NULL, pages->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(pages->start != MAP_FAILED, "mmap failed");
    release_later(unmap, pages);
    memcpy(pages->start, source, pages->size);
    EXPECT(mprotect(pages->start, pages->size, PROT_READ) == 0, "mprotect failed");
    return pages->start;
}

static void compress(inputs *in, const problem *data, bool by_row)
{
    const size_t lines = by_row ? data->rows : data->columns;
    const size_t length = by_row ? data->columns : data->rows;
    int32_t *offsets = test_allocate(lines + 1, sizeof *offsets);
    int32_t *indices = test_allocate(lines * length, sizeof *indices);
    double *values = test_allocate(lines * length, sizeof *values);
    for (size_t line = 0; line < lines; line++) {
        for (size_t k = 0; k < length; k++) {
            const double value = by_row ? *cell(data, line, k) : *cell(data, k, line);
            if (value != 0) {
                indices[in->entries] = (int32_t)k;
                values[in->entries++] = value;
            }
        }
        offsets[line + 1] = (int32_t)in->entries;
    }
    in->offsets = read_only_copy(offsets, lines + 1, sizeof *offsets);
    in->indices = read_only_copy(indices, in->entries, sizeof *indices);
    in->values = read_only_copy(values, in->entries, sizeof *values);
}

static void add_labels(inputs *in)
{
    int64_t *ids = test_allocate(in->work->rows, sizeof *ids);
    size_t *row_numbers = test_allocate(in->work->rows, sizeof *row_numbers);
    for (size_t i = 0; i < in->work->rows; i++) {
        ids[i] = (int64_t)(i % FOLDS);
        row_numbers[i] = i;
    }
    const char **names = test_allocate(in->work->columns, sizeof *names);
    for (size_t j = 0; j < in->work->columns; j++)
        names[j] = test_format("x%zu", j);
    in->ids = ids;
    in->row_numbers = row_numbers;
    in->names = names;
}

inputs make_inputs(const workload *work)
{
    generator random = {work->rows + work->columns};
    const bool sparse = work->storage == SPARSE_COLUMNS || work->storage == SPARSE_ROWS;
    problem data =
        sparse ? random_sparse_problem(&random, work->rows, work->columns, work->large ? 0.02 : 0.3)
               : random_problem(&random, work->rows, work->columns);
    draw_weights(&random, &data, 0);
    for (size_t i = 0; work->collinear && i < data.rows; i++)
        *cell(&data, i, 1) = *cell(&data, i, 0) + 1e-9 * random_normal(&random);

    inputs in = {
        .work = work,
        .x = read_only_copy(data.x, data.rows * data.columns, sizeof *data.x),
        .y = read_only_copy(data.y, data.rows, sizeof *data.y),
        .weights = read_only_copy(data.weights, data.rows, sizeof *data.weights),
    };
    if (sparse)
        compress(&in, &data, work->storage == SPARSE_ROWS);
    add_labels(&in);
    return in;
}
