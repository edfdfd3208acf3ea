/* Work column by column, for data with too many features for a Gram matrix. Vectors run over all
 * the dataset's rows, and a training set is a weight for each. */
#ifndef RF_DATA_COLUMNS_H
#define RF_DATA_COLUMNS_H

#include "data/design.h"

/* `mean` and `square` cover the features and then y. Squares are about the means, which are 0
 * without an intercept, and are 0 exactly for a constant column. */
typedef struct rf_weighting {
    double *weights;
    double total;
    uint64_t rows; /* of positive weight */
    bool centered;
    double *mean, *square;
} rf_weighting;

/* One pass for any number of sets. A set may have no weight. */
regfit_status rf_weigh(rf_call *call, const rf_design *design, const rf_rows *sets, size_t count,
                       bool centered, rf_weighting *weightings);

/* Fails as rf_check_range does. */
regfit_status rf_weighting_check(regfit_context *ctx, const rf_design *design,
                                 const rf_weighting *w);

/* Whether subtracting a column's mean after multiplying, not before, would cancel. */
static inline bool rf_is_off_center(const rf_weighting *w, size_t feature)
{
    return w->total * w->mean[feature] * w->mean[feature] > 16.0 * w->square[feature];
}

/* Row c of the block becomes features[c], minus its mean. */
void rf_columns_load(rf_call *call, const rf_design *design, const rf_weighting *w,
                     const size_t *features, size_t count, rf_mat block);

/* out = X'B, for all features as they are, read in place. */
regfit_status rf_columns_scan(rf_call *call, const rf_design *design, rf_mat b, size_t width,
                              rf_mat out);

/* out += X'B and out += X B, for some features minus their means. In the first, the columns of B
 * add up to 0 if any mean is not. */
void rf_columns_cross(rf_call *call, const rf_design *design, const rf_weighting *w,
                      const size_t *features, size_t count, rf_mat b, size_t width, rf_mat out);
void rf_columns_combine(rf_call *call, const rf_design *design, const rf_weighting *w,
                        const size_t *features, size_t count, rf_mat b, size_t width, rf_mat out);

#endif
