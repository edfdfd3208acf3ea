#ifndef RF_SELECTION_BEST_SUBSET_H
#define RF_SELECTION_BEST_SUBSET_H

#include "data/moments.h"
#include "selection/units.h"

/* Refuses, from the counts alone, a search that could not finish. */
regfit_status rf_best_subsets_check(regfit_context *ctx, const rf_units *units, size_t largest);

/* The same for what only the number of rows shows. The search does this itself. */
regfit_status rf_best_subsets_check_rows(regfit_context *ctx, const rf_units *units, size_t largest,
                                         uint64_t rows);

/* For each size from units->forced_count to `largest`, finds the set of units with the lowest RSS.
 * is_in[(size - forced_count) * units->count + u] says whether it has unit u. `normal` is precise,
 * and about the means or, without an intercept, about 0. */
regfit_status rf_best_subsets(rf_call *call, const rf_moments *normal, const rf_units *units,
                              size_t largest, bool *is_in);

#endif
