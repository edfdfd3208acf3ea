/* A symmetric matrix as Q T Q', with T tridiagonal. That is enough to solve A + lambda for any
 * lambda, at a tenth of the cost of eigenvectors and without the BLAS's threads under our own. */
#ifndef RF_SOLVERS_TRIDIAGONAL_H
#define RF_SOLVERS_TRIDIAGONAL_H

#include "kernels/linear.h"

typedef struct rf_tridiagonal {
    size_t size;
    double *diagonal, *beside; /* beside[i] joins i - 1 and i */
    rf_mat reflectors;         /* row i is a v of length i, and Q is the product of the I - v v' */
} rf_tridiagonal;

/* The plain matrix becomes the reflectors. */
regfit_status rf_tridiagonalize(rf_call *call, rf_mat a, size_t size, rf_tridiagonal *t);

/* Writes A's ascending eigenvalues and, unless `vectors` is empty, makes its rows the eigenvectors.
 * Returns RF_IMPRECISE if they cannot be found. */
regfit_status rf_tridiagonal_eigen(rf_call *call, const rf_tridiagonal *t, double *values,
                                   rf_mat vectors);

/* Column k of a new matrix solves (shifts[k] + scales[k] A) x = b, which is positive definite. */
rf_mat rf_tridiagonal_solve(rf_call *call, const rf_tridiagonal *t, const double *b,
                            const double *shifts, const double *scales, size_t count);

#endif
