/* Coordinate descent with Anderson extrapolation (Bertrand and Massias, 2021), for working sets too
 * large for a tableau. It solves the active set's problem, and checks its answer as strictly as the
 * interface promises. */
#ifndef RF_SOLVERS_DESCENT_H
#define RF_SOLVERS_DESCENT_H

#include "data/packed.h"

/* The arrays have an entry for each packed column. */
typedef struct rf_descent {
    rf_packed packed;
    double *square, *l1, *l2, *lower, *upper;
    double y_norm;
    double *beta; /* the start, and the solution */
    bool *is_twin;
    double kkt_residual;
} rf_descent;

/* Marks each column that an earlier one could replace, so that the earlier takes the coefficient.
 */
void rf_descent_find_twins(rf_call *call, rf_descent *d);

/* Returns RF_IMPRECISE if it converges too slowly. */
regfit_status rf_descent_solve(rf_call *call, rf_descent *d);

#endif
