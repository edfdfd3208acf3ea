/* How regfit_fit_cv chooses lambda and the l1 ratio. */
#include "support/optimality.h"
#include "support/verdict.h"

static bool attempt_l1_ratios(generator *random, int seed)
{
    static const double l1_ratios[] = {1, 0.6, 0.15, 0};
    trial question = draw_trial(random, seed, 30, random_between(random, 2, 6));
    use_method(random, &question, REGFIT_ELASTIC_NET);
    if (random_chance(random, 0.7))
        draw_grid(random, &question, 3);
    question.how.rule = random_chance(random, 0.3) ? REGFIT_RULE_ONE_SE : REGFIT_RULE_MINIMUM;
    question.how.l1_ratios = l1_ratios;
    question.how.l1_ratio_count = random_between(random, 2, 4);
    question.plan = draw_resampling(random, draw_plan_kind(random), 30, 3);
    return check_fit_cv((oracle){0}, &question);
}

SEEDED_TEST(l1_ratio_is_chosen_as_refits_would, attempt_l1_ratios)

/* The automatic grid, extended or not, is put to the oracle as if it were the caller's own. */
static bool attempt_automatic_grid(generator *random, int seed)
{
    trial question = draw_trial(random, seed, 30, random_between(random, 2, 6));
    use_method(random, &question, draw_penalty(random));
    question.how.rule = seed % 3 ? REGFIT_RULE_MINIMUM : REGFIT_RULE_ONE_SE;
    question.plan = draw_resampling(random, draw_plan_kind(random), 30, 3);
    oracle judge = {0};
    (void)oracle_cv_error(&judge, &question.how, &question.data, &question.plan);
    if (judge.undecided)
        return false;
    const handles made = handles_of(&question);
    OK(regfit_spec_set_automatic_grid(context(), made.spec, 8, 0));
    const tuned result = fit_cv(made.spec, made.dataset, made.plan);
    question.how.grid = regfit_curve_positions(result.curve);
    question.how.grid_count = regfit_curve_point_count(result.curve);
    oracle_curve expected = {0};
    const oracle_model model =
        oracle_fit_cv(&judge, &question.how, &question.data, &question.plan, &expected);
    if (judge.undecided)
        return false;
    for (size_t k = 0; k < expected.count; k++)
        expect_point(result.curve, k, &expected.points[k], &question);
    NEAR((double)regfit_curve_chosen(result.curve), (double)expected.chosen, 0);
    CLOSE(regfit_model_lambda(result.model), model.settled.lambda, 0);
    expect_optimal_model(&question.how, &question.data, result.model);
    return true;
}

SEEDED_TEST(automatic_grid_equals_refits, attempt_automatic_grid)

/* A minimum at an end is allowed only once the last decade moved the error by under 1e-4. */
static void expect_no_edge(const regfit_curve *curve)
{
    const double *lambdas = regfit_curve_positions(curve);
    const double *errors = regfit_curve_errors(curve);
    const size_t last = regfit_curve_point_count(curve) - 1;
    const size_t best = regfit_curve_minimum(curve);
    for (size_t k = 0; k < last; k++)
        ck_assert_double_gt(lambdas[k], lambdas[k + 1]);
    ck_assert(!regfit_curve_at_edge(curve));
    if (best == 0 || best == last)
        CLOSE(errors[best ? last - 1 : 1], errors[best], 1e-4);
}

START_TEST(grid_extends_downwards_for_nearly_exact_data)
{
    generator random = {(uint64_t)_i};
    problem data = random_problem(&random, 60, 5);
    draw_response(&random, &data, 1e-5);
    regfit_spec *spec = new_spec((regfit_method)(1 + _i % 3));
    OK(regfit_spec_set_automatic_grid(context(), spec, 20, 0.01));
    const regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    const resampling rule = draw_resampling(&random, _i % 2 ? KFOLD : LEAVE_ONE_OUT, 60, 5);
    const regfit_curve *curve = fit_cv(spec, dataset, plan_of(&rule, 60)).curve;
    ck_assert_uint_gt(regfit_curve_point_count(curve), 20);
    ALL_CLOSE(regfit_curve_positions(curve), regfit_path_lambdas(fit_path(spec, dataset)), 20,
              1e-12);
    ck_assert_double_lt(regfit_curve_errors(curve)[regfit_curve_chosen(curve)], 2e-10);
    expect_no_edge(curve);
}
END_TEST

/* On noise the best model is often the mean, which lies above the first lambda. */
START_TEST(tuned_fit_of_noise_is_as_good_as_the_mean)
{
    generator random = {(uint64_t)_i};
    problem data = random_problem(&random, 40, _i % 4 == 3 ? 150 : 10);
    for (size_t i = 0; i < data.rows; i++)
        data.y[i] = random_normal(&random);
    regfit_spec *spec = new_spec((regfit_method)(1 + _i % 3));
    const regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    const regfit_plan *plan = new_kfold(5, 1);
    const regfit_curve *curve = fit_cv(spec, dataset, plan).curve;
    expect_no_edge(curve);
    OK(regfit_spec_set_lambda(context(), spec, 1e15));
    if (regfit_curve_minimum(curve) == 0)
        CLOSE(regfit_curve_errors(curve)[0], regfit_curve_errors(cv_error(spec, dataset, plan))[0],
              1e-4);
}
END_TEST

