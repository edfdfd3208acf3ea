/* Polynomial models: their features, their fits, and the choice of degree. */
#include "support/optimality.h"
#include "support/verdict.h"

static const oracle EXACT = {0};

/* Inputs lie far from 0 or in odd units now and then, which the raw powers take badly. */
static trial polynomial_trial(generator *random, size_t rows, size_t inputs, size_t degree)
{
    static const hazard kinds[] = {NO_HAZARD,    NO_HAZARD,       MOSTLY_ZEROS,
                                   HUGE_WEIGHTS, TINY_Y,          WEIGHTLESS_BLOCK,
                                   DUMMY_TRAP,   CONSTANT_COLUMN, JUNK_IN_WEIGHTLESS_ROWS};
    trial question =
        draw_trial(random, kinds[random_between(random, 0, LENGTH(kinds) - 1)], rows, inputs);
    problem *data = &question.data;
    const double offset = random_chance(random, 0.3) ? 20 : 0;
    const double unit = random_chance(random, 0.3) ? 16 : 1;
    for (size_t i = 0; i < rows; i++) {
        const double product = *cell(data, i, 0) * *cell(data, i, inputs - 1);
        data->y[i] *= 1 + 0.2 * fmin(fabs(product), 10);
        *cell(data, i, 0) = unit * (*cell(data, i, 0) + offset);
    }
    question.how.polynomial = true;
    question.how.no_interactions = random_chance(random, 0.3);
    question.how.degree = degree;
    question.how.features = features_of(&question.how, inputs).count;
    return question;
}

static trial draw_polynomial(generator *random, size_t fewest_rows)
{
    const size_t inputs = random_between(random, 1, 3);
    const size_t degree = random_between(random, 2, inputs == 1 ? 6 : 5 - inputs);
    trial question =
        polynomial_trial(random, random_between(random, fewest_rows, 45), inputs, degree);
    if (random_chance(random, 0.3))
        draw_constraints(random, &question);
    return question;
}

static bool attempt_fit(generator *random, int seed)
{
    const trial question = draw_polynomial(random, seed % 4 ? 20 : 4);
    return total_weight(&question.data) > 0 && oracle_fit(&question.how, &question.data).unique
           && check_fit(&question);
}

static bool attempt_cross_validation(generator *random, int seed)
{
    trial question = draw_polynomial(random, 30);
    question.plan = draw_resampling(random, draw_plan_kind(random), question.data.rows, 3);
    if (seed % 3 == 0)
        return check_cv_error(EXACT, &question);
    if (seed % 3 == 1)
        draw_grid(random, &question, 3);
    else
        draw_search(random, &question, random_between(random, 1, 2));
    return check_fit_cv(EXACT, &question);
}

static bool attempt_degree_choice(generator *random, int seed)
{
    const size_t inputs = random_between(random, 1, 2);
    trial question = polynomial_trial(random, 40, inputs, random_between(random, 0, 1));
    question.how.highest_degree = inputs == 1 ? 5 : 3;
    question.how.rule = random_chance(random, 0.3) ? REGFIT_RULE_ONE_SE : REGFIT_RULE_MINIMUM;
    if (seed % 3 == 2)
        draw_grid(random, &question, 3);
    if (seed % 6 == 1 && inputs == 1)
        question.how.search = REGFIT_SEARCH_FORWARD;
    const plan_kind kind = draw_plan_kind(random);
    question.plan = draw_resampling(random, kind, 40, 3);
    const bool nested = seed % 4 == 3 && kind != LEAVE_ONE_OUT;
    return nested ? check_cv_error(EXACT, &question) : check_fit_cv(EXACT, &question);
}

SEEDED_TEST(polynomial_fit_equals_oracle, attempt_fit)
SEEDED_TEST(polynomial_errors_equal_refits, attempt_cross_validation)
SEEDED_TEST(degree_is_chosen_as_refits_would, attempt_degree_choice)

