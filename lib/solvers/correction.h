/* A change to the coefficients that removes most of their error. The change is small and need not
 * be exact, so it is found in single precision, where the residuals of all the training sets fit
 * in the cache: by coordinate descent with Anderson extrapolation (Bertrand and Massias, 2021). */
#ifndef RF_SOLVERS_CORRECTION_H
#define RF_SOLVERS_CORRECTION_H

#include "data/packed.h"

/* Packed columns, scaled to about unit length. */
typedef struct rf_corrector {
    size_t rows;
    rf_entries *columns;
    double *scales;
    uint8_t *mask_of_row; /* a bit for each set that has the row */
    rf_lanes *masks;
} rf_corrector;

/* Makes `change` a near minimum over the coordinates of a sweep, of which the caller fills in the
 * count, columns, coordinates and bounds. It stops when a sweep moves nothing by more than 1 /
 * weight. */
regfit_status rf_correct(rf_call *call, const rf_corrector *corrector, rf_sweep sweep,
                         const rf_lanes *weights, rf_lanes *change);

#endif
