/* Turns the column names on the command line into the fields of a training file. */
#ifndef CLI_DATA_COLUMNS_H
#define CLI_DATA_COLUMNS_H

#include "data/table.h"
#include "options/options.h"

/* Adds the candidate inputs in the file's order, then the target, weight and split columns.
 * Returns the number of candidates. */
size_t columns_choose(table *data, const options *given);

/* Whether the arguments name each of `names`: a new array. `place` is what has those names. */
bool *columns_mark(const name_list *names, const column_arguments *arguments, const char *place);

#endif
