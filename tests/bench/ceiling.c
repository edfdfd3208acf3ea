/* Prints the machine's ceilings with every core at work: flops per second, and bytes per second
 * read from main memory. Build it for the CPU at hand, with OpenMP and fused multiply-adds. */
#define _DEFAULT_SOURCE
#include "stopwatch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#if defined(__AVX512F__)
enum { LANES = 8 };
#elif defined(__AVX__)
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif
typedef double vector __attribute__((vector_size(LANES * sizeof(double))));

enum {
    CHAINS = 12, /* enough independent sums to hide the latency, few enough to stay in registers */
    READERS = 8, /* one sequential read does not saturate the prefetchers */
    TASKS = 256,
    STEPS_PER_TASK = 200000,
    BYTES_PER_TASK = 4 << 20,
    TRIALS = 12
};

static volatile double sink;

static double total(const vector *sums, int count)
{
    double result = 0;
    for (int k = 0; k < count * LANES; k++)
        result += sums[k / LANES][k % LANES];
    return result;
}

static double multiply_and_add(double start)
{
    vector sums[CHAINS];
    for (int k = 0; k < CHAINS; k++)
        sums[k] = (vector){0} + (start + k);
    for (int step = 0; step < STEPS_PER_TASK; step++)
        for (int k = 0; k < CHAINS; k++)
            sums[k] = sums[k] * 0.999 + 0.001;
    return total(sums, CHAINS);
}

static double read_through(const vector *values)
{
    const size_t length = BYTES_PER_TASK / sizeof(vector) / READERS;
    vector sums[READERS] = {{0}};
    for (size_t i = 0; i < length; i++)
        for (int k = 0; k < READERS; k++)
            sums[k] += values[k * length + i];
    return total(sums, READERS);
}

/* Reads `memory`, or does arithmetic if that is NULL. */
static double best_seconds(const vector *memory)
{
    const size_t stride = BYTES_PER_TASK / sizeof(vector);
    double best = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        const double start = seconds_now();
        double sum = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : sum)
        for (int task = 0; task < TASKS; task++)
            sum += memory ? read_through(memory + task * stride) : multiply_and_add(task);
        sink = sum;
        best = fmin(best, seconds_now() - start);
    }
    return best;
}

int main(void)
{
    const size_t bytes = (size_t)TASKS * BYTES_PER_TASK;
    vector *memory = aligned_alloc(BYTES_PER_TASK, bytes);
    if (!memory)
        return EXIT_FAILURE;
    madvise(memory, bytes, MADV_HUGEPAGE); /* as numpy does for large arrays */
    for (size_t i = 0; i < bytes / sizeof(vector); i++)
        memory[i] = (vector){0} + (double)i;

    const double flops = 2.0 * LANES * CHAINS * STEPS_PER_TASK * TASKS;
    printf("%g %g\n", flops / best_seconds(NULL), (double)bytes / best_seconds(memory));
    free(memory);
    return EXIT_SUCCESS;
}
