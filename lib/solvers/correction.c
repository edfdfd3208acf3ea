#include "solvers/correction.h"

#include "solvers/tableau.h"

enum { HISTORY = 7, MOST_CYCLES = 50, SUMMED_AT_ONCE = 64, SHORT_COLUMN = 24, LOCAL_SWEEPS = 8 };

/* These, and the step that stands out over the mean one, took the fewest sweeps on text-like data.
 */
static const float RELAXATION = 1.3F, LOCAL_RELAXATION = 1.5F;
static const double OUTSTANDING_STEP = 3.5;

/* Single precision cannot tell a smaller rise of the objective from none. */
static const double OBJECTIVE_NOISE = 1e-4;

typedef struct state {
    rf_sweep sweep;
    size_t rows;
    rf_lanes *iterates[HISTORY + 1], *kept_residuals, sum;
    size_t *slow, slow_count;
    bool *is_slow;
} state;

static float weighted_step(const rf_sweep *s, const rf_lanes *weights, size_t c)
{
    float largest = 0.0F;
    for (size_t l = 0; l < RF_LANES; l++) {
        const float step = fabsf(s->to[c].lane[l] - s->from[c].lane[l]) * weights[c].lane[l];
        largest = step > largest ? step : largest;
    }
    return largest;
}

static bool has_settled(const rf_sweep *s, const rf_lanes *weights)
{
    for (size_t c = 0; c < s->count; c++)
        if (weighted_step(s, weights, c) > 1.0F)
            return false;
    return true;
}

/* A few short columns that are nearly dependent hold up all the rest. They stand out by their
 * steps, and cost little to sweep several times for each sweep of the whole. */
static void find_slow(state *s, const rf_lanes *weights)
{
    const rf_sweep *sweep = &s->sweep;
    double total = 0.0;
    for (size_t c = 0; c < sweep->count; c++)
        total += weighted_step(sweep, weights, c);
    const double outstanding = OUTSTANDING_STEP * total / (double)sweep->count;

    s->slow_count = 0;
    for (size_t c = 0; c < sweep->count; c++) {
        s->is_slow[c] |= sweep->columns[c].count <= SHORT_COLUMN
                         && weighted_step(sweep, weights, c) > outstanding;
        s->slow[s->slow_count] = c;
        s->slow_count += s->is_slow[c];
    }
}

static void sweep_all(const state *s)
{
    rf_kernels()->sweep(&s->sweep);
    rf_sweep local = s->sweep;
    local.from = local.to;
    local.order = s->slow;
    local.count = s->slow_count;
    local.relaxation = LOCAL_RELAXATION;
    for (size_t pass = 0; pass < LOCAL_SWEEPS; pass++)
        rf_kernels()->sweep(&local);
}

/* The products of the last steps with each other, for each set. */
static void multiply_steps(const state *s, double products[HISTORY][HISTORY][RF_LANES])
{
    for (size_t first = 0; first < s->sweep.count; first += SUMMED_AT_ONCE) {
        const size_t count = rf_min(SUMMED_AT_ONCE, s->sweep.count - first);
        float steps[HISTORY][SUMMED_AT_ONCE * RF_LANES];
        for (size_t a = 0; a < HISTORY; a++) {
            for (size_t c = 0; c < count; c++)
                for (size_t l = 0; l < RF_LANES; l++)
                    steps[a][c * RF_LANES + l] =
                        s->iterates[a + 1][first + c].lane[l] - s->iterates[a][first + c].lane[l];
            for (size_t b = 0; b <= a; b++) {
                float sums[RF_LANES] = {0};
                for (size_t c = 0; c < count; c++)
                    for (size_t l = 0; l < RF_LANES; l++)
                        sums[l] += steps[a][c * RF_LANES + l] * steps[b][c * RF_LANES + l];
                for (size_t l = 0; l < RF_LANES; l++)
                    products[a][b][l] += sums[l];
            }
        }
    }
}

/* For each set, the weights that add up to 1 and make the shortest combination of the last steps.
 */
static void find_mixture(rf_call *call, const state *s, rf_lanes weights[HISTORY])
{
    double products[HISTORY][HISTORY][RF_LANES] = {0};
    multiply_steps(s, products);
    const rf_arena mark = rf_mark(call);
    const rf_mat gram = rf_mat_new(call, HISTORY + 1, HISTORY + 1, false);
    rf_tableau t = rf_tableau_new(call, HISTORY + 1, false);
    for (size_t l = 0; l < RF_LANES; l++) {
        for (size_t a = 0; a < HISTORY; a++) {
            for (size_t b = 0; b <= a; b++)
                rf_row(gram, a).hi[b] = products[a][b][l] * (a == b ? 1.0 + 1e-6 : 1.0);
            rf_row(gram, HISTORY).hi[a] = 1.0;
        }
        rf_tableau_reset(&t, gram, HISTORY + 1, NULL);
        for (size_t a = 0; a < HISTORY && rf_tableau_fetch(&t, a).hi > 0.0; a++)
            rf_tableau_pivot(&t, a);
        const double total = -rf_tableau_fetch(&t, HISTORY).hi;
        const bool found = rf_tableau_is_active(&t, HISTORY - 1) && total > 0.0 && isfinite(total);
        for (size_t a = 0; a < HISTORY; a++)
            weights[a].lane[l] = found ? (float)(t.column.hi[a] / total) : 0.0F;
    }
    rf_rewind(call, mark);
}

