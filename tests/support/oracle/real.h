/* Quadruple precision. Normal equations in 34 digits are simple, and exact enough for condition
 * numbers up to 1e11. */
#ifndef TESTS_ORACLE_REAL_H
#define TESTS_ORACLE_REAL_H

#include "../harness.h"

#include <float.h>
#include <math.h>

#if LDBL_MANT_DIG >= 113
typedef long double real;
#else
__extension__ typedef __float128 real;
#endif

static inline real *new_reals(size_t count)
{
    return test_allocate(count, sizeof(real));
}

static inline real real_abs(real value)
{
    return value < 0 ? -value : value;
}

/* A Newton step doubles the digits of the long double root. */
static inline real real_sqrt(real value)
{
    const real root = sqrtl((long double)value);
    return root > 0 ? (root + value / root) / 2 : root;
}

#endif
