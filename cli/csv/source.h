/* An input that can be read at any offset. A pipe, or text in another encoding, is first copied
 * to a temporary file. */
#ifndef CLI_CSV_SOURCE_H
#define CLI_CSV_SOURCE_H

#include <stdint.h>
#include <stdio.h>

typedef struct source {
    const char *name; /* for messages */
    FILE *file;
    uint64_t size;
} source;

/* The path "-" is standard input. With an encoding, the source is the text in UTF-8. */
source source_open(const char *path, const char *encoding);
void source_close(source *input);

/* Reads `size` bytes, or those that are left, and returns how many. Threads may share a source. */
size_t source_read(const source *input, uint64_t offset, char *bytes, size_t size);

/* The line of an offset, from 1. It reads everything before it, so only messages ask. */
size_t source_line(const source *input, uint64_t offset);

#endif
