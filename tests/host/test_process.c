/* The state of the host's process: the library neither depends on it nor changes it. */
#include "workload.h"

#include <fenv.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 3 };

START_TEST(a_forked_child_carries_on_with_the_same_handles)
{
    const inputs in = make_inputs(&workloads[_i]);
    guest g;
    open_guest(&g, THREADS);
    job j = open_job(&g, &in);
    g.digest = 0;
    run_job(&g, &j);
    const uint64_t expected = g.digest;

    const pid_t child = check_fork();
    EXPECT(child >= 0, "fork failed");
    g.digest = 0;
    run_job(&g, &j);
    if (child == 0)
        _exit(g.digest != expected);
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    EXPECT(status == 0, "%s: the child ended with wait status %d", in.work->name, status);
    ck_assert_uint_eq(g.digest, expected);
    close_job(&j);
    close_guest(&g);
}
END_TEST

static bool decimal_point_is(const char *expected)
{
    return strcmp(localeconv()->decimal_point, expected) == 0;
}

/* The digests cover saved models and streams, so these are the same bytes in either locale. */
START_TEST(a_decimal_comma_changes_nothing)
{
    const inputs in = make_inputs(&workloads[large_workload_count + _i]);
    const uint64_t expected = undisturbed_digest(&in, 1);
    setenv("LOCPATH", LOCALE_DIRECTORY, 1);
    EXPECT(setlocale(LC_NUMERIC, "de_DE") && decimal_point_is(","), "no German locale");
    ck_assert_uint_eq(undisturbed_digest(&in, 1), expected);
    EXPECT(decimal_point_is(","), "%s changed the locale", in.work->name);
    (void)setlocale(LC_NUMERIC, "C");
}
END_TEST

typedef struct process_state {
    void (*handlers[SIGSYS + 1])(int);
    int blocked[SIGSYS + 1];
    int rounding, keeps_subnormals, next_descriptor, next_random;
} process_state;

static void read_state(process_state *state)
{
    memset(state, 0, sizeof *state);
    sigset_t blocked;
    ck_assert_int_eq(sigprocmask(SIG_BLOCK, NULL, &blocked), 0);
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        state->handlers[number] = action.sa_handler;
        state->blocked[number] = sigismember(&blocked, number);
    }
    volatile double tiny = 1e-308;
    state->keeps_subnormals = tiny / 1024 > 0;
    state->rounding = fegetround();
    state->next_descriptor = dup(STDERR_FILENO);
    close(state->next_descriptor);
    state->next_random = rand();
    srand(1);
}

START_TEST(calls_leave_the_process_as_it_was)
{
    const inputs in = make_inputs(&workloads[_i]);
    process_state before, after;
    srand(1);
    read_state(&before);
    undisturbed_digest(&in, THREADS);
    read_state(&after);
    ck_assert_mem_eq(&before, &after, sizeof before);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("process");
    add_table_test(suite, a_forked_child_carries_on_with_the_same_handles, large_workload_count);
    if (*LOCALE_DIRECTORY)
        add_table_test(suite, a_decimal_comma_changes_nothing,
                       workload_count - large_workload_count);
    add_table_test(suite, calls_leave_the_process_as_it_was, workload_count);
    return suite;
}
