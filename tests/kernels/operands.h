/* Random operands for the kernels, and comparison with the same sums in quadruple precision. */
#ifndef TESTS_KERNELS_OPERANDS_H
#define TESTS_KERNELS_OPERANDS_H

#include "kernels/linear.h"
#include "support/harness.h"
#include "support/oracle/real.h"
#include "support/random.h"

typedef void (*kernel_check)(const rf_kernel_set *kernels, generator *random);

/* Gives every set that this CPU can run the same random numbers. */
void check_every_set(int seed, kernel_check check);

/* At least 1, and within two of a multiple of RF_LANES that is at most `most`. */
size_t edge_size(generator *random, size_t most);

/* Exactly `count` long, so that a sanitizer sees any access past the end. */
rf_vec unpadded_vector(generator *random, size_t count, bool precise);

/* These have their padding of zeros. A matrix may have random values between its padded rows. */
rf_vec random_vector(generator *random, size_t count, bool precise);
rf_mat random_matrix(generator *random, size_t rows, size_t columns, bool precise);

rf_dd random_scalar(generator *random, bool precise);

static inline real real_of(rf_dd value)
{
    return (real)value.hi + value.lo;
}

static inline real element(rf_vec v, size_t i)
{
    return real_of(rf_get(v, i));
}

/* A right answer, with what bounds the rounding error of any order of adding it up. */
typedef struct reference {
    real value, magnitude;
    size_t terms;
} reference;

void add_term(reference *sum, real term);

/* One reference for each element, padding and gaps included, with that element as its first term.
 * A reference with a single term must be met exactly. */
reference *start_from(rf_vec v, size_t count);

void expect_value(const rf_kernel_set *kernels, real actual, reference expected, bool precise,
                  size_t index);
void expect_values(const rf_kernel_set *kernels, rf_vec actual, const reference *expected,
                   size_t count);

/* A matrix as one vector, of rows times its stride. */
static inline rf_vec flat(rf_mat m)
{
    return rf_row(m, 0);
}

#endif
