#include "resampling/leave_one_out.h"

#include "core/limits.h"
#include "core/threads.h"
#include "data/centering.h"
#include "resampling/cross_validation.h"
#include "solvers/ridge.h"
#include "solvers/spectrum.h"

enum {
    SPECTRAL_ROWS = 128, /* whose products stay in the second-level cache */
    /* The path is walked again for each chunk of rows, which these many make negligible. */
    PIVOTED_ROWS = 1024,
    ROWS_PER_FEATURE = 4
};

/* One spectrum, laid out for products with rows. */
typedef struct band {
    size_t count;
    rf_mat basis, leverage_weights, fit_weights;
} band;

typedef struct job {
    const rf_problem *problem;
    rf_lambdas lambdas;
    rf_moments normal;
    double constant_weight;
    band *bands;
    size_t band_count, tasks;
    rf_scorecard card; /* a split for each row, or else for each task */
    bool keeps_rows;
    bool *needs_refit;
} job;

double rf_constant_penalty_weight(const rf_problem *problem, double lambda)
{
    if (lambda > 0.0 && problem->objective.standardize)
        return 0.0;
    if (lambda == 0.0 || !problem->objective.mean_scale)
        return 1.0;
    double common = 0.0, count = 0.0;
    for (size_t i = 0; i < problem->rows.count; i++) {
        const double weight = rf_weight(problem->design.data, rf_row_at(problem->rows, i));
        if (weight > 0.0 && count++ > 0.0 && weight != common)
            return 0.0;
        common = weight > 0.0 ? weight : common;
    }
    return common * (count - 1.0);
}

rf_loo_rows rf_loo_load(rf_call *call, const rf_problem *problem, rf_vec center, size_t first,
                        size_t count)
{
    const size_t size = problem->design.features + 1;
    const rf_rows rows = {
        problem->rows.index ? problem->rows.index + first : rf_sequence(call, first, count), count};
    const rf_mat block = rf_mat_reserve(call, count, size, problem->precise);
    rf_design_load_rows(call, &problem->design, rows.index, NULL, count, block);
    rf_subtract_from_rows(block, count, size, center);
    return (rf_loo_rows){block, rf_row_weights(call, problem->design.data, rows), count};
}

/* Leaves no bands if a spectrum cannot serve every lambda. */
static regfit_status find_bands(rf_call *call, job *j)
{
    const size_t features = j->normal.features;
    rf_penalty penalty = rf_penalty_reserve(call, features);
    rf_penalty_set(&penalty, &j->problem->objective, NULL, features, j->constant_weight);
    j->bands = RF_NEW(call, band, j->lambdas.count);
    for (size_t end = j->lambdas.count; end > 0; j->band_count++) {
        rf_spectrum s;
        const regfit_status status =
            rf_spectrum_new(call, &j->normal, penalty.l2, j->lambdas, end, true, &s);
        if (status != REGFIT_OK) {
            j->band_count = 0;
            return status == RF_IMPRECISE && j->problem->precise ? REGFIT_OK : status;
        }
        j->bands[j->band_count] = (band){s.count, rf_mat_new(call, features, s.count, false),
                                         rf_spectrum_weights(call, &s, j->lambdas, false),
                                         rf_spectrum_weights(call, &s, j->lambdas, true)};
        rf_transpose(call, j->bands[j->band_count].basis, s.basis, features, s.count);
        end = s.first;
    }
    return REGFIT_OK;
}

static void by_spectrum(rf_call *call, const job *j, const rf_loo_rows *rows, rf_mat residuals)
{
    const size_t features = j->normal.features, width = j->lambdas.count;
    const rf_mat leverages = rf_mat_new(call, rows->count, width, false);
    for (const band *b = j->bands; b < j->bands + j->band_count; b++) {
        const rf_mat z = rf_mat_new(call, rows->count, b->count, false);
        rf_multiply(z, 1.0, rf_straight(rows->block), b->basis, rows->count, b->count, features);
        rf_multiply(residuals, -1.0, rf_straight(z), b->fit_weights, rows->count, width, b->count);
        rf_scale_each(rf_row(z, 0), rf_dd_of(1.0), rf_row(z, 0), rf_row(z, 0),
                      rows->count * z.stride);
        rf_multiply(leverages, 1.0, rf_straight(z), b->leverage_weights, rows->count, width,
                    b->count);
    }
    const double of_mean = j->problem->objective.intercept ? 1.0 / j->normal.weight.hi : 0.0;
    for (size_t i = 0; i < rows->count; i++) {
        const double y = rf_row(rows->block, i).hi[features], weight = rows->weights[i];
        double *restrict out = rf_row(residuals, i).hi;
        const double *leverage = rf_row(leverages, i).hi;
        for (size_t k = 0; k < width; k++)
            out[k] = (y + out[k]) / (1.0 - weight * (of_mean + leverage[k]));
        /* Leverage is highest at the smallest lambda. */
        if (1.0 - weight * (of_mean + leverage[width - 1]) < RF_LEAST_SLACK)
            out[0] = NAN;
    }
}

