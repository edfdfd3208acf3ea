/* Working sets that have outgrown the tableau, solved side by side. */
#include "solvers/descent.h"
#include "solvers/working_set.h"

/* What one lane solves: a set at one of this round's lambdas. */
typedef struct task {
    rf_working_set *set;
    size_t lambda;
} task;

/* Between changes of its non-zeros a LASSO's path is straight, so the last stretch is carried on.
 */
static void aim(task t, rf_descent *d, size_t lane)
{
    const rf_working_set *w = t.set;
    const double lambda = w->lambdas.values[t.lambda];
    for (size_t c = 0; c < w->count; c++) {
        const size_t j = w->members[c];
        const double guess = w->beta[j] + w->rate[j] * (lambda - w->lambda),
                     start = guess * w->beta[j] > 0.0 ? guess : 0.0;
        rf_row(d->beta, c).hi[lane] =
            d->lower ? rf_smaller(rf_larger(start, d->lower[c]), d->upper[c]) : start;
        rf_row(d->l1, c).hi[lane] = rf_penalty_at(lambda, w->penalty.l1[j]);
        rf_row(d->l2, c).hi[lane] = rf_penalty_at(lambda, w->penalty.l2[j]);
    }
}

static void take(task t, const rf_descent *d, size_t lane)
{
    rf_working_set *w = t.set;
    const double lambda = w->lambdas.values[t.lambda], per_lambda = 1.0 / (lambda - w->lambda);
    for (size_t c = 0; c < w->count; c++) {
        const size_t j = w->members[c];
        const double beta = rf_row(d->beta, c).hi[lane];
        if (lambda < w->lambda)
            w->rate[j] = (beta - w->beta[j]) * per_lambda;
        w->beta[j] = rf_row(w->coefficients, c).hi[t.lambda] = beta;
    }
    w->lambda = lambda;
    w->kkt_residuals[t.lambda] = d->kkt_residuals[lane];
}

/* The sets take turns, so each group of lanes has every set that the next group needs. */
static size_t list_tasks(rf_working_set *const *team, size_t count, task *tasks)
{
    size_t listed = 0;
    for (size_t k = 0; k < RF_MOST_AHEAD; k++)
        for (size_t s = 0; s < count; s++)
            if (k < team[s]->lambdas.count)
                tasks[listed++] = (task){team[s], k};
    return listed;
}

static void pass_lanes_on(rf_descent *d, const task *done, const task *coming, size_t lanes)
{
    size_t sources[RF_LANES] = {0};
    for (size_t l = 0; l < lanes; l++)
        while (done[sources[l]].set != coming[l].set)
            sources[l]++;
    rf_descent_reassign(d, sources, lanes);
}

regfit_status rf_working_sets_descend(rf_call *call, rf_working_set *const *team, size_t count)
{
    const rf_working_set *first = team[0];
    task tasks[RF_LANES * RF_MOST_AHEAD];
    const size_t task_count = list_tasks(team, count, tasks);
    const rf_weighting *sets[RF_LANES];
    size_t lanes = rf_min(task_count, RF_LANES);
    for (size_t l = 0; l < lanes; l++)
        sets[l] = tasks[l].set->training;
    if (!rf_descent_can_share(sets, count, first->problem->design.data->rows))
        return RF_IMPRECISE;
    const rf_objective objective =
        rf_objective_select(call, &first->problem->objective, first->members, first->count);
    rf_descent d =
        rf_descent_new(call, &first->problem->design, sets, lanes, first->members, first->count);
    d.lower = objective.lower;
    d.upper = objective.upper;
    for (size_t done = 0; done < task_count; done += lanes) {
        const task *group = tasks + done;
        lanes = rf_min(task_count - done, RF_LANES);
        if (done > 0)
            pass_lanes_on(&d, group - RF_LANES, group, lanes);
        for (size_t l = 0; l < lanes; l++)
            aim(group[l], &d, l);
        if (done == 0)
            rf_descent_find_twins(call, &d);
        RF_TRY(rf_descent_solve(call, &d));
        for (size_t l = 0; l < lanes; l++)
            take(group[l], &d, l);
    }
    return REGFIT_OK;
}
