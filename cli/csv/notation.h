/* Numbers as people write them. */
#ifndef CLI_CSV_NOTATION_H
#define CLI_CSV_NOTATION_H

#include <stdbool.h>

#include "csv/records.h"

/* Whether the cell is a finite number with this decimal mark. It may have a plus or a typographic
 * minus sign, full-width digits, and thousands set off by the other mark, a space or an
 * apostrophe. */
bool cell_number(cell text, char mark, double *value);

bool cell_is_number_with_either_mark(cell text);

/* For a number that is dressed up, as in "$5", "(3.2)" or "12 kg", what follows its digits, which
 * may be nothing. NULL for any other text. */
const char *unit_after_number(const char *text);

#endif
