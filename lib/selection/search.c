#include "selection/search.h"

#include "resampling/refits.h"
#include "solvers/tableau.h"

size_t *rf_search_features(rf_call *call, const rf_search *search, const bool *is_in,
                           size_t flipped, size_t *count)
{
    const rf_units *units = &search->units;
    size_t *features = RF_NEW(call, size_t, units->start[units->count]);
    *count = 0;
    for (size_t u = 0; u < units->count; u++)
        for (size_t at = units->start[u]; is_in[u] != (u == flipped) && at < units->start[u + 1];
             at++)
            features[(*count)++] = units->features[at];
    rf_sort_rows(features, *count);
    return features;
}

double rf_search_criterion(const rf_search *search, double rss, size_t rank)
{
    const regfit_criterion criterion = search->procedure->spec->criterion;
    const double parameters = (double)(rank + search->problem->objective.intercept),
                 n = search->rows;
    if (criterion == REGFIT_CRITERION_CP)
        return rss / search->noise_variance - n + 2.0 * parameters;
    return n * log(rss / n) + parameters * (criterion == REGFIT_CRITERION_AIC ? 2.0 : log(n));
}

static regfit_status fit_least_squares(rf_call *call, const rf_search *search,
                                       const size_t *features, size_t count, rf_fits *fit)
{
    const double zero = 0.0;
    rf_problem subset = rf_problem_on_features(call, search->problem, features, count);
    const regfit_status status = rf_solve(call, &subset, (rf_lambdas){&zero, 1},
                                          (rf_demand){.amplification = RF_ERROR_AMPLIFICATION,
                                                      .exact_residuals = true,
                                                      .statistics = true},
                                          fit);
    rf_problem_end(call, &subset);
    /* A fit through every row leaves only rounding error. */
    if (status == REGFIT_OK && fit->ranks[0] + subset.objective.intercept >= fit->rows)
        fit->rss[0] = 0.0;
    return status;
}

regfit_status rf_search_refit(rf_call *call, const rf_search *search, const size_t *features,
                              size_t count, regfit_curve *error, size_t *rank)
{
    *rank = count;
    if (search->splits) {
        rf_problem subset = rf_problem_on_features(call, search->problem, features, count);
        const regfit_status status =
            rf_tuned_error(call, search->procedure, &subset, search->splits, error);
        rf_problem_end(call, &subset);
        return status;
    }
    double *values = RF_ZEROS(call, double, 3);
    const rf_arena mark = rf_mark(call);
    rf_fits fit;
    RF_TRY(fit_least_squares(call, search, features, count, &fit));
    *rank = fit.ranks[0];
    values[1] = rf_search_criterion(search, fit.rss[0], *rank);
    values[2] = fit.rss[0] / fit.weight;
    *error = (regfit_curve){
        .points = 1, .positions = values, .errors = values + 1, .training_errors = values + 2};
    rf_rewind(call, mark);
    return REGFIT_OK;
}

/* Cp takes the noise from the fit on every feature that is not forced out. */
static regfit_status measure_rows(rf_call *call, rf_search *search)
{
    double *shared = search->procedure->noise_variance;
    const bool is_known = shared && *shared > 0.0;
    const bool needs_noise = search->procedure->spec->criterion == REGFIT_CRITERION_CP && !is_known;
    const rf_arena mark = rf_mark(call);
    bool *is_in = memset(RF_NEW(call, bool, search->units.count), needs_noise, search->units.count);
    size_t count = 0;
    const size_t *features = rf_search_features(call, search, is_in, SIZE_MAX, &count);
    rf_fits fit;
    RF_TRY(fit_least_squares(call, search, features, count, &fit));
    search->rows = (double)fit.rows;
    search->weight = fit.weight;
    search->noise_variance =
        fit.rss[0] / (search->rows - (double)(fit.ranks[0] + search->problem->objective.intercept));
    rf_rewind(call, mark);
    if (is_known)
        search->noise_variance = *shared;
    else if (shared)
        *shared = search->noise_variance;
    if (needs_noise && !(search->noise_variance > 0.0))
        return RF_FAIL(
            call->ctx, REGFIT_ERROR_UNSUPPORTED,
            "Cp needs the noise variance, but the fit on all features leaves no residual");
    return REGFIT_OK;
}

static regfit_status check_spec(regfit_context *ctx, const regfit_spec *spec)
{
    if (spec->search == REGFIT_SEARCH_BEST_SUBSET && !rf_spec_is_least_squares(spec))
        return RF_FAIL(ctx, REGFIT_ERROR_UNSUPPORTED,
                       "best subset applies only to OLS without bounds");
    if (spec->criterion != REGFIT_CRITERION_CV && !rf_spec_is_least_squares(spec))
        return RF_FAIL(ctx, REGFIT_ERROR_UNSUPPORTED,
                       "the criteria Cp, AIC and BIC apply only to OLS without bounds");
    if (spec->criterion != REGFIT_CRITERION_CV && spec->stop == REGFIT_STOP_ONE_SE)
        return RF_FAIL(ctx, REGFIT_ERROR_UNSUPPORTED,
                       "Cp, AIC and BIC have no standard error to stop within");
    return REGFIT_OK;
}

