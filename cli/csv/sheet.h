/* A CSV file whose delimiter and header have been found. */
#ifndef CLI_CSV_SHEET_H
#define CLI_CSV_SHEET_H

#include "base/messages.h"
#include "base/names.h"
#include "csv/records.h"

/* What the user said about a file. Zero means "find out". */
typedef struct dialect {
    char delimiter, decimal;
    size_t skip; /* lines */
    const char *encoding;
    const char *missing; /* the texts that mean a missing value, separated by commas */
} dialect;

typedef struct sheet {
    source input;
    dialect style;
    name_list header; /* "" for a column that has no name */
    size_t row_cells; /* in most rows; it differs from the header's only by empty cells */
    uint64_t first_row;
} sheet;

/* `expected` is a name that the header should hold, which tells it from a title; or NULL. */
sheet sheet_open(const char *path, dialect style, const char *expected);
void sheet_close(sheet *file);

/* The column of this name or NOT_FOUND. Fails if there are two. */
size_t sheet_find(const sheet *file, const char *name);

/* Fails with the names that the file does have. `names` are already quoted. */
_Noreturn void sheet_fail_absent(const sheet *file, const char *names);

/* Names the line and the column, and goes on: `"the cell" ` + the formatted text. */
_Noreturn void sheet_fail_at(const sheet *file, uint64_t row, size_t column, const char *format,
                             ...) PRINTF_LIKE(4);

#define ENCODING_ADVICE "name the file's encoding, such as --encoding windows-1252 or utf-16"

#endif
