#include "solvers/column_routes.h"

#include "core/limits.h"

rf_mat rf_column_residuals(rf_call *call, const rf_problem *problem, const rf_weighting *training,
                           const size_t *features, size_t count, rf_mat coefficients, size_t width,
                           double *offsets)
{
    const regfit_dataset *data = problem->design.data;
    const rf_mat residuals = rf_mat_new(call, data->rows, width, false);
    rf_columns_combine(call, &problem->design, training, features, count, coefficients, width,
                       residuals);
    /* The means were rounded, which leaves the residuals a small mean of their own. */
    const double y_mean = training->mean[problem->design.features];
    memset(offsets, 0, width * sizeof *offsets);
    for (size_t i = 0; i < data->rows; i++) {
        double *row = rf_row(residuals, i).hi;
        for (size_t k = 0; k < width; k++) {
            row[k] = (data->y[i] - y_mean) - row[k];
            offsets[k] += training->weights[i] * row[k];
        }
    }
    for (size_t k = 0; k < width; k++)
        offsets[k] = problem->objective.intercept ? offsets[k] / training->total : 0.0;
    for (size_t i = 0; i < data->rows; i++)
        for (size_t k = 0; k < width; k++)
            rf_row(residuals, i).hi[k] -= offsets[k];
    return residuals;
}

regfit_status rf_column_paths(rf_call *call, const rf_problem *problem, const rf_rows *sets,
                              size_t set_count, rf_lambdas lambdas, rf_sink sink)
{
    const size_t smaller = rf_min(sets->count, problem->design.features);
    if (rf_is_smooth(&problem->objective, lambdas.values[0])
        && problem->design.data->storage == RF_DENSE && smaller > RF_MAX_GRAM)
        return RF_FAIL(call->ctx, REGFIT_ERROR_LIMIT,
                       "dense OLS and ridge need the rows or the features to be within the limit "
                       "of %d, and both are at least %zu",
                       RF_MAX_GRAM, smaller);
    const rf_arena mark = rf_mark(call);
    const rf_span whole = call->span;
    rf_weighting *weightings = RF_NEW(call, rf_weighting, set_count);
    rf_narrow(call, whole, 0.0, 0.02);
    RF_TRY(rf_weigh(call, &problem->design, sets, set_count, problem->objective.intercept,
                    weightings));
    for (size_t s = 0; s < set_count; s++)
        RF_TRY(rf_weighting_check(call->ctx, &problem->design, &weightings[s]));
    rf_narrow(call, whole, 0.02, 1.0);
    if (rf_is_smooth(&problem->objective, lambdas.values[0]))
        RF_TRY(rf_conjugate_paths(call, problem, weightings, set_count, lambdas, sink));
    else
        RF_TRY(rf_working_set_paths(call, problem, weightings, set_count, lambdas, sink));
    call->span = whole;
    rf_rewind(call, mark);
    return REGFIT_OK;
}
