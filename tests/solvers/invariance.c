/* Changes to the input that must not change the answer. */
#include "support/compare.h"

enum { SHAPE_COUNT = 3 };

/* Small, threaded and wide in turn, with folds that belong to the rows. */
static trial draw(generator *random, int seed)
{
    static const size_t shapes[SHAPE_COUNT][2] = {{40, 6}, {3000, 40}, {30, 150}};
    const size_t *shape = shapes[seed % SHAPE_COUNT];
    trial question = draw_trial(random, NO_HAZARD, shape[0], shape[1]);
    use_method(random, &question, (regfit_method)(seed % 4));
    if (question.how.method != REGFIT_OLS)
        draw_grid(random, &question, 6);
    question.plan = draw_resampling(random, FOLD_IDS, shape[0], 5);
    return question;
}

static tuned answer(const trial *question)
{
    const handles made = handles_of(question);
    return fit_cv(made.spec, made.dataset, made.plan);
}

static void expect_same_answer(tuned actual, tuned expected, const trial *question)
{
    const oracle_model model = as_expected(expected.model, &question->how);
    expect_same_curve(actual.curve, expected.curve, trial_tolerance(question));
    expect_coefficients(regfit_model_intercept(actual.model),
                        regfit_model_coefficients(actual.model), &model, &question->data,
                        trial_tolerance(question));
}

static trial with_rows(const trial *question, const size_t *rows, size_t count)
{
    trial changed = *question;
    changed.data = take_rows(&question->data, rows, count);
    changed.plan = narrow_resampling(&question->plan, rows, count);
    return changed;
}

START_TEST(weights_equal_repeated_rows)
{
    generator random = {(uint64_t)_i};
    trial weighted = draw(&random, _i);
    weighted.data.weights = test_allocate(weighted.data.rows, sizeof(double));
    size_t *rows = test_allocate(3 * weighted.data.rows, sizeof *rows);
    size_t count = 0;
    for (size_t i = 0; i < weighted.data.rows; i++) {
        const size_t copies = random_between(&random, 0, 3);
        weighted.data.weights[i] = (double)copies;
        for (size_t k = 0; k < copies; k++)
            rows[count++] = i;
    }
    trial repeated = with_rows(&weighted, rows, count);
    repeated.data.weights = NULL;
    expect_same_answer(answer(&repeated), answer(&weighted), &weighted);
}
END_TEST

START_TEST(row_order_changes_nothing)
{
    generator random = {(uint64_t)_i};
    const trial question = draw(&random, _i);
    const size_t rows = question.data.rows;
    const trial shuffled = with_rows(&question, random_permutation(&random, rows), rows);
    expect_same_answer(answer(&shuffled), answer(&question), &question);
}
END_TEST

START_TEST(layout_changes_nothing)
{
    generator random = {(uint64_t)_i};
    trial question = draw(&random, _i);
    for (size_t k = 0; k < question.data.rows * question.data.columns; k++)
        question.data.x[k] *= random_chance(&random, 0.6);
    question.form = ROW_MAJOR;
    const tuned expected = answer(&question);
    for (question.form = COLUMN_MAJOR; question.form < LAYOUT_COUNT; question.form++)
        expect_same_answer(answer(&question), expected, &question);
}
END_TEST

/* Values are first rounded, so that adding the shifts to them is exact. */
START_TEST(shifts_move_only_the_intercept)
{
    const double y_shift = -0x1p28;
    const double x_shift = 0x1p30;
    generator random = {(uint64_t)_i};
    trial question = draw(&random, _i);
    question.how.no_intercept = false;
    trial shifted = question;
    shifted.data = copy_problem(&question.data);
    for (size_t i = 0; i < question.data.rows; i++) {
        shifted.data.y[i] += y_shift;
        *cell(&shifted.data, i, 2) += x_shift;
        question.data.y[i] = shifted.data.y[i] - y_shift;
        *cell(&question.data, i, 2) = *cell(&shifted.data, i, 2) - x_shift;
    }
    const tuned before = answer(&question);
    const tuned after = answer(&shifted);
    expect_same_curve(after.curve, before.curve, 1e-6);
    oracle_model expected = as_expected(before.model, &question.how);
    expected.intercept += y_shift - x_shift * expected.coefficients[2];
    expect_coefficients(regfit_model_intercept(after.model), regfit_model_coefficients(after.model),
                        &expected, &shifted.data, trial_tolerance(&question));
}
END_TEST

static trial draw_threaded(generator *random, int seed)
{
    static const size_t shapes[][2] = {{6000, 50}, {100, 1500}, {500, 60}};
    const size_t *shape = shapes[seed % 3];
    trial question = draw_trial(random, NO_HAZARD, shape[0], shape[1]);
    use_method(random, &question, (regfit_method)(1 + seed / 3 % 2));
    draw_grid(random, &question, 8);
    question.plan = draw_resampling(random, seed % 3 == 2 ? LEAVE_ONE_OUT : KFOLD, shape[0], 5);
    return question;
}

START_TEST(thread_count_changes_nothing)
{
    generator random = {(uint64_t)_i};
    const trial question = draw_threaded(&random, _i);
    OK(regfit_context_set_threads(context(), 1));
    const tuned alone = answer(&question);
    for (size_t threads = 2; threads <= 7; threads += 5) {
        OK(regfit_context_set_threads(context(), threads));
        expect_same_answer(answer(&question), alone, &question);
    }
}
END_TEST

/* The second call finds the context's scratch dirty, and its arrays at other addresses. */
START_TEST(a_call_gives_the_same_bits_twice)
{
    generator random = {(uint64_t)_i};
    trial question = draw_threaded(&random, _i);
    OK(regfit_context_set_threads(context(), 3));
    const tuned first = answer(&question);
    question.data = copy_problem(&question.data);
    const tuned second = answer(&question);
    const size_t points = question.how.grid_count;
    SAME_BITS(regfit_curve_errors(second.curve), regfit_curve_errors(first.curve), points);
    SAME_BITS(regfit_curve_standard_errors(second.curve), regfit_curve_standard_errors(first.curve),
              points);
    SAME_BITS(regfit_model_coefficients(second.model), regfit_model_coefficients(first.model),
              question.data.columns);
    NEAR(regfit_model_intercept(second.model), regfit_model_intercept(first.model), 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("invariance");
    add_seeded_test(suite, weights_equal_repeated_rows, 4 * SHAPE_COUNT);
    add_seeded_test(suite, row_order_changes_nothing, 4 * SHAPE_COUNT);
    add_seeded_test(suite, layout_changes_nothing, 4 * SHAPE_COUNT);
    add_seeded_test(suite, shifts_move_only_the_intercept, 4 * SHAPE_COUNT);
    add_seeded_test(suite, thread_count_changes_nothing, 6);
    add_seeded_test(suite, a_call_gives_the_same_bits_twice, 6);
    return suite;
}
