/* The one problem behind every fit:
 *
 *     minimise  b'Hb / 2 - c'b + sum t |b|   subject to  lower <= b <= upper */
#ifndef TESTS_ORACLE_QUADRATIC_H
#define TESTS_ORACLE_QUADRATIC_H

#include "real.h"

#include <stdbool.h>

typedef struct quadratic {
    size_t size;
    real *hessian, *linear, *threshold, *lower, *upper;
    real *norm; /* where H is singular, and t = 0 and there are no bounds: least sum norm b^2 */
} quadratic;

typedef struct minimiser {
    real *values;
    size_t rank; /* of H, where t = 0 and there are no bounds */
    bool unique; /* and so well conditioned that the library is held to it */
} minimiser;

minimiser minimise(const quadratic *objective);

#endif
