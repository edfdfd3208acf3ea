/* Writes CSV with commas and decimal points, a line at a time. */
#ifndef CLI_CSV_WRITER_H
#define CLI_CSV_WRITER_H

#include "csv/records.h"

/* Set `file` and zero the rest. */
typedef struct writer {
    FILE *file;
    char *line;
    size_t size, capacity;
} writer;

/* Text that a spreadsheet would take for a formula gets an apostrophe in front. */
void writer_add_text(writer *out, cell text);

/* NaN is written as NA. */
void writer_add_number(writer *out, double number);

void writer_end_line(writer *out);
void writer_free(writer *out);

#endif
