#include "resampling/tuning.h"

#include "resampling/refits.h"

/* An automatic grid stops growing when a decade moves the error by less than this fraction. */
static const double LEVEL_ERROR = 1e-4;

enum { MOST_DECADES = 60, MOST_POINTS_PER_DECADE = 100 };

static regfit_status test_lambdas(rf_call *call, const regfit_spec *spec, rf_problem *problem,
                                  const rf_splits *splits, rf_lambdas lambdas, regfit_curve *curve)
{
    RF_TRY(rf_cross_validate(call, problem, splits, lambdas, spec->keeps_row_errors, curve));
    memcpy(curve->positions, lambdas.values, lambdas.count * sizeof(double));
    curve->axis = REGFIT_AXIS_LAMBDA;
    rf_curve_choose(curve, spec->rule, true, RF_ROUNDING_TIE);
    return REGFIT_OK;
}

static regfit_curve join(rf_call *call, const regfit_curve *upper, const regfit_curve *lower)
{
    rf_point *points = RF_NEW(call, rf_point, upper->points + lower->points);
    for (size_t k = 0; k < upper->points; k++)
        points[k] = (rf_point){upper, k, upper->positions[k]};
    for (size_t k = 0; k < lower->points; k++)
        points[upper->points + k] = (rf_point){lower, k, lower->positions[k]};
    return rf_curve_assemble(call, REGFIT_AXIS_LAMBDA, points, upper->points + lower->points);
}

static bool is_at_edge(const regfit_curve *curve)
{
    return curve->minimum == 0
           || (curve->minimum + 1 == curve->points && curve->positions[curve->minimum] > 0.0);
}

static regfit_status extend_grid(rf_call *call, const regfit_spec *spec, rf_problem *problem,
                                 const rf_splits *splits, regfit_curve *curve)
{
    const double per_decade = (double)(curve->points - 1)
                              / log10(curve->positions[0] / curve->positions[curve->points - 1]);
    const size_t count =
        (size_t)rf_smaller(rf_larger(round(per_decade), 1.0), MOST_POINTS_PER_DECADE);
    for (size_t decades = 0;
         decades < MOST_DECADES && is_at_edge(curve) && curve->errors[curve->minimum] > 0.0;
         decades++) {
        const bool upwards = curve->minimum == 0;
        const double edge = curve->positions[curve->minimum], error = curve->errors[curve->minimum];
        const rf_lambdas decade = upwards ? rf_log_grid(call, 10.0 * edge, edge, count + 1)
                                          : rf_log_grid(call, edge, edge / 10.0, count + 1);
        regfit_curve more;
        RF_TRY(test_lambdas(call, spec, problem, splits,
                            (rf_lambdas){decade.values + !upwards, count}, &more));
        *curve = upwards ? join(call, &more, curve) : join(call, curve, &more);
        rf_curve_choose(curve, spec->rule, true, RF_ROUNDING_TIE);
        if (fabs(more.errors[upwards ? 0 : count - 1] - error) <= LEVEL_ERROR * error)
            break;
    }
    return REGFIT_OK;
}

static regfit_status keep_moments(rf_call *call, rf_problem *problem, const rf_splits *splits)
{
    const bool uses_gram =
        rf_problem_route(problem, rf_splits_training_size(splits), 1.0) == RF_ROUTE_GRAM;
    RF_RETURN_ESCALATING(call, problem,
                         uses_gram ? rf_keep_fold_moments(call, problem, splits) : REGFIT_OK);
}

static regfit_status choose_lambda(rf_call *call, const regfit_spec *spec, rf_problem *problem,
                                   const rf_splits *splits, regfit_curve *curve)
{
    const bool is_automatic = spec->lambda_source == RF_LAMBDA_AUTOMATIC;
    const rf_span whole = call->span;
    rf_lambdas lambdas;
    rf_narrow(call, whole, 0.0, 0.0);
    if (is_automatic)
        RF_TRY(keep_moments(call, problem, splits));
    RF_TRY(rf_spec_lambdas(call, spec, problem, &lambdas));
    rf_narrow(call, whole, 0.0, 0.95);
    RF_TRY(test_lambdas(call, spec, problem, splits, lambdas, curve));
    rf_narrow(call, whole, 0.95, 1.0);
    if (is_automatic && lambdas.count > 1)
        RF_TRY(extend_grid(call, spec, problem, splits, curve));
    curve->at_edge =
        spec->lambda_source == RF_LAMBDA_GRID && lambdas.count > 1 && is_at_edge(curve);
    call->span = whole;
    return REGFIT_OK;
}

