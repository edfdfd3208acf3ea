/* The setters that say how a procedure makes its choices. Those that take a plan are with the
 * plans. */
#include "core/handle.h"
#include "model/spec.h"

#include <math.h>

regfit_status regfit_spec_set_rule(regfit_context *ctx, regfit_spec *spec, regfit_rule rule)
{
    RF_REQUIRE(ctx, spec);
    RF_TRY(rf_check_enum(ctx, "rule", (int)rule, REGFIT_RULE_ONE_SE));
    spec->rule = rule;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_keep_row_errors(regfit_context *ctx, regfit_spec *spec, int enabled)
{
    RF_REQUIRE(ctx, spec);
    spec->keeps_row_errors = enabled;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_selection(regfit_context *ctx, regfit_spec *spec,
                                        regfit_search search, regfit_criterion criterion)
{
    RF_REQUIRE(ctx, spec);
    RF_TRY(rf_check_enum(ctx, "search", (int)search, REGFIT_SEARCH_BEST_SUBSET));
    RF_TRY(rf_check_enum(ctx, "criterion", (int)criterion, REGFIT_CRITERION_BIC));
    spec->search = search;
    spec->criterion = criterion;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_stop(regfit_context *ctx, regfit_spec *spec, regfit_stop stop)
{
    RF_REQUIRE(ctx, spec);
    RF_TRY(rf_check_enum(ctx, "stop", (int)stop, REGFIT_STOP_ONE_SE));
    spec->stop = stop;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_size(regfit_context *ctx, regfit_spec *spec, size_t size)
{
    RF_REQUIRE(ctx, spec);
    spec->has_size = true;
    spec->size = size;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_minimum_gain(regfit_context *ctx, regfit_spec *spec, double gain)
{
    RF_REQUIRE(ctx, spec);
    if (!isfinite(gain))
        return RF_INVALID(ctx, "gain is %s", rf_non_finite_name(gain));
    spec->minimum_gain = gain;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_feature_groups(regfit_context *ctx, regfit_spec *spec,
                                             const int64_t *group_ids, size_t count)
{
    RF_REQUIRE(ctx, spec);
    if (count > 0)
        RF_REQUIRE(ctx, group_ids);
    void *copy = NULL;
    RF_TRY(rf_spec_copy_array(ctx, group_ids, count, sizeof *group_ids, &copy));
    rf_handle_free(spec->groups);
    spec->groups = copy;
    spec->group_count = count;
    return REGFIT_OK;
}

regfit_status regfit_spec_set_forced_features(regfit_context *ctx, regfit_spec *spec,
                                              const size_t *forced_in, size_t in_count,
                                              const size_t *forced_out, size_t out_count)
{
    RF_REQUIRE(ctx, spec);
    if (in_count > 0)
        RF_REQUIRE(ctx, forced_in);
    if (out_count > 0)
        RF_REQUIRE(ctx, forced_out);
    void *kept = NULL, *barred = NULL;
    RF_TRY(rf_spec_copy_array(ctx, forced_in, in_count, sizeof *forced_in, &kept));
    const regfit_status status =
        rf_spec_copy_array(ctx, forced_out, out_count, sizeof *forced_out, &barred);
    if (status != REGFIT_OK) {
        rf_handle_free(kept);
        return status;
    }
    rf_handle_free(spec->forced_in);
    rf_handle_free(spec->forced_out);
    spec->forced_in = kept;
    spec->forced_out = barred;
    spec->forced_in_count = in_count;
    spec->forced_out_count = out_count;
    return REGFIT_OK;
}
