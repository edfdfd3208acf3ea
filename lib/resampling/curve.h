#ifndef RF_RESAMPLING_CURVE_H
#define RF_RESAMPLING_CURVE_H

#include "core/call.h"

/* A curve is built in scratch, and becomes a handle by rf_curve_publish. Any array but the
 * positions and errors may be NULL. */
struct regfit_curve {
    regfit_axis axis;
    size_t points, splits, features, order_count;
    size_t chosen, minimum;
    bool at_edge;
    double *positions, *errors, *standard_errors, *split_errors;
    double *training_errors, *training_standard_errors;
    unsigned char *subsets;
    double *frequencies;
    size_t *order;
    regfit_curve **inner;
};

/* Where a point of a curve being assembled comes from. */
typedef struct rf_point {
    const regfit_curve *curve;
    size_t index;
    double position;
} rf_point;

/* Takes the errors of each point, and of its splits. */
regfit_curve rf_curve_assemble(rf_call *call, regfit_axis axis, const rf_point *points,
                               size_t count);

/* Whether `error` is below `other`, or above it by no more than this fraction. */
bool rf_is_no_worse(double error, double other, double tolerance);

/* Sets `minimum` and `chosen`. The simplest model is at the first point, or else at the last. */
void rf_curve_choose(regfit_curve *curve, regfit_rule rule, bool starts_simple, double tolerance);

/* Errors that differ by less than this fraction differ by rounding. */
#define RF_ROUNDING_TIE 1e-12

regfit_status rf_curve_publish(regfit_context *ctx, const regfit_curve *built,
                               regfit_curve **curve);

#endif
