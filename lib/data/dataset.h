#ifndef RF_DATA_DATASET_H
#define RF_DATA_DATASET_H

#include "data/names.h"

typedef enum rf_storage { RF_DENSE, RF_SPARSE, RF_STREAM } rf_storage;

/* The "rows" of a stream's dataset are its folds, each known only by its moments. Splitting,
 * nesting and selection then work on a stream as they do on anything else. */
struct regfit_dataset {
    rf_storage storage;
    size_t rows, columns;
    const double *x; /* or the values of a sparse matrix */
    ptrdiff_t row_stride, column_stride;
    regfit_sparse_format format;
    const void *offsets, *indices;
    size_t entries;
    const double *y, *weights;
    rf_names *names;
    regfit_stream *stream;
};

/* Rows in ascending order, perhaps with repeats. A NULL index means 0, 1, 2 and so on. */
typedef struct rf_rows {
    const size_t *index;
    size_t count;
} rf_rows;

static inline size_t rf_row_at(rf_rows rows, size_t position)
{
    return rows.index ? rows.index[position] : position;
}

static inline rf_rows rf_all_rows(const regfit_dataset *data)
{
    return (rf_rows){NULL, data->rows};
}

static inline double rf_weight(const regfit_dataset *data, size_t row)
{
    return data->weights ? data->weights[row] : 1.0;
}

static inline double rf_dense_at(const regfit_dataset *data, size_t row, size_t column)
{
    return data->x[(ptrdiff_t)row * data->row_stride + (ptrdiff_t)column * data->column_stride];
}

regfit_status rf_check_row_count(regfit_context *ctx, size_t rows, uint64_t most_rows);

/* Checks y and the weights, and x in rows of weight 0, which no fit reads. The rest of a dense x is
 * too large to read twice: a result that is not finite is what sends us to rf_dataset_check_x. */
regfit_status rf_dataset_check(regfit_context *ctx, const regfit_dataset *data);
regfit_status rf_dataset_check_weights(regfit_context *ctx, const regfit_dataset *data);
regfit_status rf_dataset_check_x(regfit_context *ctx, const regfit_dataset *data);

/* Fails for a stream, saying that `purpose` needs the rows. */
regfit_status rf_dataset_require_rows(regfit_context *ctx, const regfit_dataset *data,
                                      const char *purpose);

#endif
