#include "verdict.h"

#include "moments.h"

#include <string.h>

enum { MOST_ATTEMPTS = 200 };

/* Either of two columns 1e-10 apart may take the coefficient within a KKT residual of 1e-7. */
static bool swaps_freely(const trial *question)
{
    return question->kind == CONDITION_1E10 && l1_share(&question->how) == 1;
}

bool check_fit(const trial *question)
{
    if (total_weight(&question->data) == 0)
        return false;
    const handles made = handles_of(question);
    oracle_model expected = oracle_fit(&question->how, &question->data);
    /* Without a unique minimum the fitted values are still unique, unless the cause is a condition
     * number past 1e11. */
    if (!expected.unique && question->kind == CONDITION_1E10)
        return false;
    expected.unique &= !swaps_freely(question);
    expect_model(fit(made.spec, made.dataset), &expected, &question->data,
                 trial_tolerance(question));
    return true;
}

static bool makes_choices(const recipe *how)
{
    return how->grid_count || how->l1_ratio_count || how->search || how->highest_degree;
}

bool check_cv_error(oracle judge, const trial *question)
{
    judge.tolerance = trial_tolerance(question);
    const handles made = handles_of(question);
    const oracle_point expected =
        oracle_cv_error(&judge, &question->how, &question->data, &question->plan);
    if (judge.undecided)
        return false;
    const regfit_curve *curve = cv_error(made.spec, made.dataset, made.plan);
    EXPECT(regfit_curve_axis(curve) == REGFIT_AXIS_NONE && regfit_curve_point_count(curve) == 1
               && regfit_curve_positions(curve)[0] == 0,
           "the curve is not a single point %s", scene());
    expect_point(curve, 0, &expected, question);
    const double *frequencies = regfit_curve_feature_frequencies(curve);
    EXPECT(!frequencies == !makes_choices(&question->how), "frequencies are amiss %s", scene());
    /* A coefficient that is 0 by cancellation, as for a constant y or the copy of an unpenalised
     * column, is as right at rounding size. */
    const bool cancels = question->kind == CONSTANT_Y
                         || (question->kind == DUPLICATE_COLUMNS && question->how.factors);
    if (frequencies && !cancels && !swaps_freely(question))
        ALL_CLOSE(frequencies, expected.frequencies, regfit_curve_feature_count(curve), 1e-12);
    return true;
}

/* The order must list, step by step, the features in which neighbouring subsets differ. */
static void expect_trace(const regfit_curve *curve, const oracle_curve *expected, const recipe *how)
{
    const size_t features = regfit_curve_feature_count(curve);
    size_t moved = 0;
    for (size_t k = 0; k < regfit_curve_point_count(curve); k++) {
        const unsigned char *subset = expected->points[k].subset;
        EXPECT(memcmp(regfit_curve_subset(curve, k), subset, features) == 0,
               "subset %zu differs %s", k, scene());
        for (size_t j = 0; j < features && k > 0 && how->search != REGFIT_SEARCH_BEST_SUBSET; j++)
            if (subset[j] != expected->points[k - 1].subset[j])
                EXPECT(moved < regfit_curve_order_count(curve)
                           && regfit_curve_order(curve)[moved++] == j,
                       "the order differs at step %zu %s", k, scene());
    }
    NEAR((double)regfit_curve_order_count(curve), (double)moved, 0);
}

static void expect_curve(const regfit_curve *curve, const oracle_curve *expected,
                         const trial *question)
{
    const recipe *how = &question->how;
    const size_t count = regfit_curve_point_count(curve);
    const bool selects = expected->axis == REGFIT_AXIS_FEATURE_COUNT;
    const bool ends_early =
        selects && how->stop == REGFIT_STOP_NO_GAIN && how->search != REGFIT_SEARCH_BEST_SUBSET;
    EXPECT(regfit_curve_axis(curve) == expected->axis, "the axis is wrong %s", scene());
    EXPECT(count <= expected->count
               && count >= (ends_early ? expected->chosen + 1 : expected->count),
           "the curve has %zu points of %zu, of which %zu is chosen %s", count, expected->count,
           expected->chosen, scene());
    if (selects)
        expect_trace(curve, expected, how);
    const double tolerance = trial_tolerance(question);
    const double rounding =
        1e-24 * pow((double)moments_of(question->data.y, 1, &question->data, false).size, 2);
    const bool trains =
        expected->axis == REGFIT_AXIS_DEGREE || how->criterion != REGFIT_CRITERION_CV;
    for (size_t k = 0; k < count; k++) {
        const oracle_point *point = &expected->points[k];
        expect_close(regfit_curve_positions(curve)[k], point->position, 1e-15, "position", k);
        expect_point(curve, k, point, question);
        if (trains)
            expect_near(regfit_curve_training_errors(curve)[k], point->training_error,
                        tolerance * point->training_error + rounding, "training error", k);
        const regfit_curve *inner = regfit_curve_inner(curve, k);
        EXPECT(!inner == !point->inner, "inner curve %zu is amiss %s", k, scene());
        if (inner)
            expect_curve(inner, point->inner, question);
        const double lowest = regfit_curve_errors(curve)[regfit_curve_minimum(curve)];
        EXPECT(lowest - regfit_curve_errors(curve)[k] <= 2e-9 * fabs(lowest),
               "point %zu is below the minimum %s", k, scene());
    }
    NEAR((double)regfit_curve_chosen(curve), (double)expected->chosen, 0);
}

bool check_fit_cv(oracle judge, const trial *question)
{
    judge.tolerance = trial_tolerance(question);
    const handles made = handles_of(question);
    oracle_curve curve = {0};
    oracle_model model =
        oracle_fit_cv(&judge, &question->how, &question->data, &question->plan, &curve);
    if (judge.undecided)
        return false;
    const tuned result = fit_cv(made.spec, made.dataset, made.plan);
    expect_curve(result.curve, &curve, question);
    model.unique &= !swaps_freely(question);
    expect_model(result.model, &model, &question->data, trial_tolerance(question));
    return true;
}

void check_seed(int seed, bool (*attempt)(generator *random, int seed))
{
    generator random = {(uint64_t)seed};
    /* A hazard may leave every trial of some sort open, so in the end the next one takes over. */
    for (int count = 0; count < MOST_ATTEMPTS; count++)
        if (attempt(&random, seed + count / 10))
            return;
    ck_abort_msg("no trial had one right answer %s", scene());
}
