#include "selection/stepper.h"

#include "core/threads.h"

/* Removing a feature cancels by the square of its variance inflation. Past these, start afresh. */
static const double LARGEST_INFLATION = 3e2, LARGEST_PRECISE_INFLATION = 1e9;

/* Of a move, for each entry of the active rows. */
static const double MOVE_FLOPS = 60.0;

/* Plain moments that leave a doubt are worth reading again precisely. Scans cannot be, and a doubt
 * that precision does not settle is a real dependence: both are left to refits. */
static bool can_escalate(const rf_stepper *s)
{
    return !s->problem->precise && !s->weightings;
}

typedef struct moves {
    rf_stepper *stepper;
    const size_t *features;
    size_t count;
    rf_mat scanned;
    atomic_bool is_lost, is_stale;
} moves;

static regfit_status move_regression(rf_call *call, void *argument, size_t index)
{
    moves *job = argument;
    rf_regression *r = &job->stepper->regressions[index];
    for (size_t k = 0; r->size > 0 && k < job->count; k++) {
        const size_t j = job->features[k];
        const rf_verdict verdict = rf_regression_judge(r, j);
        if (verdict == RF_IN_DOUBT) {
            atomic_store(&job->is_lost, true);
            return can_escalate(job->stepper) ? RF_IMPRECISE : REGFIT_OK;
        }
        if (verdict == RF_ADDS_NOTHING) {
            r->redundant -= r->is_redundant[j];
            r->is_redundant[j] = !r->is_redundant[j] && r->train_diagonal.hi[j] > 0.0;
            r->redundant += r->is_redundant[j];
            continue;
        }
        if (-r->pivots.hi[j] * r->uncertain_square[j]
            > (r->precise ? LARGEST_PRECISE_INFLATION : LARGEST_INFLATION))
            atomic_store(&job->is_stale, true);
        if (job->scanned.hi)
            rf_regression_move(call, r, j, rf_row(job->scanned, 2 * index),
                               rf_row(job->scanned, 2 * index + 1));
        else
            rf_regression_move(call, r, j, rf_row(r->train, j),
                               r->has_test ? rf_row(r->test, j) : (rf_vec){0});
        if (k % RF_LANES == RF_LANES - 1)
            RF_TRY(rf_poll(call));
    }
    if (r->size > 0)
        rf_regression_refresh(r);
    return REGFIT_OK;
}

static regfit_status run_moves(rf_call *call, rf_stepper *s, const size_t *features, size_t count,
                               rf_mat scanned)
{
    moves job = {s, features, count, scanned, false, false};
    const double entries = (double)(s->problem->design.features * s->count)
                           * ((double)s->regressions->count + 0.5 * (double)count);
    RF_TRY(rf_parallel(call, rf_threads_for(call, MOVE_FLOPS * (double)count * entries), s->count,
                       move_regression, &job));
    s->is_current = !atomic_load(&job.is_lost) && !atomic_load(&job.is_stale);
    return REGFIT_OK;
}

regfit_status rf_stepper_move(rf_call *call, rf_stepper *stepper, const size_t *features,
                              size_t count)
{
    if (!stepper->is_current)
        return REGFIT_OK;
    if (!stepper->weightings || count == 0)
        return run_moves(call, stepper, features, count, (rf_mat){0});
    const rf_arena mark = rf_mark(call);
    const rf_mat scanned =
        rf_mat_reserve(call, 2 * stepper->count, stepper->problem->design.features + 1, false);
    for (size_t k = 0; k < count && stepper->is_current; k++) {
        RF_TRY(rf_stepper_scan(call, stepper, features[k], scanned));
        RF_TRY(run_moves(call, stepper, features + k, 1, scanned));
    }
    rf_rewind(call, mark);
    return REGFIT_OK;
}

regfit_status rf_stepper_restart(rf_call *call, rf_stepper *stepper, const size_t *features,
                                 size_t count)
{
    for (size_t k = 0; k < stepper->count; k++)
        if (stepper->regressions[k].size > 0)
            rf_regression_reset(&stepper->regressions[k]);
    stepper->is_current = stepper->count > 0;
    return rf_stepper_move(call, stepper, features, count);
}

/* A sum of squares, or NaN if too much of it has cancelled. */
static double trusted(const rf_stepper *s, double sum, double scale)
{
    if (s->problem->precise)
        return sum < RF_PRECISE_NOISE * scale ? 0.0 : sum;
    return scale <= RF_ERROR_AMPLIFICATION * sum ? sum : NAN;
}

regfit_status rf_stepper_score(rf_call *call, rf_stepper *stepper, const rf_units *units,
                               const size_t *listed, size_t count, double *errors, size_t *moved)
{
    const rf_arena mark = rf_mark(call);
    double *scales = RF_ZEROS(call, double, count), weight = 0.0;
    for (size_t c = 0; c < count; c++)
        errors[c] = stepper->is_current ? 0.0 : NAN;
    for (rf_regression *r = stepper->regressions;
         stepper->is_current && r < stepper->regressions + stepper->count; r++) {
        for (size_t c = 0; r->size > 0 && c < count; c++) {
            const size_t first = units->start[listed[c]];
            rf_outcome outcome;
            const bool is_known = rf_regression_try(call, r, units->features + first,
                                                    units->start[listed[c] + 1] - first, &outcome);
            errors[c] += is_known ? outcome.error : NAN;
            scales[c] += outcome.scale;
            moved[c] = outcome.moved;
        }
        weight += r->has_test ? r->test_weight : r->weight;
    }
    for (size_t c = 0; stepper->is_current && c < count; c++) {
        errors[c] = trusted(stepper, errors[c], scales[c]) / weight;
        if (isnan(errors[c]) && can_escalate(stepper) && weight > 0.0)
            return RF_IMPRECISE;
    }
    rf_rewind(call, mark);
    return stepper->leaves_one_out && stepper->is_current
               ? rf_stepper_score_rows(call, stepper, units, listed, count, errors)
               : REGFIT_OK;
}

rf_scorecard rf_stepper_card(rf_call *call, const rf_stepper *stepper)
{
    if (!stepper->is_current || !stepper->splits || stepper->leaves_one_out)
        return (rf_scorecard){0};
    const rf_scorecard card = rf_scorecard_new(call, stepper->count, stepper->splits->repeats, 1);
    size_t tested = 0;
    for (size_t k = 0; k < stepper->count; k++) {
        const rf_regression *r = &stepper->regressions[k];
        if (r->size == 0)
            continue;
        const rf_outcome now = rf_regression_outcome(r);
        card.tallies[k] = (rf_tally){r->test_weight, rf_larger(now.error, 0.0) / r->test_weight,
                                     0.0, 1, now.scale};
        tested++;
    }
    /* A single test set takes its standard error from its rows. */
    return tested < 2 || (!stepper->problem->precise && rf_scorecard_is_imprecise(&card))
               ? (rf_scorecard){0}
               : card;
}
