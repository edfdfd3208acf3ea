/* The setters that describe the model and its lambda. */
#include "model/spec.h"

#include "core/handle.h"
#include "core/limits.h"
#include "core/sort.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_GRID_COUNT = 100 };

static regfit_status check_count(regfit_context *ctx, size_t count, size_t limit)
{
    if (count > limit)
        return RF_FAIL(ctx, REGFIT_ERROR_LIMIT, "count is %zu, past the limit of %zu", count,
                       limit);
    return REGFIT_OK;
}

regfit_status rf_spec_copy_array(regfit_context *ctx, const void *values, size_t count, size_t size,
                                 void **copy)
{
    *copy = NULL;
    RF_TRY(check_count(ctx, count, RF_MAX_COLUMNS));
    if (count == 0)
        return REGFIT_OK;
    *copy = rf_handle_new(ctx, count * size);
    RF_TRY(rf_handle_status(*copy));
    if (values)
        memcpy(*copy, values, count * size);
    return REGFIT_OK;
}

static regfit_status replace_doubles(regfit_context *ctx, double **array, const double *values,
                                     size_t count)
{
    void *copy = NULL;
    RF_TRY(rf_spec_copy_array(ctx, values, count, sizeof *values, &copy));
    rf_handle_free(*array);
    *array = copy;
    return REGFIT_OK;
}

static regfit_status check_value(regfit_context *ctx, const char *name, double value,
                                 bool may_be_zero)
{
    if (!isfinite(value))
        return RF_INVALID(ctx, "%s is %s", name, rf_non_finite_name(value));
    if (value < 0.0 || (value == 0.0 && !may_be_zero))
        return RF_INVALID(ctx, "%s is %g, but must %s", name, value,
                          may_be_zero ? "not be negative" : "be positive");
    return REGFIT_OK;
}

static regfit_status check_values(regfit_context *ctx, const char *name, const double *values,
                                  size_t count, size_t limit, double most)
{
    RF_TRY(check_count(ctx, count, limit));
    if (count > 0 && !values)
        return RF_INVALID(ctx, "%s is NULL", name);
    for (size_t k = 0; k < count; k++) {
        if (!isfinite(values[k]))
            return RF_INVALID(ctx, "%s is %s at position %zu", name, rf_non_finite_name(values[k]),
                              k);
        if (values[k] < 0.0 || values[k] > most)
            return RF_INVALID(ctx, "%s is %g at position %zu, but must %s", name, values[k], k,
                              values[k] < 0.0 ? "not be negative" : "be at most 1");
    }
    return REGFIT_OK;
}

regfit_status regfit_spec_new(regfit_context *ctx, regfit_method method, regfit_spec **spec)
{
    RF_REQUIRE_RESULT(ctx, spec);
    RF_TRY(rf_check_enum(ctx, "method", (int)method, REGFIT_ELASTIC_NET));
    const regfit_spec made = {.method = method,
                              .intercept = true,
                              .interactions = true,
                              .lowest_degree = 1,
                              .highest_degree = 1,
                              .l1_ratio = method == REGFIT_LASSO         ? 1.0
                                          : method == REGFIT_ELASTIC_NET ? 0.5
                                                                         : 0.0,
                              .lambda_source =
                                  method == REGFIT_OLS ? RF_LAMBDA_FIXED : RF_LAMBDA_AUTOMATIC,
                              .grid_count = DEFAULT_GRID_COUNT};
    *spec = rf_handle_copy(ctx, &made, sizeof made, NULL, 0);
    return rf_handle_status(*spec);
}

void regfit_spec_free(regfit_spec *spec)
{
    if (!spec)
        return;
    void *const parts[] = {spec->factors,        spec->lower,  spec->upper,
                           spec->l1_ratios,      spec->grid,   spec->tuning_plan,
                           spec->selection_plan, spec->groups, spec->forced_in,
                           spec->forced_out,     spec};
    for (size_t k = 0; k < RF_COUNT(parts); k++)
        rf_handle_free(parts[k]);
}

