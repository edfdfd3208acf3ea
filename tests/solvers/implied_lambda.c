/* Lambda from a prior, from a bound on the L1 norm and from degrees of freedom. */
#include "support/optimality.h"

static trial draw(generator *random, int seed, regfit_method method)
{
    static const size_t shapes[][2] = {{40, 6}, {12, 20}, {15, 135}};
    trial question = draw_trial(random, NO_HAZARD, shapes[seed % 3][0], shapes[seed % 3][1]);
    use_method(random, &question, method);
    if (seed % 4 == 3)
        draw_factors(random, &question);
    return question;
}

static void expect_fit_at(const regfit_model *model, trial *question, double lambda)
{
    CLOSE(regfit_model_lambda(model), lambda, trial_tolerance(question));
    question->how.lambda = regfit_model_lambda(model);
    expect_optimal_model(&question->how, &question->data, model);
}

START_TEST(prior_gives_the_most_probable_fit)
{
    const double prior_scale = 0.4;
    const double noise_variance = 1.7;
    generator random = {(uint64_t)_i};
    const bool gaussian = _i % 2;
    trial question = draw(&random, _i, gaussian ? REGFIT_RIDGE : REGFIT_LASSO);
    const handles made = handles_of(&question);
    OK(regfit_spec_set_prior(context(), made.spec, prior_scale, noise_variance));
    double lambda = noise_variance * (gaussian ? pow(prior_scale, -2) : 2 / prior_scale);
    if (question.how.scale == REGFIT_SCALE_MEAN)
        lambda /= (gaussian ? 1 : 2) * (double)total_weight(&question.data);
    expect_fit_at(fit(made.spec, made.dataset), &question, lambda);
}
END_TEST

START_TEST(l1_bound_is_met_exactly)
{
    generator random = {(uint64_t)_i};
    trial question = draw(&random, _i, REGFIT_LASSO);
    question.how.lambda /= 3;
    const handles made = handles_of(&question);
    const double bound = l1_norm(&question.how, &question.data,
                                 regfit_model_coefficients(fit(made.spec, made.dataset)));
    OK(regfit_spec_set_l1_bound(context(), made.spec, bound));
    const regfit_model *model = fit(made.spec, made.dataset);
    CLOSE(l1_norm(&question.how, &question.data, regfit_model_coefficients(model)), bound, 1e-9);
    expect_fit_at(model, &question, bound > 0 ? question.how.lambda : regfit_model_lambda(model));
}
END_TEST

START_TEST(l1_bound_runs_from_nothing_to_ols)
{
    generator random = {1};
    trial question = draw(&random, 0, REGFIT_LASSO);
    const handles made = handles_of(&question);
    OK(regfit_spec_set_l1_bound(context(), made.spec, 1e6));
    expect_fit_at(fit(made.spec, made.dataset), &question, 0);

    OK(regfit_spec_set_automatic_grid(context(), made.spec, 2, 0));
    const double first_entry = regfit_path_lambdas(fit_path(made.spec, made.dataset))[0];
    OK(regfit_spec_set_l1_bound(context(), made.spec, 0));
    const regfit_model *empty = fit(made.spec, made.dataset);
    ck_assert_uint_eq(regfit_model_rank(empty), 0);
    expect_fit_at(empty, &question, first_entry);
}
END_TEST

START_TEST(degrees_of_freedom_give_their_lambda)
{
    generator random = {(uint64_t)_i};
    trial question = draw(&random, _i, REGFIT_RIDGE);
    question.how.lambda *= 30;
    const handles made = handles_of(&question);
    OK(regfit_spec_set_grid(context(), made.spec, &question.how.lambda, 1));
    const double wanted = regfit_path_degrees_of_freedom(fit_path(made.spec, made.dataset))[0];
    OK(regfit_spec_set_degrees_of_freedom(context(), made.spec, wanted));
    expect_fit_at(fit(made.spec, made.dataset), &question, question.how.lambda);
}
END_TEST

START_TEST(all_degrees_of_freedom_give_ols)
{
    generator random = {2};
    trial question = draw(&random, 0, REGFIT_RIDGE);
    const handles made = handles_of(&question);
    OK(regfit_spec_set_degrees_of_freedom(context(), made.spec, 6));
    expect_fit_at(fit(made.spec, made.dataset), &question, 0);
}
END_TEST

/* Each training set meets the condition with a lambda of its own. */
START_TEST(lambda_is_implied_afresh_in_each_training_set)
{
    generator random = {(uint64_t)_i};
    trial question = draw(&random, _i / 3 % 2, _i % 3 == 0 ? REGFIT_RIDGE : REGFIT_LASSO);
    const problem *data = &question.data;
    question.plan = draw_resampling(&random, _i % 2 ? KFOLD : LEAVE_ONE_OUT, data->rows, 4);
    const handles made = handles_of(&question);
    OK(_i % 3 == 0   ? regfit_spec_set_degrees_of_freedom(context(), made.spec, 4.5)
       : _i % 3 == 1 ? regfit_spec_set_l1_bound(context(), made.spec, 2)
                     : regfit_spec_set_prior(context(), made.spec, 0.5, 2));
    CLOSE(regfit_curve_errors(cv_error(made.spec, made.dataset, made.plan))[0],
          refitted_error(made.spec, data, made.plan, NULL), trial_tolerance(&question));
}
END_TEST

START_TEST(each_way_to_say_lambda_replaces_the_others)
{
    generator random = {3};
    trial question = draw(&random, 0, REGFIT_LASSO);
    const handles made = handles_of(&question);
    OK(regfit_spec_set_l1_bound(context(), made.spec, 1));
    OK(regfit_spec_set_prior(context(), made.spec, 1, 1));
    OK(regfit_spec_set_grid(context(), made.spec, (double[]){1, 2}, 2));
    OK(regfit_spec_set_lambda(context(), made.spec, 0.25));
    expect_fit_at(fit(made.spec, made.dataset), &question, 0.25);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("implied lambda");
    add_seeded_test(suite, prior_gives_the_most_probable_fit, 12);
    add_seeded_test(suite, l1_bound_is_met_exactly, 12);
    add_test(suite, l1_bound_runs_from_nothing_to_ols);
    add_seeded_test(suite, degrees_of_freedom_give_their_lambda, 12);
    add_test(suite, all_degrees_of_freedom_give_ols);
    add_seeded_test(suite, lambda_is_implied_afresh_in_each_training_set, 6);
    add_test(suite, each_way_to_say_lambda_replaces_the_others);
    return suite;
}
