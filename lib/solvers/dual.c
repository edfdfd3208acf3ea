#include "solvers/dual.h"

#include "core/limits.h"
#include "core/threads.h"
#include "data/centering.h"
#include "solvers/tableau.h"

enum { BLOCK_COLUMNS = 256 };

/* The coefficient of a column that outweighs a whole row cancels in Z'alpha, which magnifies the
 * error in alpha. Past the second ratio even its rounding is too much. */
static const double HARMLESS_DOMINANCE = 4.0, PLAIN_DOMINANCE = 1e8;

/* Past this, rows that differ only in the faintest columns may look dependent when they are not. */
static const double TRUSTED_UNEVENNESS = 1e12;

/* Past the first amplification a precise solution keeps under 13 digits, which is reason enough to
 * use a modest Gram instead. Past the second it keeps too few to be used at all. */
static const double EXACT_AMPLIFICATION = 1e16, LARGEST_AMPLIFICATION = 1e21;

typedef struct pass {
    rf_dual *dual;
    size_t anchor, parts;
    rf_mat *products; /* one for each part */
    double *squares;
    const rf_fits *alphas;
    rf_fits *fits;
} pass;

/* Turns a column into sqrt(w) (x - mean), and returns its mean. */
static rf_dd center_column(const pass *job, rf_vec x, rf_vec ones)
{
    const rf_dual *dual = job->dual;
    const size_t rows = dual->rows.count;
    rf_dd mean = rf_dd_of(0.0);
    if (dual->problem->objective.intercept) {
        const rf_dd anchor = rf_get(x, job->anchor);
        rf_add_scaled(x, rf_dd_neg(anchor), ones, rows);
        const rf_dd offset = rf_over(rf_dot(x, dual->weights, rows), dual->weight, x.lo);
        rf_add_scaled(x, rf_dd_neg(offset), ones, rows);
        mean = rf_dd_add(anchor, offset);
    }
    if (dual->problem->design.data->weights)
        rf_scale_each(x, rf_dd_of(1.0), x, dual->root_weights, rows);
    return mean;
}

/* Rows of the result are centred features, from `first` on. */
static regfit_status load_block(rf_call *call, const pass *job, size_t first, size_t count,
                                rf_mat *block)
{
    const rf_dual *dual = job->dual;
    const rf_design *design = &dual->problem->design;
    const size_t rows = dual->rows.count;
    const rf_vec ones = rf_ones(call, rows);
    *block = rf_mat_reserve(call, count, rows, dual->problem->precise);
    rf_design_load_columns(
        call, design, design->subset ? design->subset + first : rf_sequence(call, first, count),
        count, dual->rows, *block);
    for (size_t c = 0; c < count; c++) {
        const rf_vec x = rf_row(*block, c);
        if (!rf_is_in_range(rf_kernels()->magnitude(x.hi, rows), (double)rows, RF_MAX_MAGNITUDE))
            return RF_OUT_OF_RANGE;
        rf_set(dual->mean, first + c, center_column(job, x, ones));
    }
    return REGFIT_OK;
}

static regfit_status add_products(rf_call *call, const pass *job, size_t part, size_t first,
                                  size_t count)
{
    const rf_dual *dual = job->dual;
    const size_t rows = dual->rows.count;
    rf_mat block;
    RF_TRY(load_block(call, job, first, count, &block));
    for (size_t c = 0; c < count; c++)
        job->squares[first + c] =
            rf_dot(rf_plain(rf_row(block, c).hi), rf_plain(rf_row(block, c).hi), rows).hi;
    const rf_objective objective = rf_objective_select(call, &dual->problem->objective,
                                                       rf_sequence(call, first, count), count);
    rf_penalty penalty = rf_penalty_reserve(call, count);
    rf_penalty_set(&penalty, &objective, job->squares + first, count, dual->weight.hi);
    size_t kept = 0;
    for (size_t c = 0; c < count; c++) {
        dual->metric[first + c] = penalty.metric[c];
        if (job->squares[first + c] > 0.0)
            rf_scale(rf_row(block, kept++),
                     rf_dd_div(rf_dd_of(1.0), rf_dd_sqrt(rf_dd_of(penalty.metric[c]))),
                     rf_row(block, c), rows);
    }
    rf_symmetric_update(job->products[part], 1.0, block, block, rows, kept);
    return REGFIT_OK;
}

