#include "solvers/descent.h"

#include "solvers/active_set.h"

#include <float.h>

/* The first is the promise, with room to spare. */
static const double L1_TOLERANCE = 8e-8, L2_TOLERANCE = 1e-10, ROUNDING = 16 * DBL_EPSILON;

/* How much of the error a correction is to leave: more than single precision could do, since
 * features that it leaves out may need to move by then. */
static const double CORRECTION_GAIN = 1e-4;

/* A feature takes part if its room to spare is under this fraction of the worst violation. */
static const double NEAR_VIOLATION = 0.3;

/* Far beyond any scaled step. */
static const double FLOAT_RANGE = 1e15;

enum { MOST_STALLS = 6, MOST_CORRECTIONS = 200 };

typedef struct assessment {
    rf_mat gradients, tolerances;
    size_t *moving, moving_count;
    double worst[RF_LANES]; /* violation, in tolerances */
    double unit[RF_LANES];  /* the largest violation for a column of length 1 */
} assessment;

void rf_descent_cross(const rf_descent *d, size_t c, rf_mat vectors, double *out)
{
    const rf_packed_column *x = &d->packed.columns[c];
    rf_kernels()->sparse_combine(x->values, x->rows ? x->rows : d->all_rows, x->count, vectors,
                                 RF_LANES, out);
}

void rf_descent_restrict(const rf_descent *d, rf_mat vectors)
{
    const double *roots = d->packed.root_weights;
    double means[RF_LANES] = {0};
    for (size_t i = 0; d->centered && i < d->packed.rows; i++) {
        const float *mask = d->corrector.masks[d->corrector.mask_of_row[i]].lane;
        for (size_t s = 0; s < RF_LANES; s++)
            means[s] += mask[s] * roots[i] * rf_row(vectors, i).hi[s];
    }
    for (size_t s = 0; s < d->sets; s++)
        means[s] /= d->weights[s];
    for (size_t i = 0; i < d->packed.rows; i++) {
        const float *mask = d->corrector.masks[d->corrector.mask_of_row[i]].lane;
        double *restrict row = rf_row(vectors, i).hi;
        for (size_t s = 0; s < RF_LANES; s++)
            row[s] = mask[s] * (row[s] - roots[i] * means[s]);
    }
}

/* Returns the negated residuals, and adds up the size of the terms in them. */
static rf_mat find_excess(rf_call *call, const rf_descent *d, double terms[RF_LANES])
{
    const rf_mat excess = rf_mat_reserve(call, d->packed.rows, RF_LANES, false);
    for (size_t i = 0; i < d->packed.rows; i++)
        for (size_t s = 0; s < RF_LANES; s++)
            rf_row(excess, i).hi[s] = -d->packed.y[i];
    memcpy(terms, d->y_norms, sizeof d->y_norms);
    for (size_t c = 0; c < d->count; c++) {
        const rf_packed_column *x = &d->packed.columns[c];
        const double *beta = rf_row(d->beta, c).hi;
        double size = 0.0;
        for (size_t s = 0; s < RF_LANES; s++) {
            terms[s] += fabs(beta[s]) * rf_row(d->norms, c).hi[s];
            size += fabs(beta[s]);
        }
        if (size > 0.0)
            rf_kernels()->sparse_spread(x->values, x->rows ? x->rows : d->all_rows, x->count, beta,
                                        RF_LANES, excess);
    }
    rf_descent_restrict(d, excess);
    return excess;
}

/* Negative where the gradient has room to spare. */
static double violation_of(const rf_descent *d, size_t c, size_t s, double gradient)
{
    const double beta = rf_row(d->beta, c).hi[s], l1 = rf_row(d->l1, c).hi[s];
    const double up = gradient - copysign(l1, beta), down = -copysign(l1, 0.0 - beta) - gradient;
    if (!d->lower)
        return rf_larger(up, down);
    return rf_larger(beta < d->upper[c] ? up : -INFINITY, beta > d->lower[c] ? down : -INFINITY);
}

