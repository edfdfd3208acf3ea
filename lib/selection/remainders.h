/* What is left of y and of some candidate columns once others have been regressed out: a Gram
 * matrix part of the way through Cholesky's elimination. Unlike a tableau it forgets the columns
 * that it has taken, so it shrinks as a search goes deeper. */
#ifndef RF_SELECTION_REMAINDERS_H
#define RF_SELECTION_REMAINDERS_H

#include "data/moments.h"

/* Column 0 is y. The original columns are scaled to norms near 1.
 *
 * A remainder is a combination of original columns, and its rounding error grows with the sum of
 * the squares of the terms. The coefficients are forgotten too, so each column carries a probe: a
 * short random vector that goes through the same combinations, and whose square estimates that sum.
 */
typedef struct rf_remainders {
    size_t size;
    rf_mat gram, probes;
    rf_mat work; /* shared with its copies */
} rf_remainders;

/* Of y and these features, with nothing regressed out. */
rf_remainders rf_remainders_new(rf_call *call, const rf_moments *normal, const size_t *features,
                                size_t count, bool precise);

/* A copy with only these columns, or with the first `size` if `columns` is NULL. */
rf_remainders rf_remainders_select(rf_call *call, const rf_remainders *from, const size_t *columns,
                                   size_t size);

/* Regresses a column out of the others, and puts the last one in its place. Past `amplification`
 * the column is just dropped as dependent or, in plain precision, the result is RF_IMPRECISE. */
regfit_status rf_remainders_take(rf_remainders *r, size_t column, double amplification);

/* About the sum of the squares of a column's terms. */
static inline double rf_remainders_terms(const rf_remainders *r, size_t column)
{
    const double *probe = rf_row(r->probes, column).hi;
    double sum = 0.0;
    for (size_t k = 0; k < RF_LANES; k++)
        sum += probe[k] * probe[k];
    return sum;
}

/* A generous estimate of the rounding error in a column's sum of squares. */
static inline double rf_remainders_noise(const rf_remainders *r, size_t column)
{
    return (r->gram.lo ? 1e-30 : 1e-14) * rf_remainders_terms(r, column);
}

static inline double rf_remainders_cross(const rf_remainders *r, size_t column)
{
    return rf_row(r->gram, column).hi[0];
}

/* It is 0 if it cannot be told from 0. */
static inline double rf_remainders_rss(const rf_remainders *r)
{
    return r->gram.hi[0] > rf_remainders_noise(r, 0) ? r->gram.hi[0] : 0.0;
}

/* What the RSS is sure to reach. */
static inline double rf_remainders_least_rss(const rf_remainders *r)
{
    return rf_larger(r->gram.hi[0] - rf_remainders_noise(r, 0), 0.0);
}

#endif
