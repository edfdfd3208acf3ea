/* Coefficient paths, their grids, and what they report at each point. */
#include "support/moments.h"
#include "support/optimality.h"
#include "support/verdict.h"

static const regfit_path *path_of(const trial *question)
{
    const handles made = handles_of(question);
    return fit_path(made.spec, made.dataset);
}

static trial automatic_trial(generator *random, regfit_method method, size_t rows, size_t columns)
{
    trial question = draw_trial(random, NO_HAZARD, rows, columns);
    use_method(random, &question, method);
    question.how.automatic_grid = true;
    return question;
}

static bool attempt_path(generator *random, int seed)
{
    const size_t rows = random_between(random, 8, 50);
    trial question = draw_trial(random, seed, rows, random_between(random, 3, 12));
    draw_grid(random, &question, 6);
    draw_constraints(random, &question);
    const problem *data = &question.data;
    const double tolerance = trial_tolerance(&question);
    const regfit_path *path = path_of(&question);
    ALL_CLOSE(regfit_path_lambdas(path), question.how.grid, 6, 0);
    for (size_t k = 0; k < 6; k++) {
        question.how.lambda = question.how.grid[k];
        const oracle_model expected = oracle_fit(&question.how, data);
        if (!expected.unique)
            return false;
        expect_coefficients(regfit_path_intercepts(path)[k],
                            regfit_path_coefficients(path) + k * data->columns, &expected, data,
                            tolerance);
        const double error = (double)(oracle_rss(&expected, data) / total_weight(data));
        const double y_size = (double)moments_of(data->y, 1, data, false).size;
        NEAR(regfit_path_training_errors(path)[k], error,
             tolerance * error + pow(1e-14 * y_size, 2));
    }
    return true;
}

SEEDED_TEST(path_equals_oracle, attempt_path)

START_TEST(optimality_holds_along_every_path)
{
    static const size_t shapes[][2] = {{50, 10}, {12, 30}, {25, 160}};
    generator random = {(uint64_t)_i};
    trial question = draw_trial(&random, _i, shapes[_i % 3][0], shapes[_i % 3][1]);
    use_method(&random, &question, draw_penalty(&random));
    question.how.automatic_grid = true;
    draw_constraints(&random, &question);
    expect_optimal_path(&question.how, &question.data, path_of(&question));
}
END_TEST

static void expect_log_spaced(const regfit_path *path, size_t count, double ratio)
{
    const double *lambdas = regfit_path_lambdas(path);
    ck_assert_uint_eq(regfit_path_point_count(path), count);
    for (size_t k = 1; k < count; k++)
        CLOSE(lambdas[k], lambdas[0] * pow(ratio, (double)k / (double)(count - 1)), 1e-12);
}

static size_t count_penalised(const double *coefficients, const recipe *how)
{
    size_t count = 0;
    for (size_t j = 0; j < how->features; j++)
        count += coefficients[j] != 0 && (!how->factors || how->factors[j] > 0);
    return count;
}

START_TEST(lasso_grid_starts_where_the_first_feature_enters)
{
    static const size_t shapes[][2] = {{40, 8}, {15, 30}, {20, 140}};
    generator random = {(uint64_t)_i};
    const size_t *shape = shapes[_i % 3];
    trial question =
        automatic_trial(&random, _i % 2 ? REGFIT_LASSO : REGFIT_ELASTIC_NET, shape[0], shape[1]);
    if (_i % 4 >= 2)
        draw_factors(&random, &question);
    if (_i % 5 == 4) {
        question.how.lower = test_allocate(shape[1], sizeof(double));
        for (size_t i = 0; i < shape[0]; i++)
            question.data.y[i] += 3 * *cell(&question.data, i, 0);
    }
    const regfit_path *path = path_of(&question);
    expect_log_spaced(path, 100, shape[1] > shape[0] ? 1e-2 : 1e-4);
    ck_assert_uint_eq(count_penalised(regfit_path_coefficients(path), &question.how), 0);

    const handles made = handles_of(&question);
    OK(regfit_spec_set_lambda(context(), made.spec, regfit_path_lambdas(path)[0] * (1 - 1e-6)));
    const regfit_model *model = fit(made.spec, made.dataset);
    ck_assert_uint_eq(count_penalised(regfit_model_coefficients(model), &question.how), 1);
}
END_TEST

START_TEST(ridge_grid_spans_the_spectrum)
{
    generator random = {(uint64_t)_i};
    trial question = automatic_trial(&random, REGFIT_RIDGE, 60, 6);
    for (size_t i = 0; i < question.data.rows; i++)
        *cell(&question.data, i, 0) *= pow(10, _i % 5 - 2);
    const regfit_path *path = path_of(&question);
    const double *lambdas = regfit_path_lambdas(path);
    expect_log_spaced(path, 100, lambdas[99] / lambdas[0]);
    ck_assert_double_lt(regfit_path_degrees_of_freedom(path)[0], 1);
    ck_assert_double_gt(regfit_path_degrees_of_freedom(path)[99], 5);
}
END_TEST

START_TEST(automatic_grid_takes_a_count_and_a_ratio)
{
    generator random = {1};
    const trial question = automatic_trial(&random, (regfit_method)(1 + _i), 30, 4);
    const handles made = handles_of(&question);
    OK(regfit_spec_set_automatic_grid(context(), made.spec, 7, 0.05));
    expect_log_spaced(fit_path(made.spec, made.dataset), 7, 0.05);
    OK(regfit_spec_set_automatic_grid(context(), made.spec, 1, 0));
    expect_log_spaced(fit_path(made.spec, made.dataset), 1, 1);
}
END_TEST

