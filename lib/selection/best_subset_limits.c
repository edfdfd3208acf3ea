/* Which searches are refused. Timings on pure noise, the slowest case, follow a simple rule: the
 * bounds rule out about half of the sets for each unit that they hold. Bounds come from fits with
 * many candidates, so they fade as the features outnumber the rows and those fits become exact. */
#include "core/limits.h"
#include "selection/best_subset.h"

static const double BEST_SURVIVAL = 0.5;

/* By this many features for each row, every set survives. */
static const double BOUNDLESS_WIDTH = 1.4;

static double survival(const rf_units *units, double rows)
{
    const double fading =
        ((double)units->start[units->count] / rows - 1.0) / (BOUNDLESS_WIDTH - 1.0);
    return BEST_SURVIVAL + (1.0 - BEST_SURVIVAL) * rf_smaller(rf_larger(fading, 0.0), 1.0);
}

regfit_status rf_best_subsets_check_rows(regfit_context *ctx, const rf_units *units, size_t largest,
                                         uint64_t rows)
{
    const double share = survival(units, (double)rows);
    double sets = 1.0, total = 0.0;
    /* Sets with as many units as rows fit exactly, and the first of them wins. */
    for (size_t size = units->forced_count + 1; size <= largest && size < rows; size++) {
        sets *= share * (double)(units->count - size + 1) / (double)(size - units->forced_count);
        total += sets;
        if (total > RF_MAX_SUBSETS)
            return RF_FAIL(ctx, REGFIT_ERROR_LIMIT,
                           "best subset could not finish on %zu features%s: set a size of at most "
                           "%zu, or search forward",
                           units->count, share > BEST_SURVIVAL ? " with so few rows" : "",
                           size - 1);
    }
    return REGFIT_OK;
}

regfit_status rf_best_subsets_check(regfit_context *ctx, const rf_units *units, size_t largest)
{
    return rf_best_subsets_check_rows(ctx, units, largest, UINT64_MAX);
}
