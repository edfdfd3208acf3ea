/* Exact conversions between doubles and decimal text, whatever the locale. */
#ifndef CLI_CSV_NUMBER_H
#define CLI_CSV_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { NUMBER_SIZE = 32 };

/* Whether the whole text is one finite number with this decimal mark. */
bool number_parse(const char *text, size_t size, char mark, double *value);

/* Writes the shortest text that reads back as the value, and returns its length. */
size_t number_format(double value, char text[NUMBER_SIZE]);

#ifdef __cplusplus
}
#endif

#endif
