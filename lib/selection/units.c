#include "selection/units.h"

#include "core/memory.h"
#include "model/spec.h"
#include "resampling/plan.h"

typedef enum force { FREE, FORCED_IN, FORCED_OUT } force;

static regfit_status apply_force(regfit_context *ctx, const size_t *listed, size_t count,
                                 force wanted, const size_t *group_of, size_t features,
                                 force *forces)
{
    for (size_t k = 0; k < count; k++) {
        if (listed[k] >= features)
            return RF_INVALID(ctx, "feature %zu is forced %s, but there are %zu features",
                              listed[k], wanted == FORCED_IN ? "in" : "out", features);
        force *own = &forces[group_of ? group_of[listed[k]] : listed[k]];
        if (*own != FREE && *own != wanted)
            return RF_INVALID(ctx,
                              "feature %zu is forced both in and out, itself or through its group",
                              listed[k]);
        *own = wanted;
    }
    return REGFIT_OK;
}

regfit_status rf_units_new(rf_call *call, const regfit_spec *spec, size_t features, rf_units *units)
{
    size_t groups = features;
    const size_t *group_of =
        spec->groups ? rf_rank_ids(call, spec->groups, features, &groups) : NULL;
    force *forces = RF_ZEROS(call, force, groups);
    RF_TRY(apply_force(call->ctx, spec->forced_in, spec->forced_in_count, FORCED_IN, group_of,
                       features, forces));
    RF_TRY(apply_force(call->ctx, spec->forced_out, spec->forced_out_count, FORCED_OUT, group_of,
                       features, forces));

    *units = (rf_units){.start = RF_ZEROS(call, size_t, groups + 1),
                        .features = RF_NEW(call, size_t, features),
                        .is_forced = RF_NEW(call, bool, groups)};
    size_t *sizes = RF_ZEROS(call, size_t, groups), *next = RF_NEW(call, size_t, groups);
    for (size_t j = 0; j < features; j++)
        sizes[group_of ? group_of[j] : j]++;
    for (size_t j = 0; j < features; j++) {
        const size_t group = group_of ? group_of[j] : j;
        if (forces[group] == FORCED_OUT)
            continue;
        if (sizes[group] > 0) {
            next[group] = units->start[units->count];
            units->is_forced[units->count] = forces[group] == FORCED_IN;
            units->forced_count += forces[group] == FORCED_IN;
            units->start[++units->count] = next[group] + sizes[group];
            sizes[group] = 0;
        }
        units->features[next[group]++] = j;
    }
    return REGFIT_OK;
}
