/* Decides from a survey whether a column is numbers, categories or of no use to a model. Where
 * that is in doubt it fails, and names the cell. */
#ifndef CLI_DATA_CLASSIFY_H
#define CLI_DATA_CLASSIFY_H

#include "data/survey.h"

/* Why a candidate input is left out, or NULL if it is usable: as categories if it has texts.
 * `requested` says that the user named it. */
const char *classify_input(const table *data, const survey *found, size_t index, bool requested);

/* For the target and the weights. */
void require_numbers(const table *data, const survey *found, size_t index);

/* The categories among the spellings that have a first row, in alphabetical order. */
name_list list_categories(const table *data, const survey *found, size_t index);

#endif
