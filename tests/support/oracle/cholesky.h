/* Pivoted Cholesky factorisation of a positive semidefinite matrix. */
#ifndef TESTS_ORACLE_CHOLESKY_H
#define TESTS_ORACLE_CHOLESKY_H

#include "real.h"

typedef struct cholesky {
    size_t size, rank;
    const real *matrix;
    size_t *order;  /* the `rank` independent variables, then the others */
    real *factor;   /* step k's entry for variable j is at [j * size + k] */
    double weakest; /* the smallest pivot as a fraction of its diagonal entry */
} cholesky;

cholesky factorise(const real *matrix, size_t size);

/* The solution in which the dependent variables are 0. */
real *cholesky_solve(const cholesky *factors, const real *right_side);

/* One of the size - rank vectors that span the null space. */
real *null_vector(const cholesky *factors, size_t which);

#endif