static void assess(rf_call *call, rf_descent *d, assessment *a)
{
    const rf_arena mark = rf_mark(call);
    double terms[RF_LANES], *margins = RF_NEW(call, double, d->count), largest = 0.0;
    const rf_mat excess = find_excess(call, d, terms);
    for (size_t s = 0; s < RF_LANES; s++)
        a->worst[s] = a->unit[s] = d->kkt_residuals[s] = 0.0;
    for (size_t c = 0; c < d->count; c++) {
        double products[RF_LANES] = {0}, margin = INFINITY;
        rf_descent_cross(d, c, excess, products);
        for (size_t s = 0; s < d->sets; s++) {
            const double beta = rf_row(d->beta, c).hi[s], l1 = rf_row(d->l1, c).hi[s],
                         norm = rf_row(d->norms, c).hi[s];
            const double ridge = rf_row(d->l2, c).hi[s] * beta, floor = ROUNDING * terms[s] * norm;
            const double gradient = rf_row(a->gradients, c).hi[s] = -products[s] - ridge;
            const double tolerance = rf_row(a->tolerances, c).hi[s] =
                L1_TOLERANCE * l1 + L2_TOLERANCE * fabs(ridge) + floor;
            const double violation = norm > 0.0 ? violation_of(d, c, s, gradient) : -INFINITY;
            if (!(violation <= a->worst[s] * tolerance))
                a->worst[s] = violation / tolerance;
            if (violation - floor > d->kkt_residuals[s] * l1 && l1 > 0.0)
                d->kkt_residuals[s] = (violation - floor) / l1;
            a->unit[s] = rf_larger(a->unit[s], violation * d->corrector.scales[c]);
            margin = rf_smaller(margin, -violation);
        }
        margins[c] = margin * d->corrector.scales[c];
    }
    for (size_t s = 0; s < d->sets; s++)
        largest = rf_larger(largest, a->unit[s]);
    a->moving_count = 0;

    for (size_t c = 0; c < d->count; c++) {
        a->moving[a->moving_count] = c;
        a->moving_count += margins[c] <= NEAR_VIOLATION * largest;
    }
    rf_rewind(call, mark);
}

static float narrowed(double value)
{
    return (float)rf_smaller(rf_larger(value, -FLOAT_RANGE), FLOAT_RANGE);
}

/* One feature's part of the correction, in steps of `unit` for its column scaled to length 1. */
static void describe(const rf_descent *d, const assessment *a, size_t c, const double *per_unit,
                     const double *goals, rf_coordinate *x, rf_lanes *bounds, rf_lanes *weights)
{
    const double scale = d->corrector.scales[c];
    for (size_t s = 0; s < RF_LANES; s++) {
        const double norm = rf_row(d->norms, c).hi[s] * scale, beta = rf_row(d->beta, c).hi[s];
        const bool moves = s < d->sets && norm > 0.0 && a->unit[s] > 0.0 && !(d->twins[c] >> s & 1);
        if (!moves) {
            x->up.lane[s] = (float)-FLOAT_RANGE;
            x->down.lane[s] = (float)FLOAT_RANGE;
            x->inverse.lane[s] = 1.0F;
            continue;
        }
        const double curvature = norm * norm + rf_row(d->l2, c).hi[s] * scale * scale,
                     inverse = 1.0 / curvature;
        const double to_step = scale * per_unit[s] * inverse, per_beta = per_unit[s] / scale;
        const double gradient = rf_row(a->gradients, c).hi[s], l1 = rf_row(d->l1, c).hi[s];
        x->up.lane[s] = narrowed((gradient - l1) * to_step);
        x->down.lane[s] = narrowed((gradient + l1) * to_step);
        x->kink.lane[s] = narrowed(-beta * per_beta);
        x->keep.lane[s] = (float)(norm * norm * inverse);
        x->inverse.lane[s] = narrowed(rf_larger(inverse, 1.0 / FLOAT_RANGE));
        x->mean.lane[s] = (float)(rf_row(d->means, c).hi[s] * sqrt(d->weights[s]) * scale);
        weights->lane[s] = narrowed(
            1.0 / rf_larger(goals[s] * rf_row(a->tolerances, c).hi[s] * to_step, 4 * FLT_EPSILON));
        if (bounds) {
            bounds[0].lane[s] = narrowed((d->lower[c] - beta) * per_beta);
            bounds[1].lane[s] = narrowed((d->upper[c] - beta) * per_beta);
        }
    }
}

