#include "problem.h"

#include "harness.h"

#include <string.h>

enum { RELEVANT_COLUMNS = 5 };

problem new_problem(size_t rows, size_t columns)
{
    return (problem){
        .rows = rows,
        .columns = columns,
        .x = test_allocate(rows * columns, sizeof(double)),
        .y = test_allocate(rows, sizeof(double)),
    };
}

problem random_problem(generator *random, size_t rows, size_t columns)
{
    problem data = new_problem(rows, columns);
    double *shared = test_allocate(rows, sizeof *shared);
    for (size_t i = 0; i < rows; i++)
        shared[i] = 0.5 * random_normal(random);
    for (size_t j = 0; j < columns; j++) {
        const double mean = random_uniform(random, -2, 2);
        const double spread = random_uniform(random, 0.5, 2);
        for (size_t i = 0; i < rows; i++)
            *cell(&data, i, j) = mean + spread * (shared[i] + random_normal(random));
    }
    draw_response(random, &data, 1);
    return data;
}

problem random_sparse_problem(generator *random, size_t rows, size_t columns, double density)
{
    problem data = new_problem(rows, columns);
    for (size_t k = 0; k < rows * columns; k++)
        if (random_chance(random, density))
            data.x[k] = 0.5 + random_normal(random);
    draw_response(random, &data, 1);
    return data;
}

void draw_response(generator *random, problem *data, double noise)
{
    for (size_t i = 0; i < data->rows; i++)
        data->y[i] = 3 + noise * random_normal(random);
    const size_t *order = random_permutation(random, data->columns);
    for (size_t k = 0; k < RELEVANT_COLUMNS && 2 * k < data->columns; k++) {
        const double slope = (k % 2 ? -1 : 1) * random_uniform(random, 0.5, 2.5);
        for (size_t i = 0; i < data->rows; i++)
            data->y[i] += slope * *cell(data, i, order[k]);
    }
}

void draw_weights(generator *random, problem *data, double zero_fraction)
{
    data->weights = test_allocate(data->rows, sizeof(double));
    for (size_t i = 0; i < data->rows; i++)
        data->weights[i] = random_chance(random, zero_fraction) ? 0 : random_uniform(random, .2, 3);
}

problem take_rows(const problem *data, const size_t *rows, size_t count)
{
    problem taken = new_problem(count, data->columns);
    if (data->weights)
        taken.weights = test_allocate(count, sizeof(double));
    for (size_t i = 0; i < count; i++) {
        memcpy(cell(&taken, i, 0), cell(data, rows[i], 0), data->columns * sizeof(double));
        taken.y[i] = data->y[rows[i]];
        if (data->weights)
            taken.weights[i] = data->weights[rows[i]];
    }
    return taken;
}

problem take_columns(const problem *data, const size_t *columns, size_t count)
{
    problem taken = copy_problem(data);
    taken.columns = count;
    taken.x = test_allocate(data->rows * count, sizeof(double));
    for (size_t i = 0; i < data->rows; i++)
        for (size_t j = 0; j < count; j++)
            *cell(&taken, i, j) = *cell(data, i, columns[j]);
    return taken;
}

problem row_block(const problem *data, size_t first, size_t count)
{
    return (problem){count, data->columns, cell(data, first, 0), data->y + first,
                     data->weights ? data->weights + first : NULL};
}

problem copy_problem(const problem *data)
{
    size_t *rows = test_allocate(data->rows, sizeof *rows);
    for (size_t i = 0; i < data->rows; i++)
        rows[i] = i;
    return take_rows(data, rows, data->rows);
}
