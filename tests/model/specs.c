/* A spec's defaults, and the settings that it refuses. */
#include "support/optimality.h"

static problem sample(void)
{
    generator random = {1};
    return random_problem(&random, 20, 3);
}

static regfit_status try_fit(const regfit_spec *spec)
{
    const problem data = sample();
    regfit_model *model = NULL;
    const regfit_status status = regfit_fit(context(), spec, dataset_of(&data, ROW_MAJOR), &model);
    regfit_model_free(model);
    return status;
}

/* Whatever was tried on the spec, it must fit as a new one does at this lambda. */
static void expect_defaults(const regfit_spec *spec, regfit_method method, double lambda)
{
    const problem data = sample();
    const regfit_model *model = fit(spec, dataset_of(&data, ROW_MAJOR));
    const oracle_model expected =
        oracle_fit(&(recipe){.method = method, .lambda = lambda, .l1_ratio = 0.5}, &data);
    expect_model(model, &expected, &data, 1e-9);
    ck_assert_int_eq(regfit_model_method(model), method);
    ck_assert_int_eq(regfit_model_lambda_scale(model), REGFIT_SCALE_SUM);
}

static regfit_spec *fixed_spec(regfit_method method)
{
    regfit_spec *spec = new_spec(method);
    OK(regfit_spec_set_lambda(context(), spec, 2));
    return spec;
}

START_TEST(bad_lambdas_are_refused_and_change_nothing)
{
    const double bad = (double[]){-1, NAN, INFINITY}[_i];
    regfit_context *ctx = context();
    regfit_spec *lasso = fixed_spec(REGFIT_LASSO);
    regfit_spec *ridge = fixed_spec(REGFIT_RIDGE);
    INVALID(regfit_spec_set_lambda(ctx, lasso, bad), "lambda");
    INVALID(regfit_spec_set_grid(ctx, lasso, (double[]){5, 6, 7, bad}, 4), "lambda&3");
    INVALID(regfit_spec_set_automatic_grid(ctx, lasso, 10, bad), "ratio");
    INVALID(regfit_spec_set_prior(ctx, lasso, bad, 1), "prior");
    INVALID(regfit_spec_set_prior(ctx, ridge, 1, bad), "variance");
    INVALID(regfit_spec_set_l1_bound(ctx, lasso, isinf(bad) ? -bad : bad), "bound");
    INVALID(regfit_spec_set_degrees_of_freedom(ctx, ridge, bad), "freedom");
    INVALID(regfit_spec_set_penalty_factors(ctx, ridge, (double[]){5, 5, bad}, 3), "factor&2");
    expect_defaults(lasso, REGFIT_LASSO, 2);
    expect_defaults(ridge, REGFIT_RIDGE, 2);
}
END_TEST

START_TEST(bad_settings_are_refused_and_change_nothing)
{
    regfit_context *ctx = context();
    regfit_spec *spec = NULL;
    INVALID(regfit_spec_new(ctx, (regfit_method)4, &spec), "method");
    spec = fixed_spec(REGFIT_ELASTIC_NET);
    INVALID(regfit_spec_set_l1_ratios(ctx, spec, (double[]){0.3, 1.5}, 2), "ratio");
    INVALID(regfit_spec_set_l1_ratios(ctx, spec, (double[]){NAN}, 1), "ratio");
    INVALID(regfit_spec_set_bounds(ctx, spec, (double[]){0, 0, 5}, (double[]){1, 1, 4}, 3),
            "lower&2");
    INVALID(regfit_spec_set_bounds(ctx, spec, NULL, (double[]){1, NAN, 4}, 3), "upper&1");
    INVALID(regfit_spec_set_bounds(ctx, spec, (double[]){INFINITY, 0, 0}, NULL, 3), "lower");
    INVALID(regfit_spec_set_penalty_factors(ctx, spec, NULL, 3), "factors&NULL");
    INVALID(regfit_spec_set_grid(ctx, spec, NULL, 3), "lambdas&NULL");
    INVALID(regfit_spec_set_degrees(ctx, spec, 3, 2), "lowest|degree");
    INVALID(regfit_spec_set_lambda_scale(ctx, spec, (regfit_lambda_scale)2), "scale");
    INVALID(regfit_spec_set_rule(ctx, spec, (regfit_rule)2), "rule");
    INVALID(regfit_spec_set_stop(ctx, spec, (regfit_stop)4), "stop");
    INVALID(regfit_spec_set_selection(ctx, spec, (regfit_search)4, REGFIT_CRITERION_CV), "search");
    INVALID(regfit_spec_set_selection(ctx, spec, REGFIT_SEARCH_FORWARD, (regfit_criterion)4),
            "criterion");
    INVALID(regfit_spec_set_minimum_gain(ctx, spec, NAN), "gain");
    expect_defaults(spec, REGFIT_ELASTIC_NET, 2);
}
END_TEST

START_TEST(arrays_must_match_the_features_until_cleared)
{
    regfit_context *ctx = context();
    regfit_spec *spec = fixed_spec(REGFIT_RIDGE);
    const double values[] = {1, 2, 3, 4, 5};
    OK(regfit_spec_set_penalty_factors(ctx, spec, values, 5));
    INVALID(try_fit(spec), "factor&5&3");
    OK(regfit_spec_set_penalty_factors(ctx, spec, NULL, 0));
    OK(regfit_spec_set_bounds(ctx, spec, values, NULL, 2));
    INVALID(try_fit(spec), "bound&2&3");
    OK(regfit_spec_set_bounds(ctx, spec, NULL, NULL, 0));
    expect_defaults(spec, REGFIT_RIDGE, 2);
}
END_TEST