/* Less its value at no change. */
static void objective(const state *s, const rf_lanes *change, double values[RF_LANES])
{
    for (size_t l = 0; l < RF_LANES; l++)
        values[l] = -0.5 * s->sum.lane[l] * s->sum.lane[l];
    for (size_t i = 0; i < s->rows; i++)
        for (size_t l = 0; l < RF_LANES; l++)
            values[l] += 0.5F * s->sweep.residuals[i].lane[l] * s->sweep.residuals[i].lane[l];
    for (size_t c = 0; c < s->sweep.count; c++) {
        const rf_coordinate *x = &s->sweep.coordinates[c];
        for (size_t l = 0; l < RF_LANES; l++) {
            const float at = change[c].lane[l], kink = x->kink.lane[l];
            const float above = (at > kink ? at : kink) - (kink < 0.0F ? 0.0F : kink),
                        below = at - above;
            values[l] += (0.5F * (1.0F - x->keep.lane[l]) * at * at - x->up.lane[l] * above
                          - x->down.lane[l] * below)
                         / x->inverse.lane[l];
        }
    }
}

/* The mixture of the last iterates, stopped at the kinks, becomes the first. */
static void mix(const state *s, const rf_lanes weights[HISTORY])
{
    const rf_lanes *last = s->iterates[HISTORY], *bounds = s->sweep.bounds;
    for (size_t c = 0; c < s->sweep.count; c++) {
        rf_lanes mixed = last[c];
        for (size_t a = 0; a + 1 < HISTORY; a++)
            for (size_t l = 0; l < RF_LANES; l++)
                mixed.lane[l] +=
                    weights[a].lane[l] * (s->iterates[a + 1][c].lane[l] - last[c].lane[l]);
        const rf_lanes kink = s->sweep.coordinates[c].kink, now = last[c];
        for (size_t l = 0; l < RF_LANES; l++)
            mixed.lane[l] = (mixed.lane[l] - kink.lane[l]) * (now.lane[l] - kink.lane[l]) > 0.0F
                                ? mixed.lane[l]
                                : kink.lane[l];
        for (size_t l = 0; bounds && l < RF_LANES; l++)
            mixed.lane[l] =
                fminf(fmaxf(mixed.lane[l], bounds[2 * c].lane[l]), bounds[2 * c + 1].lane[l]);
        s->iterates[0][c] = mixed;
    }
}

static void extrapolate(rf_call *call, state *s)
{
    rf_lanes weights[HISTORY];
    double before[RF_LANES], after[RF_LANES];
    const rf_lanes kept_sum = s->sum;
    find_mixture(call, s, weights);
    mix(s, weights);
    objective(s, s->iterates[HISTORY], before);
    memcpy(s->kept_residuals, s->sweep.residuals, s->rows * sizeof(rf_lanes));
    rf_sweep jump = s->sweep;
    jump.minimises = false;
    jump.from = s->iterates[HISTORY];
    jump.to = s->iterates[0];
    rf_kernels()->sweep(&jump);
    objective(s, s->iterates[0], after);
    for (size_t l = 0; l < RF_LANES; l++) {
        if (after[l] <= before[l] + OBJECTIVE_NOISE * fabs(before[l]))
            continue;
        for (size_t c = 0; c < s->sweep.count; c++)
            s->iterates[0][c].lane[l] = s->iterates[HISTORY][c].lane[l];
        for (size_t i = 0; i < s->rows; i++)
            s->sweep.residuals[i].lane[l] = s->kept_residuals[i].lane[l];
        s->sum.lane[l] = kept_sum.lane[l];
    }
}

regfit_status rf_correct(rf_call *call, const rf_corrector *corrector, rf_sweep sweep,
                         const rf_lanes *weights, rf_lanes *change)
{
    const rf_arena mark = rf_mark(call);
    state s = {.sweep = sweep,
               .rows = corrector->rows,
               .kept_residuals = RF_NEW(call, rf_lanes, corrector->rows)};
    s.sweep.residuals = RF_ZEROS(call, rf_lanes, s.rows);
    s.sweep.sum = &s.sum;
    s.slow = RF_NEW(call, size_t, sweep.count);
    s.is_slow = RF_ZEROS(call, bool, sweep.count);
    s.sweep.masks = corrector->masks;
    s.sweep.mask_of_row = corrector->mask_of_row;
    s.sweep.minimises = true;
    /* Few columns among many rows are nearly orthogonal, and then plain steps are best. */
    s.sweep.relaxation =
        1.0F
        + (RELAXATION - 1.0F) * (float)rf_smaller(2.0 * (double)sweep.count / (double)s.rows, 1.0);
    for (size_t a = 0; a <= HISTORY; a++)
        s.iterates[a] =
            a ? RF_NEW(call, rf_lanes, sweep.count) : RF_ZEROS(call, rf_lanes, sweep.count);
    for (size_t step = 0; step < (size_t)MOST_CYCLES * HISTORY; step++) {
        if (step > 0 && step % HISTORY == 0) {
            extrapolate(call, &s);
            RF_TRY(rf_poll(call));
        }
        s.sweep.from = s.iterates[step % HISTORY];
        s.sweep.to = s.iterates[step % HISTORY + 1];
        sweep_all(&s);
        if (step % HISTORY == HISTORY - 1 || step == 1)
            find_slow(&s, weights);
        if (has_settled(&s.sweep, weights))
            break;
    }
    memcpy(change, s.sweep.to, sweep.count * sizeof *change);
    rf_rewind(call, mark);
    return REGFIT_OK;
}