/* Rows with a NaN are marked instead. */
static void record(rf_call *call, const job *j, size_t task, size_t first, size_t count,
                   rf_mat residuals)
{
    const size_t width = j->lambdas.count;
    double *weights = RF_NEW(call, double, count);
    for (size_t i = 0; i < count; i++) {
        const rf_vec row = rf_row(residuals, i);
        weights[i] = rf_weight(j->problem->design.data, rf_row_at(j->problem->rows, first + i));
        j->needs_refit[first + i] = weights[i] > 0.0 && isnan(rf_dot(row, row, width).hi);
        weights[i] = j->needs_refit[first + i] ? 0.0 : weights[i];
        for (size_t k = 0; j->keeps_rows && weights[i] > 0.0 && k < width; k++)
            rf_scorecard_row(&j->card, first + i)[k] =
                (rf_tally){weights[i], row.hi[k] * row.hi[k], 0.0, 1, 0.0};
    }
    if (!j->keeps_rows)
        rf_tally_residuals(call, rf_scorecard_row(&j->card, task), width, residuals, weights,
                           count);
}

static regfit_status run_task(rf_call *call, void *argument, size_t task)
{
    const job *j = argument;
    const size_t start = rf_part_start(j->problem->rows.count, task, j->tasks),
                 end = rf_part_start(j->problem->rows.count, task + 1, j->tasks);
    const size_t step =
        j->band_count ? SPECTRAL_ROWS : rf_max(PIVOTED_ROWS, ROWS_PER_FEATURE * j->normal.features);
    const rf_span whole = call->span;
    for (size_t first = start; first < end; first += step) {
        const rf_arena mark = rf_mark(call);
        const rf_loo_rows rows =
            rf_loo_load(call, j->problem, j->normal.mean, first, rf_min(step, end - first));
        const rf_mat residuals = rf_mat_new(call, rows.count, j->lambdas.count, false);
        rf_narrow(call, whole, (double)(first - start) / (double)(end - start),
                  (double)(first + rows.count - start) / (double)(end - start));
        if (j->band_count)
            by_spectrum(call, j, &rows, residuals);
        else
            RF_TRY(rf_loo_by_pivoting(call, j->problem, &j->normal, j->constant_weight, j->lambdas,
                                      &rows, residuals));
        record(call, j, task, first, rows.count, residuals);
        rf_rewind(call, mark);
        RF_TRY(rf_progress(call, 1.0));
    }
    return REGFIT_OK;
}

/* Each marked row is a fold, and all the others are one more, which is not tested on. */
static regfit_status refit_marked(rf_call *call, rf_problem *problem, const job *j)
{
    size_t marked = 0;
    for (size_t i = 0; i < problem->rows.count; i++)
        marked += j->needs_refit[i];
    if (marked == 0)
        return REGFIT_OK;
    size_t *cell = RF_NEW(call, size_t, problem->rows.count);
    for (size_t i = 0, next = 0; i < problem->rows.count; i++)
        cell[i] = j->needs_refit[i] ? next++ : marked;
    const rf_scorecard refitted = rf_scorecard_new(call, marked, 1, j->lambdas.count);
    rf_fold_fitter fitter = {problem, j->lambdas, &refitted, 0};
    const rf_fold_visitor visitor = rf_fitting_visitor(&fitter);
    RF_TRY(rf_visit_cells(call, problem, &(rf_cells){problem->rows, cell, marked + 1}, NULL, marked,
                          0, &visitor));
    for (size_t i = 0; i < problem->rows.count; i++)
        for (size_t k = 0; j->needs_refit[i] && k < j->lambdas.count; k++)
            rf_tally_merge(rf_scorecard_row(&j->card, j->keeps_rows ? i : 0) + k,
                           rf_scorecard_row(&refitted, cell[i]) + k);
    return REGFIT_OK;
}

