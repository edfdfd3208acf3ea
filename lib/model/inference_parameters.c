/* Inference on the intercept and the coefficients. They are a linear map L of the coefficients of
 * the centred basis, so their covariance is sigma^2 L C L', with the variance of the fit at the
 * mean added to the intercept's. L cancels for inputs far from 0, and is applied precisely. */
#include "model/model.h"
#include "model/student_t.h"

enum { COLUMNS_PER_POLL = 64 };

typedef struct parameter_map {
    const rf_inference *inference;
    /* The model's, but leading to x scale and not to x: a variance in the caller's units may be out
     * of range where its root is not. */
    rf_basis basis;
    size_t count;
    rf_dd *in_z; /* a place for the constant, and then the argument */
} parameter_map;

static parameter_map map_of(rf_call *call, const regfit_model *model)
{
    const rf_basis *own = &model->basis;
    parameter_map map = {&model->inference, *own, own->features + 1,
                         RF_NEW(call, rf_dd, own->features + 1)};
    if (own->scale) {
        map.basis.shift = RF_NEW(call, double, own->inputs);
        map.basis.scale = RF_NEW(call, double, own->inputs);
        for (size_t j = 0; j < own->inputs; j++) {
            map.basis.shift[j] = own->shift[j] * own->scale[j];
            map.basis.scale[j] = 1.0;
        }
    }
    return map;
}

static void apply(const parameter_map *map, rf_dd *out)
{
    rf_dd at_mean = rf_dd_of(0.0);
    for (size_t j = 1; j < map->count; j++)
        if (map->in_z[j].hi != 0.0)
            at_mean =
                rf_dd_add(at_mean, rf_dd_mul(map->in_z[j], rf_get(map->inference->mean, j - 1)));
    map->in_z[0] = rf_dd_neg(at_mean);
    rf_basis_expand(&map->basis, map->in_z, out);
}

static void map_feature(const parameter_map *map, size_t feature, rf_dd *out)
{
    memset(map->in_z, 0, map->count * sizeof *map->in_z);
    map->in_z[feature + 1] = rf_dd_of(1.0);
    apply(map, out);
}

static void map_inverse_column(const parameter_map *map, size_t feature, rf_dd *out)
{
    for (size_t j = 1; j < map->count; j++)
        map->in_z[j] = rf_get(rf_row(map->inference->inverse, j - 1), feature);
    apply(map, out);
}

static regfit_status poll_at(rf_call *call, size_t column)
{
    return (column + 1) % COLUMNS_PER_POLL == 0 ? rf_poll(call) : REGFIT_OK;
}

/* The diagonal of L C L', as a sum over the columns of L and of L C. */
static regfit_status sum_variances(rf_call *call, const parameter_map *map, double *variances)
{
    rf_dd *sums = RF_ZEROS(call, rf_dd, map->count);
    rf_dd *left = RF_NEW(call, rf_dd, map->count), *right = RF_NEW(call, rf_dd, map->count);
    sums[0] = rf_dd_of(rf_variance_at_mean(map->inference));
    for (size_t j = 0; j + 1 < map->count; j++) {
        RF_TRY(poll_at(call, j));
        if (map->inference->is_dependent[j])
            continue;
        map_feature(map, j, left);
        map_inverse_column(map, j, right);
        for (size_t i = 0; i < map->count; i++)
            if (left[i].hi != 0.0)
                sums[i] = rf_dd_add(sums[i], rf_dd_mul(left[i], right[i]));
    }
    for (size_t i = 0; i < map->count; i++)
        variances[i] = rf_larger(0.0, sums[i].hi);
    return REGFIT_OK;
}

/* Over sigma^2 and in the map's units. NaN for a parameter that the data does not determine. */
static regfit_status find_variances(rf_call *call, const parameter_map *map, double *variances)
{
    RF_TRY(sum_variances(call, map, variances));
    rf_dd *overlaps = RF_NEW(call, rf_dd, map->count);
    for (size_t j = 0; j + 1 < map->count; j++) {
        RF_TRY(poll_at(call, j));
        if (!map->inference->is_dependent[j])
            continue;
        map_inverse_column(map, j, overlaps);
        for (size_t i = 0; i < map->count; i++)
            if (rf_breaks_relation(map->inference, j, overlaps[i].hi, variances[i]))
                variances[i] = NAN;
    }
    if (!map->inference->has_intercept)
        variances[0] = NAN;
    return REGFIT_OK;
}

