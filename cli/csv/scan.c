#include "csv/scan.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "base/progress.h"

/* Past this many parsers, visiting the blocks in order is what takes the time. */
enum { MOST_THREADS = 8, BYTES_WORTH_A_THREAD = 1 << 19 };

typedef struct pipeline {
    const scan *job;
    block_visitor visit;
    void *user;

    pthread_mutex_t reading;
    uint64_t next_to_read;

    pthread_mutex_t visiting;
    pthread_cond_t turn;
    uint64_t next_to_visit;
} pipeline;

static bool take_chunk(pipeline *line, chunk *text)
{
    const sheet *file = line->job->file;
    pthread_mutex_lock(&line->reading);
    const bool taken = chunk_read(text, &file->input, line->next_to_read, file->style.delimiter);
    line->next_to_read += text->size;
    pthread_mutex_unlock(&line->reading);
    return taken;
}

static void visit_in_turn(pipeline *line, const block *rows, const chunk *text)
{
    const source *input = &line->job->file->input;
    pthread_mutex_lock(&line->visiting);
    while (line->next_to_visit != text->offset)
        pthread_cond_wait(&line->turn, &line->visiting);
    line->visit(line->user, rows, text);
    if (rows->problem)
        fail("%s: line %zu: %s", input->name, source_line(input, rows->problem_offset),
             rows->problem);
    line->next_to_visit += text->size;
    progress_update((double)line->next_to_visit / (double)input->size);
    pthread_cond_broadcast(&line->turn);
    pthread_mutex_unlock(&line->visiting);
}

static void *work(void *user)
{
    pipeline *line = user;
    chunk text = {0};
    block rows = {0};
    while (take_chunk(line, &text)) {
        block_parse(&rows, line->job->file, line->job->fields, line->job->width, &text);
        visit_in_turn(line, &rows, &text);
    }
    block_free(&rows);
    chunk_free(&text);
    return NULL;
}

static size_t count_cpus(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    return (size_t)sysconf(_SC_NPROCESSORS_ONLN);
}

void scan_run(const scan *job, block_visitor visit, void *user)
{
    pipeline line = {.job = job,
                     .visit = visit,
                     .user = user,
                     .reading = PTHREAD_MUTEX_INITIALIZER,
                     .next_to_read = job->file->first_row,
                     .visiting = PTHREAD_MUTEX_INITIALIZER,
                     .turn = PTHREAD_COND_INITIALIZER,
                     .next_to_visit = job->file->first_row};
    const size_t threads = job->threads ? job->threads : count_cpus();
    pthread_t helpers[MOST_THREADS - 1];
    size_t started = 0;
    while (started + 1 < threads && started + 1 < MOST_THREADS
           && started < job->file->input.size / BYTES_WORTH_A_THREAD
           && pthread_create(&helpers[started], NULL, work, &line) == 0)
        started++;
    work(&line);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
