/* Feature selection that scores every candidate set from scratch. */
#include "oracle.h"

#include <string.h>

/* What moves together is a group, which goes by its lowest feature. */
typedef struct search {
    oracle *judge;
    const recipe *how;
    const problem *data;
    const resampling *plan;
    size_t features;
    size_t *movable, movable_count; /* the groups that are not forced */
    unsigned char *forced_in;
} search;

static size_t group_of(const search *run, size_t feature)
{
    size_t first = run->how->groups ? 0 : feature;
    while (first < feature && run->how->groups[first] != run->how->groups[feature])
        first++;
    return first;
}

/* A copy of the subset with one group in or out. */
static unsigned char *with_group(const search *run, const unsigned char *subset, size_t member,
                                 bool included)
{
    unsigned char *changed = memcpy(test_allocate(run->features, 1), subset, run->features);
    const size_t group = group_of(run, member);
    for (size_t j = group; j < run->features; j++)
        if (group_of(run, j) == group)
            changed[j] = included;
    return changed;
}

static size_t groups_in(const search *run, const unsigned char *subset)
{
    size_t count = 0;
    for (size_t j = 0; j < run->features; j++)
        count += subset[j] && group_of(run, j) == j;
    return count;
}

static search begin(oracle *judge, const recipe *how, const problem *data, const resampling *plan)
{
    search run = {judge, how, data, plan, .features = features_of(how, data->columns).count};
    run.forced_in = test_allocate(run.features, 1);
    for (size_t k = 0; k < how->forced_in_count; k++)
        run.forced_in = with_group(&run, run.forced_in, how->forced_in[k], true);
    const unsigned char *forced = run.forced_in;
    for (size_t k = 0; k < how->forced_out_count; k++)
        forced = with_group(&run, forced, how->forced_out[k], true);
    run.movable = test_allocate(run.features, sizeof(size_t));
    for (size_t j = 0; j < run.features; j++)
        if (!forced[j] && group_of(&run, j) == j)
            run.movable[run.movable_count++] = j;
    return run;
}

static unsigned char *largest_subset(const search *run)
{
    unsigned char *subset = run->forced_in;
    for (size_t k = 0; k < run->movable_count; k++)
        subset = with_group(run, subset, run->movable[k], true);
    return subset;
}

static recipe on_subset(const search *run, const unsigned char *subset)
{
    recipe settled = *run->how;
    settled.search = REGFIT_SEARCH_NONE;
    settled.subset = subset;
    return settled;
}

static double rss_of(const search *run, const unsigned char *subset, double *parameters)
{
    const recipe settled = on_subset(run, subset);
    const oracle_model model = oracle_fit(&settled, run->data);
    *parameters = (double)model.rank + !run->how->no_intercept;
    return (double)oracle_rss(&model, run->data);
}

static oracle_point penalised_rss(const search *run, const unsigned char *subset)
{
    double n = 0;
    for (size_t i = 0; i < run->data->rows; i++)
        n += weight_of(run->data, i) > 0;
    double k = 0;
    double all_k = 0;
    const double rss = rss_of(run, subset, &k);
    oracle_point point = {.training_error = rss / (double)total_weight(run->data)};
    if (run->how->criterion == REGFIT_CRITERION_CP) {
        const double all_rss = rss_of(run, largest_subset(run), &all_k);
        point.error = rss / (all_rss / (n - all_k)) - n + 2 * k;
    } else {
        point.error =
            n * log(rss / n) + k * (run->how->criterion == REGFIT_CRITERION_AIC ? 2 : log(n));
    }
    run->judge->undecided |= !isfinite(point.error) || k >= n || all_k >= n;
    return point;
}

/* `procedure` is what cross-validation refits: the subset itself, or the search that found it. */
static oracle_point score(const search *run, unsigned char *subset, const recipe *procedure)
{
    const resampling *outer = run->how->selection_plan.kind ? &run->how->selection_plan : run->plan;
    oracle_point point = run->how->criterion == REGFIT_CRITERION_CV
                             ? oracle_score(run->judge, procedure, run->data, outer, run->plan)
                             : penalised_rss(run, subset);
    point.subset = subset;
    point.position = (double)groups_in(run, subset);
    return point;
}

