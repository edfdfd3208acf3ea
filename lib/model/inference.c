#include "model/inference.h"

#include "model/model.h"
#include "model/student_t.h"
#include "solvers/least_squares.h"

/* An RSS this many times smaller than the terms that cancel in it is their rounding error. */
static const double EXACT_FIT_AMPLIFICATION = 1e30;

static const char *why_not(rf_inference_state state)
{
    switch (state) {
    case RF_INFERENCE_PENALISED:
        return "inference holds only for OLS: a penalty biases the coefficients, which makes the "
               "classical standard errors and intervals invalid";
    case RF_INFERENCE_BOUNDED:
        return "inference holds only for OLS without bounds: a bounded coefficient does not follow "
               "the t distribution";
    case RF_INFERENCE_SELECTED:
        return "inference is invalid after selecting features or a degree from the same data: the "
               "p values would be too small and the intervals too narrow";
    default:
        return "the model was fitted without inference: turn it on with regfit_spec_set_inference";
    }
}

regfit_status rf_inference_require(regfit_context *ctx, rf_inference_state state)
{
    if (state != RF_INFERENCE_KEPT)
        return RF_FAIL(ctx, REGFIT_ERROR_UNSUPPORTED, "%s", why_not(state));
    return REGFIT_OK;
}

regfit_status rf_inference_check(regfit_context *ctx, const regfit_model *model)
{
    RF_REQUIRE(ctx, model);
    return rf_inference_require(ctx, model->inference.state);
}

void rf_inference_allocate(rf_call *call, rf_inference *inference, size_t features, bool precise)
{
    inference->mean = rf_vec_new(call, features, true);
    inference->is_dependent = RF_ZEROS(call, bool, features);
    inference->inverse = rf_mat_new(call, features, features, precise);
    inference->slack = RF_ZEROS(call, double, features);
}

static void keep_sums_of_squares(rf_inference *inference, rf_tableau *t, const rf_moments *normal)
{
    const size_t y = normal->features;
    rf_dd residual = rf_tableau_fetch(t, y);
    if (!(rf_tableau_amplification(t, y) < EXACT_FIT_AMPLIFICATION))
        residual = rf_dd_of(0.0);
    inference->residual = residual.hi;
    inference->explained =
        rf_larger(rf_dd_sub(rf_symmetric_get(normal->gram, y, y), residual).hi, 0.0);
}

/* The rows of the active features hold -C, and the regressions of the others on them. */
static void keep_inverse(rf_inference *inference, rf_tableau *t, size_t features)
{
    rf_tableau_settle(t);
    rf_symmetric_fill(t->base, t->size);
    for (size_t j = 0; j < features; j++) {
        const rf_vec row = rf_row(inference->inverse, j);
        inference->is_dependent[j] = !rf_tableau_is_active(t, j);
        if (inference->is_dependent[j]) {
            row.hi[j] = 1.0;
        } else {
            rf_copy(row, rf_row(t->base, j), features);
            rf_scale(row, rf_dd_of(-1.0), row, features);
        }
    }
}

/* As much as the elimination allowed when it set the feature aside. */
static double slack_of(const rf_inference *inference, const rf_moments *normal, size_t feature)
{
    double terms = 0.0;
    for (size_t j = 0; j < normal->features; j++) {
        const double coefficient = rf_row(inference->inverse, j).hi[feature];
        terms += coefficient * rf_moments_square(normal, j) * coefficient;
    }
    return terms / RF_DEPENDENT_AMPLIFICATION;
}

regfit_status rf_inference_keep(rf_call *call, regfit_model *model, const rf_moments *normal,
                                bool intercept)
{
    const size_t features = normal->features;
    rf_inference kept = {
        .state = RF_INFERENCE_KEPT, .has_intercept = intercept, .weight = normal->weight.hi};
    rf_inference_allocate(call, &kept, features, normal->gram.lo);
    if (intercept)
        rf_copy(kept.mean, normal->mean, features);

    const rf_arena mark = rf_mark(call);
    rf_elimination e;
    RF_TRY(rf_eliminate(call, normal, NULL, NULL, RF_DEPENDENT_AMPLIFICATION, &e));
    kept.rank = e.rank;
    keep_sums_of_squares(&kept, &e.tableau, normal);
    keep_inverse(&kept, &e.tableau, features);
    rf_rewind(call, mark);

    for (size_t j = 0; j < features; j++)
        if (kept.is_dependent[j])
            kept.slack[j] = slack_of(&kept, normal, j);
    model->inference = kept;
    return REGFIT_OK;
}

double rf_residual_freedom(const regfit_model *model)
{
    const uint64_t parameters = model->inference.rank + model->inference.has_intercept;
    return model->rows > parameters ? (double)(model->rows - parameters) : 0.0;
}

double rf_residual_sd(const regfit_model *model)
{
    const double freedom = rf_residual_freedom(model);
    return freedom > 0.0 ? sqrt(model->inference.residual / freedom) : NAN;
}

regfit_status rf_interval_reach(regfit_context *ctx, const regfit_model *model, double level,
                                double *reach)
{
    if (!(level > 0.0 && level < 1.0))
        return RF_INVALID(ctx, "level is %g, not strictly between 0 and 1", level);
    *reach = rf_student_critical(level, rf_residual_freedom(model));
    return REGFIT_OK;
}

regfit_status regfit_model_goodness_of_fit(regfit_context *ctx, const regfit_model *model,
                                           double *residual_sd, double *residual_degrees_of_freedom,
                                           double *r_squared, double *adjusted_r_squared)
{
    RF_TRY(rf_inference_check(ctx, model));
    const rf_inference *inference = &model->inference;
    const double freedom = rf_residual_freedom(model);
    const double total = inference->explained + inference->residual;
    /* A constant y is fitted perfectly, which regfit_model_score also calls 1. */
    const double explained = total > 0.0 ? inference->explained / total : 1.0;
    const double unexplained = total > 0.0 ? inference->residual / total : 0.0;
    if (residual_sd)
        *residual_sd = rf_residual_sd(model);
    if (residual_degrees_of_freedom)
        *residual_degrees_of_freedom = freedom;
    if (r_squared)
        *r_squared = explained;
    if (adjusted_r_squared)
        *adjusted_r_squared =
            freedom > 0.0 ? explained - unexplained * (double)inference->rank / freedom : NAN;
    return REGFIT_OK;
}
