/* Threads are started and joined within a call, so a forked child inherits none. */
#ifndef RF_CORE_THREADS_H
#define RF_CORE_THREADS_H

#include "core/call.h"

/* A task's scratch is given back when it returns. */
typedef regfit_status (*rf_task_fn)(rf_call *call, void *job, size_t task);

/* How many threads are worth starting for this much work: 1 for a small job, or while other threads
 * are working. */
size_t rf_threads_for(const rf_call *call, double flops);

/* Runs tasks 0 to count - 1, which must not depend on each other, on at most `threads` threads.
 * Returns the status of the first task that failed. */
regfit_status rf_parallel(rf_call *call, size_t threads, size_t count, rf_task_fn run, void *job);

/* Where part `part` starts when `count` things are cut into `parts` even parts. */
static inline size_t rf_part_start(size_t count, size_t part, size_t parts)
{
    return count / parts * part + rf_min(part, count % parts);
}

/* Guard the context's scratch and allocator. */
void rf_lock(const rf_call *call);
void rf_unlock(const rf_call *call);

#endif
