/* Loops over vectors, and the table of this instruction set's kernels. */
#include "kernels/simd.h"

/* Independent sums, to hide the latency of addition. */
enum { CHAINS = 4, CHAINED = CHAINS * WIDTH };

static rf_dd precise_dot(rf_vec x, rf_vec y, size_t count)
{
    pair sum = {splat(0.0), splat(0.0)};
    for (size_t i = 0; i < count; i += WIDTH) {
        sum = pair_add(sum, pair_multiply(load_pair(x, i), load_pair(y, i)));
        sum = two_sum(sum.hi, sum.lo);
    }
    rf_dd total = rf_dd_of(0.0);
    for (int lane = 0; lane < WIDTH; lane++)
        total = rf_dd_add(total, (rf_dd){sum.hi[lane], sum.lo[lane]});
    return total;
}

static rf_dd dot(rf_vec x, rf_vec y, size_t count)
{
    if (x.lo || y.lo)
        return precise_dot(x, y, count);
    vector sum[CHAINS] = {splat(0.0), splat(0.0), splat(0.0), splat(0.0)};
    size_t i = 0;
    for (; i + CHAINED <= count; i += CHAINED) {
        UNROLL
        for (size_t c = 0; c < CHAINS; c++)
            sum[c] = multiply_add(load(x.hi + i + c * WIDTH), load(y.hi + i + c * WIDTH), sum[c]);
    }
    for (; i < count; i += WIDTH)
        sum[0] = multiply_add(load(x.hi + i), load(y.hi + i), sum[0]);
    return rf_dd_of(sum_lanes((sum[0] + sum[1]) + (sum[2] + sum[3])));
}

static void add_scaled(rf_vec y, rf_dd alpha, rf_vec x, size_t count)
{
    const pair factor = {splat(alpha.hi), splat(alpha.lo)};
    if (y.lo)
        for (size_t i = 0; i < count; i += WIDTH)
            store_pair(y, i, pair_add(load_pair(y, i), pair_multiply(factor, load_pair(x, i))));
    else
        for (size_t i = 0; i < count; i += WIDTH)
            store(y.hi + i, multiply_add(factor.hi, load(x.hi + i), load(y.hi + i)));
}

static void scale(rf_vec out, rf_dd alpha, rf_vec x, rf_vec y, size_t count)
{
    const pair factor = {splat(alpha.hi), splat(alpha.lo)};
    for (size_t i = 0; i < count; i += WIDTH) {
        if (out.lo) {
            const pair scaled = pair_multiply(factor, load_pair(x, i));
            store_pair(out, i, y.hi ? pair_multiply(scaled, load_pair(y, i)) : scaled);
        } else {
            const vector scaled = factor.hi * load(x.hi + i);
            store(out.hi + i, y.hi ? scaled * load(y.hi + i) : scaled);
        }
    }
}

static size_t find_outside(const double *values, const double *low, const double *high, size_t from,
                           size_t count)
{
    for (size_t i = from / WIDTH * WIDTH; i < count; i += WIDTH) {
        const vector value = load(values + i);
        if (!any_lane((value < load(low + i)) | (value > load(high + i))))
            continue;
        for (size_t j = i < from ? from : i; j < i + WIDTH && j < count; j++)
            if (values[j] < low[j] || values[j] > high[j])
                return j;
    }
    return count;
}

INLINE void add_deviation(const double *x, const double *weights, double origin, vector sums[2])
{
    const vector deviation = load(x) - origin, weighted = load(weights) * deviation;
    sums[0] += weighted;
    sums[1] = multiply_add(weighted, deviation, sums[1]);
}

static void deviations(const double *x, const double *weights, double origin, size_t count,
                       double sums[2])
{
    vector chains[CHAINS][2] = {0};
    size_t i = 0;
    for (; i + CHAINED <= count; i += CHAINED) {
        UNROLL
        for (size_t c = 0; c < CHAINS; c++)
            add_deviation(x + i + c * WIDTH, weights + i + c * WIDTH, origin, chains[c]);
    }
    for (; i < count; i += WIDTH)
        add_deviation(x + i, weights + i, origin, chains[0]);
    UNROLL
    for (size_t s = 0; s < 2; s++)
        sums[s] = sum_lanes((chains[0][s] + chains[1][s]) + (chains[2][s] + chains[3][s]));
}

