#include "solvers/problem.h"

#include "core/limits.h"
#include "data/stream.h"

enum {
    /* Up to here the Gram is cheap whatever the shape. */
    FEW_FEATURES = 128,
    /* Past here it costs more than the few passes that one LASSO fit takes. */
    ONE_FIT_FEATURES = 384,
    /* Past here a LASSO's Grams cost more than its working sets would, and a sparse matrix is
     * cheaper to multiply by many times than to factorise. */
    MANY_FEATURES = 2048,
    /* The last resort stops where a precise elimination would take minutes. */
    LAST_RESORT_FEATURES = 6144,
    /* Powers are ill-conditioned as a rule, and this few are cheap to treat precisely. */
    FEW_MONOMIALS = 64
};

/* How alike raw powers may be before their differences are lost even in precise moments. */
static const double FRAGILE_LIKENESS = 1e9;

static void forget_moments(rf_problem *problem)
{
    problem->total = problem->cells = NULL;
    problem->parent = NULL;
}

/* Restates the objective for features that the basis has scaled. */
static void adopt_units(rf_call *call, rf_problem *problem)
{
    rf_objective *objective = &problem->objective;
    const size_t features = problem->design.features;
    double *units = rf_doubles(call, features);
    double *lower = objective->lower ? rf_doubles(call, features) : NULL;
    double *upper = objective->lower ? rf_doubles(call, features) : NULL;
    for (size_t j = 0; j < features; j++) {
        const double unit =
            rf_basis_unit(&problem->design.basis, rf_design_feature(&problem->design, j));
        units[j] = rf_smaller(rf_larger(unit, 0x1p-1020), 0x1p1020);
        const double change = (objective->units ? objective->units[j] : 1.0) / units[j];
        if (lower) {
            lower[j] = objective->lower[j] * change;
            upper[j] = objective->upper[j] * change;
        }
    }
    objective->units = units;
    objective->lower = lower;
    objective->upper = upper;
}

static regfit_status scale_basis(rf_call *call, rf_problem *problem, bool shifted)
{
    rf_design *design = &problem->design;
    double remoteness = 0.0;
    rf_arena *outer = rf_switch_arena(call, &problem->store);
    const regfit_status status =
        rf_design_scale_basis(call, design, problem->rows, shifted, &remoteness);
    if (status == REGFIT_OK) {
        adopt_units(call, problem);
        problem->is_fragile =
            !shifted && design->basis.degree > 1 && !problem->objective.standardize
            && pow(remoteness, (double)design->basis.degree - 1.0) > FRAGILE_LIKENESS;
        if (!shifted && !problem->needs_gram && design->features > RF_MODEST_FEATURES
            && (design->features > rf_min(problem->rows.count, MANY_FEATURES)))
            rf_design_expand(call, design);
    }
    rf_switch_arena(call, outer);
    return status;
}

regfit_status rf_problem_begin(rf_call *call, rf_problem *problem, const rf_design *design,
                               const rf_objective *objective, rf_rows rows, bool is_least_squares)
{
    *problem = (rf_problem){.design = *design,
                            .objective = *objective,
                            .rows = rows,
                            .precise = design->data->storage == RF_STREAM};
    if (design->basis.degree <= 1)
        return REGFIT_OK;
    RF_TRY(rf_dataset_require_rows(call->ctx, design->data, "a polynomial"));
    problem->precise = design->features <= FEW_MONOMIALS;
    return scale_basis(call, problem,
                       is_least_squares && objective->intercept && !design->subset
                           && design->features < rf_min(rows.count, RF_MAX_GRAM));
}

rf_problem rf_problem_on_rows(const rf_problem *parent, rf_rows rows)
{
    rf_problem problem = *parent;
    problem.rows = rows;
    problem.store = (rf_arena){0};
    forget_moments(&problem);
    return problem;
}

rf_problem rf_problem_on_features(rf_call *call, const rf_problem *parent, const size_t *subset,
                                  size_t count)
{
    rf_problem problem = rf_problem_on_rows(parent, parent->rows);
    size_t *features = RF_NEW(call, size_t, count);
    for (size_t j = 0; j < count; j++)
        features[j] = rf_design_feature(&parent->design, subset[j]);
    problem.design.subset = features;
    problem.design.features = count;
    problem.objective = rf_objective_select(call, &parent->objective, subset, count);
    problem.parent = parent;
    problem.in_parent = subset;
    return problem;
}

void rf_problem_end(rf_call *call, rf_problem *problem)
{
    rf_arena_clear(call, &problem->store);
}

rf_route rf_problem_route(const rf_problem *problem, size_t rows, double lambda)
{
    const rf_design *design = &problem->design;
    const size_t features = design->features;
    const bool is_sparse = design->data->storage == RF_SPARSE;
    if (problem->needs_gram || features <= FEW_FEATURES || design->data->storage == RF_STREAM
        || rf_design_is_computed(design))
        return RF_ROUTE_GRAM;
    if (!rf_is_smooth(&problem->objective, lambda)) {
        const bool is_dense_solution = problem->objective.l1_ratio == 0.0 || lambda == 0.0;
        if (features <= RF_MODEST_FEATURES && (is_dense_solution || problem->precise))
            return RF_ROUTE_GRAM;
        if (problem->is_fitted_once && !is_dense_solution && features > ONE_FIT_FEATURES
            && !problem->total && !problem->parent)
            return RF_ROUTE_WORKING_SET;
        return features <= rows && features <= (is_sparse ? RF_MODEST_FEATURES : MANY_FEATURES)
                   ? RF_ROUTE_GRAM
                   : RF_ROUTE_WORKING_SET;
    }
    if (rf_min(rows, features) > (is_sparse && !problem->precise ? MANY_FEATURES : RF_MAX_GRAM))
        return RF_ROUTE_CONJUGATE;
    if (features < rows)
        return RF_ROUTE_GRAM;
    if (rf_has_unpenalised(&problem->objective, features))
        return features <= RF_MODEST_FEATURES ? RF_ROUTE_GRAM : RF_ROUTE_CONJUGATE;
    return RF_ROUTE_DUAL;
}

