/* Problems large enough for the iterative solvers, checked by optimality and by construction. */
#include "support/optimality.h"

enum { SIDE = 2300 };

static trial sparse_trial(generator *random, regfit_method method, size_t rows, size_t columns)
{
    trial question = {.data = random_sparse_problem(random, rows, columns, 0.003),
                      .form = random_between(random, CSC32, UNTIDY_CSR64),
                      .how = {.method = method, .features = columns, .l1_ratio = 0.5}};
    question.how.standardize = random_chance(random, 0.5);
    if (random_chance(random, 0.5))
        draw_weights(random, &question.data, 0.02);
    return question;
}

/* The hazards that leave a sparse matrix sparse, all at once. */
static void add_hazards(generator *random, problem *data)
{
    for (size_t i = 0; i < data->rows; i++) {
        *cell(data, i, 0) = 0.1;
        *cell(data, i, 1) = 1.76e9 + random_uniform(random, 0, 10);
        *cell(data, i, 2) = *cell(data, i, 3);
        *cell(data, i, 4) *= 1e4;
        *cell(data, i, 5) = i == 7;
        data->y[i] += 1e6;
    }
}

START_TEST(large_sparse_fit_is_optimal)
{
    generator random = {(uint64_t)_i};
    const regfit_method method = (regfit_method)(_i % 4);
    trial question = sparse_trial(&random, method, method == REGFIT_OLS ? SIDE + 900 : SIDE, SIDE);
    if (_i / 4 % 2)
        add_hazards(&random, &question.data);
    question.how.lambda = method == REGFIT_OLS ? 0 : question.how.standardize ? 3 : 0.15;
    const handles made = handles_of(&question);
    const regfit_model *model = fit(made.spec, made.dataset);
    expect_optimal_model(&question.how, &question.data, model);
    ck_assert_uint_gt(regfit_model_rank(model), 1600);
}
END_TEST

START_TEST(optimality_holds_along_a_large_sparse_path)
{
    generator random = {(uint64_t)_i};
    trial question = sparse_trial(&random, _i % 2 ? REGFIT_LASSO : REGFIT_RIDGE, SIDE, SIDE);
    const handles made = handles_of(&question);
    OK(regfit_spec_set_automatic_grid(context(), made.spec, 11, _i % 2 ? 3e-2 : 1e-7));
    expect_optimal_path(&question.how, &question.data, fit_path(made.spec, made.dataset));
}
END_TEST

/* A combination of the centred rows is the shortest of all vectors with its fitted values. */
static double *draw_shortest(generator *random, problem *data)
{
    double *coefficients = test_allocate(data->columns, sizeof *coefficients);
    for (size_t i = 0; i + 1 < data->rows; i += 2) {
        const double amount = random_normal(random);
        for (size_t j = 0; j < data->columns; j++)
            coefficients[j] += amount * (*cell(data, i, j) - *cell(data, i + 1, j));
    }
    for (size_t i = 0; i < data->rows; i++) {
        long double sum = 5;
        for (size_t j = 0; j < data->columns; j++)
            sum += *cell(data, i, j) * (long double)coefficients[j];
        data->y[i] = (double)sum;
    }
    return coefficients;
}

START_TEST(wide_ols_has_the_least_norm)
{
    generator random = {(uint64_t)_i};
    trial question = _i % 2 ? sparse_trial(&random, REGFIT_OLS, SIDE, SIDE + 1200)
                            : (trial){.data = random_problem(&random, 200, 1500)};
    question.how.standardize = false;
    question.data.weights = NULL;
    const double *shortest = draw_shortest(&random, &question.data);
    const handles made = handles_of(&question);
    const regfit_model *model = fit(made.spec, made.dataset);
    for (size_t j = 0; j < question.data.columns; j++)
        expect_near(regfit_model_coefficients(model)[j], shortest[j], 1e-8, "coefficient", j);
    NEAR(regfit_model_intercept(model), 5, 1e-7);
    ck_assert_uint_eq(regfit_model_rank(model), question.data.rows - 1);
}
END_TEST

