/* One thread's view of a running call: where its scratch comes from, and how far it has got. */
#ifndef RF_CORE_CALL_H
#define RF_CORE_CALL_H

#include "core/context.h"

#include <setjmp.h>
#include <stdatomic.h>

/* A stack of scratch memory. A zeroed one is empty, and a copy marks a place to rewind to. */
typedef struct rf_arena {
    struct rf_chunk *top;
    size_t used;
} rf_arena;

/* The part of the whole call's progress that the current step stands for. */
typedef struct rf_span {
    double start, length;
} rf_span;

/* What the threads of one call have in common. */
typedef struct rf_shared {
    regfit_context *owner; /* has the scratch, the allocator and the callback */
    regfit_context defaults;
    void *lock; /* guards the owner's scratch while there are workers */
    atomic_bool cancelled;
    double reported, reported_at;
} rf_shared;

typedef struct rf_call {
    regfit_context *ctx; /* takes the message; a worker has its own */
    rf_shared *shared;
    rf_arena *arena, own_arena;
    rf_span span;
    bool reports;    /* whether this is the calling thread */
    bool is_working; /* whether other threads may be running */
    jmp_buf out_of_memory;
} rf_call;

void rf_call_begin(rf_call *call, rf_shared *shared, regfit_context *ctx);
regfit_status rf_call_end(rf_call *call, regfit_status status);

/* After the jump below nothing is read but the call, which lives in memory. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

/* The body of a public function that needs scratch: returns `expression`, in which `call` is in
 * scope. Scratch is reclaimed wholesale afterwards, so running out of it simply unwinds to here
 * and no allocation needs a check. Result handles are therefore made after the last scratch. */
#define RF_RETURN_CALL(ctx, expression)                \
    rf_shared shared;                                  \
    rf_call call[1];                                   \
    rf_call_begin(call, &shared, ctx);                 \
    if (setjmp(call->out_of_memory))                   \
        return rf_call_end(call, REGFIT_ERROR_MEMORY); \
    return rf_call_end(call, expression)

/* Says that this fraction of the current span is done. Fails if the call has been cancelled. */
regfit_status rf_progress(rf_call *call, double fraction);

/* Checks for a cancel where there is no progress to tell. */
static inline regfit_status rf_poll(rf_call *call)
{
    return rf_progress(call, 0.0);
}

/* Makes the current span the part of `whole` between two fractions. */
static inline void rf_narrow(rf_call *call, rf_span whole, double from, double to)
{
    call->span = (rf_span){whole.start + from * whole.length, (to - from) * whole.length};
}

/* Makes it one of `count` equal parts. */
static inline void rf_narrow_to_step(rf_call *call, rf_span whole, size_t step, size_t count)
{
    rf_narrow(call, whole, (double)step / (double)count, (double)(step + 1) / (double)count);
}

#endif
