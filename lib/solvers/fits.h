/* Solutions along a grid, and their residuals on other rows. */
#ifndef RF_SOLVERS_FITS_H
#define RF_SOLVERS_FITS_H

#include "data/design.h"
#include "data/moments.h"

typedef struct rf_fits {
    size_t features, count;
    /* A column for each lambda. The last row is -1, for y, so a column maps a row of data to its
     * residual, negated and but for the intercept. */
    rf_mat coefficients;
    rf_vec intercepts; /* precise */
    rf_vec center;     /* precise: set by rf_fits_pass_through */
    double *kkt_residuals;
    size_t *ranks;
    double weight;
    double y_square; /* the weighted sum of squares about the centre */
    uint64_t rows;
    /* NULL unless asked for. The second is NaN where it is not known. */
    double *rss, *degrees_of_freedom;
} rf_fits;

rf_fits rf_fits_new(rf_call *call, size_t features, size_t count, bool precise,
                    bool with_statistics);

void rf_fits_set(rf_fits *fits, size_t k, rf_vec beta);
void rf_fits_get(const rf_fits *fits, size_t k, rf_vec beta);

/* Sets the intercepts so that the fits pass through a point. */
void rf_fits_pass_through(rf_fits *fits, rf_vec point);

/* For each fit, the weighted sum of squared residuals on a set of rows, and the size of the terms
 * that cancelled to give it. */
void rf_fits_sum_squares(rf_call *call, const rf_fits *fits, const rf_moments *rows, double *sums,
                         double *scales);

/* Writes the residual of rows[i] under fit k, or its negative, at (i, k) of a new matrix. */
rf_mat rf_fits_residuals(rf_call *call, const rf_fits *fits, const rf_design *design,
                         const size_t *rows, size_t count);

/* A precise sum of squares that cancels by more than this is rounding error, and counts as 0. */
#define RF_PRECISE_NOISE 1e-29

#endif
