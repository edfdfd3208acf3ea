/* The errors of a problem's fits at given lambdas, on held-out rows. */
#ifndef RF_RESAMPLING_CROSS_VALIDATION_H
#define RF_RESAMPLING_CROSS_VALIDATION_H

#include "resampling/fold_moments.h"
#include "resampling/scorecard.h"

regfit_status rf_cross_validate(rf_call *call, rf_problem *problem, const rf_splits *splits,
                                rf_lambdas lambdas, bool keeps_rows, regfit_curve *curve);

/* A visitor that fits each training set, and tallies its test set in the card's row for the split,
 * from a point on. */
typedef struct rf_fold_fitter {
    const rf_problem *problem;
    rf_lambdas lambdas;
    const rf_scorecard *card;
    size_t first_point;
} rf_fold_fitter;

rf_fold_visitor rf_fitting_visitor(rf_fold_fitter *fitter);

#endif
