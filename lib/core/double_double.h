/* Numbers held as the unevaluated sum of two doubles, which carries about 32 digits. These
 * identities need IEEE rounding of every operation, hence -ffp-contract=off. */
#ifndef RF_CORE_DOUBLE_DOUBLE_H
#define RF_CORE_DOUBLE_DOUBLE_H

#include <math.h>

typedef struct rf_dd {
    double hi, lo;
} rf_dd;

static inline rf_dd rf_dd_of(double value)
{
    return (rf_dd){value, 0.0};
}

static inline rf_dd rf_two_sum(double a, double b)
{
    const double sum = a + b;
    const double b_part = sum - a;
    return (rf_dd){sum, (a - (sum - b_part)) + (b - b_part)};
}

/* Needs |big| >= |small|. */
static inline rf_dd rf_quick_sum(double big, double small)
{
    const double sum = big + small;
    return (rf_dd){sum, small - (sum - big)};
}

static inline rf_dd rf_two_product(double a, double b)
{
    const double product = a * b;
#ifdef FP_FAST_FMA
    return (rf_dd){product, fma(a, b, -product)};
#else
    const double splitter = 0x1p27 + 1.0;
    const double a_hi = splitter * a - (splitter * a - a), a_lo = a - a_hi;
    const double b_hi = splitter * b - (splitter * b - b), b_lo = b - b_hi;
    return (rf_dd){product, ((a_hi * b_hi - product) + a_hi * b_lo + a_lo * b_hi) + a_lo * b_lo};
#endif
}

static inline rf_dd rf_dd_neg(rf_dd a)
{
    return (rf_dd){-a.hi, -a.lo};
}

static inline rf_dd rf_dd_add(rf_dd a, rf_dd b)
{
    const rf_dd sum = rf_two_sum(a.hi, b.hi);
    return rf_two_sum(sum.hi, sum.lo + (a.lo + b.lo));
}

static inline rf_dd rf_dd_sub(rf_dd a, rf_dd b)
{
    return rf_dd_add(a, rf_dd_neg(b));
}

static inline rf_dd rf_dd_mul(rf_dd a, rf_dd b)
{
    const rf_dd product = rf_two_product(a.hi, b.hi);
    return rf_quick_sum(product.hi, product.lo + (a.hi * b.lo + a.lo * b.hi));
}

static inline rf_dd rf_dd_div(rf_dd a, rf_dd b)
{
    const double quotient = a.hi / b.hi;
    const rf_dd remainder = rf_dd_sub(a, rf_dd_mul(b, rf_dd_of(quotient)));
    return rf_quick_sum(quotient, remainder.hi / b.hi);
}

static inline rf_dd rf_dd_sqrt(rf_dd a)
{
    const double root = sqrt(a.hi);
    if (root == 0.0)
        return rf_dd_of(0.0);
    return rf_quick_sum(root, rf_dd_sub(a, rf_two_product(root, root)).hi / (2.0 * root));
}

#endif
