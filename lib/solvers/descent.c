#include "solvers/descent.h"

#include "core/random.h"
#include "solvers/active_set.h"

#include <float.h>

/* The first is the promise, with room to spare. */
static const double L1_TOLERANCE = 8e-8, L2_TOLERANCE = 1e-10, ROUNDING = 16 * DBL_EPSILON;

/* Settling the coefficients that are in the model is wasted while others are this far from in. */
static const double INNER_GAIN = 1e-2;

enum { HISTORY = 5, MOST_SWEEPS = 20000, FINGERPRINT_BITS = 34 };

typedef struct state {
    rf_descent *d;
    rf_residual r;
    double *inverse_curvature, *inverse_tolerance;
    size_t *moving, moving_count;   /* the coefficients that are off their kinks */
    rf_mat betas, residuals, steps; /* of the last sweeps */
    double sums[HISTORY + 1];
    size_t sweeps;
} state;

static uint64_t fingerprint(const rf_descent *d, size_t c, const rf_residual *probe)
{
    const double print = fabs(rf_packed_dot(&d->packed.columns[c], probe)) / d->l1[c];
    uint64_t bits = 0;
    memcpy(&bits, &print, sizeof bits);
    return (bits >> (DBL_MANT_DIG - FINGERPRINT_BITS)) + 1;
}

void rf_descent_find_twins(rf_call *call, rf_descent *d)
{
    const rf_packed *packed = &d->packed;
    const rf_arena mark = rf_mark(call);
    rf_residual probe = {rf_doubles(call, packed->rows), 0.0};
    rf_random random = {0};
    for (size_t i = 0; i < packed->rows; i++) {
        probe.values[i] = (double)(rf_random_next(&random) >> 11) * 0x1p-53 - 0.5;
        probe.sum += packed->root_weights[i] * probe.values[i];
    }
    const size_t slots = (size_t)4 << ilogb((double)packed->count + 1.0);
    uint64_t *seen = RF_ZEROS(call, uint64_t, slots);
    for (size_t c = 0; c < packed->count; c++) {
        d->is_twin[c] = false;
        if (d->l1[c] == 0.0 || d->l2[c] > 0.0 || isfinite(d->lower[c]) || isfinite(d->upper[c]))
            continue;
        const uint64_t print = fingerprint(d, c, &probe);
        size_t slot = (size_t)rf_random_next(&(rf_random){print}) & (slots - 1);
        while (seen[slot] && seen[slot] != print)
            slot = (slot + 1) & (slots - 1);
        d->is_twin[c] = seen[slot] == print && d->beta[c] == 0.0;
        seen[slot] = print;
    }
    rf_rewind(call, mark);
}

/* Minimises over one coefficient. Returns how many tolerances its gradient was off. */
static inline double update(state *s, size_t c)
{
    rf_descent *d = s->d;
    const rf_packed_column *x = &d->packed.columns[c];
    const double pull = rf_packed_dot(x, &s->r) + d->square[c] * d->beta[c];
    const double shrunk =
        copysign(rf_larger(fabs(pull) - d->l1[c], 0.0), pull) * s->inverse_curvature[c];
    const double beta = rf_smaller(rf_larger(shrunk, d->lower[c]), d->upper[c]) + 0.0,
                 change = beta - d->beta[c];
    if (change == 0.0)
        return 0.0;
    d->beta[c] = beta;
    rf_packed_add(&d->packed, x, -change, &s->r);
    return fabs(change) * (d->square[c] + d->l2[c]) * s->inverse_tolerance[c];
}

static bool is_off_kinks(const rf_descent *d, size_t c)
{
    return (d->beta[c] != 0.0 || d->l1[c] == 0.0) && d->beta[c] > d->lower[c]
           && d->beta[c] < d->upper[c];
}

