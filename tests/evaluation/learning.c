/* Learning curves. Their subsets are random, so they are tested by what holds for any subset. */
#include "support/verdict.h"

static const regfit_curve *learn(const trial *question, const size_t *sizes, size_t count,
                                 size_t trials, uint64_t seed)
{
    const handles made = handles_of(question);
    regfit_curve *curve = NULL;
    OK(regfit_learning_curve(context(), made.spec, made.dataset, made.plan, sizes, count, trials,
                             seed, &curve));
    ck_assert_int_eq(regfit_curve_axis(keep_curve(curve)), REGFIT_AXIS_TRAINING_SIZE);
    return curve;
}

static double pooled_training_error(oracle *judge, const trial *question)
{
    const split_list list =
        splits_of(plan_of(&question->plan, question->data.rows), question->data.rows);
    real squares = 0;
    real weight = 0;
    for (const split *part = list.splits; part < list.splits + list.count; part++) {
        const problem test = take_rows(&question->data, part->test, part->test_count);
        if (total_weight(&test) == 0)
            continue;
        const problem rows = take_rows(&question->data, part->train, part->train_count);
        const oracle_model model =
            oracle_fit_cv(judge, &question->how, &rows, &question->plan, NULL);
        squares += oracle_rss(&model, &rows);
        weight += total_weight(&rows);
    }
    return (double)(squares / weight);
}

static bool attempt_whole_training_sets(generator *random, int seed)
{
    trial question = draw_trial(random, seed, 32, random_between(random, 1, 5));
    question.plan = (resampling){.kind = CONTIGUOUS_KFOLD, .folds = 4};
    if (random_chance(random, 0.25))
        draw_grid(random, &question, 3);
    else if (random_chance(random, 0.25))
        draw_search(random, &question, REGFIT_SEARCH_FORWARD);
    oracle judge = {0};
    const oracle_point expected =
        oracle_cv_error(&judge, &question.how, &question.data, &question.plan);
    if (judge.undecided || question.kind == CONSTANT_Y)
        return false;
    const regfit_curve *curve = learn(&question, (size_t[]){24}, 1, 2, 1);
    CLOSE(regfit_curve_errors(curve)[0], expected.error, trial_tolerance(&question));
    CLOSE(regfit_curve_training_errors(curve)[0], pooled_training_error(&judge, &question),
          trial_tolerance(&question));
    return true;
}

SEEDED_TEST(whole_training_sets_give_the_cv_error, attempt_whole_training_sets)

enum { TRAINING_ROWS = 6, SUBSET_ROWS = 4, SUBSETS = 15 };

typedef struct outcome {
    double test, training;
} outcome;

static trial tiny_trial(generator *random)
{
    static size_t train[TRAINING_ROWS] = {0, 2, 3, 5, 6, 8};
    static size_t test[] = {1, 4, 7};
    static split only = {train, test, TRAINING_ROWS, LENGTH(test)};
    trial question = draw_trial(random, NO_HAZARD, 9, 2);
    question.plan = (resampling){.kind = EXPLICIT, .given = {&only, 1}};
    return question;
}

static void enumerate_subsets(const trial *question, outcome *outcomes)
{
    const split *part = question->plan.given.splits;
    const problem test = take_rows(&question->data, part->test, part->test_count);
    for (unsigned mask = 0; mask < 1U << TRAINING_ROWS; mask++) {
        size_t rows[TRAINING_ROWS];
        size_t count = 0;
        for (unsigned i = 0; i < TRAINING_ROWS; i++)
            if (mask >> i & 1U)
                rows[count++] = part->train[i];
        if (count != SUBSET_ROWS)
            continue;
        const problem training = take_rows(&question->data, rows, count);
        const oracle_model model = oracle_fit(&question->how, &training);
        *outcomes++ = (outcome){(double)(oracle_rss(&model, &test) / total_weight(&test)),
                                (double)(oracle_rss(&model, &training) / total_weight(&training))};
    }
}

/* Over 300 seeds, a subset that is as likely as the others is missed once in a billion times. */
START_TEST(a_trial_is_a_refit_on_any_one_subset)
{
    generator random = {(uint64_t)_i};
    const trial question = tiny_trial(&random);
    outcome outcomes[SUBSETS];
    enumerate_subsets(&question, outcomes);
    bool seen[SUBSETS] = {false};
    for (uint64_t seed = 0; seed < 300; seed++) {
        const regfit_curve *curve = learn(&question, (size_t[]){SUBSET_ROWS}, 1, 1, seed);
        const double error = regfit_curve_errors(curve)[0];
        size_t match = 0;
        for (size_t k = 1; k < SUBSETS; k++)
            if (fabs(outcomes[k].test - error) < fabs(outcomes[match].test - error))
                match = k;
        CLOSE(error, outcomes[match].test, trial_tolerance(&question));
        CLOSE(regfit_curve_training_errors(curve)[0], outcomes[match].training,
              trial_tolerance(&question));
        seen[match] = true;
    }
    for (size_t k = 0; k < SUBSETS; k++)
        EXPECT(seen[k], "subset %zu is never drawn", k);
}
END_TEST

