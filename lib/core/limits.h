/* The stated limits. A request past one is refused with REGFIT_ERROR_LIMIT as soon as that is
 * known. */
#ifndef RF_CORE_LIMITS_H
#define RF_CORE_LIMITS_H

#include <stdint.h>

#define RF_MAX_ROWS (UINT64_C(1) << 40)
#define RF_MAX_SPARSE_ROWS UINT32_MAX
#define RF_MAX_COLUMNS INT32_MAX

/* The side of the largest square matrix that a job may need: 2 GiB of doubles, and within the
 * 32-bit workspace sizes of LAPACK. It bounds streams, inference, backward selection and the
 * smaller dimension of dense ridge and OLS. */
#define RF_MAX_GRAM 16384

#define RF_MAX_DEGREE 100
#define RF_MAX_POLYNOMIAL_FEATURES 1000000
#define RF_MAX_GRID 1000000

/* The names of all of a polynomial's features together, in bytes. */
#define RF_MAX_NAME_BYTES (1 << 30)

/* Of a plan other than leave-one-out, with its repeats and a learning curve's trials. */
#define RF_MAX_SPLITS 100000000

/* The sets that a best-subset search is expected to look at: in the order of an hour on pure noise.
 * With enough rows that admits every size of 64 features, 11 of 100, 6 of 300 or 4 of 1000. */
#define RF_MAX_SUBSETS 2e11

#define RF_MAX_STREAM_FOLDS 10000
#define RF_MAX_THREADS 256

/* Squares of values within this factor of 1 leave room for weights, row counts and the low half of
 * a double-double. Columns of x beyond it are rescaled; only a stream has to refuse them. */
#define RF_MAX_MAGNITUDE 1e60

/* The typical size of y, and of the weights, must lie within these factors of 1. */
#define RF_MAX_Y_MAGNITUDE 1e120
#define RF_MAX_WEIGHT_MAGNITUDE 1e40

#endif
