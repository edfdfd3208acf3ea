/* The data and the fits that the committed files were saved from. */
#ifndef TESTS_FORMATS_SPECIMENS_H
#define TESTS_FORMATS_SPECIMENS_H

#include "saved.h"
#include "support/problem.h"

enum { SPECIMEN_ROWS = 24, SPECIMEN_COLUMNS = 3, SPECIMEN_FOLDS = 3 };

extern const char *const SPECIMEN_NAMES[SPECIMEN_COLUMNS];
extern const unsigned char SPECIMEN_METADATA[5];

/* Small whole numbers, the same on every platform. */
problem specimen_problem(int which);

const regfit_model *specimen_model(int which);

/* Its last fold is empty. */
regfit_stream *specimen_stream(void);

#endif
