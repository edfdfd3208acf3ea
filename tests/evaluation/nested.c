/* Procedures whose choices lie one within another, and their honest errors. */
#include "support/optimality.h"
#include "support/verdict.h"

enum { ROWS = 30 };

static const oracle EXACT = {0};

/* Leave-one-out within leave-one-out has a test of its own, on fewer rows. */
static resampling draw_plan(generator *random)
{
    const plan_kind kind = draw_plan_kind(random);
    return draw_resampling(random, kind == LEAVE_ONE_OUT ? KFOLD : kind, ROWS, 3);
}

static trial tuning_trial(generator *random, int seed, size_t columns)
{
    trial question = draw_trial(random, seed, ROWS, columns);
    draw_grid(random, &question, 3);
    question.how.rule = random_chance(random, 0.3) ? REGFIT_RULE_ONE_SE : REGFIT_RULE_MINIMUM;
    question.plan = draw_plan(random);
    if (random_chance(random, 0.4))
        question.how.tuning_plan = draw_plan(random);
    return question;
}

static bool attempt_tuning(generator *random, int seed)
{
    static const double l1_ratios[] = {0.9, 0.2};
    trial question = tuning_trial(random, seed, random_between(random, 1, 6));
    draw_constraints(random, &question);
    if (question.how.method == REGFIT_ELASTIC_NET && random_chance(random, 0.5)) {
        question.how.l1_ratios = l1_ratios;
        question.how.l1_ratio_count = LENGTH(l1_ratios);
    }
    return check_cv_error(EXACT, &question);
}

static bool attempt_leave_one_out(generator *random, int seed)
{
    trial question = draw_trial(random, seed, 12, 3);
    if (random_chance(random, 0.6))
        draw_grid(random, &question, 3);
    else
        draw_search(random, &question, random_between(random, 1, 2));
    question.plan.kind = LEAVE_ONE_OUT;
    return check_cv_error(EXACT, &question);
}

static bool attempt_wide_tuning(generator *random, int seed)
{
    trial question = tuning_trial(random, seed % 2 ? HIGH_CORRELATION : NO_HAZARD, 140);
    return check_cv_error((oracle){.refit = proven_fit}, &question);
}

static bool attempt_selection(generator *random, int seed)
{
    trial question = draw_trial(random, seed, ROWS, random_between(random, 2, 5));
    const regfit_search search =
        random_between(random, REGFIT_SEARCH_FORWARD, REGFIT_SEARCH_BEST_SUBSET);
    if (search == REGFIT_SEARCH_BEST_SUBSET)
        use_method(random, &question, REGFIT_OLS);
    if (question.how.method == REGFIT_OLS && random_chance(random, 0.4))
        question.how.criterion = random_between(random, REGFIT_CRITERION_CP, REGFIT_CRITERION_BIC);
    else if (random_chance(random, 0.4))
        question.how.selection_plan = draw_plan(random);
    draw_search(random, &question, search);
    question.plan = draw_plan(random);
    return check_cv_error(EXACT, &question);
}

static bool attempt_selection_with_tuning(generator *random, int seed)
{
    trial question = tuning_trial(random, seed, 3);
    draw_search(random, &question, random_between(random, 1, 2));
    if (random_chance(random, 0.4))
        question.how.selection_plan = draw_plan(random);
    return seed % 4 ? check_fit_cv(EXACT, &question) : check_cv_error(EXACT, &question);
}

SEEDED_TEST(nested_tuning_equals_refits, attempt_tuning)
SEEDED_TEST(nested_leave_one_out_equals_refits, attempt_leave_one_out)
SEEDED_TEST(wide_nested_tuning_equals_refits, attempt_wide_tuning)
SEEDED_TEST(nested_selection_equals_refits, attempt_selection)
SEEDED_TEST(selection_with_tuning_equals_refits, attempt_selection_with_tuning)

START_TEST(each_training_set_makes_its_own_automatic_grid)
{
    generator random = {(uint64_t)_i};
    trial question = draw_trial(&random, NO_HAZARD, 40, _i % 4 == 3 ? 135 : 6);
    use_method(&random, &question, (regfit_method)(1 + _i % 3));
    question.how.automatic_grid = true;
    question.plan = draw_resampling(&random, KFOLD, 40, 4);
    const handles made = handles_of(&question);
    CLOSE(regfit_curve_errors(cv_error(made.spec, made.dataset, made.plan))[0],
          refitted_error(made.spec, &question.data, made.plan, made.plan),
          trial_tolerance(&question));
}
END_TEST

/* Nothing can predict noise of variance 1 with an error below 1. */
START_TEST(nested_error_is_not_fooled_by_noise)
{
    enum { SETS = 12 };
    regfit_spec *spec = new_spec(REGFIT_OLS);
    OK(regfit_spec_set_selection(context(), spec, REGFIT_SEARCH_FORWARD, REGFIT_CRITERION_CV));
    OK(regfit_spec_set_size(context(), spec, 8));
    generator random = {1};
    double claimed = 0;
    double nested = 0;
    for (size_t set = 0; set < SETS; set++) {
        problem data = random_problem(&random, 50, 200);
        for (size_t i = 0; i < data.rows; i++)
            data.y[i] = random_normal(&random);
        const regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
        const regfit_curve *trace = fit_cv(spec, dataset, new_kfold(5, set)).curve;
        claimed += regfit_curve_errors(trace)[regfit_curve_chosen(trace)] / SETS;
        nested += regfit_curve_errors(cv_error(spec, dataset, new_kfold(5, set)))[0] / SETS;
    }
    ck_assert_double_lt(claimed, 0.5);
    ck_assert_double_gt(nested, 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("nested");
    add_seeded_test(suite, nested_tuning_equals_refits, 2 * HAZARD_COUNT);
    add_seeded_test(suite, nested_leave_one_out_equals_refits, HAZARD_COUNT);
    add_seeded_test(suite, wide_nested_tuning_equals_refits, 4);
    add_seeded_test(suite, nested_selection_equals_refits, 2 * HAZARD_COUNT);
    add_seeded_test(suite, selection_with_tuning_equals_refits, HAZARD_COUNT);
    add_seeded_test(suite, each_training_set_makes_its_own_automatic_grid, 12);
    add_test(suite, nested_error_is_not_fooled_by_noise);
    return suite;
}
