#include "guest.h"

#include <stdlib.h>
#include <string.h>

/* Blocks start this far into what malloc gave. So they are aligned no better than malloc promises,
 * and one that goes to the wrong release function is noticed. */
enum { BLOCK_OFFSET = _Alignof(max_align_t) };

static _Thread_local const guest *guest_of_this_thread;

static void enter(ledger *memory)
{
    if (atomic_fetch_add_explicit(&memory->callers, 1, memory_order_relaxed) != 0)
        memory->overlapped = true;
}

static void leave(ledger *memory)
{
    atomic_fetch_sub_explicit(&memory->callers, 1, memory_order_relaxed);
}

static void *allocate(void *user, size_t size)
{
    ledger *memory = user;
    enter(memory);
    if (size > memory->largest_request)
        memory->largest_request = size;
    const bool refused = ++memory->requests == memory->refuse_request
                         || (memory->refuse_above && size > memory->refuse_above);
    void *block = NULL;
    if (!refused && posix_memalign(&block, BLOCK_OFFSET, BLOCK_OFFSET + size) == 0) {
        /* All ones is NaN, which shows in the results if it is read before it is written. */
        block = memset((char *)block + BLOCK_OFFSET, 0xff, size);
        memory->live_blocks++;
    }
    leave(memory);
    return block;
}

static void release(void *user, void *block)
{
    ledger *memory = user;
    if (!block)
        return;
    enter(memory);
    memory->live_blocks--;
    free((char *)block - BLOCK_OFFSET);
    leave(memory);
}

static int report(void *user, double fraction)
{
    guest *g = user;
    EXPECT(g == guest_of_this_thread, "progress was reported on another thread");
    EXPECT(fraction >= g->fraction && fraction <= 1, "progress went from %.17g to %.17g",
           g->fraction, fraction);
    g->fraction = fraction;
    return ++g->reports == g->cancel_at_report;
}

void open_guest(guest *g, size_t threads)
{
    *g = (guest){0};
    guest_of_this_thread = g;
    CALL(g, regfit_context_new(&g->ctx));
    CALL(g, regfit_context_set_threads(g->ctx, threads));
    CALL(g, regfit_context_set_allocator(g->ctx, allocate, release, &g->memory));
    CALL(g, regfit_context_set_progress(g->ctx, report, g));
}

void close_guest(guest *g)
{
    regfit_context_free(g->ctx);
    guest_of_this_thread = NULL;
    EXPECT(g->memory.live_blocks == 0, "%zu blocks leaked (refused request %zu, cancelled at %zu)",
           g->memory.live_blocks, g->memory.refuse_request, g->cancel_at_report);
    EXPECT(!g->memory.overlapped, "the allocator was run on two threads at once");
}

void finish_call(guest *g, regfit_status status, const char *call)
{
    EXPECT(status == REGFIT_OK, "%s gave status %d: %s (refused request %zu, cancelled at %zu)",
           call, status, regfit_context_message(g->ctx), g->memory.refuse_request,
           g->cancel_at_report);
    g->fraction = 0;
}

bool needs_retry(guest *g, regfit_status status, const char *call, const void *handle_address)
{
    if (status == REGFIT_OK || status != g->excused) {
        finish_call(g, status, call);
        return false;
    }
    const void *handle = NULL;
    if (handle_address)
        memcpy(&handle, handle_address, sizeof handle);
    EXPECT(!handle, "%s failed and left a result", call);
    EXPECT(*regfit_context_message(g->ctx), "%s failed without a message", call);
    g->failures++;
    g->fraction = 0;
    return true;
}

void *new_buffer(size_t size)
{
    void *buffer = NULL;
    EXPECT(posix_memalign(&buffer, BLOCK_OFFSET, size) == 0, "out of memory");
    return memset(buffer, 0, size);
}

/* FNV-1a. */
void digest_bytes(guest *g, const void *bytes, size_t size)
{
    for (size_t i = 0; bytes && i < size; i++)
        g->digest = (g->digest ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
}

void digest_values(guest *g, const double *values, size_t count)
{
    digest_bytes(g, values, count * sizeof *values);
}
