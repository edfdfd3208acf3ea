#include "core/handle.h"

#include "core/memory.h"

#include <string.h>

typedef union header {
    rf_allocator allocator;
    max_align_t alignment;
} header;

static size_t aligned(size_t bytes)
{
    return (bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

void *rf_handle_new(regfit_context *ctx, size_t size)
{
    const rf_allocator allocator = ctx ? ctx->allocator : (rf_allocator){0};
    header *block = size <= PTRDIFF_MAX / 2 ? rf_obtain(&allocator, sizeof *block + size) : NULL;
    if (!block) {
        rf_explain(ctx, "out of memory: could not allocate %zu bytes", size);
        return NULL;
    }
    block->allocator = allocator;
    return block + 1;
}

static const void *member_array(const void *object, rf_member member)
{
    const void *array = NULL;
    memcpy(&array, (const char *)object + member.offset, sizeof array);
    return array;
}

void *rf_handle_copy(regfit_context *ctx, const void *object, size_t size, const rf_member *members,
                     size_t member_count)
{
    size_t total = aligned(size);
    for (size_t m = 0; m < member_count; m++)
        total += member_array(object, members[m]) ? aligned(members[m].bytes) : 0;
    char *copy = rf_handle_new(ctx, total);
    if (!copy)
        return NULL;
    memcpy(copy, object, size);
    char *next = copy + aligned(size);
    for (size_t m = 0; m < member_count; m++) {
        const void *array = member_array(object, members[m]);
        if (!array)
            continue;
        memcpy(next, array, members[m].bytes);
        memcpy(copy + members[m].offset, &next, sizeof next);
        next += aligned(members[m].bytes);
    }
    return copy;
}

void rf_handle_free(void *handle)
{
    if (!handle)
        return;
    header *block = (header *)handle - 1;
    const rf_allocator allocator = block->allocator;
    rf_release(&allocator, block);
}