/* 152 or 1127 monomials, against the same ones written out as columns. */
START_TEST(many_monomials_equal_their_columns)
{
    generator random = {(uint64_t)_i};
    trial question = polynomial_trial(&random, 40, _i / 4 % 2 ? 46 : 16, 2);
    question.how.no_interactions = false;
    use_method(&random, &question, (regfit_method)(_i % 4));
    question.plan = draw_resampling(&random, KFOLD, 40, 3);
    for (size_t k = 0; k < question.data.rows * question.data.columns; k++)
        question.data.x[k] = round(fmod(question.data.x[k], 1024) * 0x1p16) * 0x1p-16;
    const feature_set features = features_of(&question.how, question.data.columns);
    trial plain = question;
    plain.how.polynomial = false;
    plain.data.columns = features.count;
    plain.data.x = new_problem(40, features.count).x;
    for (size_t i = 0; i < plain.data.rows; i++)
        for (size_t j = 0; j < features.count; j++)
            *cell(&plain.data, i, j) =
                (double)feature_value(&features, j, cell(&question.data, i, 0));

    const handles columns = handles_of(&plain);
    const regfit_curve *expected = cv_error(columns.spec, columns.dataset, columns.plan);
    const handles made = handles_of(&question);
    const tuned result = fit_cv(made.spec, made.dataset, made.plan);
    expect_optimal_model(&plain.how, &plain.data, result.model);
    expect_same_curve(result.curve, expected, trial_tolerance(&question));
}
END_TEST

static const char *feature_names(const regfit_model *model)
{
    const char *names = "";
    for (size_t j = 0; j < regfit_model_feature_count(model); j++)
        names = test_format("%s%s%s", names, j ? " " : "", regfit_model_feature_name(model, j));
    return names;
}

START_TEST(features_are_named_monomials_in_order)
{
    generator random = {1};
    const problem data = random_problem(&random, 30, 2);
    regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    OK(regfit_dataset_set_names(context(), dataset, (const char *[]){"age", "dose"}));
    regfit_spec *spec = new_spec(REGFIT_OLS);
    OK(regfit_spec_set_degrees(context(), spec, 3, 3));
    const regfit_model *model = fit(spec, dataset);
    ck_assert_str_eq(feature_names(model),
                     "age dose age^2 age*dose dose^2 age^3 age^2*dose age*dose^2 dose^3");
    ck_assert_uint_eq(regfit_model_input_count(model), 2);
    ck_assert_str_eq(regfit_model_input_name(model, 1), "dose");
    const feature_set expected = features_of(&(recipe){.polynomial = true, .degree = 3}, 2);
    for (size_t k = 0; k < 2 * expected.count; k++)
        ck_assert_uint_eq(regfit_model_exponent(model, k / 2, k % 2), expected.exponents[k]);

    OK(regfit_spec_set_interactions(context(), spec, 0));
    ck_assert_str_eq(feature_names(fit(spec, dataset)), "age dose age^2 dose^2 age^3 dose^3");
    OK(regfit_spec_set_degrees(context(), spec, 0, 0));
    ck_assert_str_eq(feature_names(fit(spec, dataset)), "");
}
END_TEST

/* A polynomial in x - c spans what one in x does, however hopeless the raw powers are. */
START_TEST(far_inputs_predict_like_near_ones)
{
    const double offsets[] = {2000, 1.76e9};
    generator random = {1};
    problem near = new_problem(60, 1);
    problem far = new_problem(60, 1);
    for (size_t i = 0; i < near.rows; i++) {
        near.x[i] = (double)i - 30;
        far.x[i] = near.x[i] + offsets[_i];
        near.y[i] = far.y[i] = sin(near.x[i] / 5) + 0.1 * random_normal(&random);
    }
    const trial question = {
        .data = far, .how = {.polynomial = true, .degree = 9}, .plan = {.kind = KFOLD, .folds = 5}};
    const handles made = handles_of(&question);
    oracle judge = {0};
    const oracle_point error = oracle_cv_error(&judge, &question.how, &near, &question.plan);
    expect_point(cv_error(made.spec, made.dataset, made.plan), 0, &error, &question);
    const oracle_model expected = oracle_fit(&question.how, &near);
    const double *fitted = predict(fit(made.spec, made.dataset), made.dataset, far.rows);
    for (size_t i = 0; i < far.rows; i++)
        NEAR(fitted[i], (double)oracle_predict(&expected, &near.x[i]), 1e-9);
}
END_TEST

