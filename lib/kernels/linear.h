/* Linear algebra in either precision. Operations on vectors run over the padding too, so `count`
 * is a vector's whole length, or what lies between it and the next multiple of RF_LANES is spare.
 */
#ifndef RF_KERNELS_LINEAR_H
#define RF_KERNELS_LINEAR_H

#include "core/memory.h"
#include "kernels/kernels.h"

#include <string.h>

/* New ones are zeroed scratch. */
rf_vec rf_vec_new(rf_call *call, size_t count, bool precise);
rf_mat rf_mat_new(rf_call *call, size_t rows, size_t columns, bool precise);

/* A matrix whose contents are undefined. */
rf_mat rf_mat_reserve(rf_call *call, size_t rows, size_t columns, bool precise);

/* Zeroed doubles with a vector's padding. */
static inline double *rf_doubles(rf_call *call, size_t count)
{
    return RF_ZEROS(call, double, rf_padded(count));
}

rf_vec rf_ones(rf_call *call, size_t count);

/* first, first + 1 and so on. */
size_t *rf_sequence(rf_call *call, size_t first, size_t count);

/* index[i] times the stride, or i times it if there is no index. */
ptrdiff_t *rf_offsets(rf_call *call, const size_t *index, size_t count, ptrdiff_t stride);

static inline rf_vec rf_plain(const double *values)
{
    return (rf_vec){(double *)values, NULL};
}

static inline rf_dd rf_get(rf_vec v, size_t i)
{
    return (rf_dd){v.hi[i], v.lo ? v.lo[i] : 0.0};
}

static inline void rf_set(rf_vec v, size_t i, rf_dd value)
{
    v.hi[i] = value.hi;
    if (v.lo)
        v.lo[i] = value.lo;
}

static inline void rf_add_to(rf_vec v, size_t i, rf_dd value)
{
    if (v.lo)
        rf_set(v, i, rf_dd_add(rf_get(v, i), value));
    else
        v.hi[i] += value.hi;
}

/* Scalar arithmetic that pays for the low half only when it is wanted. */
static inline rf_dd rf_times(rf_dd a, rf_dd b, bool precise)
{
    return precise ? rf_dd_mul(a, b) : rf_dd_of(a.hi * b.hi);
}

static inline rf_dd rf_over(rf_dd a, rf_dd b, bool precise)
{
    return precise ? rf_dd_div(a, b) : rf_dd_of(a.hi / b.hi);
}

static inline rf_vec rf_row(rf_mat m, size_t i)
{
    return (rf_vec){m.hi + i * m.stride, m.lo ? m.lo + i * m.stride : NULL};
}

/* The part of a matrix from this row and column on. */
static inline rf_mat rf_corner(rf_mat m, size_t row, size_t column)
{
    const size_t at = row * m.stride + column;
    return (rf_mat){m.hi + at, m.lo ? m.lo + at : NULL, m.stride};
}

static inline rf_mat rf_as_row(rf_vec v)
{
    return (rf_mat){v.hi, v.lo, 0};
}

static inline double rf_diagonal(rf_mat m, size_t i)
{
    return m.hi[i * m.stride + i];
}

static inline rf_dd rf_symmetric_get(rf_mat m, size_t i, size_t j)
{
    return rf_get(rf_row(m, rf_max(i, j)), rf_min(i, j));
}

static inline void rf_symmetric_set(rf_mat m, size_t i, size_t j, rf_dd value)
{
    rf_set(rf_row(m, rf_max(i, j)), rf_min(i, j), value);
}

static inline void rf_zero(rf_vec v, size_t count)
{
    memset(v.hi, 0, rf_padded(count) * sizeof(double));
    if (v.lo)
        memset(v.lo, 0, rf_padded(count) * sizeof(double));
}

/* Copies exactly `count` elements, between any precisions, and zeroes the padding. */
void rf_copy(rf_vec to, rf_vec from, size_t count);

static inline rf_dd rf_dot(rf_vec x, rf_vec y, size_t count)
{
    return rf_kernels()->dot(x, y, count);
}

/* y += alpha x */
static inline void rf_add_scaled(rf_vec y, rf_dd alpha, rf_vec x, size_t count)
{
    rf_kernels()->add_scaled(y, alpha, x, count);
}

/* out = alpha x */
static inline void rf_scale(rf_vec out, rf_dd alpha, rf_vec x, size_t count)
{
    rf_kernels()->scale(out, alpha, x, rf_plain(NULL), count);
}

/* out = alpha x y, element by element */
static inline void rf_scale_each(rf_vec out, rf_dd alpha, rf_vec x, rf_vec y, size_t count)
{
    rf_kernels()->scale(out, alpha, x, y, count);
}

static inline rf_factor rf_straight(rf_mat m)
{
    return (rf_factor){m.hi, m.lo, (ptrdiff_t)m.stride, 1};
}

static inline rf_factor rf_transposed(rf_mat m)
{
    return (rf_factor){m.hi, m.lo, 1, (ptrdiff_t)m.stride};
}

/* C += sign A B, where C is rows x columns. */
void rf_multiply(rf_mat c, double sign, rf_factor a, rf_mat b, size_t rows, size_t columns,
                 size_t depth);

/* y += sign times the sum of weights[k] times row k of B. */
static inline void rf_combine(rf_vec y, double sign, rf_vec weights, rf_mat b, size_t columns,
                              size_t depth)
{
    rf_multiply(rf_as_row(y), sign, rf_straight(rf_as_row(weights)), b, 1, columns, depth);
}

/* C += sign A'B, where that is known to be symmetric, and A and B have `depth` rows. */
void rf_symmetric_update(rf_mat c, double sign, rf_mat a, rf_mat b, size_t size, size_t depth);

/* y += A x and C += A B, for a symmetric A. */
void rf_symmetric_apply(rf_vec y, rf_mat a, rf_vec x, size_t size);
void rf_symmetric_multiply(rf_mat c, rf_mat a, rf_mat b, size_t size, size_t columns);

void rf_symmetric_copy(rf_mat to, rf_mat from, size_t size);
void rf_symmetric_column(rf_vec column, rf_mat a, size_t index, size_t size);

/* Column c of `columns` becomes row and column indices[c] of A. */
void rf_symmetric_set_columns(rf_mat a, size_t size, const size_t *indices, size_t count,
                              rf_mat columns);

/* Of plain matrices, where `to` is rows x columns. */
void rf_transpose(rf_call *call, rf_mat to, rf_mat from, size_t rows, size_t columns);

/* Fills in the upper triangle, and zeroes the padding, so that A is an ordinary matrix. */
void rf_symmetric_fill(rf_mat a, size_t size);

#endif
