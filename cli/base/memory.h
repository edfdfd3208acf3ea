/* Allocation that ends the command with a message when it fails. Release with free. */
#ifndef CLI_BASE_MEMORY_H
#define CLI_BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#include "base/messages.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed. */
void *allocate(size_t count, size_t size);
void *resize(void *items, size_t count, size_t size);

/* Makes room for `count` items, doubling the capacity so that appending takes linear time. */
void *reserve(void *items, size_t *capacity, size_t count, size_t size);

char *format_text(const char *format, ...) PRINTF_LIKE(1);
char *format_list(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* The bytes that this process can have: the least of the machine's, its container's and its own
 * limits. */
size_t memory_limit(void);

#endif
