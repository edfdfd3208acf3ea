/* What the classical formulas for OLS need, kept in the model on request. */
#ifndef RF_MODEL_INFERENCE_H
#define RF_MODEL_INFERENCE_H

#include "core/handle.h"
#include "data/moments.h"

/* Whether a model has inference, or why not. The values are saved. */
typedef enum rf_inference_state {
    RF_INFERENCE_NOT_REQUESTED = 0,
    RF_INFERENCE_KEPT = 1,
    RF_INFERENCE_PENALISED = 2,
    RF_INFERENCE_BOUNDED = 3,
    RF_INFERENCE_SELECTED = 4 /* its features or its degree were chosen from the same data */
} rf_inference_state;

/* All but the state is 0 unless it is RF_INFERENCE_KEPT. The features are the basis's.
 *
 * Write a linear function of the parameters as c0 (the fit at the mean) + c.beta. Its variance is
 * sigma^2 (c0^2 / weight + c'Cc), where C inverts the Gram of a largest independent set of features
 * and is 0 elsewhere. Each other feature has a relation v that combines the features into 0, and
 * the data determines the function only if every c.v is 0. */
typedef struct rf_inference {
    rf_inference_state state;
    bool has_intercept;
    size_t rank;
    double weight;
    double explained, residual; /* sums of squares */
    rf_vec mean;                /* precise; 0 without an intercept */
    bool *is_dependent;
    /* Column j is C's or, for a dependent feature, its relation, so one product gives both. */
    rf_mat inverse;
    double *slack; /* for each relation, the sum of squares that still counts as 0 */
} rf_inference;

/* The members of a model's inference, for rf_handle_copy. */
#define RF_INFERENCE_MEMBERS(model)                                              \
    RF_MEMBER(model, inference.mean.hi, rf_padded((model)->basis.features)),     \
        RF_MEMBER(model, inference.mean.lo, rf_padded((model)->basis.features)), \
        RF_MEMBER(model, inference.is_dependent, (model)->basis.features),       \
        RF_MEMBER(model, inference.inverse.hi,                                   \
                  (model)->basis.features *(model)->inference.inverse.stride),   \
        RF_MEMBER(model, inference.inverse.lo,                                   \
                  (model)->basis.features *(model)->inference.inverse.stride),   \
        RF_MEMBER(model, inference.slack, (model)->basis.features)

/* Gives it zeroed arrays, in scratch. */
void rf_inference_allocate(rf_call *call, rf_inference *inference, size_t features, bool precise);

/* Fails, and says why, unless the state is RF_INFERENCE_KEPT. */
regfit_status rf_inference_require(regfit_context *ctx, rf_inference_state state);

/* Fills in the inference of an OLS model, in scratch, from the moments that it was fitted to: those
 * of its basis's features, about the means or, without an intercept, about 0. They are precise
 * wherever plain ones would lose digits of the inverse or of the RSS. */
regfit_status rf_inference_keep(rf_call *call, regfit_model *model, const rf_moments *normal,
                                bool intercept);

/* The rest is for the inference functions themselves. */

/* Fails unless there is a model and it has inference. */
regfit_status rf_inference_check(regfit_context *ctx, const regfit_model *model);

double rf_residual_freedom(const regfit_model *model);

/* NaN without residual degrees of freedom. */
double rf_residual_sd(const regfit_model *model);

/* Checks a confidence level, and finds how many standard errors its intervals reach each way. */
regfit_status rf_interval_reach(regfit_context *ctx, const regfit_model *model, double level,
                                double *reach);

/* The variance of the fit at the mean, over sigma^2. */
static inline double rf_variance_at_mean(const rf_inference *inference)
{
    return inference->has_intercept ? 1.0 / inference->weight : 0.0;
}

/* Whether c.v is more than rounding error. A relation that is off by a sum of squares s moves c.v
 * by at most the root of s times the function's variance over sigma^2. */
static inline bool rf_breaks_relation(const rf_inference *inference, size_t feature, double overlap,
                                      double variance)
{
    return fabs(overlap) > sqrt(inference->slack[feature]) * sqrt(variance);
}

#endif
