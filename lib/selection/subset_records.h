/* The best set of each size that a search has met so far, and the set that it stands on. Sizes here
 * do not count forced units. Of two sets whose RSS ties, the better is the one that has the first
 * unit in which they differ. */
#ifndef RF_SELECTION_SUBSET_RECORDS_H
#define RF_SELECTION_SUBSET_RECORDS_H

#include "selection/units.h"

typedef struct rf_records {
    size_t units;
    bool *current; /* for each unit, whether it is in */
    bool *sets;    /* a row like that for each size */
    /* For each size, an RSS below the first wins outright, and one above the second loses. */
    double *wins_below, *loses_above;
    bool *is_offered; /* work space */
} rf_records;

/* Starts from the forced units, which are the one set of size 0. */
rf_records rf_records_new(rf_call *call, const rf_units *units, size_t largest);

/* Tries the current set, which has this size. */
void rf_records_offer(rf_records *records, size_t size, double rss);

/* The largest size, up to `largest`, whose record might fall to the current set with some of the
 * candidates added, if no such set has an RSS below `bound`. The current size if there is none. */
size_t rf_records_largest_open(rf_records *records, size_t current_size, const size_t *candidates,
                               size_t count, double bound, size_t largest);

#endif
