#include "evaluation/procedure.h"

#include "selection/search.h"

static regfit_status fit_one_degree(rf_call *call, const rf_procedure *procedure, rf_rows rows,
                                    regfit_model *model, regfit_curve *curve)
{
    rf_problem problem;
    RF_TRY(rf_spec_problem(call, procedure->spec, procedure->inputs, rows, &problem));
    const regfit_status status = procedure->spec->search == REGFIT_SEARCH_NONE
                                     ? rf_tune(call, procedure, &problem, model, curve)
                                     : rf_select(call, procedure, &problem, model, curve);
    rf_problem_end(call, &problem);
    return status;
}

static regfit_status choose_degree(rf_call *call, const rf_procedure *procedure, rf_rows rows,
                                   regfit_model *model, regfit_curve *curve)
{
    regfit_spec spec = *procedure->spec;
    double noise_variance = 0.0;
    const rf_procedure at_degree = {&spec, procedure->inputs, procedure->plan, &noise_variance};
    const size_t lowest = spec.lowest_degree, count = spec.highest_degree - lowest + 1;
    regfit_model *models = RF_NEW(call, regfit_model, count);
    regfit_curve *inner = RF_NEW(call, regfit_curve, count);
    double *degrees = RF_NEW(call, double, count), *training_errors = RF_NEW(call, double, count);
    const rf_span whole = call->span;
    /* The highest degree goes first, since it gives Cp the noise variance. */
    for (size_t k = count; k-- > 0;) {
        rf_tally training = {0};
        spec.lowest_degree = spec.highest_degree = lowest + k;
        rf_narrow_to_step(call, whole, count - 1 - k, count);
        RF_TRY(fit_one_degree(call, &at_degree, rows, &models[k], &inner[k]));
        rf_narrow(call, call->span, 1.0, 1.0);
        if (curve)
            RF_TRY(rf_test_model(call, &models[k], procedure->inputs, rows, &training));
        degrees[k] = (double)(lowest + k);
        training_errors[k] = training.mean;
    }
    regfit_curve outer = rf_outer_curve(call, REGFIT_AXIS_DEGREE, spec.rule, inner, degrees, count);
    outer.training_errors = training_errors;
    outer.at_edge = outer.minimum + 1 == count || inner[outer.chosen].at_edge;
    if (curve)
        *curve = outer;
    if (model) {
        *model = models[outer.chosen];
        model->inference.state = RF_INFERENCE_SELECTED;
    }
    return REGFIT_OK;
}

/* Either result may be NULL. */
static regfit_status fit_procedure(rf_call *call, const rf_procedure *procedure, rf_rows rows,
                                   regfit_model *model, regfit_curve *curve)
{
    if (procedure->spec->lowest_degree < procedure->spec->highest_degree)
        return choose_degree(call, procedure, rows, model, curve);
    return fit_one_degree(call, procedure, rows, model, curve);
}

static regfit_status refit(rf_call *call, const void *procedure, rf_rows rows, regfit_model *model)
{
    return fit_procedure(call, procedure, rows, model, NULL);
}

rf_refitter rf_procedure_refitter(const rf_procedure *procedure)
{
    return (rf_refitter){.fit = refit,
                         .user = procedure,
                         .inputs = procedure->inputs,
                         .keeps_rows = procedure->spec->keeps_row_errors};
}

static regfit_status fit(rf_call *call, const regfit_spec *spec, const regfit_dataset *dataset,
                         const regfit_plan *plan, regfit_model **model, regfit_curve **curve)
{
    rf_design inputs;
    regfit_model built;
    regfit_curve errors;
    RF_TRY(rf_prepare(call, spec, dataset, &inputs));
    RF_TRY(fit_procedure(call, &(rf_procedure){spec, &inputs, plan, NULL}, rf_all_rows(dataset),
                         model ? &built : NULL, curve ? &errors : NULL));
    call->span = (rf_span){0.0, 1.0};
    RF_TRY(rf_progress(call, 1.0));
    if (model)
        RF_TRY(rf_model_publish(call, &built, model));
    const regfit_status status = curve ? rf_curve_publish(call->ctx, &errors, curve) : REGFIT_OK;
    if (status != REGFIT_OK && model) {
        regfit_model_free(*model);
        *model = NULL;
    }
    return status;
}

regfit_status regfit_fit(regfit_context *ctx, const regfit_spec *spec,
                         const regfit_dataset *dataset, regfit_model **model)
{
    RF_REQUIRE_RESULT(ctx, model);
    RF_REQUIRE(ctx, spec);
    if (rf_spec_tunes_lambda(spec))
        return RF_INVALID(ctx, "the spec has no lambda: set one, or let regfit_fit_cv choose it");
    if (rf_spec_tunes(spec)
        || (spec->search != REGFIT_SEARCH_NONE && spec->criterion == REGFIT_CRITERION_CV))
        return RF_INVALID(ctx, "the spec selects its degree, l1 ratio or features by "
                               "cross-validation: use regfit_fit_cv");
    RF_RETURN_CALL(ctx, fit(call, spec, dataset, NULL, model, NULL));
}

regfit_status regfit_fit_cv(regfit_context *ctx, const regfit_spec *spec,
                            const regfit_dataset *dataset, const regfit_plan *plan,
                            regfit_model **model, regfit_curve **curve)
{
    if (model)
        *model = NULL;
    if (curve)
        *curve = NULL;
    RF_RETURN_CALL(ctx, fit(call, spec, dataset, plan, model, curve));
}
