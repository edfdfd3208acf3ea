/* Some columns of one training set, times sqrt(w), packed for iterative solvers that pass over them
 * many times. A sparse column stays sparse: its mean is subtracted implicitly. */
#ifndef RF_DATA_PACKED_H
#define RF_DATA_PACKED_H

#include "data/columns.h"

typedef struct rf_packed_column {
    const double *values;
    const uint32_t *rows; /* NULL for a dense column, which is already centred */
    size_t count;
    double mean; /* still to be subtracted */
} rf_packed_column;

typedef struct rf_packed {
    size_t rows, count;
    rf_packed_column *columns;
    double *root_weights, weight;
    double *y; /* centred */
    double entries;
} rf_packed;

/* A vector over the rows that stands for itself less its part along sqrt(w). */
typedef struct rf_residual {
    double *values;
    double sum; /* of sqrt(w) times the values */
} rf_residual;

rf_packed rf_pack(rf_call *call, const rf_design *design, const rf_weighting *w,
                  const size_t *features, size_t count);

static inline double rf_packed_dot(const rf_packed_column *x, const rf_residual *r)
{
    if (!x->rows)
        return rf_dot(rf_plain(x->values), rf_plain(r->values), x->count).hi;
    double even = 0.0, odd = 0.0;
    size_t e = 0;
    for (; e + 2 <= x->count; e += 2) {
        even += x->values[e] * r->values[x->rows[e]];
        odd += x->values[e + 1] * r->values[x->rows[e + 1]];
    }
    if (e < x->count)
        even += x->values[e] * r->values[x->rows[e]];
    return (even + odd) - x->mean * r->sum;
}

/* r += amount x */
static inline void rf_packed_add(const rf_packed *packed, const rf_packed_column *x, double amount,
                                 rf_residual *r)
{
    if (!x->rows) {
        rf_add_scaled(rf_plain(r->values), rf_dd_of(amount), rf_plain(x->values), x->count);
        return;
    }
    for (size_t e = 0; e < x->count; e++)
        r->values[x->rows[e]] += amount * x->values[e];
    r->sum += amount * x->mean * packed->weight;
}

/* Makes r the residual of these coefficients. */
void rf_packed_residual(const rf_packed *packed, const double *beta, rf_residual *r);

#endif
