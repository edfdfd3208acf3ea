/* Cross-validated errors against explicit refits, for every plan and hazard, on each route. */
#include "support/optimality.h"
#include "support/verdict.h"

#include <string.h>

static const oracle EXACT = {0};
static const oracle PROVEN = {.refit = proven_fit};

/* Half of the penalised trials tune lambda, since a grid may take another route than one value.
 * Some grids end at 0. */
static bool attempt(generator *random, trial *question, oracle judge)
{
    if (question->how.method == REGFIT_OLS || random_chance(random, 0.5))
        return check_cv_error(judge, question);
    const bool costly = question->data.columns > 100 && !judge.refit;
    draw_grid(random, question, costly ? 2 : random_between(random, 4, 8));
    if (!judge.refit && random_chance(random, 0.15)) {
        double *grid = test_allocate(question->how.grid_count + 1, sizeof *grid);
        question->how.grid =
            memcpy(grid, question->how.grid, question->how.grid_count++ * sizeof *grid);
    }
    question->how.rule = random_chance(random, 0.3) ? REGFIT_RULE_ONE_SE : REGFIT_RULE_MINIMUM;
    return check_fit_cv(judge, question);
}

static bool attempt_small(generator *random, int seed, plan_kind kind, size_t rows, size_t folds)
{
    trial question = draw_trial(random, seed, rows, random_between(random, 1, 9));
    draw_constraints(random, &question);
    question.plan = draw_resampling(random, kind, rows, folds);
    return attempt(random, &question, EXACT);
}

static bool attempt_any_plan(generator *random, int seed)
{
    const size_t rows = random_between(random, 8, 60);
    const size_t folds = random_between(random, 2, 6);
    return attempt_small(random, seed, HOLDOUT + seed % (PLAN_KIND_COUNT - 1), rows, folds);
}

static bool attempt_leave_one_out(generator *random, int seed)
{
    return attempt_small(random, seed, LEAVE_ONE_OUT, random_between(random, 4, 45), 0);
}

static bool attempt_many_folds(generator *random, int seed)
{
    const plan_kind kind = draw_plan_kind(random);
    return attempt_small(random, seed, kind, 80, random_between(random, 17, 37));
}

static bool attempt_wide(generator *random, int seed)
{
    const plan_kind kind = seed % 3 ? draw_plan_kind(random) : LEAVE_ONE_OUT;
    const size_t rows = kind == LEAVE_ONE_OUT ? 6 : 12;
    trial question = draw_trial(random, seed, rows, 129);
    if (question.how.method == REGFIT_ELASTIC_NET)
        question.how.l1_ratio = 0.95;
    if (question.how.method != REGFIT_OLS && random_chance(random, 0.25))
        draw_factors(random, &question);
    question.plan = draw_resampling(random, kind, rows, 2);
    return attempt(random, &question, EXACT);
}

static bool attempt_threaded(generator *random, int seed)
{
    OK(regfit_context_set_threads(context(), random_between(random, 2, 5)));
    trial question = draw_trial(random, seed, random_between(random, 3000, 4000), 36);
    plan_kind kind = draw_plan_kind(random);
    kind = kind == LEAVE_ONE_OUT || kind == EXPLICIT ? KFOLD : kind;
    question.plan = draw_resampling(random, kind, question.data.rows, 3);
    return attempt(random, &question, PROVEN);
}

/* Refits that are only proven optimal say nothing of which minimum is meant, so those whose data
 * may leave several are ridge. */
static bool attempt_larger(generator *random, int seed)
{
    const bool wide = seed % 2;
    const plan_kind kind = seed % 3 ? LEAVE_ONE_OUT : draw_plan_kind(random);
    trial question = draw_trial(random, seed, wide ? 36 : 130, wide ? 200 : 20);
    if (wide && question.kind == MOSTLY_ZEROS)
        use_method(random, &question, REGFIT_RIDGE);
    question.plan = draw_resampling(random, kind, question.data.rows, 18);
    return attempt(random, &question, PROVEN);
}

