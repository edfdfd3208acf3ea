/* Every search, criterion and stopping rule against searches that refit each candidate. */
#include "support/optimality.h"
#include "support/verdict.h"

static const oracle EXACT = {0};

static regfit_search draw_direction(generator *random)
{
    return random_between(random, REGFIT_SEARCH_FORWARD, REGFIT_SEARCH_BACKWARD);
}

/* OLS and ridge, which have update formulas. */
static trial smooth_trial(generator *random, int seed, size_t rows, size_t columns, plan_kind kind)
{
    trial question = draw_trial(random, seed, rows, columns);
    use_method(random, &question, random_between(random, REGFIT_OLS, REGFIT_RIDGE));
    if (question.how.method == REGFIT_RIDGE && random_chance(random, 0.2))
        draw_factors(random, &question);
    question.plan = draw_resampling(random, kind, rows, 3);
    return question;
}

static bool attempt_updates(generator *random, int seed, size_t rows, plan_kind kind)
{
    trial question = smooth_trial(random, seed, rows, random_between(random, 1, 7), kind);
    draw_search(random, &question, draw_direction(random));
    return check_fit_cv(EXACT, &question);
}

static bool attempt_any_plan(generator *random, int seed)
{
    const size_t rows = random_between(random, 8, 45);
    return attempt_updates(random, seed, rows, draw_plan_kind(random));
}

static bool attempt_leave_one_out(generator *random, int seed)
{
    return attempt_updates(random, seed, random_between(random, 6, 24), LEAVE_ONE_OUT);
}

static bool attempt_any_model(generator *random, int seed)
{
    trial question = draw_trial(random, seed, 24, random_between(random, 2, 5));
    draw_constraints(random, &question);
    question.plan = draw_resampling(random, draw_plan_kind(random), 24, 3);
    draw_search(random, &question, draw_direction(random));
    return check_fit_cv(EXACT, &question);
}

static bool attempt_wide(generator *random, int seed)
{
    trial question = smooth_trial(random, seed, 12, seed % 3 ? 520 : 132, draw_plan_kind(random));
    draw_search(random, &question, REGFIT_SEARCH_FORWARD);
    question.how.sized = true;
    question.how.size = 3;
    return check_fit_cv(EXACT, &question);
}

/* Enough steps for the updates to drift. */
static bool attempt_long_trace(generator *random, int seed)
{
    const size_t rows = seed % 2 ? 60 : 18;
    trial question = smooth_trial(random, seed, rows, 16, KFOLD);
    question.how.search = draw_direction(random);
    question.how.stop = REGFIT_STOP_MINIMUM;
    return check_fit_cv(EXACT, &question);
}

static bool attempt_threaded(generator *random, int seed)
{
    OK(regfit_context_set_threads(context(), 3));
    trial question = smooth_trial(random, seed, 3000, 40, KFOLD);
    question.how.factors = NULL;
    question.how.search = REGFIT_SEARCH_FORWARD;
    question.how.sized = true;
    question.how.size = 2;
    return check_fit_cv((oracle){.refit = proven_fit}, &question);
}

static bool attempt_criterion(generator *random, int seed)
{
    const size_t rows = random_between(random, 16, 50);
    trial question = draw_trial(random, seed, rows, random_between(random, 1, 8));
    use_method(random, &question, REGFIT_OLS);
    question.how.criterion = random_between(random, REGFIT_CRITERION_CP, REGFIT_CRITERION_BIC);
    draw_search(random, &question,
                random_between(random, REGFIT_SEARCH_FORWARD, REGFIT_SEARCH_BEST_SUBSET));
    return check_fit_cv(EXACT, &question);
}

static bool attempt_best_subset(generator *random, int seed)
{
    trial question = draw_trial(random, seed, 26, random_between(random, 2, 5));
    use_method(random, &question, REGFIT_OLS);
    question.plan = draw_resampling(random, draw_plan_kind(random), 26, 3);
    draw_search(random, &question, REGFIT_SEARCH_BEST_SUBSET);
    return check_fit_cv(EXACT, &question);
}

/* Correlated columns and a response of noise leave the bounds little to prune. */
static bool attempt_larger_best_subset(generator *random, int seed)
{
    trial question = draw_trial(random, seed % 2 ? HIGH_CORRELATION : NO_HAZARD, 24, 11);
    draw_response(random, &question.data, 8);
    use_method(random, &question, REGFIT_OLS);
    question.how.search = REGFIT_SEARCH_BEST_SUBSET;
    question.how.criterion = REGFIT_CRITERION_BIC;
    return check_fit_cv(EXACT, &question);
}

SEEDED_TEST(stepwise_equals_refits_under_every_plan, attempt_any_plan)
SEEDED_TEST(stepwise_equals_refits_under_leave_one_out, attempt_leave_one_out)
SEEDED_TEST(stepwise_equals_refits_for_any_model, attempt_any_model)
SEEDED_TEST(wide_forward_search_equals_refits, attempt_wide)
SEEDED_TEST(long_trace_equals_refits, attempt_long_trace)
SEEDED_TEST(threaded_search_equals_refits, attempt_threaded)
SEEDED_TEST(cp_aic_and_bic_equal_refits, attempt_criterion)
SEEDED_TEST(best_subset_is_searched_afresh_in_each_fold, attempt_best_subset)
SEEDED_TEST(best_subset_equals_exhaustive_search, attempt_larger_best_subset)

Suite *test_suite(void)
{
    Suite *suite = suite_create("searches");
    add_seeded_test(suite, stepwise_equals_refits_under_every_plan, 4 * HAZARD_COUNT);
    add_seeded_test(suite, stepwise_equals_refits_under_leave_one_out, 2 * HAZARD_COUNT);
    add_seeded_test(suite, stepwise_equals_refits_for_any_model, HAZARD_COUNT);
    add_seeded_test(suite, wide_forward_search_equals_refits, HAZARD_COUNT);
    add_seeded_test(suite, long_trace_equals_refits, HAZARD_COUNT);
    add_seeded_test(suite, threaded_search_equals_refits, 2);
    add_seeded_test(suite, cp_aic_and_bic_equal_refits, 3 * HAZARD_COUNT);
    add_seeded_test(suite, best_subset_is_searched_afresh_in_each_fold, HAZARD_COUNT);
    add_seeded_test(suite, best_subset_equals_exhaustive_search, 4);
    return suite;
}