regfit_status regfit_spec_set_intercept(regfit_context *ctx, regfit_spec *spec, int enabled)
{
    RF_REQUIRE(ctx, spec);
    spec->intercept = enabled;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_standardize(regfit_context *ctx, regfit_spec *spec, int enabled)
{
    RF_REQUIRE(ctx, spec);
    spec->standardize = enabled;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_interactions(regfit_context *ctx, regfit_spec *spec, int enabled)
{
    RF_REQUIRE(ctx, spec);
    spec->interactions = enabled;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_inference(regfit_context *ctx, regfit_spec *spec, int enabled)
{
    RF_REQUIRE(ctx, spec);
    spec->inference = enabled;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_penalty_factors(regfit_context *ctx, regfit_spec *spec,
                                              const double *factors, size_t count)
{
    RF_REQUIRE(ctx, spec);
    RF_TRY(check_values(ctx, "factors", factors, count, RF_MAX_COLUMNS, INFINITY));
    RF_TRY(replace_doubles(ctx, &spec->factors, factors, count));
    spec->factor_count = count;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_bounds(regfit_context *ctx, regfit_spec *spec, const double *lower,
                                     const double *upper, size_t count)
{
    RF_REQUIRE(ctx, spec);
    RF_TRY(check_count(ctx, count, RF_MAX_COLUMNS));
    bool binds = false;
    for (size_t j = 0; (lower || upper) && j < count; j++) {
        const double low = lower ? lower[j] : -INFINITY, high = upper ? upper[j] : INFINITY;
        if (isnan(low) || isnan(high))
            return RF_INVALID(ctx, "%s is NaN at position %zu", isnan(low) ? "lower" : "upper", j);
        if (low > high || low == INFINITY || high == -INFINITY)
            return RF_INVALID(ctx,
                              "lower is %g and upper is %g at position %zu, which allows no value",
                              low, high, j);
        binds |= isfinite(low) || isfinite(high);
    }
    double *lows = NULL, *highs = NULL;
    if (replace_doubles(ctx, &lows, NULL, binds ? count : 0)
        || replace_doubles(ctx, &highs, NULL, binds ? count : 0)) {
        rf_handle_free(lows);
        return REGFIT_ERROR_MEMORY;
    }
    for (size_t j = 0; lows && highs && j < count; j++) {
        /* The solvers read the sign of a coefficient, so none may rest on a negative zero. */
        lows[j] = lower ? lower[j] + 0.0 : -INFINITY;
        highs[j] = upper ? upper[j] + 0.0 : INFINITY;
    }
    rf_handle_free(spec->lower);
    rf_handle_free(spec->upper);
    spec->lower = lows;
    spec->upper = highs;
    spec->bound_count = lower || upper ? count : 0;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_l1_ratios(regfit_context *ctx, regfit_spec *spec,
                                        const double *l1_ratios, size_t count)
{
    RF_REQUIRE(ctx, spec);
    if (spec->method != REGFIT_ELASTIC_NET)
        return RF_INVALID(ctx, "l1_ratios applies only to an elastic net");
    RF_TRY(check_values(ctx, "l1_ratios", l1_ratios, count, RF_MAX_GRID, 1.0));
    RF_TRY(replace_doubles(ctx, &spec->l1_ratios, l1_ratios, count > 1 ? count : 0));
    if (spec->l1_ratios)
        rf_sort_descending(spec->l1_ratios, count);
    spec->l1_ratio = count > 0 ? l1_ratios[0] : 0.5;
    spec->l1_ratio_count = count;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_degrees(regfit_context *ctx, regfit_spec *spec, size_t lowest,
                                      size_t highest)
{
    RF_REQUIRE(ctx, spec);
    if (lowest > highest)
        return RF_INVALID(ctx, "the lowest degree, %zu, is above the highest, %zu", lowest,
                          highest);
    if (highest > RF_MAX_DEGREE)
        return RF_FAIL(ctx, REGFIT_ERROR_LIMIT, "the highest degree is %zu, past the limit of %d",
                       highest, RF_MAX_DEGREE);
    spec->lowest_degree = lowest;
    spec->highest_degree = highest;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_lambda_scale(regfit_context *ctx, regfit_spec *spec,
                                           regfit_lambda_scale scale)
{
    RF_REQUIRE(ctx, spec);
    RF_TRY(rf_check_enum(ctx, "scale", (int)scale, REGFIT_SCALE_MEAN));
    spec->lambda_scale = scale;
    return REGFIT_OK;
}

static regfit_status require_penalty(regfit_context *ctx, const regfit_spec *spec)
{
    RF_REQUIRE(ctx, spec);
    return spec->method == REGFIT_OLS ? RF_INVALID(ctx, "OLS has no lambda") : REGFIT_OK;
}

static regfit_status set_source(regfit_spec *spec, rf_lambda_source source, double value)
{
    spec->lambda_source = source;
    spec->value = value + 0.0;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_lambda(regfit_context *ctx, regfit_spec *spec, double lambda)
{
    RF_REQUIRE(ctx, spec);
    RF_TRY(check_value(ctx, "lambda", lambda, true));
    if (lambda > 0.0)
        RF_TRY(require_penalty(ctx, spec));
    return set_source(spec, RF_LAMBDA_FIXED, lambda);
}

regfit_status regfit_spec_set_grid(regfit_context *ctx, regfit_spec *spec, const double *lambdas,
                                   size_t count)
{
    RF_TRY(require_penalty(ctx, spec));
    RF_TRY(check_values(ctx, "lambdas", lambdas, count, RF_MAX_GRID, INFINITY));
    RF_TRY(replace_doubles(ctx, &spec->grid, lambdas, count));
    if (spec->grid)
        rf_sort_descending(spec->grid, count);
    spec->grid_count = count > 0 ? count : DEFAULT_GRID_COUNT;
    return set_source(spec, count > 0 ? RF_LAMBDA_GRID : RF_LAMBDA_AUTOMATIC, 0.0);
}

regfit_status regfit_spec_set_automatic_grid(regfit_context *ctx, regfit_spec *spec, size_t count,
                                             double ratio)
{
    RF_TRY(require_penalty(ctx, spec));
    RF_TRY(check_count(ctx, count, RF_MAX_GRID));
    RF_TRY(check_value(ctx, "ratio", ratio, true));
    if (count == 0)
        return RF_INVALID(ctx, "count is 0");
    if (ratio >= 1.0)
        return RF_INVALID(ctx, "ratio is %g, but must be below 1", ratio);
    spec->grid_count = count;
    return set_source(spec, RF_LAMBDA_AUTOMATIC, ratio);
}

regfit_status regfit_spec_set_prior(regfit_context *ctx, regfit_spec *spec, double prior_scale,
                                    double noise_variance)
{
    RF_REQUIRE(ctx, spec);
    if (spec->method != REGFIT_RIDGE && spec->method != REGFIT_LASSO)
        return RF_INVALID(ctx, "a prior applies only to ridge and LASSO");
    RF_TRY(check_value(ctx, "prior_scale", prior_scale, false));
    RF_TRY(check_value(ctx, "noise_variance", noise_variance, true));
    const double lambda =
        noise_variance / prior_scale / (spec->method == REGFIT_RIDGE ? prior_scale : 0.5);
    RF_TRY(check_value(ctx, "the lambda of this prior_scale and noise_variance", lambda, true));
    return set_source(spec, RF_LAMBDA_PRIOR, lambda);
}

regfit_status regfit_spec_set_l1_bound(regfit_context *ctx, regfit_spec *spec, double bound)
{
    RF_REQUIRE(ctx, spec);
    if (spec->method != REGFIT_LASSO)
        return RF_INVALID(ctx, "an l1 bound applies only to LASSO");
    RF_TRY(check_value(ctx, "bound", bound, true));
    return set_source(spec, RF_LAMBDA_L1_BOUND, bound);
}

regfit_status regfit_spec_set_degrees_of_freedom(regfit_context *ctx, regfit_spec *spec,
                                                 double degrees_of_freedom)
{
    RF_REQUIRE(ctx, spec);
    if (spec->method != REGFIT_RIDGE)
        return RF_INVALID(ctx, "degrees_of_freedom applies only to ridge");
    RF_TRY(check_value(ctx, "degrees_of_freedom", degrees_of_freedom, false));
    return set_source(spec, RF_LAMBDA_DEGREES_OF_FREEDOM, degrees_of_freedom);
}
