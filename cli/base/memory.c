#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static void *checked(void *memory)
{
    if (!memory)
        fail("out of memory; a lower --memory makes the command stream the file sooner");
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *resize(void *items, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        return checked(NULL);
    return checked(realloc(items, bytes ? bytes : 1));
}

void *reserve(void *items, size_t *capacity, size_t count, size_t size)
{
    if (items && count <= *capacity)
        return items;
    *capacity = count > 2 * *capacity ? count : 2 * *capacity;
    return resize(items, *capacity, size);
}

char *format_list(const char *format, va_list arguments)
{
    char *text = NULL;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

static size_t within_resource_limit(size_t bytes, int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < bytes ? limit.rlim_cur : bytes;
}

static size_t within_limit_in_file(size_t bytes, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return bytes;
    char line[32];
    const unsigned long long limit = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
    fclose(file);
    return limit > 0 && limit < bytes ? limit : bytes;
}

size_t memory_limit(void)
{
    const uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    size_t bytes = physical < SIZE_MAX ? physical : SIZE_MAX;
    bytes = within_resource_limit(bytes, RLIMIT_AS);
    bytes = within_resource_limit(bytes, RLIMIT_DATA);
    bytes = within_limit_in_file(bytes, "/sys/fs/cgroup/memory.max");
    return within_limit_in_file(bytes, "/sys/fs/cgroup/memory/memory.limit_in_bytes");
}
