/* The kinds of input that regression libraries get wrong, at any size. */
#ifndef TESTS_HAZARD_H
#define TESTS_HAZARD_H

#include "problem.h"

typedef enum hazard {
    NO_HAZARD,
    MOSTLY_ZEROS,
    HIGH_CORRELATION,
    MIXED_SCALES,
    CONSTANT_COLUMN,
    TIMESTAMPS,
    CONSTANT_Y,
    DUPLICATE_COLUMNS,
    DUMMY_TRAP,
    JUNK_IN_WEIGHTLESS_ROWS,
    HUGE_WEIGHTS,
    UNEVEN_WEIGHTS,
    WEIGHTLESS_BLOCK,
    TINY_Y,
    OFFSET_Y,
    LONE_VALUES,
    OUTLIER,
    NEAR_PERFECT_FIT,
    CONDITION_1E6,
    CONDITION_1E10,
    HAZARD_COUNT
} hazard;

const char *hazard_name(hazard kind);

/* The relative error allowed in an OLS or ridge result, as in the hard case of that kind. */
double hazard_tolerance(hazard kind);

/* Needs two rows. A hazard that takes more columns than there are is left out. */
problem hazardous_problem(generator *random, hazard kind, size_t rows, size_t columns);

#endif
