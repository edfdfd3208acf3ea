/* Squared errors on held-out rows, on their way to becoming a curve. */
#ifndef RF_RESAMPLING_SCORECARD_H
#define RF_RESAMPLING_SCORECARD_H

#include "resampling/curve.h"
#include "resampling/folds.h"
#include "solvers/fits.h"

/* The weighted mean and SD of some errors. A zeroed one is empty. */
typedef struct rf_tally {
    double weight, mean, deviation;
    size_t count;
    double scale; /* the weighted sum of the terms that cancelled to give them */
} rf_tally;

void rf_tally_merge(rf_tally *into, const rf_tally *other);

/* Adds the squares of residuals[i * stride] to tallies[0], of the next ones to tallies[1], and so
 * on. Row i has weights[i], and takes no part if that is 0. */
void rf_tally_residuals(rf_call *call, rf_tally *tallies, size_t width, rf_mat residuals,
                        const double *weights, size_t count);

/* An error from residuals, unlike one from moments, loses only the root of what cancels. */
#define RF_RESIDUAL_SCALE 1e-4

typedef struct rf_scorecard {
    size_t splits, repeats, points;
    rf_tally *tallies; /* for each split, for each point */
} rf_scorecard;

rf_scorecard rf_scorecard_new(rf_call *call, size_t splits, size_t repeats, size_t points);

static inline rf_tally *rf_scorecard_row(const rf_scorecard *card, size_t split)
{
    return card->tallies + split * card->points;
}

/* Tally each of the fits on a test set. */
void rf_test_on_moments(rf_call *call, const rf_fits *fits, const rf_moments *test,
                        rf_tally *tallies);
regfit_status rf_test_on_rows(rf_call *call, const rf_fits *fits, const rf_design *design,
                              rf_rows test, rf_tally *tallies);

double *rf_row_weights(rf_call *call, const regfit_dataset *data, rf_rows rows);

/* Whether a pooled error has cancelled past what plain precision can bear. */
bool rf_scorecard_is_imprecise(const rf_scorecard *card);

/* The errors and standard errors, with the splits' own if asked. Positions are 0. */
regfit_status rf_scorecard_curve(rf_call *call, const rf_scorecard *card, bool keeps_splits,
                                 regfit_curve *curve);

/* Leave-one-out has as many splits as rows, so it keeps their errors only if the spec asks, or if
 * the caller listed the splits. */
static inline bool rf_keeps_splits(const rf_splits *splits, bool keeps_rows)
{
    return keeps_rows || splits->plan->kind != RF_PLAN_LEAVE_ONE_OUT || splits->plan->rows > 0;
}

#endif
