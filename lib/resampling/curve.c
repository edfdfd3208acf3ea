#include "resampling/curve.h"

#include "core/handle.h"
#include "core/memory.h"

#include <math.h>
#include <string.h>

static void take(rf_call *call, double **to, const double *from, size_t width,
                 const rf_point *point, size_t k, size_t count)
{
    if (k == 0 && from)
        *to = RF_NEW(call, double, count *width);
    if (*to && from)
        memcpy(*to + k * width, from + point->index * width, width * sizeof *from);
    else
        *to = NULL;
}

regfit_curve rf_curve_assemble(rf_call *call, regfit_axis axis, const rf_point *points,
                               size_t count)
{
    regfit_curve curve = {.axis = axis,
                          .points = count,
                          .splits = points->curve->splits,
                          .positions = RF_NEW(call, double, count)};
    for (size_t k = 0; k < count; k++) {
        const regfit_curve *from = points[k].curve;
        curve.positions[k] = points[k].position;
        take(call, &curve.errors, from->errors, 1, &points[k], k, count);
        take(call, &curve.standard_errors, from->standard_errors, 1, &points[k], k, count);
        take(call, &curve.split_errors, from->split_errors, curve.splits, &points[k], k, count);
        take(call, &curve.training_errors, from->training_errors, 1, &points[k], k, count);
        take(call, &curve.training_standard_errors, from->training_standard_errors, 1, &points[k],
             k, count);
    }
    return curve;
}

bool rf_is_no_worse(double error, double other, double tolerance)
{
    return error <= other || (isfinite(other) && error - other <= tolerance * fabs(other));
}

static size_t simplest_within(const regfit_curve *curve, bool starts_simple, double limit,
                              double tolerance)
{
    size_t k = 0;
    while (k + 1 < curve->points
           && !rf_is_no_worse(curve->errors[starts_simple ? k : curve->points - 1 - k], limit,
                              tolerance))
        k++;
    return starts_simple ? k : curve->points - 1 - k;
}

void rf_curve_choose(regfit_curve *curve, regfit_rule rule, bool starts_simple, double tolerance)
{
    double lowest = INFINITY;
    for (size_t k = 0; k < curve->points; k++)
        lowest = rf_smaller(curve->errors[k], lowest);
    curve->chosen = curve->minimum = simplest_within(curve, starts_simple, lowest, tolerance);
    if (rule == REGFIT_RULE_ONE_SE && curve->standard_errors
        && curve->standard_errors[curve->minimum] > 0.0)
        curve->chosen = simplest_within(curve, starts_simple,
                                        lowest + curve->standard_errors[curve->minimum], tolerance);
}

// NOLINTNEXTLINE(misc-no-recursion): a degree holds l1 ratios, which hold lambdas
regfit_status rf_curve_publish(regfit_context *ctx, const regfit_curve *built, regfit_curve **curve)
{
    const regfit_curve *c = built;
    const rf_member members[] = {RF_MEMBER(c, positions, c->points),
                                 RF_MEMBER(c, errors, c->points),
                                 RF_MEMBER(c, standard_errors, c->points),
                                 RF_MEMBER(c, split_errors, c->points * c->splits),
                                 RF_MEMBER(c, training_errors, c->points),
                                 RF_MEMBER(c, training_standard_errors, c->points),
                                 RF_MEMBER(c, subsets, c->points * c->features),
                                 RF_MEMBER(c, frequencies, c->features),
                                 RF_MEMBER(c, order, c->order_count),
                                 {offsetof(regfit_curve, inner), c->points * sizeof(void *)}};
    regfit_curve *made = rf_handle_copy(ctx, c, sizeof *c, members, RF_COUNT(members));
    RF_TRY(rf_handle_status(made));
    regfit_status status = REGFIT_OK;
    for (size_t k = 0; made->inner && k < made->points; k++) {
        made->inner[k] = NULL;
        if (status == REGFIT_OK && c->inner[k])
            status = rf_curve_publish(ctx, c->inner[k], &made->inner[k]);
    }
    if (status == REGFIT_OK)
        *curve = made;
    else
        regfit_curve_free(made);
    return status;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as rf_curve_publish
void regfit_curve_free(regfit_curve *curve)
{
    for (size_t k = 0; curve && curve->inner && k < curve->points; k++)
        regfit_curve_free(curve->inner[k]);
    rf_handle_free(curve);
}

regfit_axis regfit_curve_axis(const regfit_curve *curve)
{
    return curve ? curve->axis : REGFIT_AXIS_NONE;
}

size_t regfit_curve_point_count(const regfit_curve *curve)
{
    return curve ? curve->points : 0;
}

size_t regfit_curve_split_count(const regfit_curve *curve)
{
    return curve ? curve->splits : 0;
}

size_t regfit_curve_chosen(const regfit_curve *curve)
{
    return curve ? curve->chosen : 0;
}

size_t regfit_curve_minimum(const regfit_curve *curve)
{
    return curve ? curve->minimum : 0;
}

size_t regfit_curve_feature_count(const regfit_curve *curve)
{
    return curve ? curve->features : 0;
}

size_t regfit_curve_order_count(const regfit_curve *curve)
{
    return curve ? curve->order_count : 0;
}

int regfit_curve_at_edge(const regfit_curve *curve)
{
    return curve ? curve->at_edge : 0;
}

const double *regfit_curve_positions(const regfit_curve *curve)
{
    return curve ? curve->positions : NULL;
}

const double *regfit_curve_errors(const regfit_curve *curve)
{
    return curve ? curve->errors : NULL;
}

const double *regfit_curve_standard_errors(const regfit_curve *curve)
{
    return curve ? curve->standard_errors : NULL;
}

const double *regfit_curve_training_errors(const regfit_curve *curve)
{
    return curve ? curve->training_errors : NULL;
}

const double *regfit_curve_training_standard_errors(const regfit_curve *curve)
{
    return curve ? curve->training_standard_errors : NULL;
}

const double *regfit_curve_split_errors(const regfit_curve *curve)
{
    return curve ? curve->split_errors : NULL;
}

const double *regfit_curve_feature_frequencies(const regfit_curve *curve)
{
    return curve ? curve->frequencies : NULL;
}

const size_t *regfit_curve_order(const regfit_curve *curve)
{
    return curve ? curve->order : NULL;
}

const unsigned char *regfit_curve_subset(const regfit_curve *curve, size_t point)
{
    return curve && curve->subsets && point < curve->points
               ? curve->subsets + point * curve->features
               : NULL;
}

const regfit_curve *regfit_curve_inner(const regfit_curve *curve, size_t point)
{
    return curve && curve->inner && point < curve->points ? curve->inner[point] : NULL;
}
