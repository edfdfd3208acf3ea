/* What marks a missing value. */
#ifndef CLI_CSV_MARKERS_H
#define CLI_CSV_MARKERS_H

#include "csv/records.h"

typedef struct markers {
    cell *texts;
    double *numbers; /* the markers that are numbers, which match in any notation */
    size_t text_count, number_count;
} markers;

/* Borrows a list with commas between its items. NULL means the usual ones. */
markers markers_new(const char *list);
void markers_free(markers *missing);

/* An empty cell is always missing. */
bool markers_have_text(const markers *missing, cell text);

static inline bool markers_have_number(const markers *missing, double number)
{
    for (size_t i = 0; i < missing->number_count; i++)
        if (missing->numbers[i] == number)
            return true;
    return false;
}

#endif
