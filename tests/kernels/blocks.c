/* Gathering and centring a block, in every kernel set, against plain loops. */
#include "operands.h"

/* Consecutive places, or any of them with repeats. */
static ptrdiff_t *random_offsets(generator *random, size_t count, size_t stride)
{
    const bool in_order = random_chance(random, 0.7);
    ptrdiff_t *offsets = test_allocate(count, sizeof *offsets);
    for (size_t i = 0; i < count; i++)
        offsets[i] = (ptrdiff_t)(stride * (in_order ? i : random_between(random, 0, count - 1)));
    return offsets;
}

static void check_gather(const rf_kernel_set *kernels, generator *random)
{
    const size_t rows = edge_size(random, 32), columns = edge_size(random, 32);
    const size_t out_rows = rows + 2, stride = rf_padded(columns) + RF_LANES;
    const bool by_rows = random_chance(random, 0.5);
    rf_gather g = {.row_count = rows, .column_count = columns, .stride = stride};
    g.source = unpadded_vector(random, rows * columns, false).hi;
    g.rows = random_offsets(random, rows, by_rows ? columns : 1);
    g.columns = random_offsets(random, columns, by_rows ? 1 : rows);
    g.targets = random_permutation(random, out_rows);
    g.out = unpadded_vector(random, out_rows * stride, false).hi;

    reference *expected = start_from(rf_plain(g.out), out_rows * stride);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < rf_padded(columns); j++)
            expected[g.targets[i] * stride + j].value =
                j < columns ? g.source[g.rows[i] + g.columns[j]] : 0.0;
    kernels->gather(&g);
    expect_values(kernels, rf_plain(g.out), expected, out_rows * stride);
}

START_TEST(gather_copies_exactly_from_any_layout)
{
    check_every_set(_i, check_gather);
}
END_TEST

/* Small whole roots keep the weights and their total exact. Column 0 is constant, and every other
 * column lies far from 0. */
static rf_centering random_centering(generator *random)
{
    const size_t rows = edge_size(random, 32), columns = edge_size(random, 72);
    const bool weighted = random_chance(random, 0.5);
    double *weights = test_allocate(rows, sizeof(double));
    double *roots = test_allocate(rows, sizeof(double));
    rf_centering c = {.rows = rows, .columns = columns};
    c.block = random_matrix(random, rows, columns, false);
    c.anchor = random_between(random, 0, rows - 1);
    c.mean = random_vector(random, columns, true);
    c.magnitude = random_vector(random, columns, false).hi;
    for (size_t i = 0; i < rows; i++) {
        roots[i] = weighted ? (double)random_between(random, i == c.anchor, 3) : 1.0;
        weights[i] = roots[i] * roots[i];
        c.total_weight += weights[i];
        rf_row(c.block, i).hi[0] = 0.1;
        for (size_t j = 1; j < columns; j += 2)
            rf_row(c.block, i).hi[j] += 1.76e9;
    }
    c.weights = weighted ? weights : NULL;
    c.root_weights = weighted ? roots : NULL;
    return c;
}

/* The rounding allowed is that of differences from the anchor, not of the values themselves. */
static reference center_column(const rf_centering *c, size_t j, reference *block)
{
    const real anchor = rf_row(c->block, c->anchor).hi[j];
    reference offset = {.terms = 3};
    for (size_t i = 0; i < c->rows; i++)
        add_term(&offset, (c->weights ? c->weights[i] : 1.0) * (rf_row(c->block, i).hi[j] - anchor)
                              / c->total_weight);
    for (size_t i = 0; i < c->rows; i++) {
        const double root = c->weights ? c->root_weights[i] : 1.0;
        reference *centered = &block[i * c->block.stride + j];
        *centered = (reference){-root * offset.value, root * offset.magnitude, offset.terms};
        add_term(centered, root * (rf_row(c->block, i).hi[j] - anchor));
    }
    offset.value += anchor;
    return offset;
}

static void check_center(const rf_kernel_set *kernels, generator *random)
{
    const rf_centering c = random_centering(random);
    const size_t width = rf_padded(c.columns), size = c.rows * c.block.stride;
    reference *block = start_from(flat(c.block), size), *mean = start_from(c.mean, width);
    reference *magnitude = start_from(rf_plain(c.magnitude), width);
    for (size_t j = 0; j < c.columns; j++) {
        mean[j] = center_column(&c, j, block);
        for (size_t i = 0; i < c.rows; i++)
            add_term(&magnitude[j], fabs(rf_row(c.block, i).hi[j]));
    }
    kernels->center(&c);
    expect_values(kernels, flat(c.block), block, size);
    expect_values(kernels, rf_plain(c.magnitude), magnitude, width);
    for (size_t j = 0; j < width; j++)
        expect_value(kernels, element(c.mean, j), mean[j], false, j);
}

START_TEST(center_loses_nothing_to_a_common_part)
{
    check_every_set(_i, check_center);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("block kernels");
    add_seeded_test(suite, gather_copies_exactly_from_any_layout, 50);
    add_seeded_test(suite, center_loses_nothing_to_a_common_part, 40);
    return suite;
}
