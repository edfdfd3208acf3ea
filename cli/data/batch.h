/* Rows of a table as the numbers that the library takes. */
#ifndef CLI_DATA_BATCH_H
#define CLI_DATA_BATCH_H

#include "data/schema.h"

typedef enum row_state {
    ROW_USABLE,
    ROW_INCOMPLETE, /* a value that the model needs is missing */
    ROW_WEIGHTLESS,
    ROW_UNSEEN /* a category that the model does not have */
} row_state;

/* Any state but the last, which only encoding finds. Fails on a bad target or weight. */
row_state row_examine(const schema *inputs, const table *data, const block *rows, size_t row);

typedef struct batch {
    const schema *inputs;
    const table *data;
    bool allow_unseen;
    size_t rows, capacity;
    double *x, *y, *weights; /* x is row by row; the others are NULL without their columns */
} batch;

batch batch_new(const schema *inputs, const table *data, size_t capacity);
void batch_free(batch *numbers);

/* A capacity at which calls to the library are cheap and memory is small. */
size_t batch_working_size(const schema *inputs);

/* Appends the row if it is usable; there must be room. Fails on a word where a number belongs. */
row_state batch_add(batch *numbers, const block *rows, size_t row);

/* A new dataset that borrows the batch. `names` may be NULL. */
regfit_dataset *batch_dataset(const batch *numbers, const name_list *names);

#endif
