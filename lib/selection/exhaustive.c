/* The trace of best subsets. Their CV error is that of the search, which is run again on each
 * training set: scoring the subsets found on all rows would let the test rows choose them. */
#include "selection/best_subset.h"
#include "selection/search.h"
#include "solvers/tableau.h"

static size_t size_count(const rf_search *search)
{
    return search->last_size - search->units.forced_count + 1;
}

static regfit_status find_subsets(rf_call *call, const rf_search *search, rf_problem *problem,
                                  bool **sets)
{
    const rf_moments *moments = NULL;
    *sets = rf_allocate(call, size_count(search), search->units.count);
    RF_TRY(rf_problem_moments(call, problem, &moments));
    const rf_moments normal = rf_normal_moments(call, &problem->objective, moments);
    return rf_best_subsets(call, &normal, &search->units, search->last_size, *sets);
}

static regfit_status test_subsets(rf_call *call, const rf_search *search, rf_problem *training,
                                  rf_rows test, rf_tally *tallies)
{
    const double zero = 0.0;
    bool *sets = NULL;
    RF_TRY(find_subsets(call, search, training, &sets));
    rf_narrow(call, call->span, 1.0, 1.0);
    regfit_status status = REGFIT_OK;
    for (size_t k = 0; status == REGFIT_OK && k < size_count(search); k++) {
        const rf_arena mark = rf_mark(call);
        size_t count = 0;
        const size_t *features =
            rf_search_features(call, search, sets + k * search->units.count, SIZE_MAX, &count);
        rf_problem subset = rf_problem_on_features(call, training, features, count);
        rf_fits fit;
        status = rf_solve(call, &subset, (rf_lambdas){&zero, 1},
                          (rf_demand){.amplification = RF_ERROR_AMPLIFICATION}, &fit);
        if (status == REGFIT_OK)
            status = rf_test_on_rows(call, &fit, &subset.design, test, &tallies[k]);
        rf_problem_end(call, &subset);
        rf_rewind(call, mark);
    }
    return status;
}

typedef struct job {
    const rf_search *search;
    rf_scorecard card;
} job;

static regfit_status search_split(rf_call *call, void *user, size_t split, rf_rows train,
                                  rf_rows test)
{
    const job *j = user;
    rf_problem training = rf_problem_on_rows(j->search->problem, train);
    const regfit_status status =
        test_subsets(call, j->search, &training, test, rf_scorecard_row(&j->card, split));
    rf_problem_end(call, &training);
    return status;
}

static regfit_status cross_validate(rf_call *call, const rf_search *search, rf_trace *trace)
{
    const rf_splits *splits = search->splits;
    job j = {search, rf_scorecard_new(call, splits->count, splits->repeats, trace->count)};
    const double flops = (double)splits->rows.count * 1e3
                         + pow(1.5, rf_smaller((double)search->units.count, 100.0)) * 1e3;
    RF_TRY(rf_for_each_split(call, splits, search->problem->design.data, flops, search_split, &j));
    regfit_curve all;
    RF_TRY(rf_scorecard_curve(
        call, &j.card, rf_keeps_splits(splits, search->procedure->spec->keeps_row_errors), &all));
    for (size_t k = 0; k < trace->count; k++)
        trace->errors[k] = rf_curve_assemble(call, REGFIT_AXIS_NONE, &(rf_point){&all, k, 0.0}, 1);
    return REGFIT_OK;
}

regfit_status rf_exhaustive(rf_call *call, const rf_search *search, rf_trace *trace)
{
    RF_TRY(rf_best_subsets_check(call->ctx, &search->units, search->last_size));
    RF_TRY(rf_problem_require_gram(call, search->problem, "best subset"));
    if (!search->problem->precise)
        return RF_IMPRECISE;
    const rf_span whole = call->span;
    const double share = search->splits ? 1.0 / (double)(search->splits->count + 1) : 1.0;
    bool *sets = NULL;
    rf_narrow(call, whole, 0.0, share);
    RF_TRY(find_subsets(call, search, search->problem, &sets));
    rf_narrow(call, whole, share, 1.0);
    trace->count = size_count(search);
    for (size_t k = 0; k < trace->count; k++) {
        size_t count = 0, rank = 0;
        trace->sets[k] = sets + k * search->units.count;
        const size_t *features = rf_search_features(call, search, trace->sets[k], SIZE_MAX, &count);
        if (!search->splits)
            RF_TRY(rf_search_refit(call, search, features, count, &trace->errors[k], &rank));
    }
    return search->splits ? cross_validate(call, search, trace) : REGFIT_OK;
}
