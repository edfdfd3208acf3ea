/* The scales on which errors are measured. */
#ifndef TESTS_MOMENTS_H
#define TESTS_MOMENTS_H

#include "problem.h"

typedef struct moments {
    long double mean;   /* 0 unless centred */
    long double spread; /* the root mean square about that, and exactly 0 for equal values */
    long double size;   /* the spread, or failing that the mean's magnitude, or failing that 1 */
} moments;

/* Of one value for each row of the data, `step` apart, under its weights. */
moments moments_of(const double *values, size_t step, const problem *data, bool centred);

#endif