START_TEST(arrays_are_copied)
{
    regfit_spec *spec = fixed_spec(REGFIT_RIDGE);
    double factors[] = {1, 1, 1};
    double upper[] = {99, 99, 99};
    OK(regfit_spec_set_penalty_factors(context(), spec, factors, 3));
    OK(regfit_spec_set_bounds(context(), spec, NULL, upper, 3));
    factors[0] = 50;
    upper[1] = -50;
    expect_defaults(spec, REGFIT_RIDGE, 2);
}
END_TEST

START_TEST(plain_fit_refuses_to_choose)
{
    regfit_context *ctx = context();
    INVALID(try_fit(new_spec(REGFIT_RIDGE)), "lambda");
    INVALID(try_fit(new_spec(REGFIT_LASSO)), "lambda");
    regfit_spec *spec = fixed_spec(REGFIT_ELASTIC_NET);
    OK(regfit_spec_set_l1_ratios(ctx, spec, (double[]){0.2, 0.8}, 2));
    INVALID(try_fit(spec), "ratio");
    spec = new_spec(REGFIT_OLS);
    OK(regfit_spec_set_degrees(ctx, spec, 1, 2));
    INVALID(try_fit(spec), "degree");
    spec = new_spec(REGFIT_OLS);
    OK(regfit_spec_set_selection(ctx, spec, REGFIT_SEARCH_FORWARD, REGFIT_CRITERION_CV));
    INVALID(try_fit(spec), "select|features");
    OK(regfit_spec_set_selection(ctx, spec, REGFIT_SEARCH_NONE, REGFIT_CRITERION_CV));
    expect_defaults(spec, REGFIT_OLS, 0);
}
END_TEST

START_TEST(choosing_needs_a_plan)
{
    const problem data = sample();
    const regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    regfit_curve *curve = NULL;
    INVALID(regfit_fit_cv(context(), new_spec(REGFIT_LASSO), dataset, NULL, NULL, &curve), "plan");
    INVALID(regfit_cv_error(context(), new_spec(REGFIT_OLS), dataset, NULL, &curve), "plan");
}
END_TEST

START_TEST(nesting_needs_three_fold_ids)
{
    const problem data = sample();
    int64_t *ids = test_allocate(data.rows, sizeof *ids);
    for (size_t i = 0; i < data.rows; i++)
        ids[i] = (int64_t)(i % 2);
    const regfit_plan *plan = plan_of(&(resampling){.kind = FOLD_IDS, .ids = ids}, data.rows);
    regfit_curve *curve = NULL;
    INVALID(regfit_cv_error(context(), new_spec(REGFIT_RIDGE), dataset_of(&data, ROW_MAJOR), plan,
                            &curve),
            "3 folds");
}
END_TEST

/* Ignoring such a setting would quietly give another model than the one asked for. */
static void expect_misfit(regfit_status status, const regfit_spec *spec, const char *words)
{
    status = status ? status : try_fit(spec);
    REFUSED(status == REGFIT_ERROR_UNSUPPORTED ? status : REGFIT_ERROR_INVALID, status, words);
}

START_TEST(setting_of_another_method_is_refused)
{
    regfit_context *ctx = context();
    regfit_spec *spec = new_spec(REGFIT_OLS);
    expect_misfit(regfit_spec_set_lambda(ctx, spec, 1), spec, "OLS");
    spec = new_spec(REGFIT_RIDGE);
    expect_misfit(regfit_spec_set_l1_bound(ctx, spec, 1), spec, "LASSO");
    spec = fixed_spec(REGFIT_RIDGE);
    expect_misfit(regfit_spec_set_l1_ratios(ctx, spec, (double[]){0.5}, 1), spec, "elastic net");
    spec = new_spec(REGFIT_LASSO);
    expect_misfit(regfit_spec_set_degrees_of_freedom(ctx, spec, 1), spec, "ridge");
    spec = new_spec(REGFIT_ELASTIC_NET);
    expect_misfit(regfit_spec_set_prior(ctx, spec, 1, 1), spec, "prior");
    spec = new_spec(REGFIT_RIDGE);
    expect_misfit(regfit_spec_set_degrees_of_freedom(ctx, spec, 3.5), spec, "freedom");
    spec = new_spec(REGFIT_OLS);
    expect_misfit(regfit_spec_set_forced_features(ctx, spec, NULL, 0, (size_t[]){0}, 1), spec,
                  "forced&search");
    spec = new_spec(REGFIT_OLS);
    expect_misfit(regfit_spec_set_size(ctx, spec, 1), spec, "size&search");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("specs");
    add_table_test(suite, bad_lambdas_are_refused_and_change_nothing, 3);
    add_test(suite, bad_settings_are_refused_and_change_nothing);
    add_test(suite, arrays_must_match_the_features_until_cleared);
    add_test(suite, arrays_are_copied);
    add_test(suite, plain_fit_refuses_to_choose);
    add_test(suite, choosing_needs_a_plan);
    add_test(suite, nesting_needs_three_fold_ids);
    add_test(suite, setting_of_another_method_is_refused);
    return suite;
}