static regfit_status recover_coefficients(rf_call *call, const pass *job, size_t first,
                                          size_t count)
{
    const rf_mat out = rf_corner(job->fits->coefficients, first, 0);
    rf_mat block;
    RF_TRY(load_block(call, job, first, count, &block));
    rf_multiply(out, 1.0, rf_straight(block), job->alphas->coefficients, count, job->fits->count,
                job->dual->rows.count);
    for (size_t c = 0; c < count; c++)
        rf_scale(rf_row(out, c), rf_dd_div(rf_dd_of(1.0), rf_dd_of(job->dual->metric[first + c])),
                 rf_row(out, c), job->fits->count);
    return REGFIT_OK;
}

static regfit_status run_part(rf_call *call, void *argument, size_t part)
{
    const pass *job = argument;
    const size_t features = job->dual->problem->design.features;
    const size_t first = rf_part_start(features, part, job->parts),
                 end = rf_part_start(features, part + 1, job->parts);
    for (size_t j = first; j < end; j += BLOCK_COLUMNS) {
        const rf_arena mark = rf_mark(call);
        const size_t count = rf_min(BLOCK_COLUMNS, end - j);
        RF_TRY(job->fits ? recover_coefficients(call, job, j, count)
                         : add_products(call, job, part, j, count));
        rf_rewind(call, mark);
        RF_TRY(rf_progress(call, (double)(j - first) / (double)(end - first)));
    }
    return REGFIT_OK;
}

static pass pass_new(rf_call *call, rf_dual *dual, size_t width)
{
    const double flops =
        (double)dual->rows.count * (double)dual->problem->design.features * (double)(width + 32);
    return (pass){.dual = dual,
                  .anchor = rf_heaviest_row(dual->weights.hi, dual->rows.count),
                  .parts = rf_threads_for(call, flops)};
}

static regfit_status take_rows(rf_call *call, rf_dual *dual, rf_rows rows)
{
    const regfit_dataset *data = dual->problem->design.data;
    size_t *index = RF_NEW(call, size_t, rows.count), count = 0;
    double magnitude = 0.0;
    double *weights = rf_doubles(call, rows.count);
    dual->weights = rf_plain(weights);
    const rf_vec roots = rf_vec_new(call, rows.count, dual->problem->precise);
    dual->root_weights = roots;
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = rf_row_at(rows, i);
        const rf_dd weight = rf_dd_of(rf_weight(data, row));
        if (weight.hi == 0.0)
            continue;
        weights[count] = weight.hi;
        rf_set(roots, count, rf_dd_sqrt(weight));
        dual->weight = rf_dd_add(dual->weight, weight);
        magnitude += fabs(data->y[row]);
        index[count++] = row;
    }
    dual->rows = (rf_rows){index, count};
    return rf_check_range(call->ctx, (double)count, dual->weight.hi, magnitude);
}

static double faintest_row(rf_mat gram, size_t rows)
{
    double faintest = INFINITY;
    for (size_t i = 0; i < rows; i++)
        if (rf_row(gram, i).hi[i] > 0.0)
            faintest = rf_smaller(faintest, rf_row(gram, i).hi[i]);
    return faintest;
}

static void finish_system(rf_call *call, const pass *job)
{
    rf_dual *dual = job->dual;
    const rf_problem *problem = dual->problem;
    const size_t rows = dual->rows.count, features = problem->design.features;
    const rf_mat gram = dual->normal.gram;
    for (size_t part = 1; part < job->parts; part++)
        for (size_t i = 0; i < rows; i++)
            rf_add_scaled(rf_row(gram, i), rf_dd_of(1.0), rf_row(job->products[part], i), i + 1);

    double faintest = INFINITY, strongest = 0.0, trace = 0.0;
    for (size_t j = 0; j < features; j++) {
        const double square = job->squares[j] / dual->metric[j];
        faintest = square > 0.0 ? rf_smaller(faintest, square) : faintest;
        strongest = rf_larger(strongest, square);
        trace += square;
    }
    dual->unevenness = strongest / faintest;
    dual->dominance = strongest / rf_larger(faintest, faintest_row(gram, rows));
    if (problem->objective.intercept) {
        const rf_vec direction = rf_vec_new(call, rows, problem->precise);
        dual->filler = trace > 0.0 ? trace / (double)rows : 1.0;
        rf_scale(direction, rf_dd_sqrt(rf_dd_div(rf_dd_of(dual->filler), dual->weight)),
                 dual->root_weights, rows);
        rf_symmetric_update(gram, 1.0, rf_as_row(direction), rf_as_row(direction), rows, 1);
    }

    const rf_vec y = rf_row(gram, rows);
    for (size_t i = 0; i < rows; i++) {
        y.hi[i] = problem->design.data->y[dual->rows.index[i]];
        dual->l2[i] = problem->objective.mean_scale ? dual->weight.hi : 1.0;
    }
    rf_set(dual->mean, features, center_column(job, y, rf_ones(call, rows)));
}

