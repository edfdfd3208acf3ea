/* Single fits against the oracle, for every hazard and at sizes that take each route. */
#include "support/optimality.h"
#include "support/verdict.h"

static bool attempt_fit(generator *random, int seed, size_t rows, size_t columns)
{
    trial question = draw_trial(random, seed, rows, columns);
    draw_constraints(random, &question);
    return check_fit(&question);
}

static bool attempt_tall(generator *random, int seed)
{
    const size_t rows = random_between(random, 14, 70);
    return attempt_fit(random, seed, rows, random_between(random, 1, 12));
}

static bool attempt_few_rows(generator *random, int seed)
{
    const size_t rows = random_between(random, 2, 12);
    return attempt_fit(random, seed, rows, random_between(random, rows - 1, 20));
}

static bool attempt_wide(generator *random, int seed)
{
    const size_t rows = random_between(random, 6, 20);
    trial question = draw_trial(random, seed, rows, random_between(random, 129, 140));
    if (question.how.method != REGFIT_ELASTIC_NET)
        draw_constraints(random, &question);
    return check_fit(&question);
}

static bool attempt_threaded(generator *random, int seed)
{
    OK(regfit_context_set_threads(context(), random_between(random, 2, 5)));
    return attempt_fit(random, seed, random_between(random, 4000, 5000), 30);
}

SEEDED_TEST(tall_fit_equals_oracle, attempt_tall)
SEEDED_TEST(fit_of_few_rows_equals_oracle, attempt_few_rows)
SEEDED_TEST(wide_fit_equals_oracle, attempt_wide)
SEEDED_TEST(threaded_fit_equals_oracle, attempt_threaded)

START_TEST(larger_fit_is_optimal)
{
    generator random = {(uint64_t)_i};
    const size_t rows = random_between(&random, 60, 300);
    trial question = draw_trial(&random, _i, rows, random_between(&random, 40, 400));
    draw_constraints(&random, &question);
    const handles made = handles_of(&question);
    expect_optimal_model(&question.how, &question.data, fit(made.spec, made.dataset));
}
END_TEST

/* Rank-deficient OLS is the limit of ridge, within bounds too. */
START_TEST(bounded_ols_is_the_limit_of_ridge)
{
    generator random = {(uint64_t)_i};
    trial question = draw_trial(&random, _i % 2 ? DUMMY_TRAP : NO_HAZARD, _i % 2 ? 30 : 5, 9);
    use_method(&random, &question, REGFIT_OLS);
    draw_bounds(&random, &question);
    const handles made = handles_of(&question);
    const regfit_model *model = fit(made.spec, made.dataset);
    question.how.method = REGFIT_RIDGE;
    question.how.lambda = 1e-16;
    const oracle_model limit = oracle_fit(&question.how, &question.data);
    expect_coefficients(regfit_model_intercept(model), regfit_model_coefficients(model), &limit,
                        &question.data, 1e-6);
}
END_TEST

/* Squares of such values overflow or vanish, but scaling by a power of two changes no digit. */
START_TEST(extreme_magnitudes_only_rescale_the_fit)
{
    generator random = {(uint64_t)_i};
    const bool wide = _i % 4 == 3;
    trial question = draw_trial(&random, NO_HAZARD, 20, wide ? 135 : 4);
    question.how.standardize = true;
    use_method(&random, &question, (regfit_method)(_i % 3));
    const oracle_model expected = oracle_fit(&question.how, &question.data);
    const problem original = copy_problem(&question.data);
    const double unit = _i % 2 ? 0x1p600 : 0x1p-600;
    for (size_t i = 0; i < original.rows; i++)
        *cell(&question.data, i, 1) *= unit;

    const handles made = handles_of(&question);
    const regfit_model *model = fit(made.spec, made.dataset);
    double *coefficients = test_allocate(original.columns, sizeof *coefficients);
    for (size_t j = 0; j < original.columns; j++)
        coefficients[j] = regfit_model_coefficients(model)[j] * (j == 1 ? unit : 1);
    expect_coefficients(regfit_model_intercept(model), coefficients, &expected, &original,
                        trial_tolerance(&question));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("fits");
    add_seeded_test(suite, tall_fit_equals_oracle, 6 * HAZARD_COUNT);
    add_seeded_test(suite, fit_of_few_rows_equals_oracle, 3 * HAZARD_COUNT);
    add_seeded_test(suite, wide_fit_equals_oracle, HAZARD_COUNT);
    add_seeded_test(suite, threaded_fit_equals_oracle, HAZARD_COUNT);
    add_seeded_test(suite, larger_fit_is_optimal, 2 * HAZARD_COUNT);
    add_seeded_test(suite, bounded_ols_is_the_limit_of_ridge, 8);
    add_seeded_test(suite, extreme_magnitudes_only_rescale_the_fit, 12);
    return suite;
}
