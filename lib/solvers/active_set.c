/* The active set's outer loop: aim by the tableau, pivot, and check. When l2 has changed, the old
 * tableau still aims well enough for a few such rounds to converge, which is cheaper than a new
 * one. */
#include "solvers/active_set.h"

#include "solvers/objective.h"

#include <float.h>

/* Of the two penalties' own gradients. They are far inside the promised 1e-7 because the
 * amplification multiplies them. The last is for rounds with a lagging tableau, where ridge keeps
 * the amplification low. */
static const double L1_TOLERANCE = 1e-11, PRECISE_L1_TOLERANCE = 1e-14, L2_TOLERANCE = 1e-12,
                    LAGGING_TOLERANCE = 1e-9;

/* The rounding error of a gradient, relative to the size of its terms. */
static const double PLAIN_ROUNDING = 8 * DBL_EPSILON, PRECISE_ROUNDING = 1e-29;

/* Where rounding is this large a part of l1, it would decide which coefficients are 0. */
static const double LARGEST_ROUNDING_SHARE = 1e-5;

/* Rounds converge while l2 is within this fraction of the tableau's. */
static const double LARGEST_LAG = 0.5;

enum { MOST_ROUNDS = 100, ROUNDS_BEFORE_REBUILDING = 40 };

rf_active_set rf_active_set_new(rf_call *call, size_t capacity, bool precise)
{
    const rf_mat vectors = rf_mat_new(call, 5, capacity, precise),
                 arrays = rf_mat_new(call, 11, capacity, false);
    const rf_active_set set = {.tableau = rf_tableau_new(call, capacity, precise),
                               .amplification = RF_LASSO_AMPLIFICATION,
                               .xy = rf_row(vectors, 0),
                               .beta = rf_row(vectors, 1),
                               .target = rf_row(vectors, 2),
                               .gradient = rf_row(vectors, 3),
                               .trial = rf_row(vectors, 4),
                               .l1 = rf_row(arrays, 0).hi,
                               .l2 = rf_row(arrays, 1).hi,
                               .lower = rf_row(arrays, 2).hi,
                               .upper = rf_row(arrays, 3).hi,
                               .norm = rf_row(arrays, 4).hi,
                               .low = rf_row(arrays, 5).hi,
                               .high = rf_row(arrays, 6).hi,
                               .built_l2 = rf_row(arrays, 7).hi,
                               .side = rf_row(arrays, 8).hi,
                               .point = rf_row(arrays, 9).hi,
                               .tolerance = rf_row(arrays, 10).hi};
    for (size_t j = 0; j < capacity; j++) {
        set.lower[j] = -INFINITY;
        set.upper[j] = INFINITY;
    }
    return set;
}

static void update_gradient(rf_active_set *set)
{
    const size_t size = set->size;
    rf_scale(set->trial, rf_dd_of(-1.0), set->beta, size);
    rf_copy(set->gradient, set->xy, size);
    rf_symmetric_apply(set->gradient, set->gram, set->trial, size);
    if (set->removed_x.hi) {
        const rf_dd excess = rf_dd_sub(rf_dot(set->removed_x, set->beta, size), set->removed_y);
        rf_add_scaled(set->gradient, rf_times(set->removed_weight, excess, set->tableau.precise),
                      set->removed_x, size);
    }
}

static void move_within_bounds(rf_active_set *set, size_t j)
{
    if (set->beta.hi[j] < set->lower[j] || set->beta.hi[j] > set->upper[j])
        rf_set(set->beta, j,
               rf_dd_of(set->beta.hi[j] < set->lower[j] ? set->lower[j] : set->upper[j]));
}

void rf_active_set_start(rf_active_set *set, rf_mat gram, size_t size)
{
    set->gram = gram;
    set->size = size;
    set->is_built = false;
    for (size_t j = 0; j < size; j++) {
        set->norm[j] = sqrt(rf_diagonal(gram, j));
        move_within_bounds(set, j);
    }
    update_gradient(set);
}

