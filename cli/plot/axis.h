/* Maps values to a position along a side of a chart, and finds round values to label. */
#ifndef CLI_PLOT_AXIS_H
#define CLI_PLOT_AXIS_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_TICKS = 16 };

typedef struct axis {
    double low, high;
    bool logarithmic; /* where all values are positive */
    bool whole;       /* ticks only at whole numbers */
    double ticks[MOST_TICKS];
    size_t tick_count;
    int digits; /* that tell the ticks apart */
} axis;

axis axis_empty(void);

/* Ignores NaN. */
void axis_include(axis *range, double value);

/* Adds a margin and places the ticks. */
void axis_finish(axis *range);

/* From 0 at the low end to 1 at the high end, and no further. */
double axis_fraction(const axis *range, double value);

#endif