START_TEST(own_grid_reports_its_edge)
{
    const struct {
        double lambdas[3];
        size_t minimum;
    } grids[] = {{{1e5, 1e4, 1e3}, 2}, {{1e5, 1, 1e-9}, 1}, {{1e-3, 1e-4, 1e-5}, 0}};
    generator random = {1};
    const problem data = random_problem(&random, 30, 20);
    regfit_spec *spec = new_spec(REGFIT_RIDGE);
    OK(regfit_spec_set_grid(context(), spec, grids[_i].lambdas, 3));
    const regfit_curve *curve = fit_cv(spec, dataset_of(&data, ROW_MAJOR), new_kfold(5, 1)).curve;
    ck_assert_uint_eq(regfit_curve_point_count(curve), 3);
    ck_assert_uint_eq(regfit_curve_minimum(curve), grids[_i].minimum);
    ck_assert_int_eq(regfit_curve_at_edge(curve) != 0, grids[_i].minimum != 1);
}
END_TEST

START_TEST(one_se_takes_the_largest_lambda_in_reach)
{
    generator random = {(uint64_t)_i};
    const problem data = random_problem(&random, 80, 10);
    regfit_spec *spec = new_spec((regfit_method)(1 + _i % 3));
    OK(regfit_spec_set_rule(context(), spec, REGFIT_RULE_ONE_SE));
    const tuned result = fit_cv(spec, dataset_of(&data, ROW_MAJOR), new_kfold(10, 1));
    const double *errors = regfit_curve_errors(result.curve);
    const size_t best = regfit_curve_minimum(result.curve);
    const size_t chosen = regfit_curve_chosen(result.curve);
    const double reach = errors[best] + regfit_curve_standard_errors(result.curve)[best];
    ck_assert_uint_lt(chosen, best);
    for (size_t k = 0; k <= chosen; k++)
        ck_assert((errors[k] <= reach) == (k == chosen));
    CLOSE(regfit_model_lambda(result.model), regfit_curve_positions(result.curve)[chosen], 0);
}
END_TEST

START_TEST(ties_go_to_the_largest_lambda)
{
    generator random = {1};
    const problem data = random_problem(&random, 30, 4);
    regfit_spec *spec = new_spec(REGFIT_LASSO);
    OK(regfit_spec_set_grid(context(), spec, (double[]){1e7, 1e9, 1e8}, 3));
    CLOSE(regfit_model_lambda(fit_cv(spec, dataset_of(&data, ROW_MAJOR), new_kfold(3, 1)).model),
          1e9, 0);
}
END_TEST

START_TEST(either_result_and_the_plan_may_be_left_out)
{
    generator random = {1};
    const problem data = random_problem(&random, 30, 4);
    const regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    regfit_spec *spec = new_spec(REGFIT_LASSO);
    const tuned both = fit_cv(spec, dataset, new_kfold(3, 1));

    regfit_plan *plan = NULL;
    OK(regfit_plan_new_kfold(context(), 3, 1, &plan));
    OK(regfit_spec_set_tuning_plan(context(), spec, plan));
    regfit_plan_free(plan);
    regfit_model *model = NULL;
    regfit_curve *curve = NULL;
    OK(regfit_fit_cv(context(), spec, dataset, NULL, &model, NULL));
    OK(regfit_fit_cv(context(), spec, dataset, new_kfold(7, 2), NULL, &curve));
    ALL_CLOSE(regfit_model_coefficients(keep_model(model)), regfit_model_coefficients(both.model),
              4, 1e-12);
    expect_same_curve(keep_curve(curve), both.curve, 1e-12);
}
END_TEST

START_TEST(nothing_to_choose_gives_one_point)
{
    generator random = {1};
    const problem data = random_problem(&random, 30, 4);
    const regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    const regfit_spec *spec = new_spec(REGFIT_OLS);
    const tuned result = fit_cv(spec, dataset, new_kfold(3, 1));
    ck_assert_int_eq(regfit_curve_axis(result.curve), REGFIT_AXIS_NONE);
    expect_same_curve(result.curve, cv_error(spec, dataset, new_kfold(3, 1)), 1e-12);
    expect_optimal_model(&(recipe){0}, &data, result.model);
    ck_assert_ptr_null(regfit_curve_subset(result.curve, 0));
    ck_assert_ptr_null(regfit_curve_training_errors(result.curve));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("tuning");
    add_seeded_test(suite, l1_ratio_is_chosen_as_refits_would, HAZARD_COUNT);
    add_seeded_test(suite, automatic_grid_equals_refits, HAZARD_COUNT);
    add_seeded_test(suite, grid_extends_downwards_for_nearly_exact_data, 6);
    add_seeded_test(suite, tuned_fit_of_noise_is_as_good_as_the_mean, 12);
    add_table_test(suite, own_grid_reports_its_edge, 3);
    add_seeded_test(suite, one_se_takes_the_largest_lambda_in_reach, 3);
    add_test(suite, ties_go_to_the_largest_lambda);
    add_test(suite, either_result_and_the_plan_may_be_left_out);
    add_test(suite, nothing_to_choose_gives_one_point);
    return suite;
}
