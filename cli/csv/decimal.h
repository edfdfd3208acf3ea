/* Finds out whether a file writes one and a half as 1.5 or as 1,5. */
#ifndef CLI_CSV_DECIMAL_H
#define CLI_CSV_DECIMAL_H

#include "csv/block.h"

/* Fails if a field has a number such as 1,234 and nothing in the file settles what it means. */
char decimal_mark_find(const sheet *file, const field *fields, size_t width);

#endif