regfit_curve rf_outer_curve(rf_call *call, regfit_axis axis, regfit_rule rule, regfit_curve *inner,
                            const double *positions, size_t count)
{
    rf_point *points = RF_NEW(call, rf_point, count);
    for (size_t k = 0; k < count; k++)
        points[k] = (rf_point){&inner[k],
                               inner[k].axis == REGFIT_AXIS_FEATURE_COUNT ? inner[k].chosen
                                                                          : inner[k].minimum,
                               positions[k]};
    regfit_curve curve = rf_curve_assemble(call, axis, points, count);
    curve.inner = rf_allocate(call, count, sizeof(void *));
    for (size_t k = 0; k < count; k++)
        curve.inner[k] = inner[k].axis == REGFIT_AXIS_NONE ? NULL : &inner[k];
    rf_curve_choose(&curve, rule, true, RF_ROUNDING_TIE);
    return curve;
}

/* Sets the problem's l1 ratio, and returns the lambda. */
static regfit_status choose(rf_call *call, const regfit_spec *spec, rf_problem *problem,
                            const rf_splits *splits, regfit_curve *curve, double *lambda)
{
    const size_t count = spec->l1_ratios ? spec->l1_ratio_count : 1;
    const rf_span whole = call->span;
    regfit_curve *inner = RF_NEW(call, regfit_curve, count);
    for (size_t k = 0; k < count; k++) {
        problem->objective.l1_ratio = spec->l1_ratios ? spec->l1_ratios[k] : spec->l1_ratio;
        rf_narrow_to_step(call, whole, k, count);
        RF_TRY(choose_lambda(call, spec, problem, splits, &inner[k]));
        inner[k].axis = rf_spec_tunes_lambda(spec) ? REGFIT_AXIS_LAMBDA : REGFIT_AXIS_NONE;
    }
    *curve = *inner;
    if (spec->l1_ratios) {
        *curve =
            rf_outer_curve(call, REGFIT_AXIS_L1_RATIO, spec->rule, inner, spec->l1_ratios, count);
        inner += curve->chosen;
        problem->objective.l1_ratio = spec->l1_ratios[curve->chosen];
        curve->at_edge = inner->at_edge;
    }
    *lambda = inner->positions[inner->chosen];
    return REGFIT_OK;
}

regfit_status rf_tune(rf_call *call, const rf_procedure *procedure, rf_problem *problem,
                      regfit_model *model, regfit_curve *curve)
{
    const regfit_spec *spec = procedure->spec;
    const bool chooses = rf_spec_tunes_lambda(spec) || spec->l1_ratios;
    const rf_span whole = call->span;
    rf_splits splits;
    regfit_curve unwanted;
    rf_lambdas fixed;
    double lambda = 0.0;
    rf_narrow(call, whole, 0.0, chooses || curve ? 0.95 : 0.0);
    if (chooses || curve)
        RF_TRY(rf_splits_new(call, spec->tuning_plan ? spec->tuning_plan : procedure->plan,
                             problem->design.data, problem->rows, &splits));
    if (chooses)
        RF_TRY(choose(call, spec, problem, &splits, curve ? curve : &unwanted, &lambda));
    else if (curve)
        RF_TRY(rf_tuned_error(call, procedure, problem, &splits, curve));
    rf_narrow(call, whole, chooses || curve ? 0.95 : 0.0, 1.0);
    if (!chooses && model) {
        problem->is_fitted_once = !curve && rf_spec_fixes_lambda(spec);
        RF_TRY(rf_spec_lambdas(call, spec, problem, &fixed));
        lambda = fixed.values[0];
    }
    if (model)
        RF_TRY(rf_fit_model(call, spec, problem, lambda, model));
    call->span = whole;
    return REGFIT_OK;
}
