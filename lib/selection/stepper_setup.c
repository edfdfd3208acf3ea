/* Where a stepper's products come from: the moments of each split or, on wide data, scans. */
#include "core/limits.h"
#include "resampling/fold_moments.h"
#include "resampling/leave_one_out.h"
#include "selection/stepper.h"

/* Past this many features, or doubles in all the splits' matrices, a forward search scans. */
enum { MOST_GRAM_FEATURES = 2048, ALWAYS_GRAM_FEATURES = 512, MOST_GRAM_DOUBLES = 1 << 26 };

static rf_regression *open_regression(rf_call *call, rf_stepper *s, size_t index)
{
    s->regressions[index] = rf_regression_new(call, &s->stores[index], s->problem->design.features,
                                              s->problem->precise, s->splits && !s->leaves_one_out);
    return &s->regressions[index];
}

static void set_ridge(rf_call *call, const rf_stepper *s, rf_regression *r)
{
    const rf_arena mark = rf_mark(call);
    rf_penalty penalty = rf_penalty_reserve(call, r->size - 1);
    rf_penalty_set(&penalty, &s->problem->objective, r->train_diagonal.hi, r->size - 1,
                   s->leaves_one_out ? rf_constant_penalty_weight(s->problem, s->lambda)
                                     : r->weight);
    for (size_t j = 0; j < r->size; j++) {
        r->ridge[j] = rf_penalty_at(s->lambda, penalty.l2[j]);
        r->uncertain_square[j] += r->ridge[j];
    }
    rf_rewind(call, mark);
}

static rf_mat keep_matrix(rf_call *call, rf_regression *r, const rf_moments *moments, rf_vec center,
                          rf_vec y_row, rf_vec diagonal)
{
    rf_arena *outer = rf_switch_arena(call, r->store);
    rf_moments copy = rf_moments_select(call, moments, NULL, moments->features);
    rf_switch_arena(call, outer);
    rf_moments_recenter(call, &copy, center);
    rf_symmetric_fill(copy.gram, r->size);
    rf_copy(y_row, rf_row(copy.gram, r->size - 1), r->size);
    for (size_t j = 0; j < r->size; j++)
        rf_set(diagonal, j, rf_symmetric_get(copy.gram, j, j));
    return copy.gram;
}

static regfit_status keep_split(rf_call *call, void *user, size_t split, const rf_moments *train,
                                const rf_moments *test)
{
    rf_stepper *s = user;
    rf_regression *r = open_regression(call, s, split);
    const rf_vec center = s->problem->objective.intercept ? train->mean : rf_plain(NULL);
    r->train = keep_matrix(call, r, train, center, r->train_y, r->train_diagonal);
    r->weight = train->weight.hi;
    if (test) {
        r->test = keep_matrix(call, r, test, center, r->test_y, r->test_diagonal);
        r->test_weight = test->weight.hi;
    }
    memcpy(r->uncertain_square, r->train_diagonal.hi, r->size * sizeof(double));
    set_ridge(call, s, r);
    return REGFIT_OK;
}

static regfit_status read_moments(rf_call *call, rf_stepper *s)
{
    if (s->splits && !s->leaves_one_out)
        return rf_visit_splits(call, s->problem, s->splits, &(rf_fold_visitor){keep_split, s, 0.0});
    const rf_moments *total = NULL;
    RF_TRY(rf_problem_moments(call, s->problem, &total));
    if (s->problem->objective.intercept)
        rf_copy(s->center, total->mean, total->features + 1);
    return keep_split(call, s, 0, total, NULL);
}

regfit_status rf_stepper_scan(rf_call *call, const rf_stepper *s, size_t feature, rf_mat rows)
{
    const rf_design *design = &s->problem->design;
    const size_t y = design->features, count = design->data->rows, width = 2 * s->count;
    const rf_arena mark = rf_mark(call);
    const rf_mat column = rf_mat_new(call, 1, count, false),
                 weighted = rf_mat_new(call, count, width, false);
    const rf_mat products = rf_mat_new(call, y + 1, width, false);
    double *sums = rf_doubles(call, width);
    if (feature < y)
        rf_design_load_columns(call, design, &(size_t){rf_design_feature(design, feature)}, 1,
                               rf_all_rows(design->data), column);
    const double *x = feature < y ? column.hi : design->data->y;
    for (size_t k = 0; k < width; k++) {
        const double *mean = s->weightings[k - k % 2].mean, *weights = s->weightings[k].weights;
        for (size_t i = 0; i < count; i++) {
            const double value = weights[i] * (x[i] - mean[feature]);
            rf_row(weighted, i).hi[k] = value;
            rf_row(products, y).hi[k] += value * (design->data->y[i] - mean[y]);
            sums[k] += value;
        }
    }
    RF_TRY(rf_columns_scan(call, design, weighted, width, products));
    rf_transpose(call, rows, products, width, y + 1);
    for (size_t k = 0; k < width; k++) {
        double *row = rf_row(rows, k).hi;
        const double *mean = s->weightings[k - k % 2].mean;
        for (size_t j = 0; j < y; j++)
            row[j] -= mean[j] * sums[k];
    }
    rf_rewind(call, mark);
    return REGFIT_OK;
}

