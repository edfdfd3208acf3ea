#include "data/moments.h"

#include "core/limits.h"

rf_moments rf_moments_reserve(rf_call *call, size_t features, bool precise)
{
    const size_t size = features + 1;
    return (rf_moments){.features = features,
                        .mean = rf_vec_new(call, size, true),
                        .magnitude = rf_doubles(call, size),
                        .gram = rf_mat_reserve(call, size, size, precise)};
}

void rf_moments_clear(rf_moments *moments)
{
    for (size_t i = 0; i <= moments->features; i++)
        rf_zero(rf_row(moments->gram, i), i + 1);
}

rf_moments rf_moments_new(rf_call *call, size_t features, bool precise)
{
    rf_moments moments = rf_moments_reserve(call, features, precise);
    rf_moments_clear(&moments);
    return moments;
}

void rf_moments_absorb_mean(rf_moments *into, rf_dd weight, rf_vec mean, rf_vec row)
{
    const size_t size = into->features + 1;
    const rf_dd before = into->weight;
    into->weight = rf_dd_add(before, weight);
    if (before.hi == 0.0) {
        rf_copy(into->mean, mean, size);
        rf_zero(row, size);
        return;
    }
    const rf_dd share = rf_dd_div(weight, into->weight);
    rf_scale(row, rf_dd_of(1.0), mean, size);
    rf_add_scaled(row, rf_dd_of(-1.0), into->mean, size);
    rf_add_scaled(into->mean, share, row, size);
    rf_scale(row, rf_dd_sqrt(rf_dd_mul(before, share)), row, size);
}

void rf_moments_add(rf_moments *into, const rf_moments *const *parts, size_t count, rf_mat work)
{
    const size_t size = into->features + 1;
    const rf_dd one = rf_dd_of(1.0);
    for (size_t k = 0; k < count; k++) {
        rf_moments_absorb_mean(into, parts[k]->weight, parts[k]->mean, rf_row(work, k));
        rf_add_scaled(rf_plain(into->magnitude), one, rf_plain(parts[k]->magnitude), size);
        into->rows += parts[k]->rows;
    }
    const rf_kernel_set *kernels = rf_kernels();
    for (size_t i = 0; i < size; i++)
        for (size_t k = 0; k < count; k++)
            kernels->add_scaled(rf_row(into->gram, i), one, rf_row(parts[k]->gram, i), i + 1);
    rf_symmetric_update(into->gram, 1.0, work, work, size, count);
}

rf_moments rf_moments_sum(rf_call *call, const rf_moments *parts, size_t count, size_t skipped,
                          const rf_moments *extra)
{
    rf_moments sum = rf_moments_new(call, parts->features, parts->gram.lo);
    const rf_arena mark = rf_mark(call);
    const rf_moments **terms = RF_NEW(call, const rf_moments *, count + 1);
    size_t used = 0;
    for (size_t k = 0; k < count; k++)
        if (k != skipped && parts[k].rows > 0)
            terms[used++] = &parts[k];
    if (extra && extra->rows > 0)
        terms[used++] = extra;
    rf_moments_add(&sum, terms, used, rf_mat_reserve(call, used, sum.features + 1, true));
    rf_rewind(call, mark);
    return sum;
}

rf_moments rf_moments_select(rf_call *call, const rf_moments *from, const size_t *subset,
                             size_t features)
{
    rf_moments to = rf_moments_new(call, features, from->gram.lo);
    to.rows = from->rows;
    to.weight = from->weight;
    for (size_t i = 0; i <= features; i++) {
        const size_t source = i == features ? from->features : subset ? subset[i] : i;
        const rf_vec row = rf_row(to.gram, i), source_row = rf_row(from->gram, source);
        rf_set(to.mean, i, rf_get(from->mean, source));
        to.magnitude[i] = from->magnitude[source];
        if (!subset)
            rf_copy(row, source_row, i);
        for (size_t j = 0; subset && j < i; j++)
            rf_set(row, j, rf_symmetric_get(from->gram, source, subset[j]));
        rf_set(row, i, rf_get(source_row, source));
    }
    return to;
}

void rf_moments_recenter(rf_call *call, rf_moments *moments, rf_vec point)
{
    const size_t size = moments->features + 1;
    const rf_arena mark = rf_mark(call);
    const rf_vec distance = rf_vec_new(call, size, true);
    rf_copy(distance, moments->mean, size);
    rf_zero(moments->mean, size);
    if (point.hi) {
        rf_add_scaled(distance, rf_dd_of(-1.0), point, size);
        rf_copy(moments->mean, point, size);
    }
    rf_scale(distance, rf_dd_sqrt(moments->weight), distance, size);
    rf_symmetric_update(moments->gram, 1.0, rf_as_row(distance), rf_as_row(distance), size, 1);
    rf_rewind(call, mark);
}

regfit_status rf_check_range(regfit_context *ctx, double rows, double weight, double y_magnitude)
{
    if (rows == 0.0)
        return RF_INVALID(ctx, "the total weight of the rows to fit is zero");
    if (!rf_is_in_range(weight, rows, RF_MAX_WEIGHT_MAGNITUDE))
        return RF_FAIL(ctx, REGFIT_ERROR_LIMIT, "weights average %.3g, not within a factor %g of 1",
                       weight / rows, RF_MAX_WEIGHT_MAGNITUDE);
    if (!rf_is_in_range(y_magnitude, rows, RF_MAX_Y_MAGNITUDE))
        return RF_FAIL(ctx, REGFIT_ERROR_LIMIT,
                       "the size of y averages %.3g, not within a factor %g of 1",
                       y_magnitude / rows, RF_MAX_Y_MAGNITUDE);
    return REGFIT_OK;
}

regfit_status rf_moments_check(regfit_context *ctx, const rf_moments *parts, size_t count)
{
    double rows = 0.0, weight = 0.0;
    for (size_t k = 0; k < count; k++) {
        rows += (double)parts[k].rows;
        weight += parts[k].weight.hi;
    }
    for (size_t j = parts->features + 1; j-- > 0;) {
        double magnitude = 0.0;
        for (size_t k = 0; k < count; k++)
            magnitude += parts[k].magnitude[j];
        if (j == parts->features)
            RF_TRY(rf_check_range(ctx, rows, weight, magnitude));
        else if (!rf_is_in_range(magnitude, rows, RF_MAX_MAGNITUDE))
            return RF_OUT_OF_RANGE;
    }
    return REGFIT_OK;
}
