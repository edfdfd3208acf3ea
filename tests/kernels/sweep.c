/* The single-precision sweep of every kernel set, against one lane at a time in double. */
#include "operands.h"

#include <float.h>

enum { ROWS = 20, COORDINATES = 9, MOST_ENTRIES = 13, MASKS = 5 };

/* Every number in a sweep is of order 1, and takes in a few dozen roundings. */
static const double SWEEP_TOLERANCE = 64 * FLT_EPSILON;

typedef struct sweep_operands {
    rf_entry entries[COORDINATES][MOST_ENTRIES];
    rf_entries columns[COORDINATES];
    rf_coordinate coordinates[COORDINATES];
    rf_lanes bounds[2 * COORDINATES], from[COORDINATES], to[COORDINATES];
    rf_lanes residuals[ROWS], sum, masks[MASKS];
    uint8_t mask_of_row[ROWS];
} sweep_operands;

static rf_lanes random_lanes(generator *random, double low, double high)
{
    rf_lanes lanes;
    for (size_t l = 0; l < RF_LANES; l++)
        lanes.lane[l] = (float)random_uniform(random, low, high);
    return lanes;
}

static void draw_coordinate(generator *random, sweep_operands *s, size_t c)
{
    const size_t *rows = random_permutation(random, ROWS);
    s->columns[c] = (rf_entries){s->entries[c], random_between(random, 0, MOST_ENTRIES)};
    for (size_t e = 0; e < s->columns[c].count; e++)
        s->entries[c][e] = (rf_entry){(float)random_uniform(random, -0.5, 0.5), (uint32_t)rows[e]};
    rf_coordinate *x = &s->coordinates[c];
    x->up = random_lanes(random, -0.4, 0.0);
    x->down = random_lanes(random, 0.0, 0.4);
    x->kink = random_lanes(random, -0.5, 0.5);
    x->keep = random_lanes(random, 0.5, 1.0);
    x->inverse = random_lanes(random, 0.5, 1.0);
    x->mean = random_lanes(random, -0.3, 0.3);
    s->bounds[2 * c] = random_lanes(random, -1.0, 0.0);
    s->bounds[2 * c + 1] = random_lanes(random, 0.0, 1.0);
    s->from[c] = random_lanes(random, -1.0, 1.0);
    s->to[c] = random_lanes(random, -1.0, 1.0);
}

static rf_sweep random_sweep(generator *random)
{
    sweep_operands *s = test_allocate(1, sizeof *s);
    for (size_t c = 0; c < COORDINATES; c++)
        draw_coordinate(random, s, c);
    for (size_t m = 0; m < MASKS; m++)
        for (size_t l = 0; l < RF_LANES; l++)
            s->masks[m].lane[l] = random_chance(random, 0.7) ? 1.0F : 0.0F;
    for (size_t i = 0; i < ROWS; i++) {
        s->residuals[i] = random_lanes(random, -1.0, 1.0);
        s->mask_of_row[i] = (uint8_t)random_between(random, 0, MASKS - 1);
    }
    s->sum = random_lanes(random, -1.0, 1.0);
    rf_sweep sweep = {.columns = s->columns,
                      .coordinates = s->coordinates,
                      .from = s->from,
                      .to = s->to,
                      .residuals = s->residuals,
                      .sum = &s->sum,
                      .masks = s->masks,
                      .mask_of_row = s->mask_of_row};
    sweep.count = random_between(random, 1, COORDINATES);
    sweep.order = random_chance(random, 0.5) ? random_permutation(random, COORDINATES) : NULL;
    sweep.bounds = random_chance(random, 0.5) ? s->bounds : NULL;
    sweep.minimises = random_chance(random, 0.7);
    sweep.relaxation = random_chance(random, 0.5) ? 1.0F : 1.5F;
    return sweep;
}

/* What a sweep writes in one lane. */
typedef struct lane_state {
    double to[COORDINATES], residuals[ROWS], sum;
} lane_state;

static lane_state read_lane(const rf_sweep *s, size_t l)
{
    lane_state state = {.sum = s->sum->lane[l]};
    for (size_t c = 0; c < COORDINATES; c++)
        state.to[c] = s->to[c].lane[l];
    for (size_t i = 0; i < ROWS; i++)
        state.residuals[i] = s->residuals[i].lane[l];
    return state;
}

static double minimum(const rf_sweep *s, size_t c, size_t l, const lane_state *state)
{
    const rf_coordinate *x = &s->coordinates[c];
    double pull = -x->mean.lane[l] * state->sum;
    for (size_t e = 0; e < s->columns[c].count; e++)
        pull += s->columns[c].entries[e].value * state->residuals[s->columns[c].entries[e].row];
    const double from = s->from[c].lane[l];
    const double smooth = x->keep.lane[l] * from + x->inverse.lane[l] * pull;
    const double above = from + s->relaxation * (smooth + x->up.lane[l] - from);
    const double below = from + s->relaxation * (smooth + x->down.lane[l] - from);
    const double kink = x->kink.lane[l], best = above > kink ? above : below < kink ? below : kink;
    if (!s->bounds)
        return best;
    return fmin(fmax(best, (double)s->bounds[2 * c].lane[l]), (double)s->bounds[2 * c + 1].lane[l]);
}

static lane_state sweep_lane(const rf_sweep *s, size_t l)
{
    lane_state state = read_lane(s, l);
    for (size_t visit = 0; visit < s->count; visit++) {
        const size_t c = s->order ? s->order[visit] : visit;
        if (s->minimises)
            state.to[c] = minimum(s, c, l, &state);
        const double change = state.to[c] - s->from[c].lane[l];
        state.sum -= change * s->coordinates[c].mean.lane[l];
        for (size_t e = 0; e < s->columns[c].count; e++) {
            const rf_entry entry = s->columns[c].entries[e];
            state.residuals[entry.row] -=
                change * entry.value * s->masks[s->mask_of_row[entry.row]].lane[l];
        }
    }
    return state;
}

static void expect_swept(const rf_kernel_set *kernels, const char *what, const double *actual,
                         const double *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        EXPECT(fabs(actual[i] - expected[i]) <= SWEEP_TOLERANCE, "%s: %s %zu is %.9g, not %.9g",
               kernels->name, what, i, actual[i], expected[i]);
}

static void check_sweep(const rf_kernel_set *kernels, generator *random)
{
    const rf_sweep sweep = random_sweep(random);
    lane_state expected[RF_LANES];
    for (size_t l = 0; l < RF_LANES; l++)
        expected[l] = sweep_lane(&sweep, l);
    kernels->sweep(&sweep);
    for (size_t l = 0; l < RF_LANES; l++) {
        const lane_state actual = read_lane(&sweep, l);
        expect_swept(kernels, "coordinate", actual.to, expected[l].to, COORDINATES);
        expect_swept(kernels, "residual", actual.residuals, expected[l].residuals, ROWS);
        expect_swept(kernels, "sum", &actual.sum, &expected[l].sum, 1);
    }
}

START_TEST(sweep_equals_one_lane_at_a_time)
{
    check_every_set(_i, check_sweep);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sweep kernel");
    add_seeded_test(suite, sweep_equals_one_lane_at_a_time, 30);
    return suite;
}