regfit_status rf_dual_new(rf_call *call, const rf_problem *problem, rf_rows rows, rf_dual *dual)
{
    const size_t features = problem->design.features;
    *dual = (rf_dual){.problem = problem,
                      .mean = rf_vec_new(call, features + 1, true),
                      .metric = rf_doubles(call, features)};
    RF_TRY(take_rows(call, dual, rows));
    const size_t count = dual->rows.count;
    dual->normal = rf_moments_new(call, count, problem->precise);
    dual->l2 = rf_doubles(call, count + 1);

    const rf_arena mark = rf_mark(call);
    pass job = pass_new(call, dual, count);
    job.squares = RF_NEW(call, double, features);
    job.products = RF_NEW(call, rf_mat, job.parts);
    for (size_t part = 0; part < job.parts; part++)
        job.products[part] =
            part ? rf_moments_new(call, count, problem->precise).gram : dual->normal.gram;
    RF_TRY(rf_parallel(call, job.parts, job.parts, run_part, &job));
    finish_system(call, &job);
    rf_rewind(call, mark);
    return problem->precise || dual->dominance <= PLAIN_DOMINANCE ? REGFIT_OK : RF_IMPRECISE;
}

static void fill_statistics(rf_call *call, const rf_dual *dual, const rf_fits *alphas,
                            rf_lambdas lambdas, rf_fits *fits)
{
    const size_t rows = dual->rows.count;
    const rf_mat fitted = rf_mat_new(call, rows, fits->count, dual->problem->precise);
    rf_symmetric_multiply(fitted, dual->normal.gram, alphas->coefficients, rows, fits->count);
    for (size_t k = 0; k < fits->count; k++) {
        const double ridge = lambdas.values[k] * dual->l2[0];
        fits->degrees_of_freedom[k] =
            alphas->degrees_of_freedom[k]
            - (dual->filler > 0.0 ? dual->filler / (dual->filler + ridge) : 0.0);
        for (size_t i = 0; i < rows; i++) {
            const rf_dd y = rf_get(rf_row(dual->normal.gram, rows), i);
            const double residual = rf_dd_sub(y, rf_get(rf_row(fitted, i), k)).hi;
            fits->rss[k] += residual * residual;
        }
    }
}

regfit_status rf_dual_solve(rf_call *call, const rf_problem *problem, rf_rows rows,
                            rf_lambdas lambdas, const rf_demand *demand, rf_fits *fits)
{
    const rf_arena mark = rf_mark(call);
    const rf_span whole = call->span;
    rf_dual dual;
    rf_narrow(call, whole, 0.0, 0.6);
    RF_TRY(rf_dual_new(call, problem, rows, &dual));

    const rf_ridge_system system = {&dual.normal, dual.l2, NULL, true,
                                    dual.unevenness <= TRUSTED_UNEVENNESS ? INFINITY
                                    : problem->design.features <= RF_MODEST_FEATURES
                                        ? EXACT_AMPLIFICATION
                                        : LARGEST_AMPLIFICATION};
    const rf_demand inner = {dual.dominance <= HARMLESS_DOMINANCE ? RF_ERROR_AMPLIFICATION
                                                                  : demand->amplification,
                             false, demand->statistics,
                             demand->allows_dependence && dual.unevenness <= TRUSTED_UNEVENNESS};
    rf_fits alphas =
        rf_fits_new(call, dual.rows.count, lambdas.count, problem->precise, demand->statistics);
    rf_narrow(call, whole, 0.6, 0.9);
    RF_TRY(rf_ridge_path(call, &system, lambdas, &inner, &alphas));

    pass job = pass_new(call, &dual, lambdas.count);
    job.alphas = &alphas;
    job.fits = fits;
    rf_narrow(call, whole, 0.9, 1.0);
    RF_TRY(rf_parallel(call, job.parts, job.parts, run_part, &job));
    call->span = whole;
    rf_fits_pass_through(fits, dual.mean);
    fits->weight = dual.weight.hi;
    const rf_vec y = rf_row(dual.normal.gram, dual.rows.count);
    fits->y_square = rf_dot(y, y, dual.rows.count).hi;
    fits->rows = dual.rows.count;
    for (size_t k = 0; k < lambdas.count; k++)
        fits->ranks[k] = alphas.ranks[k] - problem->objective.intercept;
    if (demand->statistics)
        fill_statistics(call, &dual, &alphas, lambdas, fits);
    rf_rewind(call, mark);
    return REGFIT_OK;
}
