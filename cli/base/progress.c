#include "base/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

/* Anything quicker would only flicker. */
static const double SECONDS_BEFORE_FIRST = 0.3;
static const double SECONDS_BETWEEN = 0.1;

static struct {
    const char *label; /* NULL while there is nothing to show */
    double due;
    bool drawn;
} bar;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void progress_begin(const char *label)
{
    progress_end();
    bar.label = isatty(STDERR_FILENO) ? label : NULL;
    if (bar.due == 0)
        bar.due = now() + SECONDS_BEFORE_FIRST;
}

void progress_update(double fraction)
{
    if (!bar.label || now() < bar.due)
        return;
    char cells[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i + 1 <= fraction * BAR_WIDTH ? '#' : '-';
    fprintf(stderr, "\r%s [%s] %3.0f%%\033[K", bar.label, cells, 100 * fraction);
    bar.drawn = true;
    bar.due = now() + SECONDS_BETWEEN;
}

void progress_end(void)
{
    if (bar.drawn)
        fputs("\r\033[K", stderr);
    bar.drawn = false;
    bar.label = NULL;
}
