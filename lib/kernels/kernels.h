/* The inner loops. Each is written once, over a vector type, and compiled for each instruction
 * set. Callers use the shapes in linear.h. */
#ifndef RF_KERNELS_KERNELS_H
#define RF_KERNELS_KERNELS_H

#include "core/double_double.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Vectors and matrix rows are padded to whole multiples of this, so no kernel has a tail. The
 * padding of a vector is 0. */
enum { RF_LANES = 8 };

static inline size_t rf_padded(size_t count)
{
    return (count + RF_LANES - 1) / RF_LANES * RF_LANES;
}

/* Numbers come in two precisions: doubles, where `lo` is NULL, and double-doubles. One solver
 * serves both, and the precise one is used only where the plain one would lose digits. */
typedef struct rf_vec {
    double *hi, *lo;
} rf_vec;

/* Row-major. A symmetric matrix keeps its lower triangle; what lies above means nothing. */
typedef struct rf_mat {
    double *hi, *lo;
    size_t stride;
} rf_mat;

/* The left factor of a product, which needs no padding and so can be the caller's own data.
 * Element (i, k) is at [i * row + k * step]. */
typedef struct rf_factor {
    const double *hi, *lo;
    ptrdiff_t row, step;
} rf_factor;

/* C += sign A B, for a sign of 1 or -1. All three have the same precision. */
typedef struct rf_product {
    size_t rows, columns, depth;
    double sign;
    rf_factor a;
    rf_mat b, c;
    bool lower; /* only the lower triangle of C is wanted */
} rf_product;

/* Copies element source[rows[i] + columns[j]] to out[targets[i] * stride + j]. Padding becomes 0.
 */
typedef struct rf_gather {
    const double *source;
    const ptrdiff_t *rows, *columns;
    size_t row_count, column_count;
    const size_t *targets;
    double *out;
    size_t stride;
} rf_gather;

/* Replaces each row x of a block by root_weight (x - mean). The mean is found as an offset from
 * the anchor row, so a large common part costs no digits and a constant column becomes exactly 0.
 * Weights and their roots are NULL if all are 1. The sums of |x| are added to `magnitude`. */
typedef struct rf_centering {
    rf_mat block;
    size_t rows, columns, anchor;
    const double *weights, *root_weights;
    double total_weight;
    rf_vec mean;
    double *magnitude;
} rf_centering;

/* One value for each of RF_LANES problems that are solved side by side. */
typedef struct rf_lanes {
    float lane[RF_LANES];
} rf_lanes;

typedef struct rf_entry {
    float value;
    uint32_t row;
} rf_entry;

typedef struct rf_entries {
    const rf_entry *entries;
    size_t count;
} rf_entries;

/* Before relaxation, with pull = column'residuals - mean sum, and smooth = keep from + inverse
 * pull, a coordinate's minimum is the middle one of smooth + up, kink and smooth + down. */
typedef struct rf_coordinate {
    rf_lanes up, down, kink, keep, inverse, mean;
} rf_coordinate;

/* Moves each coordinate in turn from `from` to `to`, which it first sets to the minimum if asked.
 * The residuals lose the change times the column, masked row by row, and `sum` the change times the
 * mean. */
typedef struct rf_sweep {
    size_t count;
    const size_t *order; /* the coordinates to visit, or NULL for the first `count` */
    const rf_entries *columns;
    const rf_coordinate *coordinates;
    const rf_lanes *bounds; /* the least and the most for each coordinate, or NULL */
    const rf_lanes *from;
    rf_lanes *to;
    bool minimises;
    float relaxation; /* steps to either side of the kink go this many times as far */
    rf_lanes *residuals, *sum;
    const rf_lanes *masks;
    const uint8_t *mask_of_row;
} rf_sweep;

typedef struct rf_kernel_set {
    const char *name;
    bool beats_blas; /* whether `product` is faster than a tuned dgemm */
    void (*product)(const rf_product *product);
    void (*precise_product)(const rf_product *product);
    /* y += A x for a symmetric A, in plain precision. */
    void (*symmetric_apply)(rf_mat a, const double *x, double *y, size_t size);
    rf_dd (*dot)(rf_vec x, rf_vec y, size_t count);
    /* y += alpha x, in the precision of y. */
    void (*add_scaled)(rf_vec y, rf_dd alpha, rf_vec x, size_t count);
    /* out = alpha x y, element by element. `y` may be empty, and `out` either argument. */
    void (*scale)(rf_vec out, rf_dd alpha, rf_vec x, rf_vec y, size_t count);
    /* The first index from `from` on whose value is not within its bounds, or `count`. */
    size_t (*find_outside)(const double *values, const double *low, const double *high, size_t from,
                           size_t count);
    void (*gather)(const rf_gather *gather);
    void (*center)(const rf_centering *centering);
    /* The weighted sums of d and of d^2, where d = x - origin. */
    void (*deviations)(const double *x, const double *weights, double origin, size_t count,
                       double sums[2]);
    /* out += the sum of values[e] times row rows[e] of B. */
    void (*sparse_combine)(const double *values, const uint32_t *rows, size_t count, rf_mat b,
                           size_t columns, double *out);
    /* Adds values[e] times x to row rows[e] of `out`. */
    void (*sparse_spread)(const double *values, const uint32_t *rows, size_t count, const double *x,
                          size_t columns, rf_mat out);
    void (*sweep)(const rf_sweep *sweep);
    /* Subtracts from each of exactly `count` values. */
    void (*shift)(double *x, double origin, size_t count);
    /* The sum of |x|. */
    double (*magnitude)(const double *x, size_t count);
} rf_kernel_set;

extern const rf_kernel_set rf_kernels_portable, rf_kernels_avx2, rf_kernels_avx512;

/* The sets that this CPU can run, best first, and NULL after the last. */
const rf_kernel_set *rf_kernels_ranked(size_t rank);

static inline const rf_kernel_set *rf_kernels(void)
{
    return rf_kernels_ranked(0);
}

#endif