static regfit_status from_moments(rf_call *call, rf_problem *problem, job *j)
{
    const rf_span whole = call->span;
    const rf_moments *moments = NULL;
    rf_narrow(call, whole, 0.0, 0.2);
    RF_TRY(rf_problem_moments(call, problem, &moments));
    if (moments->rows < 2)
        return rf_refuse_weightless_training(call->ctx, 0);
    j->normal = rf_normal_moments(call, &problem->objective, moments);
    if (j->constant_weight > 0.0 && j->lambdas.count > 1 && j->lambdas.values[0] > 0.0
        && rf_is_smooth(&problem->objective, j->lambdas.values[0]))
        RF_TRY(find_bands(call, j));
    const double size = (double)j->normal.features + 8.0, width = (double)j->lambdas.count;
    const double per_row =
        j->band_count ? 2.0 * size * (size + 2.0 * width) : 4.0 * size * size * width;
    j->tasks =
        rf_min(rf_threads_for(call, (double)problem->rows.count * per_row), problem->rows.count);
    j->card =
        rf_scorecard_new(call, j->keeps_rows ? problem->rows.count : j->tasks, 1, j->lambdas.count);
    rf_narrow(call, whole, 0.2, 0.9);
    RF_TRY(rf_parallel(call, j->tasks, j->tasks, run_task, j));
    rf_narrow(call, whole, 0.9, 1.0);
    RF_TRY(refit_marked(call, problem, j));
    for (size_t k = 0; k < j->lambdas.count; k++) {
        for (size_t task = 1; !j->keeps_rows && task < j->tasks; task++)
            rf_tally_merge(&j->card.tallies[k], rf_scorecard_row(&j->card, task) + k);
        j->card.tallies[k].scale +=
            RF_RESIDUAL_SCALE * rf_moments_square(&j->normal, j->normal.features);
    }
    j->card.splits = j->keeps_rows ? j->card.splits : 1;
    return REGFIT_OK;
}

static regfit_status from_dual(rf_call *call, job *j)
{
    const size_t rows = j->problem->rows.count;
    rf_mat residuals = {0};
    RF_TRY(rf_loo_by_dual(call, j->problem, j->constant_weight, j->lambdas, &residuals));
    if (residuals.hi) {
        j->card = rf_scorecard_new(call, j->keeps_rows ? rows : 1, 1, j->lambdas.count);
        record(call, j, 0, 0, rows, residuals);
    }
    return REGFIT_OK;
}

regfit_status rf_leave_one_out(rf_call *call, rf_problem *problem, rf_lambdas lambdas,
                               bool keeps_rows, rf_scorecard *card)
{
    const size_t rows = problem->rows.count, features = problem->design.features;
    job j = {.problem = problem,
             .lambdas = lambdas,
             .constant_weight = rf_constant_penalty_weight(problem, lambdas.values[0]),
             .keeps_rows = keeps_rows,
             .needs_refit = RF_NEW(call, bool, rows)};
    /* Leaving a row out of so few may leave bounded OLS a choice, which pivots would not see. */
    if (problem->objective.lower && lambdas.values[lambdas.count - 1] == 0.0
        && rows <= 2 * features + 2)
        return REGFIT_OK;
    /* A matrix that is too costly for one fit is still far cheaper than a fit for each row. */
    const bool is_smooth = rf_is_smooth(&problem->objective, lambdas.values[0]);
    const bool is_wide =
        rf_problem_route(problem, rows, lambdas.values[0]) != RF_ROUTE_GRAM && features >= rows;
    if (is_wide && is_smooth && j.constant_weight > 0.0 && !problem->objective.standardize
        && rows <= RF_MAX_GRAM && !rf_has_unpenalised(&problem->objective, features))
        RF_TRY(from_dual(call, &j));
    if (!j.card.tallies
        && features <= (is_wide ? rf_min(rf_max(2 * rows, RF_MODEST_FEATURES), RF_MAX_GRAM)
                                : RF_MAX_GRAM))
        RF_TRY(from_moments(call, problem, &j));
    *card = j.card;
    return REGFIT_OK;
}
