/* Leverage and intervals, which both come from the variance of the fit at each row. */
#include "core/threads.h"
#include "data/centering.h"
#include "model/model.h"

enum { BLOCK_ROWS = 256 };

/* A double-double multiply-add costs about this many plain ones. */
static const double PRECISE_COST = 10.0;

typedef struct row_job {
    const regfit_model *model;
    rf_design design; /* of the model's features */
    double *variances;
} row_job;

/* `centred` is the row's c, and `product` is c times the inverse. */
static double variance_of(const regfit_model *model, rf_vec centred, rf_vec product)
{
    const rf_inference *inference = &model->inference;
    const size_t features = model->basis.features;
    const bool is_deficient = inference->rank < features;
    for (size_t j = 0; is_deficient && j < features; j++)
        if (inference->is_dependent[j])
            rf_set(centred, j, rf_dd_of(0.0));
    const double variance =
        rf_variance_at_mean(inference) + rf_larger(0.0, rf_dot(centred, product, features).hi);

    /* One fitted row of average weight may hold all of a relation's slack by itself. */
    const double own = (double)model->rows / inference->weight;
    for (size_t j = 0; is_deficient && j < features; j++)
        if (inference->is_dependent[j]
            && rf_breaks_relation(inference, j, product.hi[j], variance + own))
            return NAN;
    return variance;
}

static regfit_status find_block(rf_call *call, void *argument, size_t task)
{
    const row_job *job = argument;
    const rf_inference *inference = &job->model->inference;
    const size_t features = job->design.features, first = task * BLOCK_ROWS;
    const size_t rows = rf_min(BLOCK_ROWS, job->design.data->rows - first);
    const rf_mat block = rf_mat_reserve(call, rows, features + 1, inference->inverse.lo);
    const rf_mat product = rf_mat_new(call, rows, features, inference->inverse.lo);
    rf_design_load_rows(call, &job->design, rf_sequence(call, first, rows), NULL, rows, block);
    rf_subtract_from_rows(block, rows, features, inference->mean);
    rf_multiply(product, 1.0, rf_straight(block), inference->inverse, rows, features, features);
    for (size_t i = 0; i < rows; i++)
        job->variances[first + i] = variance_of(job->model, rf_row(block, i), rf_row(product, i));
    return REGFIT_OK;
}

/* Over sigma^2, and NaN for a row that is not a combination of the fitted ones. */
static regfit_status find_variances(rf_call *call, const regfit_model *model,
                                    const rf_design *inputs, double **variances)
{
    /* Nobody has checked y, which would be loaded beside the features. */
    regfit_dataset data = *inputs->data;
    data.y = NULL;
    row_job job = {model, *inputs, RF_NEW(call, double, data.rows)};
    job.design.data = &data;
    job.design.basis = model->basis;
    job.design.features = model->basis.features;

    const double width = (double)rf_padded(job.design.features + 1);
    const double flops = 2.0 * (double)data.rows * width * width
                         * (model->inference.inverse.lo ? PRECISE_COST : 1.0);
    RF_TRY(rf_parallel(call, rf_threads_for(call, flops), (data.rows + BLOCK_ROWS - 1) / BLOCK_ROWS,
                       find_block, &job));
    *variances = job.variances;
    for (size_t i = 0; i < data.rows; i++)
        if (!isfinite(job.variances[i]) || job.design.features == 0)
            return rf_dataset_check_x(call->ctx, &data);
    return REGFIT_OK;
}

static regfit_status check_rows(regfit_context *ctx, const regfit_model *model,
                                const regfit_dataset *dataset)
{
    RF_TRY(rf_inference_check(ctx, model));
    RF_REQUIRE(ctx, dataset);
    RF_TRY(rf_model_check_dataset(ctx, model, dataset));
    return rf_dataset_check_weights(ctx, dataset);
}

static regfit_status write_leverage(rf_call *call, const regfit_model *model,
                                    const regfit_dataset *dataset, double *leverage)
{
    rf_design design;
    double *variances = NULL;
    RF_TRY(rf_design_new(call, dataset, &design));
    RF_TRY(find_variances(call, model, &design, &variances));
    for (size_t i = 0; i < dataset->rows; i++)
        leverage[i] = rf_weight(dataset, i) > 0.0 ? rf_weight(dataset, i) * variances[i] : 0.0;
    return REGFIT_OK;
}

regfit_status regfit_model_leverage(regfit_context *ctx, const regfit_model *model,
                                    const regfit_dataset *dataset, double *leverage)
{
    RF_TRY(check_rows(ctx, model, dataset));
    RF_REQUIRE(ctx, leverage);
    RF_RETURN_CALL(ctx, write_leverage(call, model, dataset, leverage));
}

static regfit_status write_intervals(rf_call *call, const regfit_model *model,
                                     const regfit_dataset *dataset, regfit_interval interval,
                                     double level, double *lower, double *upper)
{
    rf_design design;
    double reach = 0.0, *variances = NULL;
    RF_TRY(rf_interval_reach(call->ctx, model, level, &reach));
    RF_TRY(rf_design_new(call, dataset, &design));
    double *predictions = RF_NEW(call, double, dataset->rows);
    const rf_span whole = call->span;
    rf_narrow_to_step(call, whole, 0, 2);
    RF_TRY(rf_model_predict(call, model, &design, rf_all_rows(dataset), predictions));
    rf_narrow_to_step(call, whole, 1, 2);
    RF_TRY(find_variances(call, model, &design, &variances));

    reach *= rf_residual_sd(model);
    for (size_t i = 0; i < dataset->rows; i++) {
        const double noise =
            interval == REGFIT_INTERVAL_PREDICTION ? 1.0 / rf_weight(dataset, i) : 0.0;
        const double half_width = reach * sqrt(variances[i] + noise);
        lower[i] = predictions[i] - half_width;
        upper[i] = predictions[i] + half_width;
    }
    return REGFIT_OK;
}

regfit_status regfit_model_predict_intervals(regfit_context *ctx, const regfit_model *model,
                                             const regfit_dataset *dataset,
                                             regfit_interval interval, double level, double *lower,
                                             double *upper)
{
    RF_TRY(check_rows(ctx, model, dataset));
    RF_TRY(rf_check_enum(ctx, "interval", (int)interval, REGFIT_INTERVAL_PREDICTION));
    RF_REQUIRE(ctx, lower);
    RF_REQUIRE(ctx, upper);
    RF_RETURN_CALL(ctx, write_intervals(call, model, dataset, interval, level, lower, upper));
}
