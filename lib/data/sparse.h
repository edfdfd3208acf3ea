#ifndef RF_DATA_SPARSE_H
#define RF_DATA_SPARSE_H

#include "core/call.h"
#include "data/dataset.h"

/* A checked sparse matrix. Its lines are rows or columns, each `length` long. */
typedef struct rf_sparse {
    size_t lines, length;
    const size_t *start;
    const uint32_t *index;
    const double *value;
    bool is_ordered; /* whether the indices of each line strictly ascend */
} rf_sparse;

static inline bool rf_sparse_is_by_row(const regfit_dataset *data)
{
    return data->format == REGFIT_CSR_INT32 || data->format == REGFIT_CSR_INT64;
}

/* Checks the caller's arrays, and borrows what it can of them. */
regfit_status rf_sparse_read(rf_call *call, const regfit_dataset *data, rf_sparse *matrix);

/* The result is ordered: repeated indices are added up. */
rf_sparse rf_sparse_transpose(rf_call *call, const rf_sparse *matrix);

#endif