static regfit_status prepare(rf_call *call, rf_search *search)
{
    const regfit_spec *spec = search->procedure->spec;
    const rf_problem *problem = search->problem;
    const rf_units *units = &search->units;
    RF_TRY(check_spec(call->ctx, spec));
    RF_TRY(rf_units_new(call, spec, problem->design.features, &search->units));
    if (spec->has_size && (spec->size < units->forced_count || spec->size > units->count))
        return RF_INVALID(call->ctx,
                          "size is %zu, but %zu features or groups are forced in and %zu can be in",
                          spec->size, units->forced_count, units->count);
    search->last_size = spec->has_size                           ? spec->size
                        : spec->search == REGFIT_SEARCH_BACKWARD ? units->forced_count
                                                                 : units->count;
    if (spec->criterion != REGFIT_CRITERION_CV)
        return measure_rows(call, search);
    rf_splits *splits = RF_NEW(call, rf_splits, 1);
    search->splits = splits;
    return rf_splits_new(call,
                         spec->selection_plan ? spec->selection_plan : search->procedure->plan,
                         problem->design.data, problem->rows, splits);
}

static regfit_status run(rf_call *call, const rf_search *search, rf_trace *trace)
{
    const regfit_search kind = search->procedure->spec->search;
    const size_t most = search->units.count + 1;
    *trace =
        (rf_trace){.errors = RF_NEW(call, regfit_curve, most), .sets = RF_NEW(call, bool *, most)};
    if (kind == REGFIT_SEARCH_BEST_SUBSET)
        return rf_exhaustive(call, search, trace);
    trace->order = RF_NEW(call, size_t, search->problem->design.features);
    return rf_stepwise(call, search, kind == REGFIT_SEARCH_FORWARD, trace);
}

static regfit_status run_until_exact(rf_call *call, const rf_search *search, rf_trace *trace)
{
    RF_RETURN_ESCALATING(call, search->problem, run(call, search, trace));
}

static regfit_curve curve_of(rf_call *call, const rf_search *search, const rf_trace *trace)
{
    const regfit_spec *spec = search->procedure->spec;
    const rf_units *units = &search->units;
    const size_t features = search->problem->design.features;
    rf_point *points = RF_NEW(call, rf_point, trace->count);
    unsigned char *subsets = rf_allocate_zeros(call, trace->count, features);
    for (size_t k = 0; k < trace->count; k++) {
        points[k] = (rf_point){&trace->errors[k], 0, 0.0};
        for (size_t u = 0; u < units->count; u++) {
            points[k].position += trace->sets[k][u];
            for (size_t at = units->start[u]; at < units->start[u + 1]; at++)
                subsets[k * features + units->features[at]] = trace->sets[k][u];
        }
    }
    regfit_curve curve = rf_curve_assemble(call, REGFIT_AXIS_FEATURE_COUNT, points, trace->count);
    curve.features = features;
    curve.subsets = subsets;
    curve.order = trace->order;
    curve.order_count = trace->order_count;
    rf_curve_choose(&curve,
                    spec->stop == REGFIT_STOP_ONE_SE ? REGFIT_RULE_ONE_SE : REGFIT_RULE_MINIMUM,
                    spec->search != REGFIT_SEARCH_BACKWARD, RF_SELECTION_TIE);
    if (spec->stop == REGFIT_STOP_AT_SIZE
        || (spec->stop == REGFIT_STOP_NO_GAIN && spec->search != REGFIT_SEARCH_BEST_SUBSET))
        curve.chosen = trace->count - 1;
    return curve;
}

regfit_status rf_select(rf_call *call, const rf_procedure *procedure, rf_problem *problem,
                        regfit_model *model, regfit_curve *curve)
{
    rf_search search = {.procedure = procedure, .problem = problem};
    const rf_span whole = call->span;
    rf_trace trace;
    rf_narrow(call, whole, 0.0, 0.0);
    RF_TRY(prepare(call, &search));
    rf_narrow(call, whole, 0.0, 0.98);
    RF_TRY(run_until_exact(call, &search, &trace));
    const regfit_curve found = curve_of(call, &search, &trace);
    if (curve)
        *curve = found;
    if (!model)
        return REGFIT_OK;
    size_t count = 0;
    const size_t *features =
        rf_search_features(call, &search, trace.sets[found.chosen], SIZE_MAX, &count);
    rf_problem chosen = rf_problem_on_features(call, problem, features, count);
    rf_narrow(call, whole, 0.98, 1.0);
    const regfit_status status = rf_tune(call, procedure, &chosen, model, NULL);
    rf_problem_end(call, &chosen);
    return status;
}
