/* Finds the delimiter and the header from the first records of a file. */
#ifndef CLI_CSV_LAYOUT_H
#define CLI_CSV_LAYOUT_H

#include "csv/records.h"

typedef struct layout {
    char delimiter;
    uint64_t header; /* its offset */
    size_t rows_above;
    size_t row_cells;   /* in most rows below the header */
    bool has_row_names; /* each row starts with a quoted cell that the header has no cell for */
} layout;

/* `delimiter` may be 0 and `expected` NULL. False if there is no record from `start` on. */
bool layout_find(const source *input, uint64_t start, char delimiter, const char *expected,
                 layout *found);

#endif