/* Recomputes the residual, and lists what must move. Returns the worst violation, in tolerances. */
static double check(state *s)
{
    rf_descent *d = s->d;
    double terms = d->y_norm, worst = 0.0;
    for (size_t c = 0; c < d->packed.count; c++)
        terms += d->beta[c] != 0.0 ? fabs(d->beta[c]) * sqrt(d->square[c]) : 0.0;
    rf_packed_residual(&d->packed, d->beta, &s->r);
    s->moving_count = 0;
    d->kkt_residual = 0.0;
    for (size_t c = 0; c < d->packed.count; c++) {
        const double beta = d->beta[c], floor = ROUNDING * terms * sqrt(d->square[c]);
        const double gradient = rf_packed_dot(&d->packed.columns[c], &s->r) - d->l2[c] * beta;
        const double up = beta < d->upper[c] ? gradient - rf_slope(d->l1[c], beta, 1.0) : 0.0;
        const double down = beta > d->lower[c] ? rf_slope(d->l1[c], beta, -1.0) - gradient : 0.0;
        const double violation = d->square[c] > 0.0 ? rf_larger(rf_larger(up, down), 0.0) : 0.0;
        s->inverse_tolerance[c] =
            1.0
            / (L1_TOLERANCE * d->l1[c] + L2_TOLERANCE * d->l2[c] * fabs(beta) + floor + DBL_MIN);
        worst = rf_larger(worst, violation * s->inverse_tolerance[c]);
        if (violation - floor > d->kkt_residual * d->l1[c] && d->l1[c] > 0.0)
            d->kkt_residual = (violation - floor) / d->l1[c];
        if (d->square[c] > 0.0 && !d->is_twin[c]
            && (is_off_kinks(d, c) || violation * s->inverse_tolerance[c] > 0.5))
            s->moving[s->moving_count++] = c;
    }
    return worst;
}

static void remember(state *s, size_t slot)
{
    double *betas = rf_row(s->betas, slot).hi;
    for (size_t m = 0; m < s->moving_count; m++)
        betas[m] = s->d->beta[s->moving[m]];
    memset(betas + s->moving_count, 0,
           (rf_padded(s->moving_count) - s->moving_count) * sizeof *betas);
    rf_copy(rf_row(s->residuals, slot), rf_plain(s->r.values), s->d->packed.rows);
    s->sums[slot] = s->r.sum;
}

static double objective(const state *s, const double *betas, const rf_residual *r)
{
    double value = 0.5 * rf_residual_square(&s->d->packed, r);
    for (size_t m = 0; m < s->moving_count; m++)
        value += (s->d->l1[s->moving[m]] + 0.5 * s->d->l2[s->moving[m]] * fabs(betas[m]))
                 * fabs(betas[m]);
    return value;
}

/* The weights, adding up to 1, that make the shortest combination of the last steps. */
static bool mixing_weights(rf_call *call, const state *s, rf_vec weights)
{
    const rf_arena mark = rf_mark(call);
    const rf_mat gram = rf_mat_new(call, HISTORY + 1, HISTORY + 1, false);
    for (size_t a = 0; a < HISTORY; a++) {
        const rf_vec step = rf_row(s->steps, a);
        rf_copy(step, rf_row(s->betas, a + 1), s->moving_count);
        rf_add_scaled(step, rf_dd_of(-1.0), rf_row(s->betas, a), s->moving_count);
        for (size_t b = 0; b <= a; b++)
            rf_row(gram, a).hi[b] = rf_dot(step, rf_row(s->steps, b), s->moving_count).hi
                                    * (a == b ? 1.0 + 1e-12 : 1.0);
        rf_row(gram, HISTORY).hi[a] = 1.0;
    }
    rf_tableau t = rf_tableau_new(call, HISTORY + 1, false);
    rf_tableau_reset(&t, gram, HISTORY + 1, NULL);
    for (size_t a = 0; a < HISTORY && rf_tableau_fetch(&t, a).hi > 0.0; a++)
        rf_tableau_pivot(&t, a);
    const double total = -rf_tableau_fetch(&t, HISTORY).hi;
    for (size_t a = 0; a < HISTORY; a++)
        weights.hi[a] = rf_tableau_is_active(&t, a) ? t.column.hi[a] / total : 0.0;
    const bool found = rf_tableau_is_active(&t, HISTORY - 1) && total > 0.0 && isfinite(total);
    rf_rewind(call, mark);
    return found;
}

