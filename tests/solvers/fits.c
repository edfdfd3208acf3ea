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

/* Moderate outliers matter most, since they leave the rows' products passably conditioned. */
START_TEST(wide_ridge_keeps_its_digits_beside_an_outlier_of_any_size)
{
    generator random = {(uint64_t)_i};
    const problem data = random_problem(&random, 12, 140);
    *cell(&data, 3, 5) = pow(10, 2 + 0.25 * _i);
    for (int no_intercept = 0; no_intercept < 2; no_intercept++) {
        const recipe how = {.method = REGFIT_RIDGE, .lambda = 10, .no_intercept = no_intercept};
        const regfit_model *model = fit(spec_of(&how, data.rows), dataset_of(&data, ROW_MAJOR));
        const oracle_model expected = oracle_fit(&how, &data);
        expect_coefficients(regfit_model_intercept(model), regfit_model_coefficients(model),
                            &expected, &data, 4e-12);
    }
}
END_TEST

/* Squares of such x overflow or vanish. Those of y and the weights stay within the stated limits.
 */
static bool attempt_extreme_units(generator *random, int seed)
{
    const bool wide = seed % 5 == 4;
    trial question =
        draw_trial(random, seed % 2 ? NO_HAZARD : MOSTLY_ZEROS, wide ? 10 : 30, wide ? 129 : 4);
    problem *data = &question.data;
    draw_weights(random, data, 0);
    const double exponents[] = {random_uniform(random, -180, 180),
                                random_uniform(random, -100, 100), random_uniform(random, -35, 35)};
    for (size_t i = 0; i < data->rows; i++) {
        *cell(data, i, 1) *= pow(10, exponents[0]);
        data->y[i] *= pow(10, exponents[1]);
        data->weights[i] *= pow(10, exponents[2]);
    }
    use_method(random, &question,
               wide ? REGFIT_LASSO : random_between(random, REGFIT_OLS, REGFIT_LASSO));
    question.plan = draw_resampling(random, wide ? KFOLD : draw_plan_kind(random), data->rows, 3);
    return check_fit(&question) && check_cv_error((oracle){0}, &question);
}

SEEDED_TEST(extreme_units_equal_oracle, attempt_extreme_units)

Suite *test_suite(void)
{
    Suite *suite = suite_create("fits");
    add_seeded_test(suite, tall_fit_equals_oracle, 6 * HAZARD_COUNT);
    add_seeded_test(suite, fit_of_few_rows_equals_oracle, 3 * HAZARD_COUNT);
    add_seeded_test(suite, wide_fit_equals_oracle, 2 * HAZARD_COUNT);
    add_seeded_test(suite, threaded_fit_equals_oracle, HAZARD_COUNT);
    add_seeded_test(suite, larger_fit_is_optimal, 2 * HAZARD_COUNT);
    add_seeded_test(suite, bounded_ols_is_the_limit_of_ridge, 8);
    add_table_test(suite, wide_ridge_keeps_its_digits_beside_an_outlier_of_any_size, 29);
    add_seeded_test(suite, extreme_units_equal_oracle, 20);
    return suite;
}
