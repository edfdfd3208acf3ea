#ifndef RF_DATA_CENTERING_H
#define RF_DATA_CENTERING_H

#include "kernels/linear.h"

/* The row to take differences from, as a light one may lie so far out that they would keep no
 * digits of the others. Weights are NULL if all are 1. */
size_t rf_heaviest_row(const double *weights, size_t rows);

/* Replaces each row x of a block by sqrt(weight) (x - mean), in the block's precision, and returns
 * the total weight. Weights are positive, or NULL if all are 1. `mean` is precise, and the sums of
 * |x| are added to `magnitude`. A constant column becomes exactly 0. */
rf_dd rf_center_block(rf_call *call, rf_mat block, size_t rows, size_t columns,
                      const double *weights, rf_vec mean, double *magnitude);

/* Subtracts a precise point from each row. */
void rf_subtract_from_rows(rf_mat block, size_t rows, size_t columns, rf_vec point);

#endif
