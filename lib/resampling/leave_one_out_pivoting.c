/* Removing a row is a rank-one update of the active set's tableau. If that leaves every coefficient
 * and gradient within its bounds, the hat formula is exact; if not, a few pivots on a fork of the
 * solution repair it. Where the row also changes the penalty, the fork solves its problem in full,
 * with the updated tableau to aim by. */
#include "resampling/leave_one_out.h"
#include "solvers/gram_route.h"

enum { TRANSFORMED_ROWS = 48 };

typedef struct state {
    const rf_problem *problem;
    const rf_moments *normal;
    bool is_constant;
    double lambda;
    rf_active_set whole, fork;
    rf_penalty own_penalty;
    double *squares;
} state;

/* One row, and what its removal does. */
typedef struct removal {
    rf_vec x, z; /* z is x as the tableau sees it */
    rf_dd y, residual;
    double weight;
    rf_dd inflation; /* the row's distance from the others' mean, over that from the mean of all */
    rf_dd factor;
} removal;

/* Returns false if a column's spread all but vanishes with the row, which leaves it no digits. */
static bool set_own_penalty(state *s, const removal *r, double removed_weight)
{
    const size_t features = s->normal->features;
    for (size_t j = 0; j < features; j++) {
        const double whole = s->whole.norm[j] * s->whole.norm[j];
        s->squares[j] = whole - removed_weight * r->x.hi[j] * r->x.hi[j];
        if (s->squares[j] < RF_LEAST_SLACK * whole && s->problem->objective.standardize)
            return false;
    }
    rf_penalty_set(&s->own_penalty, &s->problem->objective, s->squares, features,
                   rf_dd_sub(s->normal->weight, rf_dd_of(r->weight)).hi);
    rf_gram_set_lambda(&s->fork, &s->own_penalty, s->lambda);
    return true;
}

static regfit_status repair(rf_call *call, state *s, const removal *r, double *residual)
{
    rf_active_set *fork = &s->fork;
    const size_t size = s->whole.size;
    const bool precise = s->whole.tableau.precise;
    rf_active_set_fork(fork, &s->whole);
    rf_tableau_update(&fork->tableau, r->z, r->factor);
    regfit_status status = RF_IMPRECISE;
    if (s->is_constant) {
        status = rf_active_set_pivot(fork);
    } else {
        fork->removed_x = r->x;
        fork->removed_y = r->y;
        fork->removed_weight = rf_times(rf_dd_of(r->weight), r->inflation, precise);
        rf_copy(fork->gradient, s->whole.gradient, size);
        rf_add_scaled(fork->gradient,
                      rf_dd_neg(rf_times(fork->removed_weight, r->residual, precise)), r->x, size);
        if (set_own_penalty(s, r, fork->removed_weight.hi))
            status = rf_active_set_solve(call, fork);
    }
    *residual = status == REGFIT_OK
                    ? r->inflation.hi * rf_dd_sub(r->y, rf_dot(r->x, fork->beta, size)).hi
                    : NAN;
    return status == RF_IMPRECISE ? REGFIT_OK : status;
}

static regfit_status hold_out(rf_call *call, state *s, removal *r, rf_vec active_x,
                              double *residual)
{
    const rf_active_set *whole = &s->whole;
    const size_t size = whole->size;
    const bool precise = whole->tableau.precise;
    const rf_dd weight = rf_dd_of(r->weight), total = s->normal->weight;
    r->inflation = s->problem->objective.intercept
                       ? rf_over(total, rf_dd_sub(total, weight), precise)
                       : rf_dd_of(1.0);
    const rf_dd removed = rf_times(weight, r->inflation, precise);
    const rf_dd slack =
        rf_dd_sub(rf_dd_of(1.0), rf_times(removed, rf_dot(active_x, r->z, size), precise));
    *residual = NAN;
    if (!(slack.hi >= RF_LEAST_SLACK * r->inflation.hi))
        return REGFIT_OK;
    r->residual = rf_dd_sub(r->y, rf_dot(r->x, whole->beta, size));
    r->factor = rf_over(removed, slack, precise);
    if (s->is_constant) {
        rf_scale(s->fork.target, rf_dd_neg(rf_times(r->factor, r->residual, precise)), r->z, size);
        rf_add_scaled(s->fork.target, rf_dd_of(1.0), whole->target, size);
        if (rf_kernels()->find_outside(s->fork.target.hi, whole->low, whole->high, 0, size)
            == size) {
            *residual = r->inflation.hi * r->residual.hi / slack.hi;
            return REGFIT_OK;
        }
    }
    return repair(call, s, r, residual);
}