SEEDED_TEST(every_plan_equals_refits, attempt_any_plan)
SEEDED_TEST(leave_one_out_equals_refits, attempt_leave_one_out)
SEEDED_TEST(many_folds_equal_refits, attempt_many_folds)
SEEDED_TEST(wide_errors_equal_refits, attempt_wide)
SEEDED_TEST(threaded_errors_equal_refits, attempt_threaded)
SEEDED_TEST(larger_errors_equal_refits, attempt_larger)

/* On this many rows the oracle is too slow, but folds of one row each take none of the shortcuts.
 */
START_TEST(long_leave_one_out_equals_folds_of_one_row)
{
    generator random = {(uint64_t)_i};
    OK(regfit_context_set_threads(context(), 3));
    trial question = draw_trial(&random, _i, random_between(&random, 1100, 2500), 12);
    if (question.how.method != REGFIT_OLS)
        draw_grid(&random, &question, 7);
    int64_t *ids = test_allocate(question.data.rows, sizeof *ids);
    for (size_t i = 0; i < question.data.rows; i++)
        ids[i] = (int64_t)i;
    question.plan.kind = LEAVE_ONE_OUT;
    const handles made = handles_of(&question);
    const regfit_plan *folds =
        plan_of(&(resampling){.kind = FOLD_IDS, .ids = ids}, question.data.rows);
    const regfit_curve *expected = fit_cv(made.spec, made.dataset, folds).curve;
    ALL_CLOSE(regfit_curve_errors(fit_cv(made.spec, made.dataset, made.plan).curve),
              regfit_curve_errors(expected), regfit_curve_point_count(expected),
              trial_tolerance(&question));
}
END_TEST

START_TEST(a_row_listed_twice_counts_twice)
{
    generator random = {(uint64_t)_i};
    trial question = draw_trial(&random, NO_HAZARD, 30, _i % 4 == 3 ? 130 : 4);
    question.plan = draw_resampling(&random, EXPLICIT, 30, 2);
    for (size_t k = 0; k < 2; k++) {
        split *part = &question.plan.given.splits[k];
        part->train[part->train_count++] = part->train[k];
        part->train[part->train_count++] = part->train[k];
        part->test[part->test_count++] = part->test[0];
    }
    ck_assert(check_cv_error(EXACT, &question));
}
END_TEST

START_TEST(row_errors_are_kept_only_on_request)
{
    generator random = {1};
    trial question = draw_trial(&random, NO_HAZARD, 20, 3);
    question.plan.kind = LEAVE_ONE_OUT;
    const handles made = handles_of(&question);
    const regfit_curve *kept = cv_error(made.spec, made.dataset, made.plan);
    OK(regfit_spec_set_keep_row_errors(context(), made.spec, 0));
    const regfit_curve *dropped = cv_error(made.spec, made.dataset, made.plan);
    ck_assert_uint_eq(regfit_curve_split_count(kept), 20);
    ck_assert_uint_eq(regfit_curve_split_count(dropped), 0);
    ck_assert_ptr_null(regfit_curve_split_errors(dropped));
    expect_same_curve(dropped, kept, 1e-12);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("errors");
    add_seeded_test(suite, every_plan_equals_refits, (PLAN_KIND_COUNT - 1) * HAZARD_COUNT);
    add_seeded_test(suite, leave_one_out_equals_refits, 4 * HAZARD_COUNT);
    add_seeded_test(suite, many_folds_equal_refits, HAZARD_COUNT);
    add_seeded_test(suite, wide_errors_equal_refits, HAZARD_COUNT);
    add_seeded_test(suite, threaded_errors_equal_refits, HAZARD_COUNT);
    add_seeded_test(suite, larger_errors_equal_refits, HAZARD_COUNT);
    add_seeded_test(suite, long_leave_one_out_equals_folds_of_one_row, HAZARD_COUNT);
    add_seeded_test(suite, a_row_listed_twice_counts_twice, 8);
    add_test(suite, row_errors_are_kept_only_on_request);
    return suite;
}
