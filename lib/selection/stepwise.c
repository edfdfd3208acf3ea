/* Forward and backward selection. They are one search, since a move is the same pivot either way.
 */
#include "core/threads.h"
#include "selection/search.h"
#include "selection/stepper.h"

/* Of a refit, besides its arithmetic, in flops. */
static const double REFIT_OVERHEAD = 1e6;

typedef struct walk {
    const rf_search *search;
    bool is_forward;
    rf_stepper stepper;
    bool *is_in;
    size_t size, rank;
    size_t *candidates, candidate_count, *moved, *doubtful;
    double *errors;
} walk;

static regfit_status refit_candidate(rf_call *call, void *argument, size_t task)
{
    const walk *w = argument;
    const size_t c = w->doubtful[task];
    size_t count = 0, rank = 0;
    const size_t *features =
        rf_search_features(call, w->search, w->is_in, w->candidates[c], &count);
    regfit_curve error;
    RF_TRY(rf_search_refit(call, w->search, features, count, &error, &rank));
    w->errors[c] = error.errors[0];
    return REGFIT_OK;
}

static regfit_status score_candidates(rf_call *call, walk *w)
{
    const rf_search *search = w->search;
    w->candidate_count = 0;
    for (size_t u = 0; u < search->units.count; u++)
        if (w->is_in[u] != w->is_forward && !search->units.is_forced[u])
            w->candidates[w->candidate_count++] = u;
    RF_TRY(rf_stepper_score(call, &w->stepper, &search->units, w->candidates, w->candidate_count,
                            w->errors, w->moved));
    size_t doubts = 0;
    for (size_t c = 0; c < w->candidate_count; c++) {
        if (isnan(w->errors[c]))
            w->doubtful[doubts++] = c;
        else if (!search->splits)
            w->errors[c] =
                rf_search_criterion(search, w->errors[c] * search->weight,
                                    w->is_forward ? w->rank + w->moved[c] : w->rank - w->moved[c]);
    }
    return rf_parallel(call, rf_threads_for(call, (double)doubts * REFIT_OVERHEAD), doubts,
                       refit_candidate, w);
}

static size_t best_candidate(const walk *w)
{
    double lowest = INFINITY;
    for (size_t c = 0; c < w->candidate_count; c++)
        lowest = rf_smaller(w->errors[c], lowest);
    size_t best = 0;
    while (best + 1 < w->candidate_count
           && !rf_is_no_worse(w->errors[best], lowest, RF_SELECTION_TIE))
        best++;
    return best;
}

/* A tie goes to the smaller set. */
static bool gains(const walk *w, double error, double current)
{
    const double needed = current - w->search->procedure->spec->minimum_gain;
    return w->is_forward ? !rf_is_no_worse(needed, error, RF_SELECTION_TIE)
                         : rf_is_no_worse(error, needed, RF_SELECTION_TIE);
}

static regfit_status record(rf_call *call, walk *w, rf_trace *trace)
{
    const rf_search *search = w->search;
    regfit_curve *error = &trace->errors[trace->count];
    trace->sets[trace->count++] =
        memcpy(RF_NEW(call, bool, search->units.count), w->is_in, search->units.count);
    size_t count = 0;
    const size_t *features = rf_search_features(call, search, w->is_in, SIZE_MAX, &count);
    /* A forward search only adds to whatever the formulas could not follow. */
    if (!w->stepper.is_current && (!w->is_forward || trace->count == 1))
        RF_TRY(rf_stepper_restart(call, &w->stepper, features, count));
    const rf_scorecard card = rf_stepper_card(call, &w->stepper);
    if (card.tallies)
        return rf_scorecard_curve(call, &card, true, error);
    return rf_search_refit(call, search, features, count, error, &w->rank);
}

static regfit_status take_steps(rf_call *call, walk *w, rf_trace *trace)
{
    const rf_search *search = w->search;
    const rf_units *units = &search->units;
    const size_t steps = w->is_forward ? search->last_size - w->size : w->size - search->last_size;
    const rf_span whole = call->span;
    rf_narrow(call, whole, 0.0, 0.0);
    RF_TRY(record(call, w, trace));
    for (size_t step = 0; step < steps; step++) {
        rf_narrow_to_step(call, whole, step, steps);
        RF_TRY(score_candidates(call, w));
        const size_t best = best_candidate(w), unit = w->candidates[best];
        if (search->procedure->spec->stop == REGFIT_STOP_NO_GAIN
            && !gains(w, w->errors[best], trace->errors[step].errors[0]))
            break;
        const size_t *features = units->features + units->start[unit],
                     count = units->start[unit + 1] - units->start[unit];
        memcpy(trace->order + trace->order_count, features, count * sizeof *features);
        trace->order_count += count;
        w->is_in[unit] = w->is_forward;
        rf_narrow(call, call->span, 1.0, 1.0);
        RF_TRY(rf_stepper_move(call, &w->stepper, features, count));
        RF_TRY(record(call, w, trace));
        RF_TRY(rf_poll(call));
    }
    return REGFIT_OK;
}

/* Refits then take their moments from the problem's, instead of from the rows. */
static regfit_status share_moments(rf_call *call, const rf_search *search)
{
    const bool is_tall =
        rf_problem_route(search->problem, search->problem->rows.count, 1.0) == RF_ROUTE_GRAM;
    return is_tall && search->splits ? rf_keep_fold_moments(call, search->problem, search->splits)
                                     : REGFIT_OK;
}

regfit_status rf_stepwise(rf_call *call, const rf_search *search, bool is_forward, rf_trace *trace)
{
    const regfit_spec *spec = search->procedure->spec;
    const rf_units *units = &search->units;
    walk w = {.search = search,
              .is_forward = is_forward,
              .is_in = RF_NEW(call, bool, units->count),
              .size = is_forward ? units->forced_count : units->count,
              .candidates = RF_NEW(call, size_t, units->count),
              .moved = RF_NEW(call, size_t, units->count),
              .doubtful = RF_NEW(call, size_t, units->count),
              .errors = RF_NEW(call, double, units->count)};
    for (size_t u = 0; u < units->count; u++)
        w.is_in[u] = !is_forward || units->is_forced[u];
    const rf_span whole = call->span;
    rf_narrow(call, whole, 0.0, 0.2);
    regfit_status status = REGFIT_OK;
    if (rf_spec_fixes_lambda(spec) && !spec->l1_ratios)
        status = rf_stepper_begin(call, &w.stepper, search->problem, search->splits, spec->value,
                                  !is_forward);
    if (status == REGFIT_OK && w.stepper.count == 0)
        status = share_moments(call, search);
    rf_narrow(call, whole, 0.2, 1.0);
    if (status == REGFIT_OK)
        status = take_steps(call, &w, trace);
    rf_stepper_end(call, &w.stepper);
    return status;
}