/* Jumps to the mixture of the last iterates, stopped at the kinks, unless that is worse. */
static void extrapolate(rf_call *call, state *s)
{
    rf_descent *d = s->d;
    double weights[RF_LANES] = {0};
    if (!mixing_weights(call, s, rf_plain(weights)))
        return;
    const rf_vec betas = rf_row(s->betas, 0);
    rf_residual r = {rf_row(s->residuals, 0).hi, 0.0};
    rf_zero(betas, s->moving_count);
    rf_zero(rf_plain(r.values), d->packed.rows);
    rf_combine(betas, 1.0, rf_plain(weights), rf_corner(s->betas, 1, 0), s->moving_count, HISTORY);
    rf_combine(rf_plain(r.values), 1.0, rf_plain(weights), rf_corner(s->residuals, 1, 0),
               d->packed.rows, HISTORY);
    for (size_t a = 0; a < HISTORY; a++)
        r.sum += weights[a] * s->sums[a + 1];
    for (size_t m = 0; m < s->moving_count; m++) {
        const size_t c = s->moving[m];
        const bool crosses = betas.hi[m] * d->beta[c] <= 0.0 && d->l1[c] > 0.0;
        const double stopped =
            rf_smaller(rf_larger(crosses ? 0.0 : betas.hi[m], d->lower[c]), d->upper[c]);
        if (stopped != betas.hi[m])
            rf_packed_add(&d->packed, &d->packed.columns[c], betas.hi[m] - stopped, &r);
        betas.hi[m] = stopped;
    }
    if (!(objective(s, betas.hi, &r)
          <= objective(s, rf_row(s->betas, HISTORY).hi, &s->r) * (1.0 + 64 * DBL_EPSILON)))
        return;
    for (size_t m = 0; m < s->moving_count; m++)
        d->beta[s->moving[m]] = betas.hi[m];
    rf_copy(rf_plain(s->r.values), rf_plain(r.values), d->packed.rows);
    s->r.sum = r.sum;
}

static regfit_status settle(rf_call *call, state *s, double goal)
{
    for (;;) {
        remember(s, 0);
        for (size_t slot = 1; slot <= HISTORY; slot++) {
            double worst = 0.0;
            for (size_t m = 0; m < s->moving_count; m++)
                worst = rf_larger(worst, update(s, s->moving[m]));
            if (++s->sweeps > MOST_SWEEPS)
                return RF_IMPRECISE;
            if (worst <= goal)
                return REGFIT_OK;
            remember(s, slot);
        }
        extrapolate(call, s);
        RF_TRY(rf_poll(call));
    }
}

regfit_status rf_descent_solve(rf_call *call, rf_descent *d)
{
    const size_t count = d->packed.count, rows = d->packed.rows;
    const rf_arena mark = rf_mark(call);
    state s = {.d = d,
               .r = {rf_doubles(call, rows), 0.0},
               .inverse_curvature = RF_NEW(call, double, count),
               .inverse_tolerance = RF_NEW(call, double, count),
               .moving = RF_NEW(call, size_t, count),
               .betas = rf_mat_reserve(call, HISTORY + 1, count, false),
               .residuals = rf_mat_reserve(call, HISTORY + 1, rows, false),
               .steps = rf_mat_reserve(call, HISTORY, count, false)};
    for (size_t c = 0; c < count; c++)
        s.inverse_curvature[c] = d->square[c] > 0.0 ? 1.0 / (d->square[c] + d->l2[c]) : 0.0;
    double previous = INFINITY;
    for (double worst = 0.0; (worst = check(&s)) > 1.0; previous = worst) {
        /* A twin that stays in violation only looked like one. */
        if (worst >= previous * (1.0 - 1e-6) && worst <= previous * (1.0 + 1e-6))
            memset(d->is_twin, 0, count * sizeof *d->is_twin);
        RF_TRY(settle(call, &s, rf_larger(INNER_GAIN * worst, 0.5)));
    }
    rf_rewind(call, mark);
    return REGFIT_OK;
}
