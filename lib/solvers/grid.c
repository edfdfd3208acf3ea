#include "solvers/grid.h"

#include "solvers/tableau.h"

#include <float.h>

static const double TALL_RATIO = 1e-4, WIDE_RATIO = 1e-2;

/* A ridge penalty this many times an eigenvalue leaves 1% of it; this fraction of it takes 1%. */
static const double PAST_THE_SPECTRUM = 1e2;

/* An eigenvalue that takes more amplification than this to see counts as 0. */
static const double VISIBLE_AMPLIFICATION = 1e10;

/* The fit at an infinite lambda, if it is not all zeros. */
static regfit_status fit_at_rest(rf_call *call, rf_problem *problem, rf_fits *fit, bool *is_needed)
{
    const rf_objective *objective = &problem->objective;
    const size_t features = problem->design.features;
    *is_needed = rf_has_unpenalised(objective, features);
    for (size_t j = 0; objective->lower && j < features; j++)
        *is_needed |= rf_resting_value(objective->lower, objective->upper, j) != 0.0;
    if (!*is_needed)
        return REGFIT_OK;
    const double endless = DBL_MAX;
    const double l1_ratio = objective->l1_ratio;
    problem->objective.l1_ratio = 1.0;
    const regfit_status status =
        rf_solve(call, problem, (rf_lambdas){&endless, 1},
                 (rf_demand){.amplification = RF_ERROR_AMPLIFICATION}, fit);
    problem->objective.l1_ratio = l1_ratio;
    return status;
}

static regfit_status find_largest_lambda(rf_call *call, rf_problem *problem, double *lambda,
                                         uint64_t *rows)
{
    const rf_arena mark = rf_mark(call);
    rf_fits rest;
    bool has_rest = false;
    rf_outlook outlook;
    RF_TRY(fit_at_rest(call, problem, &rest, &has_rest));
    RF_TRY(rf_problem_outlook(call, problem, true, has_rest ? &rest : NULL, &outlook));
    *lambda = 0.0;
    for (size_t j = 0; j < problem->design.features; j++)
        if (outlook.penalty.l1[j] > 0.0)
            *lambda = rf_larger(*lambda, rf_pull(&problem->objective, j, outlook.gradient[j])
                                             / outlook.penalty.l1[j]);
    *rows = outlook.rows;
    rf_rewind(call, mark);
    return REGFIT_OK;
}

regfit_status rf_largest_lambda(rf_call *call, rf_problem *problem, double *lambda)
{
    uint64_t rows = 0;
    return find_largest_lambda(call, problem, lambda, &rows);
}

/* One over the trace of the inverse is a lower bound on the least eigenvalue. */
static regfit_status least_eigenvalue(rf_call *call, rf_problem *problem, const double *l2,
                                      double *least)
{
    const rf_moments *moments = NULL;
    RF_TRY(rf_problem_moments(call, problem, &moments));
    const rf_moments normal = rf_normal_moments(call, &problem->objective, moments);
    rf_tableau t = rf_tableau_new(call, normal.features, false);
    rf_tableau_reset(&t, normal.gram, normal.features, NULL);
    for (size_t j = 0; j < normal.features; j++) {
        rf_tableau_fetch(&t, j);
        if (rf_tableau_amplification(&t, j) < VISIBLE_AMPLIFICATION)
            rf_tableau_pivot(&t, j);
        RF_TRY(rf_poll(call));
    }
    rf_tableau_settle(&t);
    double trace = 0.0;
    for (size_t j = 0; j < normal.features; j++)
        trace -= rf_tableau_is_active(&t, j) ? l2[j] * rf_diagonal(t.base, j) : 0.0;
    *least = 1.0 / trace;
    return REGFIT_OK;
}

static regfit_status spectrum_ends(rf_call *call, rf_problem *problem, double *top, double *bottom)
{
    const rf_arena mark = rf_mark(call);
    rf_outlook outlook;
    RF_TRY(rf_problem_outlook(call, problem, false, NULL, &outlook));
    double trace = 0.0;
    for (size_t j = 0; j < problem->design.features; j++)
        trace += outlook.penalty.l2[j] > 0.0 ? outlook.squares[j] / outlook.penalty.l2[j] : 0.0;
    double least =
        trace / (double)rf_min(outlook.rows, problem->design.features) / PAST_THE_SPECTRUM;
    if (trace > 0.0 && rf_problem_route(problem, problem->rows.count, 1.0) == RF_ROUTE_GRAM)
        RF_TRY(least_eigenvalue(call, problem, outlook.penalty.l2, &least));
    *top = trace * PAST_THE_SPECTRUM;
    *bottom = rf_smaller(least, trace) / PAST_THE_SPECTRUM;
    rf_rewind(call, mark);
    return REGFIT_OK;
}

regfit_status rf_grid_ends(rf_call *call, rf_problem *problem, double ratio, double *top,
                           double *bottom)
{
    if (problem->objective.l1_ratio == 0.0) {
        RF_TRY(spectrum_ends(call, problem, top, bottom));
    } else {
        uint64_t rows = 0;
        RF_TRY(find_largest_lambda(call, problem, top, &rows));
        *bottom = *top * (problem->design.features > rows ? WIDE_RATIO : TALL_RATIO);
    }
    /* Where lambda makes no difference, any grid will do. */
    if (!(*top > 0.0 && isfinite(*top) && *bottom > 0.0)) {
        *top = 1.0;
        *bottom = TALL_RATIO;
    }
    if (ratio > 0.0)
        *bottom = *top * ratio;
    return REGFIT_OK;
}

rf_lambdas rf_log_grid(rf_call *call, double top, double bottom, size_t count)
{
    double *values = RF_NEW(call, double, count);
    for (size_t k = 0; k < count; k++)
        values[k] = k == 0           ? top
                    : k + 1 == count ? bottom
                                     : top * pow(bottom / top, (double)k / (double)(count - 1));
    return (rf_lambdas){values, count};
}
