/* Cross-validation and the choices that it makes, by one refit after another. */
#include "oracle.h"

/* The library's tie, and the differences around it that rounding could move across it. */
static const double TIE = 1e-9, SURELY_TIED = 1e-12, SURELY_APART = 1e-6;

bool is_lower(oracle *judge, double a, double b)
{
    const double size = fmax(fabs(a), fabs(b));
    if (fabs(a - b) > SURELY_TIED * size
        && fabs(a - b) < fmax(SURELY_APART, judge->tolerance) * size)
        judge->undecided = true;
    return b - a > TIE * size;
}

size_t choose_point(oracle *judge, const oracle_curve *curve, regfit_rule rule, bool simplest_last)
{
    const oracle_point *points = curve->points;
    const size_t simplest = simplest_last ? curve->count - 1 : 0;
    const size_t step = simplest_last ? (size_t)-1 : 1;
    double limit = INFINITY;
    for (size_t k = 0; k < curve->count; k++)
        limit = fmin(limit, points[k].error);
    size_t chosen = simplest;
    while (is_lower(judge, limit, points[chosen].error))
        chosen += step;
    if (rule == REGFIT_RULE_MINIMUM)
        return chosen;
    judge->undecided |= isnan(points[chosen].standard_error) != 0;
    limit = points[chosen].error + points[chosen].standard_error;
    for (chosen = simplest; is_lower(judge, limit, points[chosen].error);)
        chosen += step;
    return chosen;
}

/* A test set, or one row of it. */
typedef struct tally {
    real weight, squares;
} tally;

static tally pool(const tally *sets, size_t count)
{
    tally all = {0};
    for (size_t k = 0; k < count; k++) {
        all.weight += sets[k].weight;
        all.squares += sets[k].squares;
    }
    return all;
}

/* The square of the standard error; NaN without two sets that have weight. */
static real error_variance(const tally *sets, size_t count)
{
    const tally all = pool(sets, count);
    real spread = 0;
    size_t used = 0;
    for (size_t k = 0; k < count; k++) {
        if (sets[k].weight > 0) {
            const real deviation = sets[k].squares / sets[k].weight - all.squares / all.weight;
            spread += sets[k].weight * deviation * deviation;
            used++;
        }
    }
    return used > 1 ? spread / all.weight / (used - 1) : NAN;
}

static oracle_model fit_training_set(oracle *judge, const recipe *how, const problem *data,
                                     const resampling *plan, const split *part)
{
    const problem training = take_rows(data, part->train, part->train_count);
    const resampling inner = narrow_resampling(plan, part->train, part->train_count);
    recipe narrow = *how;
    narrow.tuning_plan = narrow_resampling(&how->tuning_plan, part->train, part->train_count);
    narrow.selection_plan = narrow_resampling(&how->selection_plan, part->train, part->train_count);
    return oracle_fit_cv(judge, &narrow, &training, &inner, NULL);
}

static size_t most_features(const recipe *how, size_t inputs)
{
    recipe largest = *how;
    largest.degree = how->highest_degree ? how->highest_degree : how->degree;
    return features_of(&largest, inputs).count;
}

/* A split whose test set has no weight counts for nothing. */
static void summarise(oracle_point *point, const tally *sets, size_t repeats, size_t features)
{
    const size_t each = point->split_count / repeats;
    const tally all = pool(sets, point->split_count);
    point->error = (double)(all.squares / all.weight);
    double counted = 0;
    for (size_t k = 0; k < point->split_count; k++) {
        point->split_errors[k] = (double)(sets[k].squares / sets[k].weight);
        counted += sets[k].weight > 0;
    }
    for (size_t j = 0; j < features; j++)
        point->frequencies[j] /= counted;
    real variance = 0;
    for (size_t repeat = 0; repeat < repeats; repeat++)
        variance += error_variance(sets + repeat * each, each) / repeats;
    point->standard_error = (double)real_sqrt(variance);
}

oracle_point oracle_score(oracle *judge, const recipe *how, const problem *data,
                          const resampling *outer, const resampling *plan)
{
    oracle_point point = {0};
    judge->undecided |= !plan_suits(outer, data->rows);
    if (judge->undecided)
        return point;
    const split_list list = splits_of(plan_of(outer, data->rows), data->rows);
    point.split_count = list.count;
    point.split_errors = test_allocate(list.count, sizeof(double));
    const size_t features = most_features(how, data->columns);
    point.frequencies = test_allocate(features, sizeof(double));
    tally *sets = test_allocate(list.count, sizeof *sets);
    tally *rows = test_allocate(2 * data->rows, sizeof *rows);
    const void *mark = release_mark();
    for (size_t k = 0; k < list.count; k++) {
        const split *part = &list.splits[k];
        const oracle_model model = fit_training_set(judge, how, data, plan, part);
        if (judge->undecided)
            return point;
        for (size_t i = 0; i < part->test_count; i++) {
            const problem row = row_block(data, part->test[i], 1);
            rows[i] = (tally){total_weight(&row), oracle_rss(&model, &row)};
        }
        sets[k] = pool(rows, part->test_count);
        for (size_t j = 0; j < model.features.count && sets[k].weight > 0; j++)
            point.frequencies[j] += model.coefficients[j] != 0;
        release_since(mark);
    }
    summarise(&point, sets, outer->kind == REPEATED_KFOLD ? outer->repeats : 1, features);
    if (list.count == 1)
        point.standard_error = (double)real_sqrt(error_variance(rows, list.splits[0].test_count));
    judge->undecided |= isnan(point.error) || isnan(point.standard_error);
    return point;
}

