/* Reading the cases that README.md describes. */
#ifndef TESTS_HARD_CASE_H
#define TESTS_HARD_CASE_H

#include "support/problem.h"
#include "support/recipe.h"

enum { CASE_COUNT = 38 };

typedef struct hard_case {
    const char *name;
    const char *expect; /* the JSON text from that key on */
    problem data;
    size_t given_columns; /* any after these were added, and get 0 */
    recipe how;
    resampling plan;
    double tolerance;
} hard_case;

hard_case read_case(int index);

/* The same answers from many more rows: each comes `copies` times, a power of two, and shares its
 * weight among them. Leave-one-out holds a row's copies out together. */
void repeat_rows(hard_case *hard, size_t copies);

/* The same answers from many more columns, which a fit must ignore. */
void add_idle_columns(hard_case *hard, size_t count);

#endif
