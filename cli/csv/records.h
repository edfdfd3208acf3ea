/* Cuts a source into chunks of whole records, and a chunk into records and cells. */
#ifndef CLI_CSV_RECORDS_H
#define CLI_CSV_RECORDS_H

#include <csv.h>
#include <stdbool.h>

#include "csv/source.h"

enum { MAX_RECORD_MEGABYTES = 64 };

/* A zeroed chunk is empty. */
typedef struct chunk {
    char *bytes; /* followed by a NUL */
    size_t size, capacity;
    uint64_t offset;
    char delimiter;
    bool cut; /* its one record is past the limit */
} chunk;

/* Reads the records that start at `offset`. False at the end of the source. */
bool chunk_read(chunk *text, const source *input, uint64_t offset, char delimiter);
void chunk_free(chunk *text);

/* Without its quotes and the spaces around it. It does not end in a NUL. */
typedef struct cell {
    const char *text;
    size_t size;
} cell;

typedef struct records {
    /* The current record. */
    cell *cells;
    size_t count;
    uint64_t offset, end_offset;
    bool starts_quoted;
    bool bad_quotes; /* a quote is not closed, or text follows it */

    const chunk *text;
    const char *next;
    size_t capacity;
    struct csv_parser parser;
    char *unquoted;
    size_t unquoted_size, unquoted_capacity;
} records;

void records_open(records *reader, const chunk *text);

/* Moves to the next record that is not blank. False at the end of the chunk. */
bool records_next(records *reader);

void records_close(records *reader);

#endif