/* A step to a kink lands on it exactly. */
static double corrected(const rf_descent *d, size_t c, size_t s, double unit, float change,
                        const rf_coordinate *x, const rf_lanes *bounds)
{
    const double beta = rf_row(d->beta, c).hi[s];
    if (change == 0.0F)
        return beta;
    const double moved =
        change == x->kink.lane[s] ? 0.0 : beta + change * unit * d->corrector.scales[c];
    if (!bounds)
        return moved;
    return change <= bounds[0].lane[s] || moved < d->lower[c]   ? d->lower[c]
           : change >= bounds[1].lane[s] || moved > d->upper[c] ? d->upper[c]
                                                                : moved;
}

static regfit_status correct(rf_call *call, rf_descent *d, const assessment *a)
{
    const size_t count = a->moving_count;
    const rf_arena mark = rf_mark(call);
    rf_entries *columns = RF_NEW(call, rf_entries, count);
    rf_coordinate *coordinates = RF_ZEROS(call, rf_coordinate, count);
    rf_lanes *bounds = d->lower ? RF_ZEROS(call, rf_lanes, 2 * count) : NULL;
    rf_lanes *weights = RF_ZEROS(call, rf_lanes, count), *change = RF_NEW(call, rf_lanes, count);
    double per_unit[RF_LANES], goals[RF_LANES];
    for (size_t s = 0; s < RF_LANES; s++) {
        per_unit[s] = 1.0 / a->unit[s];
        goals[s] = rf_larger(CORRECTION_GAIN * a->worst[s], 1.0);
    }
    for (size_t m = 0; m < count; m++) {
        columns[m] = d->corrector.columns[a->moving[m]];
        describe(d, a, a->moving[m], per_unit, goals, &coordinates[m],
                 bounds ? &bounds[2 * m] : NULL, &weights[m]);
    }
    RF_TRY(rf_correct(
        call, &d->corrector,
        (rf_sweep){
            .count = count, .columns = columns, .coordinates = coordinates, .bounds = bounds},
        weights, change));
    for (size_t m = 0; m < count; m++)
        for (size_t s = 0; s < d->sets; s++) {
            if (!isfinite(change[m].lane[s]))
                return RF_IMPRECISE;
            rf_row(d->beta, a->moving[m]).hi[s] =
                corrected(d, a->moving[m], s, a->unit[s], change[m].lane[s], &coordinates[m],
                          bounds ? &bounds[2 * m] : NULL);
        }
    rf_rewind(call, mark);
    return REGFIT_OK;
}

regfit_status rf_descent_solve(rf_call *call, rf_descent *d)
{
    const rf_arena mark = rf_mark(call);
    assessment a = {.gradients = rf_mat_reserve(call, d->count, RF_LANES, false),
                    .tolerances = rf_mat_reserve(call, d->count, RF_LANES, false),
                    .moving = RF_NEW(call, size_t, d->count)};
    double best = INFINITY;
    for (size_t corrections = 0, stalls = 0; corrections < MOST_CORRECTIONS && stalls < MOST_STALLS;
         corrections++) {
        assess(call, d, &a);
        double worst = 0.0;
        for (size_t s = 0; s < d->sets; s++)
            worst = isnan(worst) ? worst : rf_larger(worst, a.worst[s]);
        if (worst <= 1.0) {
            rf_rewind(call, mark);
            return REGFIT_OK;
        }
        stalls = worst < 0.5 * best ? 0 : stalls + 1;
        best = stalls ? best : worst;
        /* A twin that stays in violation only looked like one. */
        if (stalls == MOST_STALLS / 2)
            memset(d->twins, 0, d->count);
        RF_TRY(correct(call, d, &a));
    }
    return RF_IMPRECISE;
}
