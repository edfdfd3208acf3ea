/* Shifted systems solved through the tridiagonal form, judged by their residuals. */
#include "operands.h"

#include "solvers/tridiagonal.h"

#include <float.h>

typedef struct systems {
    size_t size, count;
    rf_mat a;
    double *b, *shifts, *scales;
} systems;

/* A Gram of any rank. Its columns of zeros leave some reflections with nothing to do. */
static rf_mat random_gram(generator *random, size_t size)
{
    const size_t depth = random_between(random, 1, 2 * size);
    const rf_mat columns = random_matrix(random, size, depth, false);
    const rf_mat gram = random_matrix(random, size, size, false);
    for (size_t i = 0; i < size; i++) {
        if (random_chance(random, 0.1))
            rf_zero(rf_row(columns, i), depth);
        for (size_t j = 0; j <= i; j++)
            rf_row(gram, i).hi[j] = rf_dot(rf_row(columns, i), rf_row(columns, j), depth).hi;
    }
    return gram;
}

static systems random_systems(generator *random)
{
    systems s = {.size = edge_size(random, 72)};
    s.count = edge_size(random, 16);
    s.a = random_gram(random, s.size);
    s.b = random_vector(random, s.size, false).hi;
    s.shifts = test_allocate(s.count, sizeof(double));
    s.scales = test_allocate(s.count, sizeof(double));
    for (size_t k = 0; k < s.count; k++) {
        s.shifts[k] = pow(10.0, random_uniform(random, -4.0, 4.0));
        s.scales[k] = random_chance(random, 0.1) ? 0.0 : random_uniform(random, 0.5, 2.0);
    }
    return s;
}

/* The residual over |M| |x| in the maximum norm, which a stable solver keeps near rounding. */
static double backward_error(const systems *s, rf_mat x, size_t k)
{
    double residual = 0.0, matrix_norm = 0.0, solution_norm = 0.0;
    for (size_t i = 0; i < s->size; i++) {
        real sum = -s->b[i];
        double row_norm = 0.0;
        for (size_t j = 0; j < s->size; j++) {
            const double entry =
                s->scales[k] * rf_symmetric_get(s->a, i, j).hi + (i == j ? s->shifts[k] : 0.0);
            sum += entry * element(rf_row(x, j), k);
            row_norm += fabs(entry);
        }
        EXPECT(isfinite((double)sum), "the residual of system %zu is not finite", k);
        residual = fmax(residual, fabs((double)sum));
        matrix_norm = fmax(matrix_norm, row_norm);
        solution_norm = fmax(solution_norm, fabs(rf_row(x, i).hi[k]));
    }
    return residual / (matrix_norm * solution_norm);
}

static regfit_status solve_and_check(rf_call *call, const systems *s)
{
    const rf_mat reflectors = rf_mat_new(call, s->size, s->size, false);
    rf_symmetric_copy(reflectors, s->a, s->size);
    rf_tridiagonal t;
    RF_TRY(rf_tridiagonalize(call, reflectors, s->size, &t));
    const rf_mat x = rf_tridiagonal_solve(call, &t, s->b, s->shifts, s->scales, s->count);
    for (size_t k = 0; k < s->count; k++) {
        const double error = backward_error(s, x, k);
        EXPECT(error <= 8.0 * (double)s->size * DBL_EPSILON,
               "system %zu, of size %zu, has a backward error of %g", k, s->size, error);
    }
    return REGFIT_OK;
}

static regfit_status check_systems(const systems *s)
{
    RF_RETURN_CALL(NULL, solve_and_check(call, s));
}

START_TEST(every_shift_is_solved_to_rounding)
{
    const systems s = random_systems(&(generator){(uint64_t)_i});
    ck_assert_int_eq(check_systems(&s), REGFIT_OK);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("tridiagonal");
    add_seeded_test(suite, every_shift_is_solved_to_rounding, 40);
    return suite;
}
