/* The library calls behind each training command. */
#ifndef CLI_COMMANDS_JOBS_H
#define CLI_COMMANDS_JOBS_H

#include "data/training.h"

/* Adds the results to the report. Returns the model, or NULL if the command yields none. */
regfit_model *job_run(const options *given, const training *set, json_t *report);

/* The model's errors on the file of --test. It binds the set's inputs to that file. */
json_t *score_test_file(const options *given, training *set, const regfit_model *model);

#endif