static void keep_weighting(rf_call *call, rf_stepper *s, size_t index, rf_mat y_rows)
{
    const rf_weighting *train = &s->weightings[2 * index], *test = train + 1;
    rf_regression *r = open_regression(call, s, index);
    rf_copy(r->train_y, rf_row(y_rows, 2 * index), r->size);
    rf_copy(r->test_y, rf_row(y_rows, 2 * index + 1), r->size);
    r->weight = train->total;
    r->test_weight = test->total;
    for (size_t j = 0; j < r->size; j++) {
        const double square = train->square[j], apart = test->mean[j] - train->mean[j];
        r->train_diagonal.hi[j] = square;
        r->test_diagonal.hi[j] = test->square[j] + test->total * apart * apart;
        /* A scan reads the columns as they are, means and all. */
        r->uncertain_square[j] =
            sqrt(square) * sqrt(square + train->total * train->mean[j] * train->mean[j]);
    }
    set_ridge(call, s, r);
}

static regfit_status weigh_columns(rf_call *call, rf_stepper *s)
{
    const rf_design *design = &s->problem->design;
    const bool has_test = s->splits && !s->leaves_one_out;
    rf_rows *sets = RF_ZEROS(call, rf_rows, 2 * s->count);
    sets[0] = s->problem->rows;
    for (size_t k = 0; has_test && k < s->count; k++)
        rf_splits_rows(call, s->splits, k, &sets[2 * k], &sets[2 * k + 1]);
    s->weightings = RF_NEW(call, rf_weighting, 2 * s->count);
    RF_TRY(
        rf_weigh(call, design, sets, 2 * s->count, s->problem->objective.intercept, s->weightings));
    rf_copy(s->center, rf_plain(s->weightings->mean), design->features + 1);
    const rf_arena mark = rf_mark(call);
    const rf_mat y_rows = rf_mat_reserve(call, 2 * s->count, design->features + 1, false);
    RF_TRY(rf_stepper_scan(call, s, design->features, y_rows));
    for (size_t k = 0; k < s->count; k++) {
        if (has_test && s->weightings[2 * k + 1].rows == 0)
            continue;
        if (has_test && s->weightings[2 * k].rows == 0)
            return rf_refuse_weightless_training(call->ctx, k);
        RF_TRY(rf_weighting_check(call->ctx, design, &s->weightings[2 * k]));
        keep_weighting(call, s, k, y_rows);
    }
    rf_rewind(call, mark);
    return REGFIT_OK;
}

regfit_status rf_stepper_begin(rf_call *call, rf_stepper *stepper, rf_problem *problem,
                               const rf_splits *splits, double lambda, bool needs_all_features)
{
    const rf_design *design = &problem->design;
    const bool leaves_one_out = splits && splits->plan->kind == RF_PLAN_LEAVE_ONE_OUT;
    const size_t count = splits && !leaves_one_out ? splits->count : 1, features = design->features;
    *stepper = (rf_stepper){
        .problem = problem, .splits = splits, .lambda = lambda, .leaves_one_out = leaves_one_out};
    if (!rf_is_smooth(&problem->objective, lambda)
        || (leaves_one_out && rf_constant_penalty_weight(problem, lambda) == 0.0))
        return REGFIT_OK;
    if (needs_all_features)
        RF_TRY(rf_problem_require_gram(call, problem, "backward selection"));
    stepper->regressions = RF_ZEROS(call, rf_regression, count);
    stepper->stores = RF_ZEROS(call, rf_arena, count);
    stepper->center = rf_vec_new(call, features + 1, true);
    stepper->count = count;
    const bool gram_pays =
        features <= rf_max(rf_min(problem->rows.count, MOST_GRAM_FEATURES), ALWAYS_GRAM_FEATURES)
        && (features * features * count <= MOST_GRAM_DOUBLES
            || features * features <= problem->rows.count);
    if (gram_pays || problem->needs_gram || problem->precise || rf_design_is_computed(design))
        return read_moments(call, stepper);
    return weigh_columns(call, stepper);
}

void rf_stepper_end(rf_call *call, rf_stepper *stepper)
{
    for (size_t k = 0; k < stepper->count; k++)
        rf_arena_clear(call, &stepper->stores[k]);
}
