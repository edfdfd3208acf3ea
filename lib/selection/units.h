/* What a search moves: single features, or groups of them. */
#ifndef RF_SELECTION_UNITS_H
#define RF_SELECTION_UNITS_H

#include "core/call.h"

/* Sets whose errors are within this fraction of each other tie. */
#define RF_SELECTION_TIE 1e-9

/* In order of their lowest features. Those forced out are not among them. Unit u has
 * features[start[u]] up to features[start[u + 1]], in ascending order. */
typedef struct rf_units {
    size_t count, forced_count;
    size_t *start, *features;
    bool *is_forced;
} rf_units;

regfit_status rf_units_new(rf_call *call, const regfit_spec *spec, size_t features,
                           rf_units *units);

#endif
