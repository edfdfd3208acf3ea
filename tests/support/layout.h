/* Every way to hand a problem to the library. */
#ifndef TESTS_LAYOUT_H
#define TESTS_LAYOUT_H

#include "problem.h"

#include <regfit.h>

typedef enum layout {
    ROW_MAJOR,
    COLUMN_MAJOR,
    PADDED,   /* neither stride is 1, and NaN lies between the elements */
    REVERSED, /* both strides are negative */
    CSC32,
    CSC64,
    CSR32,
    CSR64,
    UNTIDY_CSC32, /* indices are out of order and repeat, and some entries are 0 or cancel */
    UNTIDY_CSC64,
    UNTIDY_CSR32,
    UNTIDY_CSR64,
    LAYOUT_COUNT
} layout;

const char *layout_name(layout form);

/* Dense two times in three. */
layout draw_layout(generator *random);

/* The row-major dataset borrows the problem's own x. */
regfit_dataset *dataset_of(const problem *data, layout form);

/* A dataset made from the stream as it is now, and one from a new stream of these rows. */
regfit_dataset *snapshot_of(const regfit_stream *stream);
regfit_dataset *streamed(const problem *data, const int64_t *fold_ids, size_t folds);

#endif
