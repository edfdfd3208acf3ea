/* The lambda that gives a wanted l1 norm or degrees of freedom. Both fall as lambda grows. */
#include "solvers/grid.h"
#include "solvers/tableau.h"

static const double RELATIVE_TOLERANCE = 1e-13;

enum { MOST_STEPS = 400, BRACKET_FACTOR = 4 };

typedef struct target {
    rf_problem *problem;
    const rf_penalty *penalty; /* for an l1 norm; NULL for degrees of freedom */
    double wanted;
} target;

void rf_l1_norms(const rf_problem *problem, const rf_penalty *penalty, const rf_fits *fits,
                 double *norms)
{
    const double unit = problem->objective.mean_scale ? fits->weight : 0.5;
    memset(norms, 0, fits->count * sizeof *norms);
    for (size_t j = 0; j < fits->features; j++) {
        const double *row = rf_row(fits->coefficients, j).hi, scale = penalty->l1[j] / unit;
        for (size_t k = 0; k < fits->count; k++)
            norms[k] += scale * fabs(row[k]);
    }
}

static regfit_status excess_at(rf_call *call, const target *t, double lambda, double *excess)
{
    const rf_arena mark = rf_mark(call);
    rf_fits fit;
    RF_TRY(rf_solve(call, t->problem, (rf_lambdas){&lambda, 1},
                    (rf_demand){.amplification = RF_FIT_AMPLIFICATION, .statistics = !t->penalty},
                    &fit));
    if (t->penalty)
        rf_l1_norms(t->problem, t->penalty, &fit, excess);
    *excess = (t->penalty ? *excess : fit.degrees_of_freedom[0]) - t->wanted;
    rf_rewind(call, mark);
    if (isnan(*excess))
        return RF_FAIL(
            call->ctx, REGFIT_ERROR_UNSUPPORTED,
            "degrees of freedom are not known with bounds, or for data too large to decompose");
    return REGFIT_OK;
}

/* False position, which is exact once both ends are on one straight piece of a LASSO's path. An end
 * that stays put has its excess halved (the Illinois rule), so that both close in. */
static regfit_status close_in(rf_call *call, const target *t, double ends[2], double excesses[2],
                              double *lambda)
{
    size_t last_moved = 2;
    for (size_t step = 0; step < MOST_STEPS; step++) {
        double excess = 0.0;
        *lambda = ends[0] + (ends[1] - ends[0]) * (excesses[0] / (excesses[0] - excesses[1]));
        RF_TRY(excess_at(call, t, *lambda, &excess));
        if (fabs(excess) <= RELATIVE_TOLERANCE * t->wanted
            || ends[1] - ends[0] <= RELATIVE_TOLERANCE * ends[1])
            return REGFIT_OK;
        const size_t moved = excess < 0.0;
        ends[moved] = *lambda;
        excesses[moved] = excess;
        excesses[!moved] *= moved == last_moved ? 0.5 : 1.0;
        last_moved = moved;
    }
    return RF_FAIL(call->ctx, REGFIT_ERROR_NUMERICAL, "no lambda was found for the wanted value %g",
                   t->wanted);
}

/* From a lambda whose excess is at most 0. The answer is 0 if even that has none. */
static regfit_status search_down(rf_call *call, const target *t, double top, double top_excess,
                                 double *lambda)
{
    double ends[2] = {top, top}, excesses[2] = {top_excess, top_excess};
    *lambda = top;
    if (top_excess >= 0.0)
        return REGFIT_OK;
    while (excesses[0] < 0.0 && ends[0] > 0.0) {
        const double gain = excesses[0] - excesses[1];
        ends[1] = ends[0];
        excesses[1] = excesses[0];
        const bool has_levelled = ends[0] < 1e-6 * top && gain <= 1e-3 * -excesses[0];
        ends[0] = has_levelled || ends[0] < 1e-30 * top ? 0.0 : ends[0] / BRACKET_FACTOR;
        RF_TRY(excess_at(call, t, ends[0], &excesses[0]));
    }
    *lambda = ends[0];
    return excesses[0] <= RELATIVE_TOLERANCE * t->wanted
               ? REGFIT_OK
               : close_in(call, t, ends, excesses, lambda);
}

regfit_status rf_lambda_for_l1_norm(rf_call *call, rf_problem *problem, double norm, double *lambda)
{
    double top = 0.0, excess = 0.0;
    rf_outlook outlook;
    RF_TRY(rf_largest_lambda(call, problem, &top));
    RF_TRY(rf_problem_outlook(call, problem, false, NULL, &outlook));
    const target t = {problem, &outlook.penalty, norm};
    RF_TRY(excess_at(call, &t, top, &excess));
    if (excess > RELATIVE_TOLERANCE * norm)
        return RF_INVALID(call->ctx,
                          "the l1 bound is %g, but the bounds on the coefficients need %g", norm,
                          norm + excess);
    return search_down(call, &t, top, excess, lambda);
}

regfit_status rf_lambda_for_degrees_of_freedom(rf_call *call, rf_problem *problem, double degrees,
                                               double *lambda)
{
    const target t = {problem, NULL, degrees};
    double top = 0.0, bottom = 0.0, excess = 0.0;
    RF_TRY(excess_at(call, &t, 0.0, &excess));
    if (excess < -1e-9 * degrees)
        return RF_INVALID(call->ctx, "degrees_of_freedom is %g, but the rank of the features is %g",
                          degrees, degrees + excess);
    *lambda = 0.0;
    if (excess <= RELATIVE_TOLERANCE * degrees)
        return REGFIT_OK;
    RF_TRY(rf_grid_ends(call, problem, 0.0, &top, &bottom));
    /* The penalised features have under 0.01 degrees of freedom at the top, and ever fewer beyond.
     */
    for (size_t tries = 0; tries < 4 && excess > 0.0; tries++) {
        top *= tries ? 1e4 : 1.0;
        RF_TRY(excess_at(call, &t, top, &excess));
    }
    if (excess > 1e-9)
        return RF_INVALID(call->ctx,
                          "degrees_of_freedom is %g, but the unpenalised features have %g", degrees,
                          degrees + excess);
    return search_down(call, &t, top, excess, lambda);
}
