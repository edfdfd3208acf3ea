/* Checks that need no oracle, and so serve at any size. They do not cover polynomials. */
#ifndef TESTS_OPTIMALITY_H
#define TESTS_OPTIMALITY_H

#include "compare.h"

/* The KKT conditions hold for every feature, with the gradient taken from the rows. */
void expect_optimal(const recipe *how, const problem *data, double intercept,
                    const double *coefficients);
void expect_optimal_model(const recipe *how, const problem *data, const regfit_model *model);

/* A refit by the library that is proven optimal. For a subset there must be no factors or bounds.
 */
oracle_model proven_fit(const recipe *how, const problem *data);

#endif
