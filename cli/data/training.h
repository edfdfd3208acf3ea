/* A training file, ready for the library: its rows if they fit in memory, or else a stream. */
#ifndef CLI_DATA_TRAINING_H
#define CLI_DATA_TRAINING_H

#include "data/batch.h"
#include "data/splits.h"

typedef struct training {
    regfit_dataset *dataset;
    splits splitting; /* its plan is NULL for a stream, whose own folds then serve */
    schema inputs;
    size_t rows;
    char *target, *weight; /* as the file spells them */
    json_t *account;       /* of what was left out */
    batch numbers;
} training;

void training_load(training *set, const options *given);
void training_free(training *set);

#endif
