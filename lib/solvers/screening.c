/* LASSO paths on too many features for a Gram. Each training set solves a few lambdas ahead on its
 * working set. One product X'R then gives every feature's gradient for all those solutions of all
 * the sets: it proves a solution optimal or shows what it lacks, and predicts the next working set.
 */
#include "core/threads.h"
#include "solvers/working_set.h"

#include <float.h>

/* A feature's urgency is its gradient over the one at which it would enter the model. */
static const double JOINING_URGENCY = 0.93, STAYING_URGENCY = 0.85;

/* A feature this close to entering may be the earlier twin of one that has, so it must be a member.
 */
static const double ENTERING_URGENCY = 1.0 - 1e-6;

static const double ROUNDING = 8 * DBL_EPSILON;

enum {
    /* Solutions to a scan: enough that its arithmetic outweighs reading X. */
    SCANNED_TOGETHER = 32,
    FEWEST_AHEAD = 3,

    FEWEST_NEWCOMERS = 48,
    URGENCY_BINS = 2048
};

typedef struct walker {
    rf_working_set working;
    size_t next, ahead; /* the first lambda not yet accepted, and how many are being tried */
    size_t column;      /* of the first of those, in the scan */
    double *doubt;      /* the rounding error of each feature's gradient */
    double *earlier;    /* the gradients at `earlier_lambda` */
    double earlier_lambda;
    double *urgency;
    bool is_waiting; /* for a team to descend with */
    rf_mat residuals;
    double offsets[RF_MOST_AHEAD];
} walker;

typedef struct walk {
    const rf_problem *problem;
    rf_lambdas lambdas;
    rf_sink sink;
    walker *walkers;
    size_t count, ahead;
    rf_mat weighted, gradients;
    walker *waiting[RF_SETS_IN_HAND];
    size_t waiting_count, teams;
} walk;

/* A penalised feature is taken in if it may be past its threshold, an unpenalised one if it is. */
static double urgency_of(const walk *w, const walker *self, size_t j, double gradient,
                         double lambda)
{
    const double pull = rf_pull(&w->problem->objective, j, gradient),
                 l1 = lambda * self->working.penalty.l1[j];
    if (self->working.training->square[j] == 0.0)
        return 0.0;
    return l1 > 0.0 ? (pull + self->doubt[j]) / l1 : pull / (self->doubt[j] + DBL_MIN);
}

/* How many of the solutions just tried are optimal among all the features. */
static size_t count_optimal(const walk *w, const walker *self)
{
    const double *lambdas = w->lambdas.values + self->next, *l1 = self->working.penalty.l1;
    size_t optimal = self->ahead;
    for (size_t j = 0; j < w->problem->design.features; j++) {
        const double *gradients = rf_row(w->gradients, j).hi + self->column;
        for (size_t k = 0; k < optimal; k++)
            if (fabs(gradients[k]) + self->doubt[j] >= ENTERING_URGENCY * lambdas[k] * l1[j]
                && !self->working.is_member[j]
                && urgency_of(w, self, j, gradients[k], lambdas[k]) > ENTERING_URGENCY)
                optimal = k;
    }
    return optimal;
}

static void hand_over(rf_call *call, const walk *w, const walker *self, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        const rf_solution solution = {(size_t)(self - w->walkers),
                                      self->next + k,
                                      self->working.training,
                                      self->working.count,
                                      self->working.members,
                                      rf_corner(self->working.coefficients, 0, k),
                                      rf_corner(self->residuals, 0, k),
                                      self->offsets[k],
                                      self->working.kkt_residuals[k]};
        w->sink.take(call, w->sink.user, &solution);
    }
}

/* Gradients move along straight lines between changes of the non-zeros (Larsson and Wallin, 2022),
 * so the last two are carried on to the last lambda of the coming round. */
static void predict_urgency(const walk *w, walker *self, size_t accepted, double coming)
{
    const double *lambdas = w->lambdas.values + self->next;
    const size_t last = self->ahead - 1;
    const double before = last > 0 ? lambdas[last - 1] : self->earlier_lambda;
    const double reach =
        before > lambdas[last]
            ? rf_smaller((lambdas[last] - coming) / (before - lambdas[last]), RF_MOST_AHEAD)
            : 0.0;
    for (size_t j = 0; j < w->problem->design.features; j++) {
        const double *gradients = rf_row(w->gradients, j).hi + self->column;
        const double change = gradients[last] - (last > 0 ? gradients[last - 1] : self->earlier[j]);
        double urgency = urgency_of(w, self, j, gradients[last] + reach * change, coming);
        for (size_t k = rf_min(accepted, last); k <= last; k++)
            urgency = rf_larger(urgency, urgency_of(w, self, j, gradients[k], lambdas[k]));
        self->urgency[j] = urgency;
        self->earlier[j] = gradients[last];
    }
    self->earlier_lambda = lambdas[last];
}