START_TEST(own_grid_is_sorted_and_may_end_at_ols)
{
    generator random = {2};
    const trial question = automatic_trial(&random, (regfit_method)(1 + _i), 30, 4);
    const handles made = handles_of(&question);
    OK(regfit_spec_set_grid(context(), made.spec, (double[]){0.1, 0, 7, 0.5}, 4));
    const regfit_path *path = fit_path(made.spec, made.dataset);
    ALL_CLOSE(regfit_path_lambdas(path), ((double[]){7, 0.5, 0.1, 0}), 4, 0);
    expect_optimal_path(&question.how, &question.data, path);
}
END_TEST

/* The hat matrix's trace by its definition: fit each unit vector, and read off its own row. */
static double hat_trace(const recipe *how, const problem *data)
{
    problem unit = copy_problem(data);
    real trace = 0;
    for (size_t i = 0; i < data->rows; i++) {
        for (size_t k = 0; k < data->rows; k++)
            unit.y[k] = k == i;
        const oracle_model model = oracle_fit(how, &unit);
        trace += oracle_predict(&model, cell(data, i, 0));
    }
    return (double)trace;
}

static void expect_gcv(const regfit_path *path, size_t point, const trial *question)
{
    double rows = 0;
    for (size_t i = 0; i < question->data.rows; i++)
        rows += weight_of(&question->data, i) > 0;
    const double k = regfit_path_degrees_of_freedom(path)[point] + !question->how.no_intercept;
    CLOSE(regfit_path_gcv(path)[point],
          regfit_path_training_errors(path)[point] / pow(1 - k / rows, 2), 1e-7);
}

START_TEST(ridge_path_has_degrees_of_freedom_and_gcv)
{
    static const size_t shapes[][2] = {{20, 5}, {8, 12}, {25, 4}, {16, 6}, {4, 129}};
    generator random = {(uint64_t)_i};
    trial question =
        draw_trial(&random, _i % 4 ? NO_HAZARD : DUMMY_TRAP, shapes[_i % 5][0], shapes[_i % 5][1]);
    use_method(&random, &question, REGFIT_RIDGE);
    draw_grid(&random, &question, 2);
    if (_i % 3 == 0)
        draw_factors(&random, &question);
    const regfit_path *path = path_of(&question);
    for (size_t k = 0; k < 2; k++) {
        question.how.lambda = question.how.grid[k];
        const double trace = hat_trace(&question.how, &question.data);
        NEAR(regfit_path_degrees_of_freedom(path)[k], trace - !question.how.no_intercept,
             1e-9 * trace);
        expect_gcv(path, k, &question);
    }
    ck_assert_ptr_null(regfit_path_shrinkage(path));
}
END_TEST

START_TEST(lasso_path_has_shrinkage_and_degrees_of_freedom)
{
    generator random = {(uint64_t)_i};
    const bool wide = _i % 3 == 2;
    trial question = automatic_trial(&random, REGFIT_LASSO, 30, wide ? 45 : 6);
    if (_i % 2)
        draw_factors(&random, &question);
    const problem *data = &question.data;
    const regfit_path *path = path_of(&question);
    const double *coefficients = regfit_path_coefficients(path);
    question.how.lambda = 0;
    const handles made = handles_of(&question);
    OK(regfit_spec_set_lambda(context(), made.spec, 0));
    const double *end = wide ? coefficients + 99 * data->columns
                             : regfit_model_coefficients(fit(made.spec, made.dataset));
    for (size_t k = 0; k < 100; k += 9, coefficients += 9 * data->columns) {
        NEAR(regfit_path_shrinkage(path)[k],
             l1_norm(&question.how, data, coefficients) / l1_norm(&question.how, data, end), 1e-9);
        const recipe all = {.features = data->columns};
        NEAR(regfit_path_degrees_of_freedom(path)[k], (double)count_penalised(coefficients, &all),
             0);
        if (!wide)
            expect_gcv(path, k, &question);
    }
}
END_TEST

START_TEST(elastic_net_and_bounded_ridge_have_no_degrees_of_freedom)
{
    generator random = {3};
    trial question = automatic_trial(&random, _i ? REGFIT_RIDGE : REGFIT_ELASTIC_NET, 30, 4);
    if (_i)
        draw_bounds(&random, &question);
    const regfit_path *path = path_of(&question);
    ck_assert_ptr_null(regfit_path_degrees_of_freedom(path));
    ck_assert_ptr_null(regfit_path_gcv(path));
    ck_assert_ptr_null(regfit_path_shrinkage(path));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("paths");
    add_seeded_test(suite, path_equals_oracle, 2 * HAZARD_COUNT);
    add_seeded_test(suite, optimality_holds_along_every_path, 3 * HAZARD_COUNT);
    add_seeded_test(suite, lasso_grid_starts_where_the_first_feature_enters, 15);
    add_seeded_test(suite, ridge_grid_spans_the_spectrum, 5);
    add_table_test(suite, automatic_grid_takes_a_count_and_a_ratio, 3);
    add_table_test(suite, own_grid_is_sorted_and_may_end_at_ols, 3);
    add_seeded_test(suite, ridge_path_has_degrees_of_freedom_and_gcv, 10);
    add_seeded_test(suite, lasso_path_has_shrinkage_and_degrees_of_freedom, 6);
    add_table_test(suite, elastic_net_and_bounded_ridge_have_no_degrees_of_freedom, 2);
    return suite;
}