typedef struct workspace {
    rf_mat x, active_x, z; /* x is the rows without y */
    rf_vec is_active, is_inactive;
} workspace;

static regfit_status hold_out_rows(rf_call *call, state *s, const workspace *w,
                                   const rf_loo_rows *rows, rf_mat residuals)
{
    const size_t size = s->whole.size;
    const rf_dd one = rf_dd_of(1.0);
    for (size_t j = 0; j < size; j++) {
        w->is_active.hi[j] = rf_tableau_is_active(&s->whole.tableau, j);
        w->is_inactive.hi[j] = 1.0 - w->is_active.hi[j];
    }
    for (size_t first = 0; first < rows->count; first += TRANSFORMED_ROWS) {
        const size_t count = rf_min(TRANSFORMED_ROWS, rows->count - first);
        for (size_t i = 0; i < count; i++) {
            rf_scale_each(rf_row(w->active_x, i), one, rf_row(w->x, first + i), w->is_active, size);
            rf_scale_each(rf_row(w->z, i), one, rf_row(w->x, first + i), w->is_inactive, size);
        }
        rf_multiply(w->z, -1.0, rf_straight(w->active_x), s->whole.tableau.base, count, size, size);
        for (size_t i = first; i < first + count; i++) {
            removal r = {.x = rf_row(w->x, i),
                         .z = rf_row(w->z, i - first),
                         .y = rf_get(rf_row(rows->block, i), size),
                         .weight = rows->weights[i]};
            if (r.weight > 0.0)
                RF_TRY(
                    hold_out(call, s, &r, rf_row(w->active_x, i - first), rf_row(residuals, i).hi));
        }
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
    const bool precise = problem->precise;
    state s = {problem,
               normal,
               constant_weight > 0.0,
               0.0,
               rf_gram_active_set(call, objective, normal),
               rf_active_set_new(call, size, precise),
               rf_penalty_reserve(call, size),
               rf_doubles(call, size)};
    const workspace w = {rf_mat_reserve(call, rows->count, size, precise),
                         rf_mat_reserve(call, TRANSFORMED_ROWS, size, precise),
                         rf_mat_reserve(call, TRANSFORMED_ROWS, size, precise),
                         rf_vec_new(call, size, false), rf_vec_new(call, size, false)};
    for (size_t i = 0; i < rows->count; i++)
        rf_copy(rf_row(w.x, i), rf_row(rows->block, i), size);
    s.whole.amplification = RF_ERROR_AMPLIFICATION;
    bool has_constant = false;
    for (size_t j = 0; j < size; j++)
        has_constant |= s.whole.norm[j] == 0.0;
    rf_penalty penalty = rf_penalty_of(call, objective, normal);
    if (s.is_constant && objective->mean_scale && !objective->standardize)
        rf_penalty_set(&penalty, objective, NULL, size, constant_weight);

    for (size_t k = 0; k < lambdas.count; k++) {
        s.lambda = lambdas.values[k];
        /* Leverages need a tableau with this very l2, and OLS one with every feature. */
        s.whole.is_built &= objective->l1_ratio == 1.0 && s.lambda > 0.0;
        rf_gram_set_lambda(&s.whole, &penalty, s.lambda);
        RF_TRY(rf_active_set_solve(call, &s.whole));
        if ((s.whole.met_dependence || has_constant) && !rf_problem_allows_dependence(problem))
            return RF_IMPRECISE;
        rf_tableau_settle(&s.whole.tableau);
        rf_symmetric_fill(s.whole.tableau.base, size);
        RF_TRY(hold_out_rows(call, &s, &w, rows, rf_corner(residuals, 0, k)));
        RF_TRY(rf_progress(call, (double)(k + 1) / (double)lambdas.count));
    }
    return REGFIT_OK;
}
