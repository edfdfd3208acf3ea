/* The vector kernels of every set, against plain loops. */
#include "operands.h"

#include "regfit.h"

enum { LONGEST = 104, SEEDS = 30 };

static rf_vec vector_of_any_precision(generator *random, size_t count)
{
    return random_vector(random, count, random_chance(random, 0.5));
}

static void check_dot(const rf_kernel_set *kernels, generator *random)
{
    const size_t count = edge_size(random, LONGEST);
    const rf_vec x = vector_of_any_precision(random, count);
    const rf_vec y = vector_of_any_precision(random, count);
    reference expected = {.terms = 1};
    for (size_t i = 0; i < count; i++)
        add_term(&expected, element(x, i) * element(y, i));
    expect_value(kernels, real_of(kernels->dot(x, y, count)), expected, x.lo || y.lo, 0);
}

static void check_add_scaled(const rf_kernel_set *kernels, generator *random)
{
    const size_t count = edge_size(random, LONGEST);
    const rf_vec x = vector_of_any_precision(random, count);
    const rf_vec y = vector_of_any_precision(random, count);
    const rf_dd alpha = random_scalar(random, y.lo);
    reference *expected = start_from(y, rf_padded(count));
    for (size_t i = 0; i < count; i++)
        add_term(&expected[i], real_of(alpha) * element(x, i));
    kernels->add_scaled(y, alpha, x, count);
    expect_values(kernels, y, expected, rf_padded(count));
}

static void check_scale(const rf_kernel_set *kernels, generator *random)
{
    const size_t count = edge_size(random, LONGEST);
    const rf_vec x = vector_of_any_precision(random, count);
    const rf_vec y =
        random_chance(random, 0.6) ? vector_of_any_precision(random, count) : rf_plain(NULL);
    const rf_vec outs[] = {vector_of_any_precision(random, count), x, y};
    const rf_vec out = outs[random_between(random, 0, y.hi ? 2 : 1)];
    const rf_dd alpha = random_scalar(random, out.lo);
    reference *expected = test_allocate(rf_padded(count), sizeof *expected);
    for (size_t i = 0; i < count; i++) {
        expected[i].terms = 1;
        add_term(&expected[i], real_of(alpha) * element(x, i) * (y.hi ? element(y, i) : 1));
    }
    kernels->scale(out, alpha, x, y, count);
    expect_values(kernels, out, expected, rf_padded(count));
}

static void check_find_outside(const rf_kernel_set *kernels, generator *random)
{
    const size_t count = edge_size(random, LONGEST);
    const double *values = random_vector(random, count, false).hi;
    double *low = test_allocate(rf_padded(count), sizeof(double));
    double *high = test_allocate(rf_padded(count), sizeof(double));
    /* A value on its bound is within it. */
    for (size_t i = 0; i < count; i++) {
        low[i] = random_chance(random, 0.5) ? values[i] : -INFINITY;
        high[i] = random_chance(random, 0.5) ? values[i] : INFINITY;
        if (random_chance(random, 0.05))
            low[i] = nextafter(values[i], INFINITY);
        if (random_chance(random, 0.05))
            high[i] = nextafter(values[i], -INFINITY);
    }
    for (size_t from = count + 1, expected = count; from-- > 0;) {
        if (from < count && (values[from] < low[from] || values[from] > high[from]))
            expected = from;
        const size_t found = kernels->find_outside(values, low, high, from, count);
        EXPECT(found == expected, "%s: from %zu it finds %zu, not %zu", kernels->name, from, found,
               expected);
    }
}

static void check_deviations(const rf_kernel_set *kernels, generator *random)
{
    const size_t count = edge_size(random, LONGEST);
    const double origin = random_chance(random, 0.5) ? 1.76e9 : 0.25;
    double *x = random_vector(random, count, false).hi;
    double *weights = random_vector(random, count, false).hi;
    reference expected[2] = {{.terms = 2}, {.terms = 2}};
    for (size_t i = 0; i < count; i++) {
        x[i] += origin;
        weights[i] = fmax(weights[i] + 1.0, 0.0);
        const real deviation = (real)x[i] - origin;
        add_term(&expected[0], weights[i] * deviation);
        add_term(&expected[1], weights[i] * deviation * deviation);
    }
    double sums[2] = {NAN, NAN};
    kernels->deviations(x, weights, origin, count, sums);
    expect_values(kernels, rf_plain(sums), expected, 2);
}

static void check_shift(const rf_kernel_set *kernels, generator *random)
{
    const size_t count = edge_size(random, LONGEST), length = count + RF_LANES;
    const rf_vec x = unpadded_vector(random, length, false);
    const double origin = random_normal(random);
    reference *expected = start_from(x, length);
    for (size_t i = 0; i < count; i++)
        add_term(&expected[i], -origin);
    kernels->shift(x.hi, origin, count);
    expect_values(kernels, x, expected, length);
}

static void check_magnitude(const rf_kernel_set *kernels, generator *random)
{
    const size_t count = edge_size(random, LONGEST);
    const double *x = random_vector(random, count, false).hi;
    reference expected = {0};
    for (size_t i = 0; i < count; i++)
        add_term(&expected, fabs(x[i]));
    expect_value(kernels, kernels->magnitude(x, count), expected, false, 0);
}

#define KERNEL_TEST(name, check)    \
    START_TEST(name)                \
    {                               \
        check_every_set(_i, check); \
    }                               \
    END_TEST

KERNEL_TEST(dot_is_precise_if_either_side_is, check_dot)
KERNEL_TEST(add_scaled_has_the_precision_of_its_result, check_add_scaled)
KERNEL_TEST(scale_may_overwrite_either_argument, check_scale)
KERNEL_TEST(find_outside_gives_the_first_from_any_start, check_find_outside)
KERNEL_TEST(deviations_lose_nothing_to_a_far_origin, check_deviations)
KERNEL_TEST(shift_stops_at_its_count, check_shift)
KERNEL_TEST(magnitude_adds_absolute_values, check_magnitude)

START_TEST(the_best_set_is_in_use_and_the_portable_one_is_last)
{
    size_t count = 0;
    while (rf_kernels_ranked(count))
        count++;
    ck_assert_uint_gt(count, 0);
    ck_assert_ptr_eq(rf_kernels_ranked(count - 1), &rf_kernels_portable);
    ck_assert_str_eq(regfit_kernel_name(), rf_kernels_ranked(0)->name);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("vector kernels");
    add_test(suite, the_best_set_is_in_use_and_the_portable_one_is_last);
    add_seeded_test(suite, dot_is_precise_if_either_side_is, SEEDS);
    add_seeded_test(suite, add_scaled_has_the_precision_of_its_result, SEEDS);
    add_seeded_test(suite, scale_may_overwrite_either_argument, SEEDS);
    add_seeded_test(suite, find_outside_gives_the_first_from_any_start, SEEDS);
    add_seeded_test(suite, deviations_lose_nothing_to_a_far_origin, SEEDS);
    add_seeded_test(suite, shift_stops_at_its_count, SEEDS);
    add_seeded_test(suite, magnitude_adds_absolute_values, SEEDS);
    return suite;
}
