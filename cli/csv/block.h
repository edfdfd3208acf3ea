/* The values in a chunk's rows, for the columns that a job reads. */
#ifndef CLI_CSV_BLOCK_H
#define CLI_CSV_BLOCK_H

#include <math.h>

#include "csv/sheet.h"

/* A column to read. */
typedef struct field {
    size_t column;
    bool as_text; /* even where it looks like a number */
} field;

/* Eight bytes for any cell. A NaN is text, whose low bits say where it is, or else missing. */
typedef union value {
    double number;
    uint64_t bits;
} value;

#define VALUE_MISSING UINT64_C(0x7FF8000000000000)

/* A zeroed block is empty. */
typedef struct block {
    size_t rows, width;
    value *values;     /* row by row */
    uint64_t *offsets; /* of each row in the file */
    char *texts;
    size_t row_capacity, text_size, text_capacity;
    char *problem; /* what is wrong with the record after the last row, or NULL */
    uint64_t problem_offset;
} block;

static inline bool value_is_number(value content)
{
    return !isnan(content.number);
}

static inline bool value_is_missing(value content)
{
    return content.bits == VALUE_MISSING;
}

static inline const char *value_text(const block *rows, value content)
{
    return rows->texts + (content.bits - VALUE_MISSING - 1);
}

/* Reuses the block's memory. Threads may parse different chunks at once. */
void block_parse(block *rows, const sheet *file, const field *fields, size_t width,
                 const chunk *text);

/* A copy with no spare capacity, and its size in bytes. */
block block_copy(const block *rows);
size_t block_size(const block *rows);

void block_free(block *rows);

#endif