regfit_status rf_problem_require_gram(rf_call *call, rf_problem *problem, const char *purpose)
{
    if (problem->design.features > RF_MAX_GRAM)
        return RF_FAIL(call->ctx, REGFIT_ERROR_LIMIT,
                       "%s is limited to %d features, and there are %zu", purpose, RF_MAX_GRAM,
                       problem->design.features);
    problem->needs_gram = true;
    return REGFIT_OK;
}

static regfit_status read_cells(rf_call *call, rf_problem *problem, const rf_cells *cells,
                                const void *key)
{
    const rf_problem *parent = problem->parent;
    const size_t features = problem->design.features;
    const rf_moments *inherited = !parent                    ? NULL
                                  : !key                     ? parent->total
                                  : parent->cells_key == key ? parent->cells
                                                             : NULL;
    rf_moments *moments = NULL;
    if (inherited) {
        moments = RF_NEW(call, rf_moments, cells->count);
        for (size_t k = 0; k < cells->count; k++)
            moments[k] = rf_moments_select(call, &inherited[k], problem->in_parent, features);
    } else {
        RF_TRY(rf_accumulate(call, &problem->design, cells, problem->precise, &moments));
    }
    RF_TRY(rf_moments_check(call->ctx, moments, cells->count));
    if (key) {
        problem->cells = moments;
        problem->cells_key = key;
        problem->cell_count = cells->count;
    } else {
        problem->total = moments;
    }
    return REGFIT_OK;
}

regfit_status rf_problem_cells(rf_call *call, rf_problem *problem, const rf_cells *cells,
                               const void *key, const rf_moments **moments)
{
    rf_arena *outer = rf_switch_arena(call, &problem->store);
    const regfit_status status = problem->cells && problem->cells_key == key
                                     ? REGFIT_OK
                                     : read_cells(call, problem, cells, key);
    rf_switch_arena(call, outer);
    *moments = problem->cells;
    return status;
}

regfit_status rf_problem_moments(rf_call *call, rf_problem *problem, const rf_moments **total)
{
    regfit_status status = REGFIT_OK;
    rf_arena *outer = rf_switch_arena(call, &problem->store);
    if (!problem->total && problem->cells) {
        rf_moments *sum = RF_NEW(call, rf_moments, 1);
        *sum = rf_moments_sum(call, problem->cells, problem->cell_count, SIZE_MAX, NULL);
        problem->total = sum;
    } else if (!problem->total) {
        status = read_cells(call, problem, &(rf_cells){problem->rows, NULL, 1}, NULL);
    }
    rf_switch_arena(call, outer);
    *total = problem->total;
    return status;
}

/* A stream refuses values that are too large as they come, so only faint ones are left. */
static size_t faintest_column(const regfit_stream *stream)
{
    size_t faintest = 0;
    double least = INFINITY;
    for (const rf_moments *fold = stream->folds; fold < stream->folds + stream->fold_count; fold++)
        for (size_t j = 0; j < stream->columns; j++)
            if (fold->magnitude[j] > 0.0 && fold->magnitude[j] < least) {
                least = fold->magnitude[j];
                faintest = j;
            }
    return faintest;
}

static regfit_status rescale(rf_call *call, rf_problem *problem)
{
    const rf_design *design = &problem->design;
    if (design->data->storage == RF_STREAM)
        return RF_FAIL(call->ctx, REGFIT_ERROR_LIMIT,
                       "column %zu has values below a stream's limit of %g",
                       faintest_column(design->data->stream), 1.0 / RF_MAX_MAGNITUDE);
    RF_TRY(rf_dataset_check_x(call->ctx, design->data));
    if (design->basis.scale)
        return RF_FAIL(
            call->ctx, REGFIT_ERROR_LIMIT,
            "a feature differs between sets of rows by more than the limit of a factor %g",
            RF_MAX_MAGNITUDE);
    return scale_basis(call, problem, false);
}

static regfit_status try_harder(rf_call *call, rf_problem *problem)
{
    if (!problem->precise) {
        problem->precise = true;
        return REGFIT_OK;
    }
    /* The least norm is that of the raw coefficients, so rank deficiency needs the raw basis. */
    if (rf_basis_is_shifted(&problem->design.basis))
        return scale_basis(call, problem, false);
    if (problem->is_fragile)
        return RF_FAIL(call->ctx, REGFIT_ERROR_NUMERICAL,
                       "the inputs lie so far from 0 that their powers up to degree %zu cannot be "
                       "told apart; subtract a typical value from each, or standardize",
                       problem->design.basis.degree);
    if (!problem->needs_gram && problem->design.features <= LAST_RESORT_FEATURES) {
        problem->needs_gram = true;
        return REGFIT_OK;
    }
    return RF_FAIL(call->ctx, REGFIT_ERROR_NUMERICAL,
                   "the features are too close to dependent, or too unlike in scale, for an exact "
                   "fit of this size; standardize them or raise lambda");
}

bool rf_problem_escalate(rf_call *call, rf_problem *problem, regfit_status *status)
{
    if (*status != RF_IMPRECISE && *status != RF_OUT_OF_RANGE)
        return false;
    forget_moments(problem);
    *status = *status == RF_IMPRECISE ? try_harder(call, problem) : rescale(call, problem);
    return *status == REGFIT_OK;
}
