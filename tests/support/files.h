/* Just enough CSV and JSON for the tests' own files. */
#ifndef TESTS_FILES_H
#define TESTS_FILES_H

#include "problem.h"

char *read_text(const char *path);

typedef struct table {
    const char *header;
    problem cells; /* every column is in x */
} table;

table read_table(const char *path);

/* NULL if there is no such column. */
double *table_column(const table *file, const char *name);

/* `count` neighbouring columns as x, and the named one as y. */
problem table_problem(const table *file, size_t first, size_t count, const char *y);

/* The text after the first `"key": `, or NULL. */
const char *json_value(const char *text, const char *key);
const char *json_string(const char *text, const char *key);
bool json_is(const char *text, const char *key, const char *literal);

/* A number or a list of numbers, each of which may be quoted. null reads as one 0. */
double *json_numbers(const char *text, const char *key, size_t *count);
double json_number(const char *text, const char *key);

/* The diabetes data, and one list of what diabetes.R found in it. */
problem diabetes(void);
const double *diabetes_reference(const char *analysis, const char *quantity);

#endif
