/* Coordinate descent, for working sets too large for a tableau. It solves the active set's problem
 * in up to RF_LANES lanes at once, each a training set at some lambda, since reading a sparse entry
 * for all of them costs little more than for one. The answer is found and checked in doubles; each
 * step towards it comes from solvers/correction.h. */
#ifndef RF_SOLVERS_DESCENT_H
#define RF_SOLVERS_DESCENT_H

#include "solvers/correction.h"

/* The matrices have a row for each feature and a column for each set. */
typedef struct rf_descent {
    size_t sets, count;
    rf_mat l1, l2;
    rf_mat beta;                 /* the start, and the solution */
    const double *lower, *upper; /* for each feature, or NULL */
    double kkt_residuals[RF_LANES];

    rf_packed packed;
    const uint32_t *all_rows;
    bool centered;
    double weights[RF_LANES], y_norms[RF_LANES];
    rf_mat norms, means; /* the means are those of the packed columns */
    uint8_t *twins;      /* a bit for each set in which an earlier feature can replace this one */
    rf_corrector corrector;
} rf_descent;

/* Whether the sets give a row the same weight wherever they give it any. */
bool rf_descent_can_share(const rf_weighting *const *sets, size_t count, size_t rows);

/* The caller then fills in l1, l2, beta and the bounds. */
rf_descent rf_descent_new(rf_call *call, const rf_design *design, const rf_weighting *const *sets,
                          size_t set_count, const size_t *features, size_t count);

/* Gives lane l the set that lane sources[l] had, for the first `count` lanes. */
void rf_descent_reassign(rf_descent *d, const size_t *sources, size_t count);

/* out += a packed column's products with a vector over the rows for each set. */
void rf_descent_cross(const rf_descent *d, size_t c, rf_mat vectors, double *out);

/* Centres each set's vector on its own rows, and makes it 0 on the others. */
void rf_descent_restrict(const rf_descent *d, rf_mat vectors);

/* Finds the twins, so that the earlier of two interchangeable columns takes the coefficient. */
void rf_descent_find_twins(rf_call *call, rf_descent *d);

/* Returns RF_IMPRECISE if it converges too slowly. */
regfit_status rf_descent_solve(rf_call *call, rf_descent *d);

#endif