START_TEST(many_trials_average_over_the_subsets)
{
    enum { TRIALS = 3000 };
    generator random = {(uint64_t)_i};
    const trial question = tiny_trial(&random);
    outcome outcomes[SUBSETS];
    enumerate_subsets(&question, outcomes);
    double mean = 0;
    double mean_square = 0;
    for (size_t k = 0; k < SUBSETS; k++) {
        mean += outcomes[k].test / SUBSETS;
        mean_square += outcomes[k].test * outcomes[k].test / SUBSETS;
    }
    const regfit_curve *curve = learn(&question, (size_t[]){SUBSET_ROWS}, 1, TRIALS, 1);
    NEAR(regfit_curve_errors(curve)[0], mean, 5 * sqrt((mean_square - mean * mean) / TRIALS));
}
END_TEST

static trial plain_trial(size_t rows)
{
    generator random = {1};
    return (trial){.data = random_problem(&random, rows, 5), .plan = {.kind = KFOLD, .folds = 5}};
}

START_TEST(errors_close_in_on_the_noise)
{
    const trial question = plain_trial(1003);
    const regfit_curve *curve = learn(&question, (size_t[]){12, 40, 800}, 3, 20, 1);
    const double *test = regfit_curve_errors(curve);
    const double *training = regfit_curve_training_errors(curve);
    ALL_CLOSE(regfit_curve_positions(curve), ((double[]){12, 40, 800}), 3, 0);
    ck_assert(training[0] < training[1] && training[1] < training[2] && training[2] < test[2]);
    ck_assert(test[2] < test[1] && test[1] < test[0]);
    CLOSE(training[0], (12 - 6) / 12.0, 0.25);
    CLOSE(test[2], 1, 0.15);
    for (size_t k = 0; k < 3; k++) {
        ck_assert(regfit_curve_standard_errors(curve)[k] > 0
                  && regfit_curve_standard_errors(curve)[k] < test[k]);
        ck_assert(regfit_curve_training_standard_errors(curve)[k] > 0
                  && regfit_curve_training_standard_errors(curve)[k] < training[k]);
    }
}
END_TEST

START_TEST(default_sizes_run_from_a_tenth_to_all)
{
    const trial question = plain_trial(_i ? 10 : 251);
    const regfit_curve *curve = learn(&question, NULL, 12, 2, 1);
    const double *sizes = regfit_curve_positions(curve);
    const size_t count = regfit_curve_point_count(curve);
    ck_assert(_i ? count <= 8 : count == 12);
    NEAR(sizes[0], _i ? 1 : 20, _i);
    NEAR(sizes[count - 1], _i ? 8 : 200, 0);
    for (size_t k = 1; k < count; k++)
        ck_assert_double_lt(sizes[k - 1], sizes[k]);
}
END_TEST

START_TEST(the_seed_alone_decides_the_subsets)
{
    const trial question = plain_trial(2000);
    OK(regfit_context_set_threads(context(), 1));
    const double *first = regfit_curve_errors(learn(&question, NULL, 4, 10, 1));
    SAME_BITS(regfit_curve_errors(learn(&question, NULL, 4, 10, 1)), first, 4);
    ck_assert(regfit_curve_errors(learn(&question, NULL, 4, 10, 2))[0] != first[0]);
    OK(regfit_context_set_threads(context(), 3));
    ALL_CLOSE(regfit_curve_errors(learn(&question, NULL, 4, 10, 1)), first, 4, 1e-12);
}
END_TEST

static regfit_status try_sizes(const size_t *sizes, size_t count, size_t trials)
{
    const trial question = plain_trial(50);
    const handles made = handles_of(&question);
    regfit_curve *curve = NULL;
    return regfit_learning_curve(context(), made.spec, made.dataset, made.plan, sizes, count,
                                 trials, 1, &curve);
}

START_TEST(bad_sizes_are_refused)
{
    INVALID(try_sizes((size_t[]){10, 41}, 2, 1), "41&40");
    INVALID(try_sizes((size_t[]){20, 10}, 2, 1), "size&ascend");
    INVALID(try_sizes((size_t[]){0, 10}, 2, 1), "size");
    INVALID(try_sizes((size_t[]){10}, 1, 0), "trials");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("learning");
    add_seeded_test(suite, whole_training_sets_give_the_cv_error, HAZARD_COUNT);
    add_seeded_test(suite, a_trial_is_a_refit_on_any_one_subset, 4);
    add_seeded_test(suite, many_trials_average_over_the_subsets, 2);
    add_test(suite, errors_close_in_on_the_noise);
    add_table_test(suite, default_sizes_run_from_a_tenth_to_all, 2);
    add_test(suite, the_seed_alone_decides_the_subsets);
    add_test(suite, bad_sizes_are_refused);
    return suite;
}
