/* The first pass over a training file: what each field holds. */
#ifndef CLI_DATA_SURVEY_H
#define CLI_DATA_SURVEY_H

#include "data/table.h"

/* Past this many different texts a field can only be an identifier, and they are not stored. */
enum { MAX_CATEGORIES = 10000 };

/* Rows are given by their offsets in the file. */
typedef struct field_survey {
    size_t numbers, texts, missing;
    uint64_t first_number, first_text;
    double sum, last;
    bool has_fraction;
    bool not_ascending; /* its numbers are not whole and strictly ascending */

    dictionary spellings;
    uint64_t *first_rows; /* of each spelling */
    size_t first_row_capacity;
    bool repeats, too_many;
} field_survey;

typedef struct survey {
    field_survey *fields;
    size_t width, rows;
} survey;

/* Fails if there are no rows, or if the last one holds the totals of the others. */
survey survey_take(table *data);
void survey_free(survey *found);

#endif
