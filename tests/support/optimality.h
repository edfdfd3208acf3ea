/* Checks that need no oracle, and so serve at any size. They do not cover polynomials. */
#ifndef TESTS_OPTIMALITY_H
#define TESTS_OPTIMALITY_H

#include "compare.h"

/* The KKT conditions hold for every feature, with the gradient taken from the rows. */
void expect_optimal(const recipe *how, const problem *data, double intercept,
                    const double *coefficients);
void expect_optimal_model(const recipe *how, const problem *data, const regfit_model *model);
void expect_optimal_path(const recipe *how, const problem *data, const regfit_path *path);

/* sum f |s beta| */
double l1_norm(const recipe *how, const problem *data, const double *coefficients);

/* A refit by the library that is proven optimal. For a subset there must be no factors or bounds.
 */
oracle_model proven_fit(const recipe *how, const problem *data);

/* The pooled error of a loop over the splits that calls regfit_fit, or regfit_fit_cv if there is an
 * inner plan. It serves specs that the oracle does not know. */
double refitted_error(const regfit_spec *spec, const problem *data, const regfit_plan *plan,
                      const regfit_plan *inner);

#endif