/* Bins of equal ratio, about 1%, from the joining urgency up. */
static size_t bin_of(double urgency)
{
    const double ratio = urgency / JOINING_URGENCY, one = 1.0;
    uint64_t bits = 0, first = 0;
    memcpy(&bits, &ratio, sizeof bits);
    memcpy(&first, &one, sizeof first);
    return ratio < 1.0 ? 0
                       : rf_min((size_t)((bits - first) >> (DBL_MANT_DIG - 7)), URGENCY_BINS - 1);
}

/* The working set at most doubles, since the most urgent features often explain the others away. */
static void choose_members(rf_call *call, const walk *w, walker *self, bool may_shrink)
{
    rf_working_set *working = &self->working;
    const size_t features = w->problem->design.features;
    size_t *bins = RF_ZEROS(call, size_t, URGENCY_BINS), members = 0;
    for (size_t j = 0; j < features; j++) {
        const bool stays =
            working->is_member[j] && (!may_shrink || self->urgency[j] >= STAYING_URGENCY);
        working->is_member[j] = stays || working->beta[j] != 0.0;
        members += working->is_member[j];
        if (self->urgency[j] >= JOINING_URGENCY && !working->is_member[j])
            bins[bin_of(self->urgency[j])]++;
    }
    size_t lowest = URGENCY_BINS;
    for (size_t joining = 0; lowest > 0 && joining < rf_max(members, FEWEST_NEWCOMERS);)
        joining += bins[--lowest];
    for (size_t j = 0; j < features; j++)
        if (self->urgency[j] >= JOINING_URGENCY && bin_of(self->urgency[j]) >= lowest)
            working->is_member[j] = true;
}

static regfit_status solve_round(rf_call *call, const walk *w, walker *const *team, size_t count)
{
    rf_working_set *sets[RF_LANES] = {0};
    for (size_t s = 0; s < count; s++)
        sets[s] = &team[s]->working;
    RF_TRY(rf_working_sets_solve(call, sets, count));
    for (size_t s = 0; s < count; s++) {
        rf_arena *outer = rf_switch_arena(call, &sets[s]->round);
        team[s]->residuals = rf_column_residuals(
            call, w->problem, sets[s]->training, sets[s]->members, sets[s]->count,
            sets[s]->coefficients, team[s]->ahead, team[s]->offsets);
        rf_switch_arena(call, outer);
    }
    return REGFIT_OK;
}

static regfit_status try_ahead(rf_call *call, const walk *w, walker *self)
{
    self->working.lambdas = (rf_lambdas){w->lambdas.values + self->next, self->ahead};
    self->is_waiting = rf_working_set_needs_descent(&self->working);
    return self->is_waiting ? REGFIT_OK : solve_round(call, w, &self, 1);
}

static regfit_status run_team(rf_call *call, void *argument, size_t team)
{
    const walk *w = argument;
    const size_t first = rf_part_start(w->waiting_count, team, w->teams);
    return solve_round(call, w, w->waiting + first,
                       rf_part_start(w->waiting_count, team + 1, w->teams) - first);
}

static regfit_status run_teams(rf_call *call, walk *w, size_t threads)
{
    w->waiting_count = 0;
    for (walker *self = w->walkers; self < w->walkers + w->count; self++) {
        if (self->is_waiting)
            w->waiting[w->waiting_count++] = self;
        self->is_waiting = false;
    }
    w->teams =
        rf_min(rf_max(threads, (w->waiting_count + RF_LANES - 1) / RF_LANES), w->waiting_count);
    return rf_parallel(call, threads, w->teams, run_team, w);
}

