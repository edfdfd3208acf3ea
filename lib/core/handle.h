/* Memory that outlives a call. A handle is one block, which remembers its allocator. */
#ifndef RF_CORE_HANDLE_H
#define RF_CORE_HANDLE_H

#include "core/context.h"

/* An array that a struct points to, and that a copy of the struct must take along. */
typedef struct rf_member {
    size_t offset, bytes;
} rf_member;

#define RF_MEMBER(object, member, count)                                    \
    {                                                                       \
        (size_t)((const char *)&(object)->member - (const char *)(object)), \
            (count) * sizeof *(object)->member                              \
    }

#define RF_COUNT(array) (sizeof(array) / sizeof *(array))

/* These return NULL, and leave a message, when the allocator fails. */
void *rf_handle_new(regfit_context *ctx, size_t size);

/* Copies an object with the arrays that it points to. NULL pointers stay NULL. */
void *rf_handle_copy(regfit_context *ctx, const void *object, size_t size, const rf_member *members,
                     size_t member_count);

void rf_handle_free(void *handle);

static inline regfit_status rf_handle_status(const void *handle)
{
    return handle ? REGFIT_OK : REGFIT_ERROR_MEMORY;
}

#endif
