/* The active set's moves. */
#include "solvers/active_set.h"

/* A real path takes about one pivot for each variable; many more is a cycle on rounding error. */
enum { PIVOTS_PER_VARIABLE = 50 };

static const size_t NONE = SIZE_MAX;

/* The interval in which a coefficient's penalty is smooth. */
static void segment(const rf_active_set *set, size_t j, double *low, double *high)
{
    const bool has_kink = set->l1[j] > 0.0;
    *low = has_kink && set->side[j] > 0.0 ? rf_larger(set->lower[j], 0.0) : set->lower[j];
    *high = has_kink && set->side[j] < 0.0 ? rf_smaller(set->upper[j], 0.0) : set->upper[j];
}

void rf_active_set_bound(rf_active_set *set, size_t j)
{
    if (rf_tableau_is_active(&set->tableau, j)) {
        segment(set, j, &set->low[j], &set->high[j]);
        return;
    }
    const double beta = set->beta.hi[j];
    const bool moves = set->norm[j] > 0.0;
    set->low[j] = moves && beta > set->lower[j]
                      ? rf_slope(set->l1[j], beta, -1.0) - set->tolerance[j]
                      : -INFINITY;
    set->high[j] = moves && beta < set->upper[j]
                       ? rf_slope(set->l1[j], beta, 1.0) + set->tolerance[j]
                       : INFINITY;
}

typedef struct obstacles {
    size_t blocking; /* the free coefficient that first reaches a kink */
    double fraction, kink;
    size_t violating; /* the fixed one that most wants to move */
} obstacles;

/* On the way from `from` to `to`. Violations within rounding of each other tie, so that the first
 * of two interchangeable columns takes the coefficient. */
static obstacles survey(const rf_active_set *set, const double *from, const double *to)
{
    const rf_kernel_set *kernels = rf_kernels();
    obstacles found = {NONE, INFINITY, 0.0, NONE};
    double worst = -INFINITY;
    for (size_t j = 0;
         (j = kernels->find_outside(to, set->low, set->high, j, set->size)) < set->size; j++) {
        const double edge = to[j] < set->low[j] ? set->low[j] : set->high[j];
        if (rf_tableau_is_active(&set->tableau, j)) {
            const double way = to[j] - from[j],
                         fraction = way != 0.0 ? (edge - from[j]) / way : 0.0;
            const double reached = fraction > 0.0 && fraction <= 1.0 ? fraction : 0.0;
            if (reached < found.fraction)
                found = (obstacles){j, reached, edge, found.violating};
        } else if (fabs(to[j] - edge) - set->tolerance[j] > worst * set->norm[j]) {
            worst = fabs(to[j] - edge) / set->norm[j];
            found.violating = j;
        }
    }
    return found;
}

/* Moves a free coefficient's target to a kink, and fixes it there. */
static void fix(rf_active_set *set, size_t q, double kink)
{
    const bool precise = set->tableau.precise;
    const rf_dd pivot = rf_tableau_fetch(&set->tableau, q);
    const rf_dd step = rf_over(rf_dd_sub(rf_dd_of(kink), rf_get(set->target, q)), pivot, precise);
    rf_add_scaled(set->target, step, set->tableau.column, set->size);
    rf_set(set->target, q, rf_dd_add(rf_dd_of(set->side[q] * set->l1[q]), step));
    rf_set(set->beta, q, rf_dd_of(kink));
    rf_tableau_pivot(&set->tableau, q);
    rf_active_set_bound(set, q);
}

static void shift_fixed(rf_active_set *set, size_t q, rf_dd step)
{
    rf_add_scaled(set->target, rf_dd_neg(step), set->tableau.column, set->size);
    rf_add_to(set->beta, q, step);
}

/* Moves a fixed coefficient the way its gradient pulls, while the free ones follow. Those that
 * reach a kink are fixed on the way, so a column that depends on the free ones takes the place of
 * one of them, and the tableau never becomes singular. */
static regfit_status release(rf_active_set *set, size_t q)
{
    rf_tableau *t = &set->tableau;
    const double direction = set->target.hi[q] > set->high[q] ? 1.0 : -1.0;
    set->side[q] = rf_slope(1.0, set->beta.hi[q], direction);
    double low = 0.0, high = 0.0;
    segment(set, q, &low, &high);
    const double end = direction > 0.0 ? high : low;
    if (set->l2[q] != set->built_l2[q])
        rf_tableau_add_ridge(t, q, set->l2[q] - set->built_l2[q]);
    set->built_l2[q] = set->l2[q];

    for (;;) {
        rf_dd pivot = rf_tableau_fetch(t, q);
        const bool is_dependent =
            !(rf_tableau_amplification(t, q)
              <= (t->precise ? RF_DEPENDENT_AMPLIFICATION : set->amplification));
        if (pivot.hi < t->square[q] / RF_DEPENDENT_AMPLIFICATION && is_dependent)
            pivot = rf_dd_of(t->square[q] / RF_DEPENDENT_AMPLIFICATION);
        const rf_dd excess = rf_dd_sub(rf_get(set->target, q), rf_dd_of(set->side[q] * set->l1[q]));
        rf_dd step = rf_over(excess, pivot, t->precise);
        const bool reaches_end = direction * (set->beta.hi[q] + step.hi) >= direction * end;
        if (reaches_end)
            step = rf_dd_sub(rf_dd_of(end), rf_get(set->beta, q));

        const rf_vec trial = rf_plain(set->trial.hi);
        rf_copy(trial, set->target, set->size);
        rf_add_scaled(trial, rf_dd_neg(step), t->column, set->size);
        const obstacles ahead = survey(set, set->target.hi, trial.hi);
        if (ahead.blocking != NONE) {
            shift_fixed(set, q, rf_times(step, rf_dd_of(ahead.fraction), t->precise));
            fix(set, ahead.blocking, ahead.kink);
            continue;
        }
        if (is_dependent && !reaches_end) {
            /* Nothing but rounding error in the data pulls it. */
            set->met_dependence = true;
            set->tolerance[q] = INFINITY;
            rf_active_set_bound(set, q);
            return t->precise ? REGFIT_OK : RF_IMPRECISE;
        }
        shift_fixed(set, q, step);
        if (reaches_end) {
            rf_set(set->beta, q, rf_dd_of(end));
        } else {
            rf_set(set->target, q, rf_get(set->beta, q));
            rf_tableau_pivot(t, q);
        }
        rf_active_set_bound(set, q);
        return REGFIT_OK;
    }
}

regfit_status rf_active_set_pivot(rf_active_set *set)
{
    const size_t size = set->size;
    const rf_vec point = rf_plain(set->point);
    rf_copy(point, set->beta, size);
    for (size_t pivots = 0; pivots < PIVOTS_PER_VARIABLE * (size + 1); pivots++) {
        const obstacles ahead = survey(set, point.hi, set->target.hi);
        if (ahead.blocking != NONE) {
            rf_scale(point, rf_dd_of(1.0 - ahead.fraction), point, size);
            rf_add_scaled(point, rf_dd_of(ahead.fraction), set->target, size);
            fix(set, ahead.blocking, ahead.kink);
        } else if (ahead.violating != NONE) {
            RF_TRY(release(set, ahead.violating));
            rf_copy(point, set->target, size);
        } else {
            for (size_t j = 0; j < size; j++)
                if (rf_tableau_is_active(&set->tableau, j))
                    rf_set(set->beta, j, rf_get(set->target, j));
            return REGFIT_OK;
        }
    }
    return RF_IMPRECISE;
}