/* Frees every coefficient that is not at a kink. */
static regfit_status rebuild(rf_call *call, rf_active_set *set)
{
    rf_tableau *t = &set->tableau;
    rf_tableau_reset(t, set->gram, set->size, set->l2);
    if (set->removed_x.hi)
        rf_tableau_update(t, set->removed_x, set->removed_weight);
    rf_copy(rf_plain(set->built_l2), rf_plain(set->l2), set->size);
    for (size_t j = 0; j < set->size; j++) {
        const double beta = set->beta.hi[j];
        if (set->norm[j] == 0.0 || beta <= set->lower[j] || beta >= set->upper[j]
            || (beta == 0.0 && set->l1[j] > 0.0))
            continue;
        set->side[j] = beta < 0.0 ? -1.0 : 1.0;
        rf_tableau_fetch(t, j);
        if (rf_tableau_amplification(t, j)
            <= (t->precise ? RF_DEPENDENT_AMPLIFICATION : set->amplification))
            rf_tableau_pivot(t, j);
        else if (t->precise)
            set->met_dependence = true;
        else
            return RF_IMPRECISE;
        if (j % RF_PIVOTS_PER_POLL == RF_PIVOTS_PER_POLL - 1)
            RF_TRY(rf_poll(call));
    }
    set->is_built = true;
    set->lagging_rounds = 0;
    return REGFIT_OK;
}

/* How far the free coefficients' l2 is from the tableau's, as a fraction of that. */
static double lag(const rf_active_set *set)
{
    double largest = 0.0;
    for (size_t j = 0; j < set->size; j++) {
        const double change = fabs(set->l2[j] - set->built_l2[j]);
        if (change > largest * set->built_l2[j] && rf_tableau_is_active(&set->tableau, j))
            largest = change / set->built_l2[j];
    }
    return largest;
}

/* The rounding error of a gradient, for a column of norm 1. */
static double rounding(const rf_active_set *set)
{
    double terms = set->y_norm;
    for (size_t j = 0; j < set->size; j++)
        terms += fabs(set->beta.hi[j]) * set->norm[j];
    return terms * (set->tableau.precise ? PRECISE_ROUNDING : PLAIN_ROUNDING);
}

/* With the ridge penalty's part. */
static rf_dd smooth_gradient(const rf_active_set *set, size_t j)
{
    if (!set->tableau.precise)
        return rf_dd_of(set->gradient.hi[j] - set->l2[j] * set->beta.hi[j]);
    return rf_dd_sub(rf_get(set->gradient, j),
                     rf_dd_mul(rf_dd_of(set->l2[j]), rf_get(set->beta, j)));
}

/* Sets the tolerances, and leaves in `trial` how far each free coefficient's gradient is from what
 * its penalty asks. Returns whether the solution is optimal. */
static bool assess(rf_active_set *set, bool is_new_problem)
{
    const double noise = rounding(set);
    const double l1_tolerance = set->tableau.precise ? PRECISE_L1_TOLERANCE : L1_TOLERANCE;
    bool is_optimal = true;
    double worst = 0.0;
    for (size_t j = 0; j < set->size; j++) {
        const double l1 = set->l1[j], floor = noise * set->norm[j];
        if (is_new_problem || isfinite(set->tolerance[j]))
            set->tolerance[j] =
                l1_tolerance * l1 + L2_TOLERANCE * set->l2[j] * fabs(set->beta.hi[j]) + floor;
        rf_active_set_bound(set, j);
        const rf_dd gradient = smooth_gradient(set, j);
        double violation = 0.0;
        if (rf_tableau_is_active(&set->tableau, j)) {
            rf_set(set->trial, j, gradient);
            rf_add_to(set->trial, j, rf_dd_of(-set->side[j] * l1));
            rf_set(set->target, j, rf_get(set->beta, j));
            violation = fabs(set->trial.hi[j]);
        } else {
            rf_set(set->trial, j, rf_dd_of(0.0));
            rf_set(set->target, j, gradient);
            const double beyond = rf_larger(gradient.hi - set->high[j], set->low[j] - gradient.hi);
            violation = isfinite(beyond) ? beyond + set->tolerance[j] : 0.0;
        }
        const bool lags = set->l2[j] != set->built_l2[j] && !set->tableau.precise;
        is_optimal &= violation <= 2.0 * set->tolerance[j] + (lags ? LAGGING_TOLERANCE * l1 : 0.0);
        if (violation - floor > worst * l1 && l1 > 0.0)
            worst = (violation - floor) / l1;
    }
    set->kkt_residual = worst;
    return is_optimal;
}

