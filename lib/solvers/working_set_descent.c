/* Working sets that have outgrown the tableau, solved side by side. */
#include "solvers/descent.h"
#include "solvers/working_set.h"

/* Between changes of its non-zeros a LASSO's path is straight, so the last stretch is carried on.
 */
static void aim(const rf_working_set *w, rf_descent *d, size_t set, double lambda)
{
    for (size_t c = 0; c < w->count; c++) {
        const size_t j = w->members[c];
        const double guess = w->beta[j] + w->rate[j] * (lambda - w->lambda),
                     start = guess * w->beta[j] > 0.0 ? guess : 0.0;
        rf_row(d->beta, c).hi[set] =
            d->lower ? rf_smaller(rf_larger(start, d->lower[c]), d->upper[c]) + 0.0 : start;
        rf_row(d->l1, c).hi[set] = rf_penalty_at(lambda, w->penalty.l1[j]);
        rf_row(d->l2, c).hi[set] = rf_penalty_at(lambda, w->penalty.l2[j]);
    }
}

static void take(rf_working_set *w, const rf_descent *d, size_t set, size_t k)
{
    const double lambda = w->lambdas.values[k], per_lambda = 1.0 / (lambda - w->lambda);
    for (size_t c = 0; c < w->count; c++) {
        const size_t j = w->members[c];
        const double beta = rf_row(d->beta, c).hi[set];
        if (lambda < w->lambda)
            w->rate[j] = (beta - w->beta[j]) * per_lambda;
        w->beta[j] = rf_row(w->coefficients, c).hi[k] = beta;
    }
    w->lambda = lambda;
    w->kkt_residuals[k] = d->kkt_residuals[set];
}

regfit_status rf_working_sets_descend(rf_call *call, rf_working_set *const *team, size_t count)
{
    const rf_working_set *first = team[0];
    const rf_weighting *sets[RF_LANES];
    size_t most = 0;
    for (size_t s = 0; s < count; s++) {
        sets[s] = team[s]->training;
        most = rf_max(most, team[s]->lambdas.count);
    }
    if (!rf_descent_can_share(sets, count, first->problem->design.data->rows))
        return RF_IMPRECISE;
    const rf_objective objective =
        rf_objective_select(call, &first->problem->objective, first->members, first->count);
    rf_descent d =
        rf_descent_new(call, &first->problem->design, sets, count, first->members, first->count);
    d.lower = objective.lower;
    d.upper = objective.upper;
    for (size_t k = 0; k < most; k++) {
        for (size_t s = 0; s < count; s++)
            if (k < team[s]->lambdas.count)
                aim(team[s], &d, s, team[s]->lambdas.values[k]);
        if (k == 0)
            rf_descent_find_twins(call, &d);
        RF_TRY(rf_descent_solve(call, &d));
        for (size_t s = 0; s < count; s++)
            if (k < team[s]->lambdas.count)
                take(team[s], &d, s, k);
    }
    return REGFIT_OK;
}
