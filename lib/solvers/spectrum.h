/* A basis that makes G and the ridge penalty D diagonal at once, so that one decomposition serves
 * a range of lambdas:  inv(G + lambda D) = sum of b b' / (data + lambda penalty)  over its vectors.
 */
#ifndef RF_SOLVERS_SPECTRUM_H
#define RF_SOLVERS_SPECTRUM_H

#include "solvers/problem.h"
#include "solvers/tridiagonal.h"

typedef struct rf_spectrum {
    size_t count;
    rf_mat basis; /* a plain row for each vector, 0 at constant features */
    double *data, *penalty;
    double *projection; /* b'X'y */
    size_t first, end;  /* the lambdas that it serves */
    /* Solving alone needs no eigenvectors. The basis then only makes G + lambda D into
     * A + lambda if `anchor` is negative, and otherwise into 1 + (lambda - anchor) A. */
    bool is_diagonal;
    rf_tridiagonal reduced; /* A */
    double anchor;
} rf_spectrum;

/* For the lambdas before `end`, from the smallest as far up as it stays accurate. Returns
 * RF_IMPRECISE if it cannot serve even that one. */
regfit_status rf_spectrum_new(rf_call *call, const rf_moments *normal, const double *l2,
                              rf_lambdas lambdas, size_t end, bool is_diagonal,
                              rf_spectrum *spectrum);

/* Writes the solutions at the lambdas that it serves to their columns. It is not diagonal. */
void rf_spectrum_solve(rf_call *call, const rf_spectrum *spectrum, rf_lambdas lambdas,
                       size_t features, rf_mat solutions);

/* 1 / (data + lambda penalty), times the projection if asked, for each vector and lambda. The
 * columns of lambdas that the spectrum does not serve are 0. */
rf_mat rf_spectrum_weights(rf_call *call, const rf_spectrum *spectrum, rf_lambdas lambdas,
                           bool projected);

#endif
