/* All that a linear fit needs to know of a set of rows. Moments add without cancelling, so a
 * training set is always a sum of folds, never the total minus one. */
#ifndef RF_DATA_MOMENTS_H
#define RF_DATA_MOMENTS_H

#include "kernels/linear.h"

/* Of the features and then y. A column is constant exactly when its diagonal entry is 0. */
typedef struct rf_moments {
    size_t features;
    uint64_t rows; /* of positive weight */
    rf_dd weight;
    rf_vec mean;       /* precise even if the Gram is not: means of timestamps must subtract */
    double *magnitude; /* the sum of |x|, which shows whether squares left the range of a double */
    rf_mat gram;       /* the weighted sums of products of the centred columns */
} rf_moments;

/* Of no rows. */
rf_moments rf_moments_new(rf_call *call, size_t features, bool precise);

/* The same in two steps, so that the thread that fills a Gram is the first to touch it. */
rf_moments rf_moments_reserve(rf_call *call, size_t features, bool precise);
void rf_moments_clear(rf_moments *moments);

/* Takes in another set's weight and mean, and writes the row whose square is what the distance
 * between the two means adds to the Gram (Chan, Golub and LeVeque). `row` must be precise. */
void rf_moments_absorb_mean(rf_moments *into, rf_dd weight, rf_vec mean, rf_vec row);

/* Adds parts of any precision. `work` has count rows and is precise. */
void rf_moments_add(rf_moments *into, const rf_moments *const *parts, size_t count, rf_mat work);

/* The sum of an array of moments but for one of them (none if `skipped` is out of range), and of
 * `extra` unless that is NULL. */
rf_moments rf_moments_sum(rf_call *call, const rf_moments *parts, size_t count, size_t skipped,
                          const rf_moments *extra);

/* A copy with only these features, or with all if `subset` is NULL. */
rf_moments rf_moments_select(rf_call *call, const rf_moments *from, const size_t *subset,
                             size_t features);

/* Makes the products be about another point instead of the mean, or about 0 if it is empty. */
void rf_moments_recenter(rf_call *call, rf_moments *moments, rf_vec point);

/* The weighted sum of squares of a column. */
static inline double rf_moments_square(const rf_moments *moments, size_t column)
{
    return rf_diagonal(moments->gram, column);
}

/* Whether values that add up to `magnitude` are typically within a factor `limit` of 1, or all 0.
 */
static inline bool rf_is_in_range(double magnitude, double count, double limit)
{
    return magnitude == 0.0 || (magnitude <= count * limit && magnitude >= count / limit);
}

/* Fails on a weight of 0 or a y or weight past the limits. */
regfit_status rf_check_range(regfit_context *ctx, double rows, double weight, double y_magnitude);

/* The same for the sum of some moments. Returns RF_OUT_OF_RANGE if a feature is not finite or
 * needs rescaling. */
regfit_status rf_moments_check(regfit_context *ctx, const rf_moments *parts, size_t count);

#endif