START_TEST(highest_degree_is_an_edge)
{
    generator random = {1};
    problem data = random_problem(&random, 200, 1);
    for (size_t i = 0; i < data.rows; i++)
        data.y[i] += pow(data.x[i], 3);
    regfit_spec *spec = new_spec(REGFIT_OLS);
    OK(regfit_spec_set_degrees(context(), spec, 0, _i ? 14 : 3));
    OK(regfit_spec_set_rule(context(), spec, REGFIT_RULE_ONE_SE));
    const tuned result = fit_cv(spec, dataset_of(&data, ROW_MAJOR), new_kfold(5, 1));
    ck_assert_uint_eq(regfit_model_degree(result.model), 3);
    ck_assert_int_eq(regfit_curve_at_edge(result.curve) != 0, !_i);
}
END_TEST

static problem parabola(void)
{
    generator random = {1};
    problem data = random_problem(&random, 200, 1);
    for (size_t i = 0; i < data.rows; i++)
        data.y[i] += 5 * data.x[i] * data.x[i];
    return data;
}

START_TEST(end_of_the_chosen_degrees_grid_is_an_edge)
{
    const problem data = parabola();
    const recipe how = {.method = REGFIT_RIDGE,
                        .polynomial = true,
                        .degree = 1,
                        .highest_degree = 8,
                        .grid = (double[]){4, 2},
                        .grid_count = 2};
    regfit_spec *spec = spec_of(&how, data.rows);
    const regfit_curve *curve = fit_cv(spec, dataset_of(&data, ROW_MAJOR), new_kfold(5, 1)).curve;
    ck_assert_uint_lt(regfit_curve_minimum(curve), 7);
    ck_assert(regfit_curve_at_edge(curve));
}
END_TEST

START_TEST(cp_compares_degrees_with_one_noise_variance)
{
    const problem data = parabola();
    const regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    const recipe how = {.polynomial = true,
                        .degree = 1,
                        .highest_degree = 3,
                        .search = REGFIT_SEARCH_FORWARD,
                        .criterion = REGFIT_CRITERION_CP};
    const tuned result = fit_cv(spec_of(&how, data.rows), dataset, new_kfold(5, 1));
    ck_assert_uint_eq(regfit_model_degree(result.model), 2);

    const oracle_model line = oracle_fit(&(recipe){0}, &data),
                       cubic = oracle_fit(&(recipe){.polynomial = true, .degree = 3}, &data);
    const double noise = (double)oracle_rss(&cubic, &data) / (200 - 4);
    const regfit_curve *lines = regfit_curve_inner(result.curve, 0);
    expect_close(regfit_curve_errors(lines)[1], (double)oracle_rss(&line, &data) / noise - 200 + 4,
                 1e-9, "Cp", 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("polynomials");
    add_seeded_test(suite, polynomial_fit_equals_oracle, 60);
    add_seeded_test(suite, polynomial_errors_equal_refits, 30);
    add_seeded_test(suite, degree_is_chosen_as_refits_would, 24);
    add_seeded_test(suite, many_monomials_equal_their_columns, 8);
    add_test(suite, features_are_named_monomials_in_order);
    add_table_test(suite, far_inputs_predict_like_near_ones, 2);
    add_table_test(suite, highest_degree_is_an_edge, 2);
    add_test(suite, end_of_the_chosen_degrees_grid_is_an_edge);
    add_test(suite, cp_compares_degrees_with_one_noise_variance);
    return suite;
}
