/* Regression problems as plain arrays, which last until the test is over. */
#ifndef TESTS_PROBLEM_H
#define TESTS_PROBLEM_H

#include "random.h"

typedef struct problem {
    size_t rows, columns;
    double *x; /* row-major */
    double *y;
    double *weights; /* NULL for weights of 1 */
} problem;

static inline double *cell(const problem *data, size_t row, size_t column)
{
    return &data->x[row * data->columns + column];
}

static inline double weight_of(const problem *data, size_t row)
{
    return data->weights ? data->weights[row] : 1;
}

/* A problem full of zeros. */
problem new_problem(size_t rows, size_t columns);

/* Mildly correlated columns of differing means and spreads. y depends on up to five of them, with
 * noise of SD 1. */
problem random_problem(generator *random, size_t rows, size_t columns);

/* The same, but an element is 0 unless it is among a random fraction `density` of them. */
problem random_sparse_problem(generator *random, size_t rows, size_t columns, double density);

/* Replaces y with a linear function of up to five columns, plus noise of this SD. */
void draw_response(generator *random, problem *data, double noise);

/* Weights from 0.2 to 3, of which about `zero_fraction` are 0 instead. */
void draw_weights(generator *random, problem *data, double zero_fraction);

/* Copies of the listed rows or columns, which may repeat. */
problem take_rows(const problem *data, const size_t *rows, size_t count);
problem take_columns(const problem *data, const size_t *columns, size_t count);

/* A view of `count` consecutive rows, and a copy of everything. */
problem row_block(const problem *data, size_t first, size_t count);
problem copy_problem(const problem *data);

#endif
