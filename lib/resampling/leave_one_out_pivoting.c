/* If a row's removal leaves every coefficient and gradient within its bounds, its move is exact; if
 * not, a few pivots on a fork of the solution repair it. Where the row also changes l2, the fork
 * solves its problem in full, with the updated tableau to aim by. */
#include "resampling/removals.h"
#include "solvers/gram_route.h"

typedef struct state {
    rf_active_set whole, fork;
    rf_removals removals;
    /* For each fixed variable: the sign of its l1 on the way down and up, and its coefficient. */
    double *down, *up, *fixed;
} state;

static void note_fixed(state *s)
{
    for (size_t j = 0; j < s->whole.size; j++) {
        const double is_fixed = s->removals.is_fixed.hi[j], beta = s->whole.beta.hi[j];
        s->down[j] = is_fixed * rf_slope(1.0, beta, -1.0);
        s->up[j] = is_fixed * rf_slope(1.0, beta, 1.0);
        s->fixed[j] = is_fixed * beta;
    }
}

/* Leaves the moved target in the fork. */
static bool stays_optimal(const state *s, const rf_removal *r)
{
    const rf_active_set *whole = &s->whole, *fork = &s->fork;
    const size_t size = whole->size;
    rf_copy(fork->target, whole->target, size);
    rf_add_scaled(fork->target, rf_dd_of(1.0), r->move, size);
    if (s->removals.is_constant)
        return rf_kernels()->find_outside(fork->target.hi, whole->low, whole->high, 0, size)
               == size;
    double *restrict low = fork->low, *restrict high = fork->high;
    const double lambda = s->removals.lambda;
    for (size_t j = 0; j < size; j++) {
        const double l1 = r->extra_l1.hi[j], ridge = r->extra_l2.hi[j] * s->fixed[j];
        low[j] = whole->low[j] + lambda * (l1 * s->down[j] + ridge);
        high[j] = whole->high[j] + lambda * (l1 * s->up[j] + ridge);
    }
    return r->is_settled && rf_kernels()->find_outside(fork->target.hi, low, high, 0, size) == size;
}

static regfit_status repair(rf_call *call, state *s, const rf_removal *r)
{
    rf_active_set *fork = &s->fork;
    const size_t size = s->whole.size;
    rf_active_set_fork(fork, &s->whole);
    rf_tableau_update(&fork->tableau, r->z, r->factor);
    if (s->removals.is_constant)
        return rf_active_set_pivot(fork);
    rf_removals_find_penalty(&s->removals, r);
    rf_gram_set_lambda(fork, &s->removals.own, s->removals.lambda);
    if (r->is_settled && s->removals.objective->l1_ratio == 1.0) {
        for (size_t j = 0; j < size; j++)
            rf_active_set_bound(fork, j);
        return rf_active_set_pivot(fork);
    }
    fork->removed_x = r->x;
    fork->removed_y = r->y;
    fork->removed_weight = r->removed;
    rf_copy(fork->gradient, s->whole.gradient, size);
    rf_add_scaled(fork->gradient,
                  rf_dd_neg(rf_times(r->removed, r->residual, fork->tableau.precise)), r->x, size);
    return rf_active_set_solve(call, fork);
}

static regfit_status hold_out(rf_call *call, state *s, const rf_removal *r, double *residual)
{
    const size_t size = s->whole.size;
    *residual = NAN;
    if (!r->is_sound)
        return REGFIT_OK;
    if (stays_optimal(s, r)) {
        *residual = r->inflation.hi * rf_dd_sub(r->residual, rf_dot(r->active_x, r->move, size)).hi;
        return REGFIT_OK;
    }
    const regfit_status status = repair(call, s, r);
    if (status == REGFIT_OK)
        *residual = r->inflation.hi * rf_dd_sub(r->y, rf_dot(r->x, s->fork.beta, size)).hi;
    return status == RF_IMPRECISE ? REGFIT_OK : status;
}

static regfit_status hold_out_rows(rf_call *call, state *s, size_t rows, rf_mat residuals)
{
    note_fixed(s);
    for (size_t first = 0; first < rows; first += RF_REMOVALS_AT_ONCE) {
        const size_t count = rf_min(RF_REMOVALS_AT_ONCE, rows - first);
        rf_removals_follow(&s->removals, first, count);
        for (size_t i = first; i < first + count; i++)
            if (s->removals.rows[i].weight > 0.0)
                RF_TRY(hold_out(call, s, &s->removals.rows[i], rf_row(residuals, i).hi));
        RF_TRY(rf_poll(call));
    }
    return REGFIT_OK;
}

regfit_status rf_loo_by_pivoting(rf_call *call, const rf_problem *problem, const rf_moments *normal,
                                 double constant_weight, rf_lambdas lambdas,
                                 const rf_loo_rows *rows, rf_mat residuals)
{
    const rf_objective *objective = &problem->objective;
    const size_t size = normal->features;
    state s = {.whole = rf_gram_active_set(call, objective, normal),
               .fork = rf_active_set_new(call, size, problem->precise),
               .down = rf_doubles(call, size),
               .up = rf_doubles(call, size),
               .fixed = rf_doubles(call, size)};
    s.whole.amplification = RF_ERROR_AMPLIFICATION;
    bool has_constant = false;
    for (size_t j = 0; j < size; j++)
        has_constant |= s.whole.norm[j] == 0.0;
    rf_penalty penalty = rf_penalty_of(call, objective, normal);
    if (constant_weight > 0.0 && objective->mean_scale && !objective->standardize)
        rf_penalty_set(&penalty, objective, NULL, size, constant_weight);
    s.removals = rf_removals_new(call, objective, normal, &s.whole,
                                 constant_weight > 0.0 ? NULL : &penalty, rows);

    for (size_t k = 0; k < lambdas.count; k++) {
        const double lambda = lambdas.values[k];
        /* Leverages need a tableau with this very l2, and OLS one with every feature. */
        s.whole.is_built &= objective->l1_ratio == 1.0 && lambda > 0.0;
        rf_gram_set_lambda(&s.whole, &penalty, lambda);
        RF_TRY(rf_active_set_solve(call, &s.whole));
        if ((s.whole.met_dependence || has_constant) && !rf_problem_allows_dependence(problem))
            return RF_IMPRECISE;
        rf_tableau_settle(&s.whole.tableau);
        rf_symmetric_fill(s.whole.tableau.base, size);
        rf_removals_aim(&s.removals, lambda);
        RF_TRY(hold_out_rows(call, &s, rows->count, rf_corner(residuals, 0, k)));
        RF_TRY(rf_progress(call, (double)(k + 1) / (double)lambdas.count));
    }
    return REGFIT_OK;
}
