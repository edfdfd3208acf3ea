/* What every Check suite shares. A suite defines test_suite(), and support/main.c runs it.
 *
 * CK_RUN_CASE=name runs one test. REGFIT_SEEDS=7 or REGFIT_SEEDS=0-5000 replaces the seeds of the
 * seeded tests, to repeat one failure or to search for more. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <check.h>
#include <stddef.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Like ck_assert_msg, without its write to a file at every success. */
#define EXPECT(condition, ...) ((condition) ? (void)0 : ck_abort_msg(__VA_ARGS__))

Suite *test_suite(void);

/* Each test is a case of its own name, and fails if it ends the process before it is over. */
void add_test(Suite *suite, const TTest *test);

/* Runs the test with _i from 0 to count - 1, as an index into a table or as a seed. */
void add_table_test(Suite *suite, const TTest *test, size_t count);
void add_seeded_test(Suite *suite, const TTest *test, size_t count);

/* Zeroed memory that lasts until the test is over. */
void *test_allocate(size_t count, size_t size);

/* Calls release(object) when the test is over, last in first out. Returns the object. */
void *release_later(void (*release)(void *), void *object);

/* For long loops: release_since(mark) releases early what came after mark = release_mark(). */
const void *release_mark(void);
void release_since(const void *mark);

/* Formats a string that lasts until the test is over. */
const char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The path of a file given relative to the top of the source tree. */
const char *source_path(const char *relative);

/* The public reference data is kept outside the repository. A suite that reads it first calls
 * require_reference_data() in test_suite(), which without the data ends the program as skipped,
 * or as failed when CI=true. */
void require_reference_data(void);
const char *reference_path(const char *relative);

#endif