START_TEST(large_sparse_error_equals_proven_refits)
{
    generator random = {(uint64_t)_i};
    trial question = sparse_trial(&random, _i % 2 ? REGFIT_LASSO : REGFIT_RIDGE, 2 * SIDE, SIDE);
    question.how.lambda = question.how.standardize ? 100 : 3;
    question.plan = draw_resampling(&random, KFOLD, question.data.rows, 2);
    const handles made = handles_of(&question);
    const regfit_curve *curve = cv_error(made.spec, made.dataset, made.plan);
    oracle judge = {.refit = proven_fit};
    const oracle_point expected =
        oracle_cv_error(&judge, &question.how, &question.data, &question.plan);
    expect_point(curve, 0, &expected, &question);
}
END_TEST

/* Standardized columns with one entry in the same training row are interchangeable, but predict
 * differently, so the folds must agree with refits on which of them takes the coefficient. */
START_TEST(twins_in_training_folds_equal_proven_refits)
{
    generator random = {(uint64_t)_i};
    trial question = {.data = random_sparse_problem(&random, SIDE, SIDE, 0.001),
                      .form = CSC32,
                      .how = {.method = REGFIT_LASSO, .features = SIDE, .standardize = true}};
    question.plan = draw_resampling(&random, KFOLD, question.data.rows, 4);
    const handles made = handles_of(&question);
    OK(regfit_spec_set_automatic_grid(context(), made.spec, 12, 0.05));
    const regfit_path *path = fit_path(made.spec, made.dataset);
    OK(regfit_spec_set_grid(context(), made.spec, regfit_path_lambdas(path), 12));
    regfit_curve *curve = NULL;
    OK(regfit_fit_cv(context(), made.spec, made.dataset, made.plan, NULL, &curve));
    question.how.lambda = regfit_path_lambdas(path)[11];
    oracle judge = {.refit = proven_fit};
    const oracle_point expected =
        oracle_cv_error(&judge, &question.how, &question.data, &question.plan);
    expect_point(curve, 11, &expected, &question);
    regfit_curve_free(curve);
}
END_TEST

START_TEST(optimality_holds_along_a_very_wide_path)
{
    generator random = {(uint64_t)_i};
    trial question = draw_trial(&random, _i % 2 ? HIGH_CORRELATION : MOSTLY_ZEROS, 80, 2500);
    use_method(&random, &question, _i / 2 % 2 ? REGFIT_ELASTIC_NET : REGFIT_LASSO);
    const handles made = handles_of(&question);
    OK(regfit_spec_set_automatic_grid(context(), made.spec, 15, 1e-3));
    expect_optimal_path(&question.how, &question.data, fit_path(made.spec, made.dataset));
}
END_TEST

/* Too wide for a Gram matrix to stand in where factors or bounds make another route awkward. */
START_TEST(very_wide_fit_is_optimal)
{
    generator random = {(uint64_t)_i};
    trial question = draw_trial(&random, _i, 30, 1030);
    if (question.how.method != REGFIT_OLS && random_chance(&random, 0.5))
        draw_factors(&random, &question);
    if (random_chance(&random, 0.3))
        draw_bounds(&random, &question);
    const handles made = handles_of(&question);
    expect_optimal_model(&question.how, &question.data, fit(made.spec, made.dataset));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("large");
    add_seeded_test(suite, large_sparse_fit_is_optimal, 8);
    add_seeded_test(suite, optimality_holds_along_a_large_sparse_path, 4);
    add_seeded_test(suite, wide_ols_has_the_least_norm, 2);
    add_seeded_test(suite, large_sparse_error_equals_proven_refits, 2);
    add_seeded_test(suite, twins_in_training_folds_equal_proven_refits, 2);
    add_seeded_test(suite, optimality_holds_along_a_very_wide_path, 4);
    add_seeded_test(suite, very_wide_fit_is_optimal, HAZARD_COUNT);
    return suite;
}
