/* The BLAS's and LAPACK's error handlers print, and may end the process. No input may reach them.
 */
#include "support/harness.h"
#include "support/problem.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <regfit.h>

/* These take the place of the libraries' own handlers. */
static int handler_calls;
void xerbla_(const char *routine, const int *argument, size_t length);
void xerbla_(const char *routine, const int *argument, size_t length)
{
    (void)routine, (void)argument, (void)length;
    handler_calls++;
}

void LAPACKE_xerbla(const char *routine, lapack_int argument)
{
    (void)routine, (void)argument;
    handler_calls++;
}

START_TEST(the_handlers_are_watched)
{
    double a = 1;
    cblas_dgemv(CblasColMajor, CblasNoTrans, 1, 1, 1, &a, 0, &a, 1, 0, &a, 1);
    ck_assert_int_eq(handler_calls, 1);
    LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', 1, &a, 0);
    ck_assert_int_eq(handler_calls, 2);
    LAPACKE_dpotrf_work(0, 'U', 1, &a, 1);
    ck_assert_int_eq(handler_calls, 3);
    handler_calls = 0;
}
END_TEST

static double extreme_value(generator *random)
{
    static const double values[] = {0,       0,      0,     1,      -1,    DBL_MAX,  -DBL_MAX,
                                    DBL_MIN, 5e-324, 1e160, 1e-160, 1e300, INFINITY, NAN};
    return values[random_between(random, 0, LENGTH(values) - 1)];
}

/* Leaves an array alone, or puts an extreme value in one place, in all, or as a factor. */
static void spoil(generator *random, double *values, size_t count, size_t stride)
{
    if (count == 0 || random_chance(random, 0.6))
        return;
    const double value = extreme_value(random);
    const size_t manner = random_between(random, 0, 2),
                 place = random_between(random, 0, count - 1);
    for (size_t i = 0; i < count; i++) {
        if (manner == 0)
            values[i * stride] *= value;
        else if (manner == 1 || i == place)
            values[i * stride] = value;
    }
}

static regfit_dataset *degenerate_dataset(generator *random)
{
    const size_t rows = random_between(random, 1, 9), columns = random_between(random, 1, 5);
    problem data = random_problem(random, rows, columns);
    draw_weights(random, &data, random_chance(random, 0.3) ? 0.6 : 0);
    spoil(random, data.x, rows * columns, 1);
    spoil(random, data.x, rows, columns);
    spoil(random, data.y, rows, 1);
    if (random_chance(random, 0.3))
        spoil(random, data.weights, rows, 1);

    regfit_dataset *dataset = NULL;
    const ptrdiff_t row_stride = random_chance(random, 0.1) ? 0 : (ptrdiff_t)columns;
    (void)regfit_dataset_new(NULL, rows, random_chance(random, 0.05) ? 0 : columns, data.x,
                             row_stride, !random_chance(random, 0.1), data.y, &dataset);
    (void)regfit_dataset_set_weights(NULL, dataset, data.weights);
    return dataset;
}

/* A setter that refuses its value just leaves the spec as it was. */
static regfit_spec *random_spec(generator *random)
{
    regfit_spec *spec = NULL;
    EXPECT(!regfit_spec_new(NULL, (regfit_method)random_between(random, 0, 3), &spec), "no spec");
    (void)regfit_spec_set_intercept(NULL, spec, random_chance(random, 0.7));
    (void)regfit_spec_set_standardize(NULL, spec, random_chance(random, 0.3));
    (void)regfit_spec_set_inference(NULL, spec, random_chance(random, 0.1));
    (void)regfit_spec_set_automatic_grid(NULL, spec, 4, 0);
    if (random_chance(random, 0.5))
        (void)regfit_spec_set_lambda(NULL, spec, extreme_value(random));
    else if (random_chance(random, 0.2))
        (void)regfit_spec_set_l1_bound(NULL, spec, extreme_value(random));
    else if (random_chance(random, 0.2))
        (void)regfit_spec_set_degrees_of_freedom(NULL, spec, extreme_value(random));
    if (random_chance(random, 0.2))
        (void)regfit_spec_set_degrees(NULL, spec, random_between(random, 0, 2), 2);
    else if (random_chance(random, 0.3))
        (void)regfit_spec_set_selection(NULL, spec, (regfit_search)random_between(random, 1, 3),
                                        (regfit_criterion)random_between(random, 0, 3));
    return spec;
}

static void expect_finite_and_free(regfit_model *model, int round)
{
    bool finite = !model || isfinite(regfit_model_intercept(model));
    for (size_t j = 0; j < regfit_model_feature_count(model); j++)
        finite &= isfinite(regfit_model_coefficients(model)[j]) != 0;
    EXPECT(finite, "round %d: a call succeeded with a model that is not finite", round);
    regfit_model_free(model);
}

/* Returns how many of the calls succeeded. */
static int make_every_call(generator *random, int round)
{
    regfit_dataset *dataset = degenerate_dataset(random);
    regfit_spec *spec = random_spec(random);
    regfit_plan *plan = NULL;
    EXPECT(!(random_chance(random, 0.5) ? regfit_plan_new_kfold(NULL, 2, 1, &plan)
                                        : regfit_plan_new_leave_one_out(NULL, &plan)),
           "no plan");
    regfit_model *fitted = NULL, *tuned = NULL;
    regfit_path *path = NULL;
    regfit_curve *curve = NULL;
    const int successes = !regfit_fit(NULL, spec, dataset, &fitted)
                          + !regfit_fit_path(NULL, spec, dataset, &path)
                          + !regfit_fit_cv(NULL, spec, dataset, plan, &tuned, NULL)
                          + !regfit_cv_error(NULL, spec, dataset, plan, &curve);
    EXPECT(handler_calls == 0, "round %d reached an error handler", round);
    expect_finite_and_free(fitted, round);
    expect_finite_and_free(tuned, round);
    regfit_curve_free(curve);
    regfit_path_free(path);
    regfit_plan_free(plan);
    regfit_spec_free(spec);
    regfit_dataset_free(dataset);
    return successes;
}

START_TEST(degenerate_problems_reach_no_handler)
{
    enum { ROUNDS = 200 };
    generator random = {(uint64_t)_i};
    int successes = 0;
    for (int round = 0; round < ROUNDS; round++)
        successes += make_every_call(&random, round);
    EXPECT(successes > ROUNDS / 2, "only %d calls got past the checks of their input", successes);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("blas errors");
    add_test(suite, the_handlers_are_watched);
    add_seeded_test(suite, degenerate_problems_reach_no_handler, 10);
    return suite;
}