static bool is_decided_by_rounding(const rf_active_set *set)
{
    const double noise = rounding(set);
    for (size_t j = 0; j < set->size; j++)
        if (set->l1[j] > 0.0 && noise * set->norm[j] > LARGEST_ROUNDING_SHARE * set->l1[j]
            && !rf_tableau_is_active(&set->tableau, j))
            return true;
    return false;
}

/* A new tableau takes about as long as this many rounds. */
static size_t rebuilding_cost(const rf_active_set *set)
{
    return 4 + set->size / 16;
}

regfit_status rf_active_set_solve(rf_call *call, rf_active_set *set)
{
    double lagging = set->is_built ? lag(set) : INFINITY;
    if (lagging > LARGEST_LAG || (lagging > 0.0 && set->lagging_rounds >= rebuilding_cost(set))) {
        RF_TRY(rebuild(call, set));
        lagging = 0.0;
    }
    assess(set, true);
    for (size_t round = 1; round <= MOST_ROUNDS; round++) {
        rf_tableau_apply(&set->tableau, set->tableau.column, set->trial);
        rf_add_scaled(set->target, rf_dd_of(-1.0), set->tableau.column, set->size);
        RF_TRY(rf_active_set_pivot(set));
        update_gradient(set);
        set->lagging_rounds += lagging > 0.0;
        if (assess(set, false))
            return !set->tableau.precise && is_decided_by_rounding(set) ? RF_IMPRECISE : REGFIT_OK;
        if (round % ROUNDS_BEFORE_REBUILDING == 0) {
            RF_TRY(rebuild(call, set));
            assess(set, false);
        }
    }
    return RF_IMPRECISE;
}

void rf_active_set_admit(rf_call *call, rf_active_set *set, size_t size, const size_t *slots,
                         size_t count, rf_mat products)
{
    if (set->is_built)
        rf_tableau_replace(call, &set->tableau, size, slots, count, products);
    set->size = size;
    for (size_t c = 0; c < count; c++) {
        set->norm[slots[c]] = sqrt(rf_diagonal(set->gram, slots[c]));
        set->built_l2[slots[c]] = 0.0;
        move_within_bounds(set, slots[c]);
    }
    update_gradient(set);
}

void rf_active_set_fork(rf_active_set *set, const rf_active_set *parent)
{
    const size_t size = parent->size;
    rf_tableau_fork(&set->tableau, &parent->tableau);
    set->size = size;
    set->gram = parent->gram;
    set->xy = parent->xy;
    set->y_norm = parent->y_norm;
    set->lower = parent->lower;
    set->upper = parent->upper;
    set->norm = parent->norm;
    set->amplification = parent->amplification;
    set->is_built = true;
    set->lagging_rounds = 0;
    rf_copy(set->beta, parent->beta, size);
    double *const copies[] = {set->l1,   set->l2,   set->built_l2, set->low,
                              set->high, set->side, set->tolerance};
    const double *const originals[] = {parent->l1,   parent->l2,   parent->built_l2, parent->low,
                                       parent->high, parent->side, parent->tolerance};
    for (size_t a = 0; a < sizeof copies / sizeof *copies; a++)
        memcpy(copies[a], originals[a], size * sizeof(double));
}
