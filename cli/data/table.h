/* The columns of a file that a job reads, and their rows, which can be gone through repeatedly. */
#ifndef CLI_DATA_TABLE_H
#define CLI_DATA_TABLE_H

#include "csv/scan.h"

typedef struct table {
    sheet file;
    field *fields;
    size_t width, field_capacity;
    size_t target, weight, split; /* fields, or NOT_FOUND; `split` has groups or folds */
    size_t threads;

    /* The first pass keeps the rows if they take at most `memory` bytes. */
    size_t memory;
    block *kept;
    size_t kept_count, kept_capacity, kept_size;
    bool all_kept;
} table;

/* With no fields yet. */
table table_open(const char *path, dialect style, const char *expected_name, size_t threads);
void table_close(table *data);

/* Returns the new field. */
size_t table_add_field(table *data, size_t column, bool as_text);

const char *table_field_name(const table *data, size_t index);

/* Rows that come from memory have no chunk. On the last pass each block is freed once visited. */
void table_pass(table *data, block_visitor visit, void *user);
void table_last_pass(table *data, block_visitor visit, void *user);

/* Frees the kept rows. Later passes read the file. */
void table_forget(table *data);

#endif
