/* A report as tables that a person can read. */
#ifndef CLI_REPORT_PRINT_H
#define CLI_REPORT_PRINT_H

#include <jansson.h>

/* Significant digits. */
enum { COEFFICIENT_DIGITS = 6, ERROR_DIGITS = 6, STATISTIC_DIGITS = 4 };

void print_report(const json_t *report);

/* The tables that show why the model was chosen: a comparison, a trace, a curve or a path. */
void print_evidence(const json_t *report);

#endif
