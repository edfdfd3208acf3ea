/* The honest error of a procedure: whatever it chooses, it chooses without the test rows. */
#include "evaluation/procedure.h"

static regfit_status cv_error(rf_call *call, const regfit_spec *given,
                              const regfit_dataset *dataset, const regfit_plan *plan,
                              regfit_curve **curve)
{
    rf_design inputs;
    rf_splits splits;
    regfit_curve error;
    RF_TRY(rf_prepare(call, given, dataset, &inputs));
    RF_TRY(rf_splits_new(call, plan, dataset, rf_all_rows(dataset), &splits));
    regfit_spec spec = *given;
    spec.inference = false;
    const rf_procedure procedure = {&spec, &inputs, plan, NULL};
    if (rf_spec_tunes(&spec) || spec.search != REGFIT_SEARCH_NONE) {
        rf_refitter refitter = rf_procedure_refitter(&procedure);
        RF_TRY(rf_basis_count(call->ctx, dataset->columns, spec.highest_degree, spec.interactions,
                              &refitter.features));
        RF_TRY(rf_refitted_error(call, &refitter, &splits, &error));
    } else {
        rf_problem problem;
        RF_TRY(rf_spec_problem(call, &spec, &inputs, splits.rows, &problem));
        RF_TRY(rf_tuned_error(call, &procedure, &problem, &splits, &error));
    }
    call->span = (rf_span){0.0, 1.0};
    RF_TRY(rf_progress(call, 1.0));
    return rf_curve_publish(call->ctx, &error, curve);
}

regfit_status regfit_cv_error(regfit_context *ctx, const regfit_spec *spec,
                              const regfit_dataset *dataset, const regfit_plan *plan,
                              regfit_curve **curve)
{
    RF_REQUIRE_RESULT(ctx, curve);
    RF_RETURN_CALL(ctx, cv_error(call, spec, dataset, plan, curve));
}
