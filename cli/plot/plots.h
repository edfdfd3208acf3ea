/* The plot that belongs to a report. */
#ifndef CLI_PLOT_PLOTS_H
#define CLI_PLOT_PLOTS_H

#include <jansson.h>
#include <stdio.h>

/* Fails if the report has no errors and no path. */
void plot_report(FILE *file, const json_t *report);

#endif
