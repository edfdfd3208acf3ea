#include "hazard.h"

#include "harness.h"

#include <math.h>

/* `c` lists the columns in a random order. */
typedef void spoil_fn(generator *random, problem *data, const size_t *c);

static void zero_most(generator *random, problem *data, const size_t *c)
{
    (void)c;
    for (size_t k = 0; k < data->rows * data->columns; k++)
        data->x[k] = random_chance(random, 0.3) ? data->x[k] : 0;
    draw_response(random, data, 1);
}

static void correlate(generator *random, problem *data, const size_t *c)
{
    for (size_t i = 0; i < data->rows; i++)
        for (size_t k = 1; k < data->columns; k++)
            *cell(data, i, c[k]) = *cell(data, i, c[k - 1]) + 0.05 * random_normal(random);
    draw_response(random, data, 1);
}

/* With more columns than rows the norm decides, and it is ill-conditioned by the scales' ratio. */
static void mix_scales(generator *random, problem *data, const size_t *c)
{
    (void)random;
    const double scale = data->rows > 4 * data->columns ? 1e9 : 1e3;
    for (size_t i = 0; i < data->rows; i++) {
        *cell(data, i, c[0]) *= scale;
        *cell(data, i, c[1]) /= scale;
    }
}

static void hold_column(generator *random, problem *data, const size_t *c)
{
    const double values[] = {0.1, 0, -1e9 / 3};
    const double value = values[random_between(random, 0, LENGTH(values) - 1)];
    for (size_t i = 0; i < data->rows; i++)
        *cell(data, i, c[0]) = value;
}

static void stamp_times(generator *random, problem *data, const size_t *c)
{
    for (size_t i = 0; i < data->rows; i++) {
        const double seconds = 30 * ((double)i + random_uniform(random, 0, 1)) / (double)data->rows;
        *cell(data, i, c[0]) = 1.76e9 + seconds;
        data->y[i] += 0.2 * seconds;
    }
}

static void hold_y(generator *random, problem *data, const size_t *c)
{
    (void)random, (void)c;
    for (size_t i = 0; i < data->rows; i++)
        data->y[i] = 0.7;
}

/* Values are rounded so that the shifted copy is exact. */
static void duplicate(generator *random, problem *data, const size_t *c)
{
    const double shift = random_chance(random, 0.5) ? 1000 : 0;
    for (size_t i = 0; i < data->rows; i++) {
        *cell(data, i, c[0]) = round(*cell(data, i, c[0]) * 0x1p20) * 0x1p-20;
        *cell(data, i, c[1]) = *cell(data, i, c[0]) + shift;
        data->y[i] += *cell(data, i, c[0]);
    }
}

static void add_dummies(generator *random, problem *data, const size_t *c)
{
    for (size_t i = 0; i < data->rows; i++) {
        const size_t level = random_between(random, 0, 2);
        for (size_t k = 0; k < 3; k++)
            *cell(data, i, c[k]) = k == level;
        data->y[i] += 2 * (double)(level * level);
    }
}

static void hide_junk(generator *random, problem *data, const size_t *c)
{
    draw_weights(random, data, 0);
    for (size_t i = 0; i < data->rows; i++) {
        *cell(data, i, c[0]) = 2.5;
        if (i % 7 != 0)
            continue;
        data->weights[i] = 0;
        data->y[i] = 1e16;
        for (size_t j = 0; j < data->columns; j++)
            *cell(data, i, j) = 1e16 * random_normal(random);
    }
}

static void scale_weights(generator *random, problem *data, const size_t *c)
{
    (void)c;
    draw_weights(random, data, 0);
    const double scale = random_chance(random, 0.5) ? 1e12 : 1e-12;
    for (size_t i = 0; i < data->rows; i++)
        data->weights[i] *= scale;
}

static void spread_weights(generator *random, problem *data, const size_t *c)
{
    (void)c;
    draw_weights(random, data, 0);
    data->weights[random_between(random, 0, data->rows - 1)] = 1e8;
    data->weights[random_between(random, 0, data->rows - 1)] = 1e-4;
}

static void weigh_block_nothing(generator *random, problem *data, const size_t *c)
{
    (void)c;
    draw_weights(random, data, 0);
    for (size_t i = 0; i <= data->rows / 3; i++)
        data->weights[data->rows - 1 - i] = 0;
}

static void shrink_y(generator *random, problem *data, const size_t *c)
{
    (void)random, (void)c;
    for (size_t i = 0; i < data->rows; i++)
        data->y[i] *= 1e-8;
}

