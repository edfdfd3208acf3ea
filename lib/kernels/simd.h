/* The vector type of the instruction set being compiled for, and double-double arithmetic on it. */
#ifndef RF_KERNELS_SIMD_H
#define RF_KERNELS_SIMD_H

#include "kernels/kernels.h"

#include <string.h>

#if defined(RF_VARIANT_AVX512)
#define WIDTH 8
#define VARIANT(name) name##_avx512
#define VARIANT_NAME "avx512"
#elif defined(RF_VARIANT_AVX2)
#define WIDTH 4
#define VARIANT(name) name##_avx2
#define VARIANT_NAME "avx2"
#else
#define WIDTH 2
#define VARIANT(name) name##_portable
#define VARIANT_NAME "portable"
#endif

#if WIDTH > 2
#include <immintrin.h>
#endif

/* Tile sizes are arguments that must become constants, so that the tiles live in registers. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")

typedef double vector __attribute__((vector_size(WIDTH * sizeof(double))));
typedef int64_t vector_bits __attribute__((vector_size(WIDTH * sizeof(double))));

typedef struct pair {
    vector hi, lo;
} pair;

INLINE vector load(const double *from)
{
    vector value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(double *to, vector value)
{
    memcpy(to, &value, sizeof value);
}

INLINE vector splat(double value)
{
    return value - (vector){0};
}

INLINE vector absolute(vector value)
{
    return (vector)((vector_bits)value & INT64_MAX);
}

INLINE double sum_lanes(vector value)
{
    UNROLL
    for (int half = WIDTH / 2; half > 0; half /= 2) {
        UNROLL
        for (int lane = 0; lane < half; lane++)
            value[lane] += value[lane + half];
    }
    return value[0];
}

INLINE bool any_lane(vector_bits mask)
{
#if WIDTH == 8
    return _mm512_test_epi64_mask((__m512i)mask, (__m512i)mask) != 0;
#elif WIDTH == 4
    return _mm256_movemask_pd((__m256d)mask) != 0;
#else
    return (mask[0] | mask[1]) != 0;
#endif
}

INLINE vector multiply_add(vector a, vector b, vector c)
{
#if WIDTH == 8
    return _mm512_fmadd_pd(a, b, c);
#elif WIDTH == 4
    return _mm256_fmadd_pd(a, b, c);
#else
    return a * b + c;
#endif
}

INLINE pair two_sum(vector a, vector b)
{
    const vector sum = a + b;
    const vector b_part = sum - a;
    return (pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

/* The result is not normalised: its low part may reach a few units in the last place. */
INLINE pair pair_multiply(pair a, pair b)
{
    const vector product = a.hi * b.hi;
#if WIDTH > 2
    const vector error = multiply_add(a.hi, b.hi, -product);
#else
    const vector error = {rf_two_product(a.hi[0], b.hi[0]).lo, rf_two_product(a.hi[1], b.hi[1]).lo};
#endif
    return (pair){product, multiply_add(a.hi, b.lo, multiply_add(a.lo, b.hi, error))};
}

/* Nor is this one, which suits a running sum. */
INLINE pair pair_add(pair sum, pair term)
{
    const pair leading = two_sum(sum.hi, term.hi);
    return (pair){leading.hi, sum.lo + (leading.lo + term.lo)};
}

INLINE pair load_pair(rf_vec from, size_t at)
{
    return (pair){load(from.hi + at), from.lo ? load(from.lo + at) : splat(0.0)};
}

INLINE void store_pair(rf_vec to, size_t at, pair value)
{
    value = two_sum(value.hi, value.lo);
    store(to.hi + at, value.hi);
    store(to.lo + at, value.lo);
}

void VARIANT(rf_product)(const rf_product *product);
void VARIANT(rf_precise_product)(const rf_product *product);
void VARIANT(rf_symmetric_apply)(rf_mat a, const double *x, double *y, size_t size);
void VARIANT(rf_sweep)(const rf_sweep *sweep);
void VARIANT(rf_gather)(const rf_gather *gather);
void VARIANT(rf_center)(const rf_centering *centering);

#endif
