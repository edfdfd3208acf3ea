#ifndef RF_SOLVERS_RIDGE_H
#define RF_SOLVERS_RIDGE_H

#include "solvers/fits.h"
#include "solvers/problem.h"

/* What a solution must live up to. */
typedef struct rf_demand {
    double amplification; /* the most that plain precision may be asked to bear */
    bool exact_residuals; /* whether that also holds for the cancellation in a near-perfect fit */
    bool statistics;      /* whether to fill in the RSS and the degrees of freedom */
    bool allows_dependence;
} rf_demand;

/* (G + lambda diag(l2)) beta = b, where b is the last row of the moments. */
typedef struct rf_ridge_system {
    const rf_moments *normal;
    const double *l2, *metric;
    bool is_dual; /* b need not be in the range of G, and beta must be precise if G is */
    double largest_amplification; /* that precise elimination may be asked to bear */
} rf_ridge_system;

/* Solve for fit k, and for all of them. The intercepts are left alone. */
regfit_status rf_ridge_solve(rf_call *call, const rf_ridge_system *system, double lambda,
                             const rf_demand *demand, rf_fits *fits, size_t k);
regfit_status rf_ridge_path(rf_call *call, const rf_ridge_system *system, rf_lambdas lambdas,
                            const rf_demand *demand, rf_fits *fits);

/* A decomposition costs about as much as this many eliminations. */
enum { RF_LAMBDAS_PER_SPECTRUM = 6 };

#endif
