/* Scratch memory. It lasts until its arena is rewound or the call ends, and is never NULL: see
 * RF_RETURN_CALL. */
#ifndef RF_CORE_MEMORY_H
#define RF_CORE_MEMORY_H

#include "core/call.h"

/* Aligned to a cache line. */
void *rf_allocate(rf_call *call, size_t count, size_t size) __attribute__((returns_nonnull));
void *rf_allocate_zeros(rf_call *call, size_t count, size_t size) __attribute__((returns_nonnull));

/* Enough for small and middling jobs to allocate nothing when repeated, without a context
 * holding on to the memory of one large job. */
#define RF_KEPT_SCRATCH_BYTES ((size_t)16 << 20)

#define RF_NEW(call, type, count) ((type *)rf_allocate(call, count, sizeof(type)))
#define RF_ZEROS(call, type, count) ((type *)rf_allocate_zeros(call, count, sizeof(type)))

static inline rf_arena rf_mark(const rf_call *call)
{
    return *call->arena;
}

/* Gives back everything that the current arena has handed out since the mark. */
void rf_rewind(rf_call *call, rf_arena mark);

/* Gives back all of an arena. */
void rf_arena_clear(rf_call *call, rf_arena *arena);

/* Allocates from another arena, for memory that must outlive the current one's marks. Returns the
 * arena to switch back to. */
static inline rf_arena *rf_switch_arena(rf_call *call, rf_arena *arena)
{
    rf_arena *previous = call->arena;
    call->arena = arena;
    return previous;
}

/* Reclaims all of a context's scratch, and releases all but `kept` bytes of it. */
void rf_scratch_trim(regfit_context *ctx, size_t kept);

/* The allocator itself, which returns NULL when it fails. */
void *rf_obtain(const rf_allocator *allocator, size_t size);
void rf_release(const rf_allocator *allocator, void *memory);

#endif