static oracle_point score_subset(const search *run, unsigned char *subset)
{
    const recipe settled = on_subset(run, subset);
    return score(run, subset, &settled);
}

static oracle_point best_move(const search *run, const unsigned char *subset, bool adding)
{
    oracle_curve moves = {.points = test_allocate(run->movable_count, sizeof(oracle_point))};
    for (size_t k = 0; k < run->movable_count; k++)
        if (subset[run->movable[k]] != adding)
            moves.points[moves.count++] =
                score_subset(run, with_group(run, subset, run->movable[k], adding));
    return moves.points[choose_point(run->judge, &moves, REGFIT_RULE_MINIMUM, false)];
}

/* Tries every way to add `count` of the movable groups from `first` on. Subsets that tie leave the
 * answer open. */
static void try_subsets(const search *run, unsigned char *subset, size_t first, size_t count,
                        oracle_point *best, double *runner_up)
{
    for (size_t k = first; count > 0 && k < run->movable_count; k++)
        try_subsets(run, with_group(run, subset, run->movable[k], true), k + 1, count - 1, best,
                    runner_up);
    if (count > 0)
        return;
    double parameters = 0;
    const double rss = rss_of(run, subset, &parameters);
    *runner_up = fmin(*runner_up, fmax(rss, best->error));
    if (rss < best->error)
        *best = (oracle_point){.error = rss, .subset = subset};
}

static oracle_point best_subset(const search *run, size_t size)
{
    oracle_point best = {.error = DBL_MAX, .subset = run->forced_in};
    double runner_up = DBL_MAX;
    try_subsets(run, run->forced_in, 0, size - groups_in(run, run->forced_in), &best, &runner_up);
    const double exact_fit = 1e-20 * (double)total_weight(run->data);
    run->judge->undecided |= !is_lower(run->judge, best.error, runner_up) || runner_up < exact_fit;

    /* A search of one size needs no criterion, and AIC asks for no plan. */
    recipe afresh = *run->how;
    afresh.criterion = REGFIT_CRITERION_AIC;
    afresh.stop = REGFIT_STOP_AT_SIZE;
    afresh.sized = true;
    afresh.size = size;
    return score(run, best.subset, &afresh);
}

static size_t stopping_point(const search *run, const oracle_curve *trace)
{
    const recipe *how = run->how;
    const bool backward = how->search == REGFIT_SEARCH_BACKWARD;
    if (how->stop == REGFIT_STOP_AT_SIZE)
        return trace->count - 1;
    if (how->stop == REGFIT_STOP_ONE_SE)
        return choose_point(run->judge, trace, REGFIT_RULE_ONE_SE, backward);
    if (how->stop == REGFIT_STOP_MINIMUM || how->search == REGFIT_SEARCH_BEST_SUBSET)
        return choose_point(run->judge, trace, REGFIT_RULE_MINIMUM, backward);
    size_t point = 0;
    for (; point + 1 < trace->count; point++) {
        const double wanted = trace->points[point].error - how->minimum_gain;
        const double next = trace->points[point + 1].error;
        if (backward ? is_lower(run->judge, wanted, next) : !is_lower(run->judge, next, wanted))
            break;
    }
    return point;
}

oracle_curve oracle_select(oracle *judge, const recipe *how, const problem *data,
                           const resampling *plan)
{
    const search run = begin(judge, how, data, plan);
    const bool backward = how->search == REGFIT_SEARCH_BACKWARD;
    unsigned char *start = backward ? largest_subset(&run) : run.forced_in;
    const size_t first = groups_in(&run, start);
    size_t steps = run.movable_count;
    if (how->sized)
        steps = backward ? first - how->size : how->size - first;
    EXPECT(steps <= run.movable_count, "the size is out of the search's reach");

    oracle_curve trace = {REGFIT_AXIS_FEATURE_COUNT, steps + 1, 0,
                          test_allocate(steps + 1, sizeof(oracle_point))};
    trace.points[0] = score_subset(&run, start);
    for (size_t k = 1; k <= steps && !judge->undecided; k++)
        trace.points[k] = how->search == REGFIT_SEARCH_BEST_SUBSET
                              ? best_subset(&run, first + k)
                              : best_move(&run, trace.points[k - 1].subset, !backward);
    if (!judge->undecided)
        trace.chosen = stopping_point(&run, &trace);
    return trace;
}
