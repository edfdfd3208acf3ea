/* Comparisons with expected results. NaN is never within tolerance. */
#ifndef TESTS_COMPARE_H
#define TESTS_COMPARE_H

#include "calls.h"
#include "oracle/oracle.h"
#include "trial.h"

#define NEAR(actual, expected, allowed) expect_near(actual, expected, allowed, #actual, 0)
#define CLOSE(actual, expected, relative) expect_close(actual, expected, relative, #actual, 0)
void expect_near(double actual, double expected, double allowed, const char *what, size_t index);
void expect_close(double actual, double expected, double relative, const char *what, size_t index);

#define ALL_CLOSE(actual, expected, count, relative) \
    expect_all_close(actual, expected, count, relative, #actual)
void expect_all_close(const double *actual, const double *expected, size_t count, double relative,
                      const char *what);

#define SAME_BITS(actual, expected, count) expect_same_bits(actual, expected, count, #actual)
void expect_same_bits(const double *actual, const double *expected, size_t count, const char *what);

/* Errors are measured in units of each feature's spread, against the larger of y's spread and the
 * largest coefficient. Where an L1 penalty gives 0, nothing else will do. */
void expect_coefficients(double intercept, const double *coefficients, const oracle_model *expected,
                         const problem *data, double tolerance);

/* Errors are measured against y's spread, beyond what rounding the coefficients must cost. */
void expect_fitted_values(const regfit_model *model, const double *expected, const problem *data,
                          bool centred, double tolerance);

/* The coefficients where they are unique, the fitted values, the rank and the choices made. */
void expect_model(const regfit_model *model, const oracle_model *expected, const problem *data,
                  double tolerance);

/* One of the library's models as an expected result. */
oracle_model as_expected(const regfit_model *model, const recipe *how);

/* Errors, standard errors and split errors. */
void expect_point(const regfit_curve *curve, size_t point, const oracle_point *expected,
                  const trial *question);
void expect_same_curve(const regfit_curve *curve, const regfit_curve *expected, double tolerance);

#endif
