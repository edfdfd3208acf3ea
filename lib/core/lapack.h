/* The only door to CBLAS and LAPACKE. Their error handlers may end the process and they can report
 * success on NaN, so every argument is checked here. Matrices are row-major. */
#ifndef RF_CORE_LAPACK_H
#define RF_CORE_LAPACK_H

#include "core/call.h"

/* C += alpha A B, where A(i, k) = a[i * a_row + k * a_step]. Returns false, having done nothing,
 * if the BLAS cannot express these strides or sizes. */
bool rf_blas_product(size_t rows, size_t columns, size_t depth, double alpha, const double *a,
                     ptrdiff_t a_row, ptrdiff_t a_step, const double *b, size_t b_stride, double *c,
                     size_t c_stride);

/* Finds the ascending eigenvalues of a tridiagonal matrix and, unless `vectors` is NULL, makes its
 * rows the eigenvectors. `values` starts as the diagonal, and the size - 1 entries beside it are
 * destroyed. Returns false if that cannot be done. */
bool rf_lapack_eigen(rf_call *call, size_t size, double *values, double *beside, double *vectors,
                     size_t stride);

#endif
