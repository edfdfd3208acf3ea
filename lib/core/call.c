#include "core/call.h"

#include "core/memory.h"

#include <time.h>

/* A callback can be costly (Python's takes a lock), so it hears of a step this large, or after
 * this long, and not of everything. */
static const double REPORTED_STEP = 1.0 / 64;
static const double REPORT_SECONDS = 0.02;

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void rf_call_begin(rf_call *call, rf_shared *shared, regfit_context *ctx)
{
    if (!ctx) {
        shared->defaults = (regfit_context){0};
        ctx = &shared->defaults;
    }
    shared->owner = ctx;
    shared->lock = NULL;
    atomic_init(&shared->cancelled, false);
    shared->reported = shared->reported_at = 0.0;

    call->ctx = ctx;
    call->shared = shared;
    call->own_arena = (rf_arena){0};
    call->arena = &call->own_arena;
    call->span = (rf_span){0.0, 1.0};
    call->reports = true;
    call->is_working = false;
}

regfit_status rf_call_end(rf_call *call, regfit_status status)
{
    regfit_context *ctx = call->shared->owner;
    rf_scratch_trim(ctx, ctx == &call->shared->defaults ? 0 : RF_KEPT_SCRATCH_BYTES);
    if (status == REGFIT_ERROR_CANCELLED)
        rf_explain(ctx, "cancelled by the progress callback");
    return status;
}

regfit_status rf_progress(rf_call *call, double fraction)
{
    rf_shared *shared = call->shared;
    const regfit_context *owner = shared->owner;
    if (!owner->progress)
        return REGFIT_OK;
    if (call->reports && !atomic_load(&shared->cancelled)) {
        const double done = rf_smaller(call->span.start + fraction * call->span.length, 1.0);
        const double now = seconds_now();
        if (done >= shared->reported + REPORTED_STEP
            || now >= shared->reported_at + REPORT_SECONDS) {
            shared->reported = rf_larger(shared->reported, done);
            shared->reported_at = now;
            if (owner->progress(owner->progress_user, shared->reported))
                atomic_store(&shared->cancelled, true);
        }
    }
    return atomic_load(&shared->cancelled) ? REGFIT_ERROR_CANCELLED : REGFIT_OK;
}