static double estimate_of(const regfit_model *model, size_t parameter)
{
    return parameter == 0 ? model->intercept : model->coefficients[parameter - 1];
}

/* What turns the root of a variance from above into a standard error. */
static double error_unit(const regfit_model *model, size_t parameter)
{
    return rf_residual_sd(model)
           * (parameter == 0 ? 1.0 : rf_basis_unit(&model->basis, parameter - 1));
}

static regfit_status find_standard_errors(rf_call *call, const regfit_model *model, double **errors)
{
    const parameter_map map = map_of(call, model);
    *errors = RF_NEW(call, double, map.count);
    RF_TRY(find_variances(call, &map, *errors));
    for (size_t i = 0; i < map.count; i++)
        (*errors)[i] = sqrt((*errors)[i]) * error_unit(model, i);
    return REGFIT_OK;
}

static regfit_status write_tests(rf_call *call, const regfit_model *model, double *standard_errors,
                                 double *t_values, double *p_values)
{
    double *errors = NULL;
    RF_TRY(find_standard_errors(call, model, &errors));
    for (size_t i = 0; i <= model->basis.features; i++) {
        const double t = estimate_of(model, i) / errors[i];
        if (standard_errors)
            standard_errors[i] = errors[i];
        if (t_values)
            t_values[i] = t;
        if (p_values)
            p_values[i] = rf_student_tails(t, rf_residual_freedom(model));
    }
    return REGFIT_OK;
}

regfit_status regfit_model_coefficient_tests(regfit_context *ctx, const regfit_model *model,
                                             double *standard_errors, double *t_values,
                                             double *p_values)
{
    RF_TRY(rf_inference_check(ctx, model));
    RF_RETURN_CALL(ctx, write_tests(call, model, standard_errors, t_values, p_values));
}

static regfit_status write_intervals(rf_call *call, const regfit_model *model, double level,
                                     double *lower, double *upper)
{
    double reach = 0.0, *errors = NULL;
    RF_TRY(rf_interval_reach(call->ctx, model, level, &reach));
    RF_TRY(find_standard_errors(call, model, &errors));
    for (size_t i = 0; i <= model->basis.features; i++) {
        lower[i] = estimate_of(model, i) - reach * errors[i];
        upper[i] = estimate_of(model, i) + reach * errors[i];
    }
    return REGFIT_OK;
}

regfit_status regfit_model_coefficient_intervals(regfit_context *ctx, const regfit_model *model,
                                                 double level, double *lower, double *upper)
{
    RF_TRY(rf_inference_check(ctx, model));
    RF_REQUIRE(ctx, lower);
    RF_REQUIRE(ctx, upper);
    RF_RETURN_CALL(ctx, write_intervals(call, model, level, lower, upper));
}

/* Row j of `half` becomes column j of L C. */
static regfit_status map_inverse(rf_call *call, const parameter_map *map, rf_dd *half)
{
    for (size_t j = 0; j + 1 < map->count; j++) {
        RF_TRY(poll_at(call, j));
        if (!map->inference->is_dependent[j])
            map_inverse_column(map, j, half + j * map->count);
    }
    return REGFIT_OK;
}

static regfit_status write_covariance(rf_call *call, const regfit_model *model, double *covariance)
{
    const parameter_map map = map_of(call, model);
    const size_t count = map.count;
    double *variances = RF_NEW(call, double, count), *units = RF_NEW(call, double, count);
    rf_dd *half = RF_ZEROS(call, rf_dd, (count - 1) * count), *row = RF_NEW(call, rf_dd, count);
    RF_TRY(find_variances(call, &map, variances));
    RF_TRY(map_inverse(call, &map, half));
    for (size_t i = 0; i < count; i++) {
        units[i] = isnan(variances[i]) ? NAN : error_unit(model, i);
        for (size_t j = 1; j < count; j++)
            map.in_z[j] = half[(j - 1) * count + i];
        apply(&map, row);
        row[i].hi = variances[i];
        for (size_t j = 0; j <= i; j++)
            covariance[i * count + j] = covariance[j * count + i] = units[i] * row[j].hi * units[j];
    }
    return REGFIT_OK;
}

regfit_status regfit_model_covariance(regfit_context *ctx, const regfit_model *model,
                                      double *covariance)
{
    RF_TRY(rf_inference_check(ctx, model));
    RF_REQUIRE(ctx, covariance);
    RF_RETURN_CALL(ctx, write_covariance(call, model, covariance));
}