INLINE void combine_strip(const double *values, const uint32_t *rows, size_t count, rf_mat b,
                          double *out, const size_t vectors)
{
    /* Alternate entries have sums of their own, to hide the latency of addition. */
    vector even[CHAINS], odd[CHAINS];
    UNROLL
    for (size_t v = 0; v < vectors; v++) {
        even[v] = load(out + v * WIDTH);
        odd[v] = splat(0.0);
    }
    size_t e = 0;
    for (; e + 2 <= count; e += 2) {
        UNROLL
        for (size_t v = 0; v < vectors; v++) {
            even[v] = multiply_add(splat(values[e]), load(b.hi + rows[e] * b.stride + v * WIDTH),
                                   even[v]);
            odd[v] = multiply_add(splat(values[e + 1]),
                                  load(b.hi + rows[e + 1] * b.stride + v * WIDTH), odd[v]);
        }
    }
    UNROLL
    for (size_t v = 0; v < vectors; v++) {
        if (e < count)
            even[v] = multiply_add(splat(values[e]), load(b.hi + rows[e] * b.stride + v * WIDTH),
                                   even[v]);
        store(out + v * WIDTH, even[v] + odd[v]);
    }
}

static void sparse_combine(const double *values, const uint32_t *rows, size_t count, rf_mat b,
                           size_t columns, double *out)
{
    size_t j = 0;
    for (; j + CHAINED <= rf_padded(columns); j += CHAINED)
        combine_strip(values, rows, count, (rf_mat){b.hi + j, NULL, b.stride}, out + j, CHAINS);
    for (; j < columns; j += RF_LANES)
        combine_strip(values, rows, count, (rf_mat){b.hi + j, NULL, b.stride}, out + j,
                      RF_LANES / WIDTH);
}

static void sparse_spread(const double *values, const uint32_t *rows, size_t count, const double *x,
                          size_t columns, rf_mat out)
{
    for (size_t j = 0; j < columns; j += RF_LANES) {
        vector factors[RF_LANES / WIDTH];
        UNROLL
        for (size_t v = 0; v < RF_LANES / WIDTH; v++)
            factors[v] = load(x + j + v * WIDTH);
        for (size_t e = 0; e < count; e++) {
            double *row = out.hi + rows[e] * out.stride + j;
            const vector value = splat(values[e]);
            UNROLL
            for (size_t v = 0; v < RF_LANES / WIDTH; v++)
                store(row + v * WIDTH, multiply_add(value, factors[v], load(row + v * WIDTH)));
        }
    }
}

static void shift(double *x, double origin, size_t count)
{
    size_t i = 0;
    for (; i + WIDTH <= count; i += WIDTH)
        store(x + i, load(x + i) - origin);
    for (; i < count; i++)
        x[i] -= origin;
}

static double magnitude(const double *x, size_t count)
{
    vector sum = splat(0.0);
    for (size_t i = 0; i < count; i += WIDTH)
        sum += absolute(load(x + i));
    return sum_lanes(sum);
}

const rf_kernel_set VARIANT(rf_kernels) = {
    .name = VARIANT_NAME,
    .beats_blas = WIDTH > 2,
    .product = VARIANT(rf_product),
    .precise_product = VARIANT(rf_precise_product),
    .symmetric_apply = VARIANT(rf_symmetric_apply),
    .dot = dot,
    .add_scaled = add_scaled,
    .scale = scale,
    .find_outside = find_outside,
    .gather = VARIANT(rf_gather),
    .center = VARIANT(rf_center),
    .deviations = deviations,
    .sparse_combine = sparse_combine,
    .sparse_spread = sparse_spread,
    .sweep = VARIANT(rf_sweep),
    .shift = shift,
    .magnitude = magnitude,
};
