/* Reads a file from top to bottom, parsing on several threads. */
#ifndef CLI_CSV_SCAN_H
#define CLI_CSV_SCAN_H

#include "csv/block.h"

/* Called for one block at a time, in the file's order, on any thread. */
typedef void (*block_visitor)(void *user, const block *rows, const chunk *text);

typedef struct scan {
    const sheet *file;
    const field *fields;
    size_t width;
    size_t threads; /* 0 for the CPUs that the process may use */
} scan;

/* Fails at the first malformed row, after visiting those above it. */
void scan_run(const scan *job, block_visitor visit, void *user);

#endif
