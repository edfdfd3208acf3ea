#ifndef RF_MODEL_SPEC_H
#define RF_MODEL_SPEC_H

#include "core/context.h"

typedef enum rf_lambda_source {
    RF_LAMBDA_AUTOMATIC,
    RF_LAMBDA_GRID,
    RF_LAMBDA_FIXED,
    RF_LAMBDA_PRIOR, /* fixed on the sum scale, whichever it is reported on */
    RF_LAMBDA_L1_BOUND,
    RF_LAMBDA_DEGREES_OF_FREEDOM
} rf_lambda_source;

/* The arrays and plans are handles. Inside a call a spec is copied by value, and never freed, to
 * settle one choice after another. */
struct regfit_spec {
    regfit_method method;
    bool intercept, standardize, interactions, inference, keeps_row_errors;
    size_t lowest_degree, highest_degree;
    double *factors, *lower, *upper;
    size_t factor_count, bound_count;
    double l1_ratio, *l1_ratios; /* the list, which descends, only if there are several */
    size_t l1_ratio_count;

    regfit_lambda_scale lambda_scale;
    rf_lambda_source lambda_source;
    double value; /* lambda, the l1 bound, the degrees of freedom, or an automatic grid's ratio */
    double *grid; /* descending */
    size_t grid_count;

    regfit_rule rule;
    regfit_plan *tuning_plan, *selection_plan;
    regfit_search search;
    regfit_criterion criterion;
    regfit_stop stop;
    bool has_size;
    size_t size;
    double minimum_gain;
    int64_t *groups;
    size_t *forced_in, *forced_out;
    size_t group_count, forced_in_count, forced_out_count;
};

static inline bool rf_spec_tunes_lambda(const regfit_spec *spec)
{
    return spec->lambda_source == RF_LAMBDA_AUTOMATIC || spec->lambda_source == RF_LAMBDA_GRID;
}

static inline bool rf_spec_tunes(const regfit_spec *spec)
{
    return rf_spec_tunes_lambda(spec) || spec->l1_ratios
           || spec->lowest_degree < spec->highest_degree;
}

/* Whether lambda is known without looking at the data. */
static inline bool rf_spec_fixes_lambda(const regfit_spec *spec)
{
    return spec->lambda_source == RF_LAMBDA_FIXED || spec->lambda_source == RF_LAMBDA_PRIOR;
}

static inline bool rf_spec_is_least_squares(const regfit_spec *spec)
{
    return spec->lambda_source == RF_LAMBDA_FIXED && spec->value == 0.0 && !spec->lower;
}

/* Makes a handle of an array, or NULL of an empty one. */
regfit_status rf_spec_copy_array(regfit_context *ctx, const void *values, size_t count, size_t size,
                                 void **copy);

#endif