static void offset_y(generator *random, problem *data, const size_t *c)
{
    (void)random, (void)c;
    for (size_t i = 0; i < data->rows; i++)
        data->y[i] += 1e8;
}

/* Columns that are constant without one row, which therefore has leverage 1. */
static void isolate_values(generator *random, problem *data, const size_t *c)
{
    for (size_t i = 0; i < data->rows; i++) {
        *cell(data, i, c[0]) = 0;
        *cell(data, i, c[1]) = 0.1;
    }
    const size_t *rows = random_permutation(random, data->rows);
    *cell(data, rows[0], c[0]) = 1;
    *cell(data, rows[1], c[1]) = 3.7;
}

static void add_outlier(generator *random, problem *data, const size_t *c)
{
    const size_t row = random_between(random, 0, data->rows - 1);
    *(random_chance(random, 0.7) ? cell(data, row, c[0]) : &data->y[row]) = 1e9;
}

static void remove_noise(generator *random, problem *data, const size_t *c)
{
    (void)c;
    draw_response(random, data, 5e-7);
}

/* The weakest direction carries signal, so dropping it shows. */
static void nearly_duplicate(generator *random, problem *data, const size_t *c, double distance)
{
    for (size_t i = 0; i < data->rows; i++) {
        const double difference = random_normal(random);
        *cell(data, i, c[1]) = *cell(data, i, c[0]) + distance * difference;
        data->y[i] += 2 * difference;
    }
}

static void condition_1e6(generator *random, problem *data, const size_t *c)
{
    nearly_duplicate(random, data, c, 3e-6);
}

static void condition_1e10(generator *random, problem *data, const size_t *c)
{
    nearly_duplicate(random, data, c, 4e-10);
}

static const struct {
    const char *name;
    spoil_fn *spoil;
    size_t columns;
    double tolerance;
} HAZARDS[HAZARD_COUNT] = {
    [NO_HAZARD] = {"plain data", NULL, 0, 1e-9},
    [MOSTLY_ZEROS] = {"mostly zeros", zero_most, 1, 1e-9},
    [HIGH_CORRELATION] = {"high correlation", correlate, 1, 1e-9},
    [MIXED_SCALES] = {"mixed scales", mix_scales, 2, 1e-9},
    [CONSTANT_COLUMN] = {"a constant column", hold_column, 1, 1e-9},
    [TIMESTAMPS] = {"timestamps", stamp_times, 1, 1e-6},
    [CONSTANT_Y] = {"constant y", hold_y, 0, 1e-9},
    [DUPLICATE_COLUMNS] = {"duplicate columns", duplicate, 2, 1e-9},
    [DUMMY_TRAP] = {"a full set of dummies", add_dummies, 3, 1e-9},
    [JUNK_IN_WEIGHTLESS_ROWS] = {"junk in rows of weight 0", hide_junk, 1, 1e-9},
    [HUGE_WEIGHTS] = {"huge or tiny weights", scale_weights, 0, 1e-9},
    [UNEVEN_WEIGHTS] = {"uneven weights", spread_weights, 0, 1e-7},
    [WEIGHTLESS_BLOCK] = {"a block of weight 0", weigh_block_nothing, 0, 1e-9},
    [TINY_Y] = {"tiny y", shrink_y, 0, 1e-9},
    [OFFSET_Y] = {"y offset by 1e8", offset_y, 0, 1e-6},
    [LONE_VALUES] = {"columns that vary in one row", isolate_values, 2, 1e-9},
    [OUTLIER] = {"an outlier of 1e9", add_outlier, 1, 1e-9},
    [NEAR_PERFECT_FIT] = {"a near-perfect fit", remove_noise, 0, 1e-6},
    [CONDITION_1E6] = {"condition 1e6", condition_1e6, 2, 1e-7},
    [CONDITION_1E10] = {"condition 1e10", condition_1e10, 2, 1e-3},
};

const char *hazard_name(hazard kind)
{
    return HAZARDS[kind].name;
}

double hazard_tolerance(hazard kind)
{
    return HAZARDS[kind].tolerance;
}

problem hazardous_problem(generator *random, hazard kind, size_t rows, size_t columns)
{
    problem data = random_problem(random, rows, columns);
    if (random_chance(random, 0.4))
        draw_weights(random, &data, rows > 10 ? 0.1 : 0);
    if (HAZARDS[kind].spoil && columns >= HAZARDS[kind].columns)
        HAZARDS[kind].spoil(random, &data, random_permutation(random, columns));
    return data;
}
