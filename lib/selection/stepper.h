/* Scores every move of a stepwise search for OLS or ridge by update formulas, not by refits. */
#ifndef RF_SELECTION_STEPPER_H
#define RF_SELECTION_STEPPER_H

#include "data/columns.h"
#include "resampling/scorecard.h"
#include "selection/regression.h"
#include "selection/units.h"
#include "solvers/problem.h"

typedef struct rf_stepper {
    rf_problem *problem;
    const rf_splits *splits; /* NULL to score by the training RSS */
    double lambda;
    bool leaves_one_out;
    size_t count;
    rf_regression *regressions; /* one for each split, or for all rows; unused ones have size 0 */
    rf_arena *stores;
    rf_weighting *weightings; /* training and test for each, where rows of G come from scans */
    rf_vec center;
    bool is_current; /* false after a move that the formulas could not follow */
} rf_stepper;

/* Leaves the count 0 if there are no formulas for this problem. */
regfit_status rf_stepper_begin(rf_call *call, rf_stepper *stepper, rf_problem *problem,
                               const rf_splits *splits, double lambda, bool needs_all_features);
void rf_stepper_end(rf_call *call, rf_stepper *stepper);

/* Row `feature` of G and then of H, for each regression, from one scan of the data. */
regfit_status rf_stepper_scan(rf_call *call, const rf_stepper *stepper, size_t feature,
                              rf_mat rows);

/* Starts afresh from a set of features, and moves some in or out. */
regfit_status rf_stepper_restart(rf_call *call, rf_stepper *stepper, const size_t *features,
                                 size_t count);
regfit_status rf_stepper_move(rf_call *call, rf_stepper *stepper, const size_t *features,
                              size_t count);

/* The mean error after moving each listed unit, or NaN where only a refit can tell, and the change
 * in rank. */
regfit_status rf_stepper_score(rf_call *call, rf_stepper *stepper, const rf_units *units,
                               const size_t *listed, size_t count, double *errors, size_t *moved);
regfit_status rf_stepper_score_rows(rf_call *call, const rf_stepper *stepper, const rf_units *units,
                                    const size_t *listed, size_t count, double *errors);

/* The errors of the present set, if they are known split by split. Otherwise the card is empty. */
rf_scorecard rf_stepper_card(rf_call *call, const rf_stepper *stepper);

#endif