static void begin(rf_call *call, const walk *w, walker *self)
{
    const rf_weighting *training = self->working.training;
    const size_t features = w->problem->design.features;
    const double y_norm = sqrt(training->square[features]);
    for (size_t j = 0; j < features; j++)
        self->doubt[j] =
            ROUNDING * y_norm
            * sqrt(training->square[j] + training->total * training->mean[j] * training->mean[j]);
    choose_members(call, w, self, false);
    self->ahead = 1;
}

static regfit_status advance(rf_call *call, void *argument, size_t index)
{
    const walk *w = argument;
    walker *self = &w->walkers[index];
    if (self->next == w->lambdas.count)
        return REGFIT_OK;
    if (self->ahead == 0) {
        begin(call, w, self);
        return try_ahead(call, w, self);
    }
    const size_t accepted = count_optimal(w, self), next = self->next + accepted;
    const size_t ahead =
        rf_min(accepted ? w->ahead : (self->ahead + 1) / 2, w->lambdas.count - next);
    const bool was_alone = self->ahead == 1;
    hand_over(call, w, self, accepted);
    rf_arena_clear(call, &self->working.round);
    if (ahead > 0)
        predict_urgency(w, self, accepted, w->lambdas.values[next + ahead - 1]);
    self->next = next;
    self->ahead = ahead;
    if (ahead == 0) {
        rf_arena_clear(call, &self->working.store);
        return REGFIT_OK;
    }
    /* Dropping zeros keeps the last solution, so at one lambda the objective still only falls. */
    choose_members(call, w, self, accepted > 0 || was_alone);
    return try_ahead(call, w, self);
}

/* Lays the weighted residuals of all the sets side by side. Returns how many there are. */
static size_t gather_residuals(walk *w)
{
    size_t width = 0;
    for (walker *self = w->walkers; self < w->walkers + w->count; self++) {
        self->column = width;
        width += self->ahead;
        for (size_t i = 0; self->ahead > 0 && i < w->problem->design.data->rows; i++)
            for (size_t k = 0; k < self->ahead; k++)
                rf_row(w->weighted, i).hi[self->column + k] =
                    self->working.training->weights[i] * rf_row(self->residuals, i).hi[k];
    }
    return width;
}

static regfit_status run_rounds(rf_call *call, walk *w)
{
    const rf_design *design = &w->problem->design;
    const size_t threads = rf_threads_for(call, 20.0 * (double)(w->count * design->features)
                                                    * (double)rf_min(design->data->rows, 500));
    const rf_span whole = call->span;
    for (;;) {
        size_t done = 0;
        for (size_t s = 0; s < w->count; s++)
            done += w->walkers[s].next;
        const double fraction = (double)done / (double)(w->count * w->lambdas.count);
        rf_narrow(call, whole, fraction * fraction, fraction * fraction);
        RF_TRY(rf_parallel(call, threads, w->count, advance, w));
        RF_TRY(run_teams(call, w, threads));
        const size_t width = gather_residuals(w);
        if (width == 0)
            return REGFIT_OK;
        RF_TRY(rf_columns_scan(call, design, w->weighted, width, w->gradients));
    }
}

regfit_status rf_working_set_paths(rf_call *call, const rf_problem *problem,
                                   const rf_weighting *sets, size_t set_count, rf_lambdas lambdas,
                                   rf_sink sink)
{
    const size_t features = problem->design.features;
    const size_t ahead = rf_min(
        rf_min(rf_max(SCANNED_TOGETHER / set_count, FEWEST_AHEAD), RF_MOST_AHEAD), lambdas.count);
    walk w = {.problem = problem,
              .lambdas = lambdas,
              .sink = sink,
              .walkers = RF_ZEROS(call, walker, set_count),
              .count = set_count,
              .ahead = ahead,
              .weighted = rf_mat_new(call, problem->design.data->rows, set_count * ahead, false),
              .gradients = rf_mat_reserve(call, features, set_count * ahead, false)};
    for (size_t s = 0; s < set_count; s++) {
        w.walkers[s].working = rf_working_set_new(call, problem, &sets[s]);
        w.walkers[s].doubt = RF_NEW(call, double, features);
        w.walkers[s].earlier = rf_doubles(call, features);
        w.walkers[s].urgency = rf_doubles(call, features);
    }
    const regfit_status status = run_rounds(call, &w);
    for (size_t s = 0; s < set_count; s++) {
        rf_arena_clear(call, &w.walkers[s].working.round);
        rf_arena_clear(call, &w.walkers[s].working.store);
    }
    return status;
}
