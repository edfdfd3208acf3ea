#include "harness.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REFERENCE_DATA SOURCE_ROOT "/../shared/data"

/* Meson reads this exit status as a skip. The timeout only has to end a hang, also under qemu. */
enum { EXIT_SKIPPED = 77, TIMEOUT_SECONDS = 300 };

typedef struct cleanup {
    void (*release)(void *);
    void *object;
    struct cleanup *next;
} cleanup;

static cleanup *cleanups;
static bool test_is_running;

/* Check counts a test that calls exit(0) as passed, and LAPACK's error handler does just that. */
static void fail_if_test_is_running(void)
{
    if (test_is_running) {
        (void)fputs("exit was called in the middle of a test\n", stderr);
        _Exit(EXIT_FAILURE);
    }
}

static void begin_test(void)
{
    static bool guarded;
    if (!guarded)
        EXPECT(atexit(fail_if_test_is_running) == 0, "atexit failed");
    guarded = true;
    test_is_running = true;
}

const void *release_mark(void)
{
    return cleanups;
}

void release_since(const void *mark)
{
    while (cleanups != mark) {
        cleanup *done = cleanups;
        cleanups = done->next;
        done->release(done->object);
        free(done);
    }
}

static void end_test(void)
{
    release_since(NULL);
    test_is_running = false;
}

static void add_range(Suite *suite, const TTest *test, long first, long last)
{
    TCase *test_case = tcase_create(test->name);
    tcase_add_checked_fixture(test_case, begin_test, end_test);
    tcase_set_timeout(test_case, TIMEOUT_SECONDS);
    tcase_add_loop_test(test_case, test, (int)first, (int)last + 1);
    suite_add_tcase(suite, test_case);
}

void add_test(Suite *suite, const TTest *test)
{
    add_range(suite, test, 0, 0);
}

void add_table_test(Suite *suite, const TTest *test, size_t count)
{
    add_range(suite, test, 0, (long)count - 1);
}

void add_seeded_test(Suite *suite, const TTest *test, size_t count)
{
    const char *seeds = getenv("REGFIT_SEEDS");
    if (!seeds) {
        add_table_test(suite, test, count);
        return;
    }
    char *rest = NULL;
    const long first = strtol(seeds, &rest, 10);
    add_range(suite, test, first, *rest == '-' ? strtol(rest + 1, NULL, 10) : first);
}

void *release_later(void (*release)(void *), void *object)
{
    cleanup *entry = malloc(sizeof *entry);
    EXPECT(entry, "out of memory");
    *entry = (cleanup){release, object, cleanups};
    cleanups = entry;
    return object;
}

void *test_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    EXPECT(memory, "out of memory");
    return release_later(free, memory);
}

const char *test_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = test_allocate(size, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *source_path(const char *relative)
{
    return test_format("%s/%s", SOURCE_ROOT, relative);
}

void require_reference_data(void)
{
    FILE *probe = fopen(REFERENCE_DATA "/prostate.csv", "r");
    if (probe) {
        (void)fclose(probe);
        return;
    }
    const char *ci = getenv("CI");
    (void)fputs("no reference data in " REFERENCE_DATA "\n", stderr);
    exit(ci && strcmp(ci, "true") == 0 ? EXIT_FAILURE : EXIT_SKIPPED);
}

const char *reference_path(const char *relative)
{
    return test_format("%s/%s", REFERENCE_DATA, relative);
}
