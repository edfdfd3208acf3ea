/* The error of anything that makes a model from rows, by fitting it on each training set. */
#ifndef RF_RESAMPLING_REFITS_H
#define RF_RESAMPLING_REFITS_H

#include "resampling/tuning.h"

typedef struct rf_refitter {
    regfit_status (*fit)(rf_call *call, const void *user, rf_rows rows, regfit_model *model);
    const void *user;
    const rf_design *inputs;
    bool keeps_rows;
    bool tests_training_rows; /* whether the curve gets training errors */
    size_t features;          /* if not 0, the curve gets the frequencies of this many features */
} rf_refitter;

/* A curve of one point. */
regfit_status rf_refitted_error(rf_call *call, const rf_refitter *refitter, const rf_splits *splits,
                                regfit_curve *curve);

/* Tallies a model's errors on some rows. */
regfit_status rf_test_model(rf_call *call, const regfit_model *model, const rf_design *inputs,
                            rf_rows rows, rf_tally *tally);

/* The error of what rf_tune would do on a problem: nested, if lambda depends on the data. */
regfit_status rf_tuned_error(rf_call *call, const rf_procedure *procedure, rf_problem *problem,
                             const rf_splits *splits, regfit_curve *curve);

#endif
