/* The library's threads and the host's. CI also runs this suite under ThreadSanitizer. */
#include "workload.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

enum { THREADS = 3, HOST_THREADS = 4, SMALL_STACK = 256 * 1024 };

/* The linker sends the library's calls of pthread_create through here, but not the BLAS's. */
static atomic_size_t attempts;
static size_t refuse_every;
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __wrap_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument)
{
    const size_t attempt = attempts++;
    if (refuse_every && attempt % refuse_every == 0)
        return EAGAIN;
    return __real_pthread_create(thread, attributes, start, argument);
}

static size_t threads_started(const workload *work, size_t threads)
{
    const inputs in = make_inputs(work);
    attempts = 0;
    undisturbed_digest(&in, threads);
    return attempts;
}

START_TEST(small_jobs_start_no_thread)
{
    ck_assert_uint_eq(threads_started(&workloads[large_workload_count + _i], THREADS), 0);
}
END_TEST

START_TEST(the_context_limits_the_threads)
{
    ck_assert_uint_eq(threads_started(&workloads[_i], 1), 0);
}
END_TEST

START_TEST(the_environment_limits_the_threads)
{
    setenv("OMP_NUM_THREADS", "1", 1);
    ck_assert_uint_eq(threads_started(&workloads[0], 0), 0);
}
END_TEST

START_TEST(the_affinity_mask_sets_the_default)
{
    unsetenv("OMP_NUM_THREADS");
    cpu_set_t cpus;
    ck_assert_int_eq(sched_getaffinity(0, sizeof cpus, &cpus), 0);
    ck_assert_int_eq(threads_started(&workloads[0], 0) > 0, HAS_THREADS && CPU_COUNT(&cpus) > 1);

    CPU_ZERO(&cpus);
    CPU_SET(sched_getcpu(), &cpus);
    ck_assert_int_eq(sched_setaffinity(0, sizeof cpus, &cpus), 0);
    ck_assert_uint_eq(threads_started(&workloads[0], 0), 0);
}
END_TEST

START_TEST(threads_may_fail_to_start)
{
    const inputs in = make_inputs(&workloads[_i]);
    attempts = 0;
    const uint64_t expected = undisturbed_digest(&in, THREADS);
    EXPECT((attempts > 0) == HAS_THREADS, "%s started %zu threads", in.work->name,
           (size_t)attempts);
    for (refuse_every = 1; refuse_every <= THREADS; refuse_every++)
        EXPECT(undisturbed_digest(&in, THREADS) == expected,
               "%s: refusing one thread in %zu changed the results", in.work->name, refuse_every);
    refuse_every = 0;
}
END_TEST

typedef struct visit {
    const job *job;
    const regfit_model *model;
    uint64_t digest;
} visit;

static void *run_visit(void *argument)
{
    visit *v = argument;
    guest g;
    open_guest(&g, THREADS);
    run_job(&g, v->job);
    if (v->model) {
        double prediction = 0;
        CALL(&g, regfit_model_predict_row(NULL, v->model, v->job->in->x,
                                          regfit_model_input_count(v->model), &prediction));
        digest_values(&g, &prediction, 1);
    }
    close_guest(&g);
    v->digest = g.digest;
    return NULL;
}

/* Each thread has its own context and a small stack, and shares every other handle. */
static void visit_together(const visit *alone)
{
    pthread_attr_t attributes;
    ck_assert_int_eq(pthread_attr_init(&attributes), 0);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, SMALL_STACK + SANITIZER_STACK), 0);
    pthread_t threads[HOST_THREADS];
    visit visits[HOST_THREADS];
    for (size_t t = 0; t < HOST_THREADS; t++) {
        visits[t] = (visit){alone->job, alone->model, 0};
        EXPECT(__real_pthread_create(&threads[t], &attributes, run_visit, &visits[t]) == 0,
               "no thread");
    }
    for (size_t t = 0; t < HOST_THREADS; t++) {
        pthread_join(threads[t], NULL);
        EXPECT(visits[t].digest == alone->digest, "%s: thread %zu got other results",
               alone->job->in->work->name, t);
    }
    pthread_attr_destroy(&attributes);
}

START_TEST(threads_with_small_stacks_share_handles)
{
    const inputs in = make_inputs(&workloads[_i]);
    guest owner;
    open_guest(&owner, THREADS);
    job j = open_job(&owner, &in);
    regfit_model *model = NULL;
    if (in.work->action == FIT || in.work->action == SAVE)
        MAKE(&owner, model, regfit_fit(owner.ctx, j.spec, j.dataset, &model));

    visit alone = {&j, model, 0};
    run_visit(&alone);
    visit_together(&alone);
    regfit_model_free(model);
    close_job(&j);
    close_guest(&owner);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("threads");
    add_table_test(suite, small_jobs_start_no_thread, workload_count - large_workload_count);
    add_table_test(suite, the_context_limits_the_threads, large_workload_count);
    add_test(suite, the_environment_limits_the_threads);
    add_test(suite, the_affinity_mask_sets_the_default);
    add_table_test(suite, threads_may_fail_to_start, large_workload_count);
    add_table_test(suite, threads_with_small_stacks_share_handles, workload_count);
    return suite;
}
