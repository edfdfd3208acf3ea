#include "core/memory.h"

#include "core/threads.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Under AddressSanitizer each allocation gets a guard, as if it came from malloc. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define GUARDED
#endif
#endif
#if defined(GUARDED) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { GUARD_BYTES = 64 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
enum { GUARD_BYTES = 0 };
#endif

enum { ALIGNMENT = 64, SMALLEST_CHUNK = 120 << 10, HUGE_PAGE = 2 << 20 };

typedef struct rf_chunk {
    struct rf_chunk *next;  /* in the context's list */
    struct rf_chunk *below; /* in the arena that is using it */
    char *start;
    size_t size;
    bool in_use;
} rf_chunk;

void *rf_obtain(const rf_allocator *allocator, size_t size)
{
    if (allocator->allocate)
        return allocator->allocate(allocator->user, size);
    char *memory = malloc(size);
#ifdef MADV_HUGEPAGE
    /* Faulting in a fresh Gram matrix 4 KiB at a time can take longer than computing it. */
    if (memory && size >= (size_t)2 * HUGE_PAGE) {
        const size_t skip = -(uintptr_t)memory % HUGE_PAGE;
        (void)madvise(memory + skip, (size - skip) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

void rf_release(const rf_allocator *allocator, void *memory)
{
    if (allocator->release)
        allocator->release(allocator->user, memory);
    else
        free(memory);
}

/* Releases the spare chunks that do not fit within `kept` bytes. */
static void release_spares(regfit_context *ctx, size_t kept)
{
    for (rf_chunk **link = &ctx->chunks; *link;) {
        rf_chunk *chunk = *link;
        if (chunk->in_use || chunk->size <= kept) {
            kept -= chunk->in_use ? 0 : chunk->size;
            link = &chunk->next;
        } else {
            *link = chunk->next;
            ASAN_UNPOISON_MEMORY_REGION(chunk->start, chunk->size);
            rf_release(&ctx->allocator, chunk);
        }
    }
}

void rf_scratch_trim(regfit_context *ctx, size_t kept)
{
    for (rf_chunk *chunk = ctx->chunks; chunk; chunk = chunk->next)
        chunk->in_use = false;
    release_spares(ctx, kept);
}

/* The tightest spare that does not waste more than it gives. */
static rf_chunk *find_spare(const regfit_context *ctx, size_t size)
{
    rf_chunk *best = NULL;
    for (rf_chunk *chunk = ctx->chunks; chunk; chunk = chunk->next)
        if (!chunk->in_use && chunk->size >= size && chunk->size / 2 <= size
            && (!best || chunk->size < best->size))
            best = chunk;
    return best;
}

static rf_chunk *new_chunk(regfit_context *ctx, size_t size)
{
    /* Spares of the wrong sizes must not pile up while a job's matrices grow. */
    release_spares(ctx, RF_KEPT_SCRATCH_BYTES);
    rf_chunk *chunk = rf_obtain(&ctx->allocator, sizeof *chunk + ALIGNMENT + size);
    if (!chunk)
        return NULL;
    char *start = (char *)(chunk + 1);
    *chunk = (rf_chunk){ctx->chunks, NULL, start + -(uintptr_t)start % ALIGNMENT, size, false};
    ctx->chunks = chunk;
    return chunk;
}

static _Noreturn void run_out(rf_call *call, double bytes)
{
    rf_explain(call->ctx, "out of memory: could not allocate %.0f bytes", bytes);
    longjmp(call->out_of_memory, 1);
}

static void push_chunk(rf_call *call, size_t size)
{
    regfit_context *owner = call->shared->owner;
    rf_lock(call);
    rf_chunk *chunk = find_spare(owner, size);
    if (!chunk)
        chunk = new_chunk(owner, size);
    if (chunk)
        chunk->in_use = true;
    rf_unlock(call);
    if (!chunk)
        run_out(call, (double)size);
    ASAN_POISON_MEMORY_REGION(chunk->start, chunk->size);
    chunk->below = call->arena->top;
    *call->arena = (rf_arena){chunk, 0};
}

void *rf_allocate(rf_call *call, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        run_out(call, (double)count * (double)size);
    const size_t taken = (bytes + GUARD_BYTES + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    rf_arena *arena = call->arena;
    if (!arena->top || arena->top->size - arena->used < taken)
        push_chunk(call, rf_max(taken, SMALLEST_CHUNK));
    char *memory = arena->top->start + arena->used;
    arena->used += taken;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

void *rf_allocate_zeros(rf_call *call, size_t count, size_t size)
{
    void *memory = rf_allocate(call, count, size);
    return memset(memory, 0, count * size);
}

static void rewind_arena(rf_call *call, rf_arena *arena, rf_arena mark)
{
    if (arena->top != mark.top) {
        rf_lock(call);
        for (rf_chunk *chunk = arena->top; chunk != mark.top; chunk = chunk->below) {
            ASAN_POISON_MEMORY_REGION(chunk->start, chunk->size);
            chunk->in_use = false;
        }
        rf_unlock(call);
    }
    if (mark.top)
        ASAN_POISON_MEMORY_REGION(mark.top->start + mark.used, mark.top->size - mark.used);
    *arena = mark;
}

void rf_rewind(rf_call *call, rf_arena mark)
{
    rewind_arena(call, call->arena, mark);
}

void rf_arena_clear(rf_call *call, rf_arena *arena)
{
    rewind_arena(call, arena, (rf_arena){0});
}
