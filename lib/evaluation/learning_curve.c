#include "core/limits.h"
#include "evaluation/procedure.h"

typedef struct request {
    const regfit_spec *spec;
    const regfit_dataset *dataset;
    const regfit_plan *plan;
    const size_t *sizes;
    size_t size_count, trials;
    uint64_t seed;
} request;

static size_t smallest_training_set(rf_call *call, const rf_splits *splits)
{
    if (splits->plan->kind == RF_PLAN_LEAVE_ONE_OUT)
        return splits->rows.count - 1;
    size_t smallest = SIZE_MAX;
    for (size_t s = 0; s < splits->count; s++) {
        const rf_arena mark = rf_mark(call);
        rf_rows train, test;
        rf_splits_rows(call, splits, s, &train, &test);
        smallest = rf_min(smallest, train.count);
        rf_rewind(call, mark);
    }
    return smallest;
}

static regfit_status settle_sizes(rf_call *call, request *r, size_t most)
{
    if (r->sizes) {
        for (size_t k = 0; k < r->size_count; k++)
            if (r->sizes[k] > most || r->sizes[k] <= (k ? r->sizes[k - 1] : 0))
                return RF_INVALID(call->ctx,
                                  "sizes is %zu at position %zu, but must ascend from 1 to at most "
                                  "%zu, the smallest training set",
                                  r->sizes[k], k, most);
        return REGFIT_OK;
    }
    const size_t wanted = rf_min(r->size_count, most);
    size_t *sizes = RF_NEW(call, size_t, wanted);
    r->size_count = 0;
    for (size_t k = 0; k < wanted; k++) {
        const double fraction = wanted > 1 ? 0.1 + 0.9 * (double)k / (double)(wanted - 1) : 1.0;
        const size_t size = rf_max((size_t)round(fraction * (double)most), 1);
        if (r->size_count == 0 || size > sizes[r->size_count - 1])
            sizes[r->size_count++] = size;
    }
    r->sizes = sizes;
    return REGFIT_OK;
}

static regfit_status learning_curve(rf_call *call, request *r, regfit_curve **curve)
{
    rf_design inputs;
    rf_splits splits;
    RF_TRY(rf_prepare(call, r->spec, r->dataset, &inputs));
    RF_TRY(rf_dataset_require_rows(call->ctx, r->dataset, "a learning curve"));
    RF_TRY(rf_splits_new(call, r->plan, r->dataset, rf_all_rows(r->dataset), &splits));
    if (r->trials > 1 && r->trials > RF_MAX_SPLITS / splits.count)
        return RF_FAIL(call->ctx, REGFIT_ERROR_LIMIT,
                       "trials is %zu, of %zu splits, past the limit of %d splits", r->trials,
                       splits.count, RF_MAX_SPLITS);
    RF_TRY(settle_sizes(call, r, smallest_training_set(call, &splits)));
    splits.count *= r->trials;
    splits.repeats *= r->trials;
    splits.sample_seed = r->seed;

    regfit_spec spec = *r->spec;
    spec.inference = false;
    const rf_procedure procedure = {&spec, &inputs, r->plan, NULL};
    rf_refitter refitter = rf_procedure_refitter(&procedure);
    refitter.tests_training_rows = true;
    regfit_curve *errors = RF_NEW(call, regfit_curve, r->size_count);
    rf_point *points = RF_NEW(call, rf_point, r->size_count);
    const rf_span whole = call->span;
    for (size_t k = 0; k < r->size_count; k++) {
        splits.sample_size = r->sizes[k];
        rf_narrow_to_step(call, whole, k, r->size_count);
        RF_TRY(rf_refitted_error(call, &refitter, &splits, &errors[k]));
        points[k] = (rf_point){&errors[k], 0, (double)r->sizes[k]};
    }
    RF_TRY(rf_progress(call, 1.0));
    regfit_curve built = rf_curve_assemble(call, REGFIT_AXIS_TRAINING_SIZE, points, r->size_count);
    rf_curve_choose(&built, REGFIT_RULE_MINIMUM, true, RF_ROUNDING_TIE);
    return rf_curve_publish(call->ctx, &built, curve);
}

regfit_status regfit_learning_curve(regfit_context *ctx, const regfit_spec *spec,
                                    const regfit_dataset *dataset, const regfit_plan *plan,
                                    const size_t *sizes, size_t size_count, size_t trials,
                                    uint64_t seed, regfit_curve **curve)
{
    RF_REQUIRE_RESULT(ctx, curve);
    if (size_count == 0 || trials == 0)
        return RF_INVALID(ctx, "%s is 0", trials ? "size_count" : "trials");
    request r = {spec, dataset, plan, sizes, size_count, trials, seed};
    RF_RETURN_CALL(ctx, learning_curve(call, &r, curve));
}