oracle_point oracle_cv_error(oracle *judge, const recipe *how, const problem *data,
                             const resampling *plan)
{
    return oracle_score(judge, how, data, plan, plan);
}

static regfit_axis outermost_choice(const recipe *how)
{
    if (how->highest_degree > how->degree)
        return REGFIT_AXIS_DEGREE;
    if (how->search != REGFIT_SEARCH_NONE)
        return REGFIT_AXIS_FEATURE_COUNT;
    if (how->l1_ratio_count)
        return REGFIT_AXIS_L1_RATIO;
    return how->grid_count ? REGFIT_AXIS_LAMBDA : REGFIT_AXIS_NONE;
}

/* The recipe with the curve's choice settled at point k, whose position it also notes. */
static recipe settle(const recipe *how, const oracle_curve *curve, size_t k)
{
    recipe settled = *how;
    oracle_point *point = &curve->points[k];
    if (curve->axis == REGFIT_AXIS_DEGREE) {
        settled.degree = how->degree + k;
        settled.highest_degree = 0;
        point->position = (double)settled.degree;
    } else if (curve->axis == REGFIT_AXIS_FEATURE_COUNT) {
        settled.search = REGFIT_SEARCH_NONE;
        settled.subset = point->subset;
    } else if (curve->axis == REGFIT_AXIS_L1_RATIO) {
        point->position = settled.l1_ratio = how->l1_ratios[k];
        settled.l1_ratio_count = 0;
    } else {
        point->position = settled.lambda = how->grid[k];
        settled.grid_count = 0;
    }
    return settled;
}

static oracle_point point_for_outer_curve(oracle *judge, const oracle_curve *inner)
{
    const bool selects = inner->axis == REGFIT_AXIS_FEATURE_COUNT;
    return inner
        ->points[selects ? inner->chosen : choose_point(judge, inner, REGFIT_RULE_MINIMUM, false)];
}

static oracle_curve tune(oracle *judge, const recipe *how, const problem *data,
                         const resampling *plan)
{
    oracle_curve curve = {.axis = outermost_choice(how)};
    curve.count = curve.axis == REGFIT_AXIS_DEGREE     ? how->highest_degree - how->degree + 1
                  : curve.axis == REGFIT_AXIS_L1_RATIO ? how->l1_ratio_count
                                                       : how->grid_count;
    curve.points = test_allocate(curve.count, sizeof(oracle_point));
    const resampling *tuning = how->tuning_plan.kind ? &how->tuning_plan : plan;
    for (size_t k = 0; k < curve.count; k++) {
        const recipe settled = settle(how, &curve, k);
        oracle_curve *inner = test_allocate(1, sizeof *inner);
        oracle_model model = {0};
        if (outermost_choice(&settled) != REGFIT_AXIS_NONE || curve.axis == REGFIT_AXIS_DEGREE)
            model = oracle_fit_cv(judge, &settled, data, plan, inner);
        if (judge->undecided)
            return curve;
        const double position = curve.points[k].position;
        curve.points[k] = inner->count ? point_for_outer_curve(judge, inner)
                                       : oracle_score(judge, &settled, data, tuning, plan);
        curve.points[k].position = position;
        curve.points[k].inner = inner->count ? inner : NULL;
        if (curve.axis == REGFIT_AXIS_DEGREE)
            curve.points[k].training_error =
                (double)(oracle_rss(&model, data) / total_weight(data));
    }
    curve.chosen = choose_point(judge, &curve, how->rule, false);
    return curve;
}

oracle_model oracle_fit_cv(oracle *judge, const recipe *how, const problem *data,
                           const resampling *plan, oracle_curve *curve)
{
    judge->undecided |= total_weight(data) == 0;
    if (judge->undecided)
        return (oracle_model){0};
    if (outermost_choice(how) == REGFIT_AXIS_NONE) {
        const oracle_model model = (judge->refit ? judge->refit : oracle_fit)(how, data);
        judge->undecided |= !model.unique;
        return model;
    }
    const oracle_curve choices = outermost_choice(how) == REGFIT_AXIS_FEATURE_COUNT
                                     ? oracle_select(judge, how, data, plan)
                                     : tune(judge, how, data, plan);
    if (judge->undecided)
        return (oracle_model){0};
    if (curve)
        *curve = choices;
    const recipe settled = settle(how, &choices, choices.chosen);
    return oracle_fit_cv(judge, &settled, data, plan, NULL);
}
