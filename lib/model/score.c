#include "data/centering.h"
#include "model/model.h"

static regfit_status score(rf_call *call, const regfit_model *model, const regfit_dataset *data,
                           double *const results[3])
{
    rf_design design;
    RF_TRY(rf_dataset_check(call->ctx, data));
    RF_TRY(rf_design_new(call, data, &design));
    double *predictions = RF_NEW(call, double, data->rows);
    RF_TRY(rf_model_predict(call, model, &design, rf_all_rows(data), predictions));

    const size_t heaviest = rf_heaviest_row(data->weights, data->rows);
    double rows = 0.0, magnitude = 0.0;
    double total = 0.0, offset = 0.0, squared = 0.0, absolute = 0.0, spread = 0.0;
    for (size_t i = 0; i < data->rows; i++) {
        const double weight = rf_weight(data, i), error = data->y[i] - predictions[i];
        rows += weight > 0.0;
        magnitude += weight > 0.0 ? fabs(data->y[i]) : 0.0;
        total += weight;
        offset += weight * (data->y[i] - data->y[heaviest]);
        squared += weight * error * error;
        absolute += weight * fabs(error);
    }
    if (total == 0.0)
        return RF_INVALID(call->ctx, "the total weight of the rows to score is zero");
    RF_TRY(rf_check_range(call->ctx, rows, total, magnitude));
    for (size_t i = 0; i < data->rows; i++) {
        const double deviation = (data->y[i] - data->y[heaviest]) - offset / total;
        spread += rf_weight(data, i) * deviation * deviation;
    }
    const double values[3] = {squared / total, absolute / total,
                              spread > 0.0 ? 1.0 - squared / spread : squared == 0.0};
    for (size_t k = 0; k < 3; k++)
        if (results[k])
            *results[k] = values[k];
    return REGFIT_OK;
}

regfit_status regfit_model_score(regfit_context *ctx, const regfit_model *model,
                                 const regfit_dataset *dataset, double *mse, double *mae,
                                 double *r_squared)
{
    RF_TRY(rf_model_check_dataset(ctx, model, dataset));
    double *const results[3] = {mse, mae, r_squared};
    RF_RETURN_CALL(ctx, score(call, model, dataset, results));
}
