/* Which searches are refused. The bounds of a search rest on fits with all the candidates, so they
 * rule out most sets of a few dozen units, fewer of hundreds, and none where those fits are exact.
 */
#include "core/limits.h"
#include "selection/best_subset.h"

/* Of the most numerous size up to `largest`. */
static double most_sets(size_t candidates, size_t largest)
{
    double sets = 1.0;
    for (size_t k = 1; k <= rf_min(largest, candidates / 2); k++)
        sets *= (double)(candidates - k + 1) / (double)k;
    return sets;
}

static regfit_status refuse(regfit_context *ctx, size_t candidates, size_t forced,
                            const char *cause)
{
    size_t feasible = 0;
    while (most_sets(candidates, feasible + 1) <= RF_MAX_SUBSETS)
        feasible++;
    return RF_FAIL(ctx, REGFIT_ERROR_LIMIT,
                   "best subset could not finish on %zu features%s: set a size of at most %zu, or "
                   "search forward",
                   candidates, cause, forced + feasible);
}

regfit_status rf_best_subsets_check(regfit_context *ctx, const rf_units *units, size_t largest)
{
    const size_t candidates = units->count - units->forced_count;
    if (candidates > RF_MAX_SUBSET_FEATURES
        && most_sets(candidates, largest - units->forced_count) > RF_MAX_SUBSETS)
        return refuse(ctx, candidates, units->forced_count, "");
    return REGFIT_OK;
}

regfit_status rf_best_subsets_check_rows(regfit_context *ctx, const rf_units *units, size_t largest,
                                         uint64_t rows)
{
    const size_t candidates = units->count - units->forced_count;
    if (units->count < rows || units->forced_count >= rows)
        return REGFIT_OK;
    /* Sets with as many units as rows fit exactly, and the first of them wins. */
    const size_t searched = rf_min(largest, (size_t)rows - 1) - units->forced_count;
    if (most_sets(candidates, searched) > RF_MAX_SUBSETS)
        return refuse(ctx, candidates, units->forced_count, " with so few rows");
    return REGFIT_OK;
}
