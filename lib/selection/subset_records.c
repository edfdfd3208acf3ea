#include "selection/subset_records.h"

#include "core/memory.h"

#include <math.h>
#include <string.h>

rf_records rf_records_new(rf_call *call, const rf_units *units, size_t largest)
{
    const rf_records records = {.units = units->count,
                                .current = RF_NEW(call, bool, units->count),
                                .sets = RF_ZEROS(call, bool, (largest + 1) * units->count),
                                .wins_below = RF_NEW(call, double, largest + 1),
                                .loses_above = RF_NEW(call, double, largest + 1),
                                .is_offered = RF_NEW(call, bool, units->count)};
    for (size_t u = 0; u < units->count; u++)
        records.current[u] = records.sets[u] = units->is_forced[u];
    for (size_t size = 0; size <= largest; size++)
        records.wins_below[size] = records.loses_above[size] = INFINITY;
    return records;
}

void rf_records_offer(rf_records *records, size_t size, double rss)
{
    bool *set = records->sets + size * records->units;
    if (rss > records->loses_above[size])
        return;
    records->loses_above[size] =
        rf_smaller(records->loses_above[size], rss * (1.0 + RF_SELECTION_TIE));
    if (rss < records->wins_below[size] || memcmp(records->current, set, records->units) > 0) {
        records->wins_below[size] = rss / (1.0 + RF_SELECTION_TIE);
        memcpy(set, records->current, records->units);
    }
}

/* Whether the first set that can be made by adding `added` candidates would win a tie. Without
 * this, all of the many sets that fit exactly would be visited. */
static bool could_win_tie(rf_records *records, size_t size, const size_t *candidates, size_t count,
                          size_t added)
{
    const bool *set = records->sets + size * records->units;
    memset(records->is_offered, 0, records->units);
    for (size_t c = 0; c < count; c++)
        records->is_offered[candidates[c]] = true;
    for (size_t u = 0; u < records->units; u++) {
        const bool is_added = added > 0 && records->is_offered[u];
        added -= is_added;
        if ((records->current[u] || is_added) != set[u])
            return !set[u];
    }
    return false;
}

size_t rf_records_largest_open(rf_records *records, size_t current_size, const size_t *candidates,
                               size_t count, double bound, size_t largest)
{
    size_t size = rf_min(largest, current_size + count);
    for (; size > current_size; size--)
        if (bound < records->wins_below[size]
            || (bound <= records->loses_above[size]
                && could_win_tie(records, size, candidates, count, size - current_size)))
            break;
    return size;
}
