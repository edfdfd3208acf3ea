#include "operands.h"

#include <float.h>

/* Of one operation. A double-double's is several roundings of its low half. */
static const double PLAIN_ROUNDING = DBL_EPSILON, PRECISE_ROUNDING = 4 * DBL_EPSILON * DBL_EPSILON;

void check_every_set(int seed, kernel_check check)
{
    for (size_t rank = 0; rf_kernels_ranked(rank); rank++) {
        const void *mark = release_mark();
        check(rf_kernels_ranked(rank), &(generator){(uint64_t)seed});
        release_since(mark);
    }
}

size_t edge_size(generator *random, size_t most)
{
    const size_t multiple = RF_LANES * random_between(random, 0, most / RF_LANES);
    return multiple ? multiple + random_between(random, 0, 4) - 2 : random_between(random, 1, 5);
}

rf_dd random_scalar(generator *random, bool precise)
{
    const double hi = random_uniform(random, -2.0, 2.0);
    return (rf_dd){hi, precise ? hi * 0x1p-54 * random_uniform(random, -1.0, 1.0) : 0.0};
}

static rf_vec zeros(size_t count, bool precise)
{
    return (rf_vec){test_allocate(count, sizeof(double)),
                    precise ? test_allocate(count, sizeof(double)) : NULL};
}

static rf_vec fill(generator *random, rf_vec v, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        rf_set(v, i, random_scalar(random, v.lo));
    return v;
}

rf_vec unpadded_vector(generator *random, size_t count, bool precise)
{
    return fill(random, zeros(count, precise), 0, count);
}

rf_vec random_vector(generator *random, size_t count, bool precise)
{
    return fill(random, zeros(rf_padded(count), precise), 0, count);
}

rf_mat random_matrix(generator *random, size_t rows, size_t columns, bool precise)
{
    const size_t stride = rf_padded(columns) + RF_LANES * random_between(random, 0, 1);
    const rf_vec all = zeros(rows * stride, precise);
    const rf_mat m = {all.hi, all.lo, stride};
    for (size_t i = 0; i < rows; i++) {
        fill(random, rf_row(m, i), 0, columns);
        fill(random, rf_row(m, i), rf_padded(columns), stride);
    }
    return m;
}

void add_term(reference *sum, real term)
{
    sum->value += term;
    sum->magnitude += real_abs(term);
    sum->terms++;
}

reference *start_from(rf_vec v, size_t count)
{
    reference *sums = test_allocate(count, sizeof *sums);
    for (size_t i = 0; i < count; i++)
        add_term(&sums[i], element(v, i));
    return sums;
}

void expect_value(const rf_kernel_set *kernels, real actual, reference expected, bool precise,
                  size_t index)
{
    const double roundings = expected.terms > 1 ? (double)expected.terms : 0.0;
    const real allowed =
        expected.magnitude * roundings * (precise ? PRECISE_ROUNDING : PLAIN_ROUNDING);
    EXPECT(real_abs(actual - expected.value) <= allowed,
           "%s: element %zu is %.17g, which is off by %g where %g is allowed", kernels->name, index,
           (double)actual, (double)(actual - expected.value), (double)allowed);
}

void expect_values(const rf_kernel_set *kernels, rf_vec actual, const reference *expected,
                   size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect_value(kernels, element(actual, i), expected[i], actual.lo, i);
}
