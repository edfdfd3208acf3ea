/* Draws lines with error bars as a self-contained SVG file. */
#ifndef CLI_PLOT_CHART_H
#define CLI_PLOT_CHART_H

#include <jansson.h>
#include <stdio.h>

#include "plot/axis.h"

/* Its arrays hold numbers; a point that is null is not drawn. */
typedef struct series {
    const char *name; /* for the legend, which "" stays out of; NULL draws it in grey */
    const json_t *y;
    const json_t *errors; /* half the length of each bar, or NULL */
} series;

typedef struct marker {
    double x;
    char *label; /* NULL for no marker */
} marker;

typedef struct chart {
    const char *title, *subtitle, *x_title, *y_title;
    const json_t *x;
    const json_t *x_names; /* if not NULL, these label the points in place of ticks */
    axis x_axis, y_axis;   /* empty, with their kinds set */
    const series *lines;
    size_t line_count;
    bool with_dots, without_lines;
    marker markers[2];
} chart;

/* As many named series as there are colours that can be told apart. */
enum { MOST_NAMED_SERIES = 10 };

void chart_draw(FILE *file, chart *plot);

#endif
