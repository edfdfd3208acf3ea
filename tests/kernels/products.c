/* The matrix products of every kernel set, against plain loops. */
#include "operands.h"

/* By rows or by columns, with a gap between them, and sometimes with the rows reversed. */
static rf_factor random_factor(generator *random, size_t rows, size_t depth, bool by_rows,
                               bool precise)
{
    const size_t gap = random_between(random, 0, 3);
    const size_t row = by_rows ? depth + gap : 1, step = by_rows ? 1 : rows + gap;
    const size_t last_row = (rows - 1) * row;
    const rf_vec all =
        unpadded_vector(random, last_row + (rf_max(depth, 1) - 1) * step + 1, precise);
    if (random_chance(random, 0.75))
        return (rf_factor){all.hi, all.lo, (ptrdiff_t)row, (ptrdiff_t)step};
    return (rf_factor){all.hi + last_row, precise ? all.lo + last_row : NULL, -(ptrdiff_t)row,
                       (ptrdiff_t)step};
}

static void add_product_terms(const rf_product *p, size_t i, size_t j, reference *sum)
{
    for (size_t k = 0; k < p->depth; k++) {
        const ptrdiff_t at = (ptrdiff_t)i * p->a.row + (ptrdiff_t)k * p->a.step;
        const rf_dd left = {p->sign * p->a.hi[at], p->a.lo ? p->sign * p->a.lo[at] : 0.0};
        add_term(sum, real_of(left) * element(rf_row(p->b, k), j));
    }
}

static rf_product random_product(generator *random, rf_product shape, bool by_rows, bool precise)
{
    shape.sign = random_chance(random, 0.5) ? 1.0 : -1.0;
    shape.a = random_factor(random, shape.rows, shape.depth, by_rows, precise);
    shape.b = random_matrix(random, rf_max(shape.depth, 1), shape.columns, precise);
    shape.c = random_matrix(random, shape.rows, shape.columns, precise);
    return shape;
}

static void check_product(const rf_kernel_set *kernels, const rf_product *p)
{
    const bool precise = p->c.lo;
    reference *expected = start_from(flat(p->c), p->rows * p->c.stride);
    (precise ? kernels->precise_product : kernels->product)(p);
    for (size_t i = 0; i < p->rows; i++)
        for (size_t j = 0; j < p->c.stride; j++) {
            if (p->lower && j > i && j < p->columns)
                continue;
            const size_t at = i * p->c.stride + j;
            if (j < p->columns)
                add_product_terms(p, i, j, &expected[at]);
            expect_value(kernels, element(flat(p->c), at), expected[at], precise, at);
        }
}

static void check_small_product(const rf_kernel_set *kernels, generator *random)
{
    rf_product shape = {.lower = random_chance(random, 0.3)};
    shape.rows = edge_size(random, shape.lower ? 48 : 16);
    shape.columns = shape.lower ? shape.rows : edge_size(random, 128);
    shape.depth = edge_size(random, 32);
    const bool by_rows = random_chance(random, 0.5);
    const rf_product product = random_product(random, shape, by_rows, random_chance(random, 0.5));
    check_product(kernels, &product);
}

START_TEST(small_products_equal_plain_loops)
{
    check_every_set(_i, check_small_product);
}
END_TEST

/* Around the sizes at which a product is cut into blocks of depth and panels of columns. */
static const struct {
    size_t rows, columns, depth;
    bool lower, precise;
} BLOCKED_SHAPES[] = {
    {9, 9, 0, false, false},      {9, 17, 256, false, false},  {9, 17, 257, false, false},
    {11, 7, 700, false, false},   {2, 8, 4100, false, false},  {1, 150, 513, false, false},
    {5, 129, 256, false, false},  {5, 1100, 33, false, false}, {25, 25, 300, true, false},
    {147, 147, 256, true, false}, {9, 9, 0, false, true},      {9, 17, 257, false, true},
    {1, 30, 513, false, true},    {25, 25, 65, true, true},
};

START_TEST(blocked_products_equal_plain_loops)
{
    const rf_product shape = {.rows = BLOCKED_SHAPES[_i].rows,
                              .columns = BLOCKED_SHAPES[_i].columns,
                              .depth = BLOCKED_SHAPES[_i].depth,
                              .lower = BLOCKED_SHAPES[_i].lower};
    /* How deep the blocks are depends on which way the left factor runs. */
    for (size_t rank = 0; rf_kernels_ranked(rank); rank++)
        for (int by_rows = 0; by_rows <= !shape.lower; by_rows++) {
            generator random = {(uint64_t)_i};
            const rf_product product =
                random_product(&random, shape, by_rows, BLOCKED_SHAPES[_i].precise);
            check_product(rf_kernels_ranked(rank), &product);
        }
}
END_TEST

static void check_symmetric_apply(const rf_kernel_set *kernels, generator *random)
{
    const size_t size = edge_size(random, 64);
    const rf_mat a = random_matrix(random, size, size, false);
    const rf_vec x = random_vector(random, size, false), y = random_vector(random, size, false);
    reference *expected = start_from(y, rf_padded(size));
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++)
            add_term(&expected[i], real_of(rf_symmetric_get(a, i, j)) * x.hi[j]);
        for (size_t j = i + 1; j < a.stride; j++)
            rf_row(a, i).hi[j] = NAN;
    }
    kernels->symmetric_apply(a, x.hi, y.hi, size);
    expect_values(kernels, y, expected, rf_padded(size));
}

START_TEST(symmetric_apply_uses_only_the_lower_triangle)
{
    check_every_set(_i, check_symmetric_apply);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("kernel products");
    add_seeded_test(suite, small_products_equal_plain_loops, 60);
    add_table_test(suite, blocked_products_equal_plain_loops, LENGTH(BLOCKED_SHAPES));
    add_seeded_test(suite, symmetric_apply_uses_only_the_lower_triangle, 30);
    return suite;
}
