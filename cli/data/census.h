/* What a training file has to offer: its inputs, its usable rows, and what is left out. */
#ifndef CLI_DATA_CENSUS_H
#define CLI_DATA_CENSUS_H

#include "data/schema.h"
#include "options/options.h"

typedef struct census {
    schema inputs;
    size_t rows;        /* usable */
    dictionary labels;  /* of the usable rows, in the group or fold column */
    int64_t *group_ids; /* for each usable row, with --group */
    json_t *account;    /* for the report */
} census;

/* A new string that is the same for the spellings of one label, such as "Elm" and "elm", or "7" and
 * "7.0". To split a group would leak, while to join two does no harm. */
char *census_label(const char *text);

/* Chooses the table's fields, and reads it once or, if rows are left out, twice. */
census census_take(table *data, const options *given);

/* Leaves the inputs and the account to the caller. */
void census_free(census *counted);

#endif
