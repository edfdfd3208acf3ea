#include "solvers/fits.h"

#include "data/centering.h"

rf_fits rf_fits_new(rf_call *call, size_t features, size_t count, bool precise,
                    bool with_statistics)
{
    const rf_fits fits = {.features = features,
                          .count = count,
                          .coefficients = rf_mat_new(call, features + 1, count, precise),
                          .intercepts = rf_vec_new(call, count, true),
                          .center = rf_vec_new(call, features + 1, true),
                          .kkt_residuals = rf_doubles(call, count),
                          .ranks = RF_ZEROS(call, size_t, count),
                          .rss = with_statistics ? rf_doubles(call, count) : NULL,
                          .degrees_of_freedom = with_statistics ? rf_doubles(call, count) : NULL};
    for (size_t k = 0; k < count; k++) {
        rf_row(fits.coefficients, features).hi[k] = -1.0;
        if (with_statistics)
            fits.degrees_of_freedom[k] = NAN;
    }
    return fits;
}

void rf_fits_set(rf_fits *fits, size_t k, rf_vec beta)
{
    for (size_t j = 0; j < fits->features; j++)
        rf_set(rf_row(fits->coefficients, j), k, rf_get(beta, j));
}

void rf_fits_get(const rf_fits *fits, size_t k, rf_vec beta)
{
    for (size_t j = 0; j < fits->features; j++)
        rf_set(beta, j, rf_get(rf_row(fits->coefficients, j), k));
}

/* values += sign times each fit's column applied to a point. */
static void add_at_point(rf_vec values, double sign, const rf_fits *fits, rf_vec point)
{
    const rf_kernel_set *kernels = rf_kernels();
    for (size_t j = 0; j <= fits->features; j++) {
        const rf_dd x = rf_get(point, j);
        kernels->add_scaled(values, (rf_dd){sign * x.hi, sign * x.lo},
                            rf_row(fits->coefficients, j), fits->count);
    }
}

void rf_fits_pass_through(rf_fits *fits, rf_vec point)
{
    rf_copy(fits->center, point, fits->features + 1);
    rf_zero(fits->intercepts, fits->count);
    add_at_point(fits->intercepts, -1.0, fits, point);
}

/* The negated residuals at a point. */
static rf_vec excess_at(rf_call *call, const rf_fits *fits, rf_vec point)
{
    const rf_vec excess = rf_vec_new(call, fits->count, true);
    rf_copy(excess, fits->intercepts, fits->count);
    add_at_point(excess, 1.0, fits, point);
    return excess;
}

void rf_fits_sum_squares(rf_call *call, const rf_fits *fits, const rf_moments *rows, double *sums,
                         double *scales)
{
    const size_t size = fits->features + 1, count = fits->count;
    const bool precise = fits->coefficients.lo;
    const rf_dd one = rf_dd_of(1.0);
    const rf_arena mark = rf_mark(call);
    const rf_mat products = rf_mat_new(call, size, count, precise);
    const rf_vec total = rf_vec_new(call, count, precise), term = rf_vec_new(call, count, false);
    const rf_vec scale = rf_vec_new(call, count, false),
                 at_mean = excess_at(call, fits, rows->mean);
    rf_symmetric_multiply(products, rows->gram, fits->coefficients, size, count);
    for (size_t j = 0; j < size; j++) {
        const rf_vec column = rf_row(fits->coefficients, j), product = rf_row(products, j);
        rf_scale_each(product, one, product, column, count);
        rf_add_scaled(total, one, product, count);
        rf_scale_each(term, rf_dd_of(rf_moments_square(rows, j)), column, column, count);
        rf_add_scaled(scale, one, term, count);
    }
    for (size_t k = 0; k < count; k++) {
        const double distance = rows->mean.hi[size - 1] - fits->center.hi[size - 1];
        scales[k] = scale.hi[k] + (precise ? rows->weight.hi * distance * distance : 0.0);
        sums[k] = rf_larger(total.hi[k], 0.0) + rows->weight.hi * at_mean.hi[k] * at_mean.hi[k];
        if (precise && sums[k] < RF_PRECISE_NOISE * scales[k])
            sums[k] = 0.0;
    }
    rf_rewind(call, mark);
}

rf_mat rf_fits_residuals(rf_call *call, const rf_fits *fits, const rf_design *design,
                         const size_t *rows, size_t count)
{
    const size_t size = fits->features + 1;
    const bool precise = fits->coefficients.lo;
    const rf_mat residuals = rf_mat_new(call, count, fits->count, precise);
    const rf_arena mark = rf_mark(call);
    const rf_mat block = rf_mat_reserve(call, count, size, precise);
    rf_design_load_rows(call, design, rows, NULL, count, block);
    rf_subtract_from_rows(block, count, size, fits->center);
    rf_multiply(residuals, 1.0, rf_straight(block), fits->coefficients, count, fits->count, size);
    rf_rewind(call, mark);
    return residuals;
}
