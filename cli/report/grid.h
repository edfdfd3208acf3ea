/* A table for the terminal, with aligned columns. */
#ifndef CLI_REPORT_GRID_H
#define CLI_REPORT_GRID_H

#include <stddef.h>

#include "base/messages.h"

/* Set `alignments` and zero the rest. */
typedef struct grid {
    const char *alignments; /* 'l' or 'r' for each column */
    char **cells;
    size_t count, capacity;
} grid;

/* Cells fill the rows from left to right. */
void grid_add(grid *table, const char *format, ...) PRINTF_LIKE(2);

/* Takes over the string. */
void grid_take(grid *table, char *text);

/* Nothing for NaN. */
void grid_add_number(grid *table, double number, int digits);

/* Prints after an empty line, and frees the cells. */
void grid_print(grid *table);

#endif
