/* With more features than rows, ridge is solved for one number a row. Let Z be the centred
 * features, with rows times sqrt(w) and columns over the root of the penalty's metric. Then (ZZ' +
 * lambda) alpha = sqrt(w) y, and the coefficients follow from Z'alpha. */
#ifndef RF_SOLVERS_DUAL_H
#define RF_SOLVERS_DUAL_H

#include "solvers/ridge.h"

typedef struct rf_dual {
    const rf_problem *problem;
    rf_rows rows; /* those of positive weight, with an index */
    rf_vec weights, root_weights;
    rf_dd weight;
    rf_vec mean;    /* of the features and y */
    double *metric; /* of the features */
    /* ZZ', and the right-hand side in the last row. Centring makes ZZ' singular along sqrt(w),
     * which the right-hand side has nothing of, so that direction is given the eigenvalue `filler`.
     */
    rf_moments normal;
    double filler;
    double *l2;
    double unevenness; /* the ratio of the largest squared norm of a column of Z to the smallest */
    double dominance;  /* and to that of the faintest row, where that is less */
} rf_dual;

regfit_status rf_dual_new(rf_call *call, const rf_problem *problem, rf_rows rows, rf_dual *dual);

regfit_status rf_dual_solve(rf_call *call, const rf_problem *problem, rf_rows rows,
                            rf_lambdas lambdas, const rf_demand *demand, rf_fits *fits);

#endif
