/* The kernels that read sparse columns, in every set, against plain loops. */
#include "operands.h"

enum { ROWS = 20, MOST_ENTRIES = 13 };

typedef struct sparse_operands {
    size_t count, columns;
    const double *values;
    uint32_t rows[MOST_ENTRIES];
    rf_mat matrix;
    rf_vec vector;
} sparse_operands;

static sparse_operands random_operands(generator *random)
{
    sparse_operands s = {.count = random_between(random, 0, MOST_ENTRIES)};
    s.columns = edge_size(random, 40);
    s.values = unpadded_vector(random, MOST_ENTRIES, false).hi;
    for (size_t e = 0; e < s.count; e++)
        s.rows[e] = (uint32_t)random_between(random, 0, ROWS - 1);
    s.matrix = random_matrix(random, ROWS, s.columns, false);
    s.vector = random_vector(random, s.columns, false);
    return s;
}

static void check_combine(const rf_kernel_set *kernels, generator *random)
{
    const sparse_operands s = random_operands(random);
    reference *expected = start_from(s.vector, rf_padded(s.columns));
    for (size_t e = 0; e < s.count; e++)
        for (size_t j = 0; j < s.columns; j++)
            add_term(&expected[j], s.values[e] * element(rf_row(s.matrix, s.rows[e]), j));
    kernels->sparse_combine(s.values, s.rows, s.count, s.matrix, s.columns, s.vector.hi);
    expect_values(kernels, s.vector, expected, rf_padded(s.columns));
}

START_TEST(sparse_combine_equals_plain_loops)
{
    check_every_set(_i, check_combine);
}
END_TEST

static void check_spread(const rf_kernel_set *kernels, generator *random)
{
    const sparse_operands s = random_operands(random);
    reference *expected = start_from(flat(s.matrix), ROWS * s.matrix.stride);
    for (size_t e = 0; e < s.count; e++)
        for (size_t j = 0; j < s.columns; j++)
            add_term(&expected[s.rows[e] * s.matrix.stride + j],
                     s.values[e] * element(s.vector, j));
    kernels->sparse_spread(s.values, s.rows, s.count, s.vector.hi, s.columns, s.matrix);
    expect_values(kernels, flat(s.matrix), expected, ROWS * s.matrix.stride);
}

START_TEST(sparse_spread_equals_plain_loops)
{
    check_every_set(_i, check_spread);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sparse kernels");
    add_seeded_test(suite, sparse_combine_equals_plain_loops, 30);
    add_seeded_test(suite, sparse_spread_equals_plain_loops, 30);
    return suite;
}
