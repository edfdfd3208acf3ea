#include "core/threads.h"

#include "core/limits.h"
#include "core/memory.h"

static regfit_status run_in_turn(rf_call *call, size_t count, rf_task_fn run, void *job)
{
    const rf_span whole = call->span;
    const rf_arena mark = rf_mark(call);
    regfit_status status = REGFIT_OK;
    for (size_t task = 0; task < count && status == REGFIT_OK; task++) {
        rf_narrow_to_step(call, whole, task, count);
        status = rf_poll(call);
        if (status == REGFIT_OK)
            status = run(call, job, task);
        rf_rewind(call, mark);
    }
    call->span = whole;
    return status;
}

#ifdef RF_THREADS

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Starting and joining a thread takes about as long as this much arithmetic. */
static const double FLOPS_PER_THREAD = 3e6;

enum { POLL_NANOSECONDS = 20000000, NANOSECONDS_PER_SECOND = 1000000000 };

typedef struct team {
    rf_task_fn run;
    void *job;
    size_t count, threads;
    rf_span whole;
    atomic_size_t next;
    atomic_bool failed;
    pthread_mutex_t lock;
    pthread_cond_t finished;
    size_t running;
} team;

typedef struct worker {
    team *team;
    rf_call call;
    regfit_context messages;
    pthread_t thread;
    bool started;
    size_t task;
    regfit_status status;
} worker;

static size_t usable_cpus(void)
{
    long cpus = 0;
#ifdef CPU_COUNT
    cpu_set_t mask;
    if (sched_getaffinity(0, sizeof mask, &mask) == 0)
        cpus = CPU_COUNT(&mask);
#endif
    if (cpus < 1)
        cpus = sysconf(_SC_NPROCESSORS_ONLN);
    const char *setting = getenv("OMP_NUM_THREADS");
    const long asked = setting ? strtol(setting, NULL, 10) : 0;
    if (asked > 0 && asked < cpus)
        cpus = asked;
    return cpus < 1 ? 1 : (size_t)cpus;
}

size_t rf_threads_for(const rf_call *call, double flops)
{
    if (call->is_working || flops < 2 * FLOPS_PER_THREAD)
        return 1;
    const size_t allowed = call->shared->owner->threads;
    const size_t worthwhile = (size_t)rf_smaller(flops / FLOPS_PER_THREAD, RF_MAX_THREADS);
    return rf_min(worthwhile, allowed ? allowed : usable_cpus());
}

void rf_lock(const rf_call *call)
{
    if (call->is_working)
        pthread_mutex_lock(call->shared->lock);
}

void rf_unlock(const rf_call *call)
{
    if (call->is_working)
        pthread_mutex_unlock(call->shared->lock);
}

static void take_tasks(worker *self)
{
    team *team = self->team;
    rf_call *call = &self->call;
    /* Tasks run side by side, so one task's progress stands for a whole wave of them. */
    const size_t waves = (team->count + team->threads - 1) / team->threads;
    while (self->status == REGFIT_OK && !atomic_load(&team->failed)) {
        self->task = atomic_fetch_add(&team->next, 1);
        if (self->task >= team->count)
            return;
        rf_narrow_to_step(call, team->whole, self->task / team->threads, waves);
        self->status = rf_poll(call);
        if (self->status == REGFIT_OK)
            self->status = team->run(call, team->job, self->task);
        rf_arena_clear(call, &call->own_arena);
    }
}

static void work(worker *self)
{
    if (setjmp(self->call.out_of_memory))
        self->status = REGFIT_ERROR_MEMORY;
    else
        take_tasks(self);
    if (self->status != REGFIT_OK)
        atomic_store(&self->team->failed, true);
}

static void *work_in_thread(void *argument)
{
    worker *self = argument;
    work(self);
    pthread_mutex_lock(&self->team->lock);
    self->team->running--;
    pthread_cond_signal(&self->team->finished);
    pthread_mutex_unlock(&self->team->lock);
    return NULL;
}

/* Signals are blocked meanwhile, so that the host's handlers never run on our threads. */
static void start_threads(team *team, worker *workers)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    team->running = team->threads - 1;
    for (size_t t = 1; t < team->threads; t++) {
        workers[t].started = !pthread_create(&workers[t].thread, NULL, work_in_thread, &workers[t]);
        if (!workers[t].started) {
            pthread_mutex_lock(&team->lock);
            team->running--;
            pthread_mutex_unlock(&team->lock);
        }
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* Only the calling thread may ask the callback, so it keeps asking while the others finish. */
static void poll_until_finished(team *team, rf_call *call)
{
    pthread_mutex_lock(&team->lock);
    while (team->running) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + POLL_NANOSECONDS) / NANOSECONDS_PER_SECOND;
        until.tv_nsec = (until.tv_nsec + POLL_NANOSECONDS) % NANOSECONDS_PER_SECOND;
        pthread_cond_timedwait(&team->finished, &team->lock, &until);
        pthread_mutex_unlock(&team->lock);
        (void)rf_poll(call);
        pthread_mutex_lock(&team->lock);
    }
    pthread_mutex_unlock(&team->lock);
}

static regfit_status first_failure(rf_call *call, const worker *workers, size_t threads)
{
    const worker *first = NULL;
    for (size_t t = 0; t < threads; t++)
        if (workers[t].status != REGFIT_OK && (!first || workers[t].task < first->task))
            first = &workers[t];
    if (atomic_load(&call->shared->cancelled))
        return REGFIT_ERROR_CANCELLED;
    if (first && first->messages.message[0])
        rf_explain(call->ctx, "%s", first->messages.message);
    return first ? first->status : REGFIT_OK;
}

regfit_status rf_parallel(rf_call *call, size_t threads, size_t count, rf_task_fn run, void *job)
{
    threads = rf_min(threads, count);
    if (threads <= 1)
        return run_in_turn(call, count, run, job);

    team team = {.run = run,
                 .job = job,
                 .count = count,
                 .threads = threads,
                 .whole = call->span,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .finished = PTHREAD_COND_INITIALIZER};
    const rf_arena mark = rf_mark(call);
    worker *workers = RF_ZEROS(call, worker, threads);
    for (size_t t = 0; t < threads; t++) {
        worker *self = &workers[t];
        self->team = &team;
        self->call = (rf_call){.ctx = &self->messages,
                               .shared = call->shared,
                               .arena = &self->call.own_arena,
                               .reports = t == 0,
                               .is_working = true};
    }
    call->shared->lock = &team.lock;
    start_threads(&team, workers);
    work(&workers[0]);
    if (call->shared->owner->progress)
        poll_until_finished(&team, call);
    for (size_t t = 1; t < threads; t++)
        if (workers[t].started)
            pthread_join(workers[t].thread, NULL);
    call->shared->lock = NULL;
    pthread_cond_destroy(&team.finished);
    pthread_mutex_destroy(&team.lock);

    const regfit_status status = first_failure(call, workers, threads);
    rf_rewind(call, mark);
    return status;
}

#else

size_t rf_threads_for(const rf_call *call, double flops)
{
    (void)call;
    (void)flops;
    return 1;
}

regfit_status rf_parallel(rf_call *call, size_t threads, size_t count, rf_task_fn run, void *job)
{
    (void)threads;
    return run_in_turn(call, count, run, job);
}

void rf_lock(const rf_call *call)
{
    (void)call;
}

void rf_unlock(const rf_call *call)
{
    (void)call;
}

#endif
