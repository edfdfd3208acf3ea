#include "compare.h"

#include "moments.h"

#include <stdlib.h>
#include <string.h>

void expect_near(double actual, double expected, double allowed, const char *what, size_t index)
{
    EXPECT(actual == expected || fabs(actual - expected) <= allowed,
           "%s (%zu) is %.17g, not %.17g: off by %.2g where %.2g is allowed %s", what, index,
           actual, expected, fabs(actual - expected), allowed, scene());
}

void expect_close(double actual, double expected, double relative, const char *what, size_t index)
{
    expect_near(actual, expected, relative * fabs(expected), what, index);
}

void expect_all_close(const double *actual, const double *expected, size_t count, double relative,
                      const char *what)
{
    EXPECT(actual, "%s is NULL %s", what, scene());
    for (size_t k = 0; k < count; k++)
        expect_close(actual[k], expected[k], relative, what, k);
}

void expect_same_bits(const double *actual, const double *expected, size_t count, const char *what)
{
    EXPECT(count == 0 || memcmp(actual, expected, count * sizeof *actual) == 0,
           "%s has other bits %s", what, scene());
}

static moments feature_moments(const oracle_model *model, size_t feature, const problem *data)
{
    double *values = test_allocate(data->rows, sizeof *values);
    for (size_t i = 0; i < data->rows; i++)
        values[i] = (double)feature_value(&model->features, feature, cell(data, i, 0));
    return moments_of(values, 1, data, !model->settled.no_intercept);
}

void expect_coefficients(double intercept, const double *coefficients, const oracle_model *expected,
                         const problem *data, double tolerance)
{
    const recipe *how = &expected->settled;
    const size_t count = expected->features.count;
    const moments y = moments_of(data->y, 1, data, !how->no_intercept);
    moments *x = test_allocate(count, sizeof *x);
    long double largest = y.size;
    for (size_t j = 0; j < count; j++) {
        x[j] = feature_moments(expected, j, data);
        largest = fmaxl(largest, fabsl((long double)expected->coefficients[j]) * x[j].size);
    }
    long double intercept_slack = tolerance * (y.size + fabsl(y.mean));
    for (size_t j = 0; j < count; j++) {
        const double value = (double)expected->coefficients[j];
        const bool thresholded =
            l1_share(how) * how->lambda * (how->factors ? how->factors[j] : 1) > 0;
        const bool left_out = how->subset && !how->subset[j];
        const bool exact = x[j].spread == 0 || left_out || (thresholded && value == 0);
        const long double slack = exact ? 0 : tolerance * largest / x[j].size;
        expect_near(coefficients[j], value, (double)slack, "coefficient", j);
        EXPECT(left_out
                   || ((!how->lower || coefficients[j] >= how->lower[j])
                       && (!how->upper || coefficients[j] <= how->upper[j])),
               "coefficient %zu is out of bounds %s", j, scene());
        intercept_slack += (slack + DBL_EPSILON * fabs(value)) * fabsl(x[j].mean);
    }
    NEAR(intercept, (double)expected->intercept, how->no_intercept ? 0 : (double)intercept_slack);
}

void expect_fitted_values(const regfit_model *model, const double *expected, const problem *data,
                          bool centred, double tolerance)
{
    const double *fitted = predict(model, dataset_of(data, ROW_MAJOR), data->rows);
    const double *coefficients = regfit_model_coefficients(model);
    const double slack = tolerance * (double)moments_of(data->y, 1, data, centred).size;
    const bool plain = regfit_model_degree(model) == 1;
    for (size_t i = 0; i < data->rows; i++) {
        double terms = plain ? fabs(regfit_model_intercept(model)) : fabs(expected[i]);
        for (size_t j = 0; plain && j < data->columns; j++)
            terms += fabs(coefficients[j] * *cell(data, i, j));
        const double allowed = weight_of(data, i) > 0 ? slack + 0x1p-48 * terms : INFINITY;
        expect_near(fitted[i], expected[i], allowed, "fitted value", i);
    }
}

void expect_model(const regfit_model *model, const oracle_model *expected, const problem *data,
                  double tolerance)
{
    const recipe *how = &expected->settled;
    NEAR((double)regfit_model_feature_count(model), (double)expected->features.count, 0);
    NEAR((double)regfit_model_degree(model), how->polynomial ? (double)how->degree : 1, 0);
    CLOSE(regfit_model_lambda(model), how->lambda, 1e-15);
    NEAR(regfit_model_l1_ratio(model), l1_share(how), 0);
    NEAR(regfit_model_kkt_residual(model), 0, l1_share(how) > 0 ? 1e-7 : 0);
    if (expected->unique) {
        expect_coefficients(regfit_model_intercept(model), regfit_model_coefficients(model),
                            expected, data, tolerance);
        if (how->lambda == 0 && !how->lower && !how->upper)
            NEAR((double)regfit_model_rank(model), (double)expected->rank, 0);
    }
    double *fitted = test_allocate(data->rows, sizeof *fitted);
    for (size_t i = 0; i < data->rows; i++)
        fitted[i] = (double)oracle_predict(expected, cell(data, i, 0));
    expect_fitted_values(model, fitted, data, !how->no_intercept, tolerance);
}

oracle_model as_expected(const regfit_model *model, const recipe *how)
{
    oracle_model expected = {
        .intercept = regfit_model_intercept(model),
        .coefficients = new_reals(regfit_model_feature_count(model)),
        .rank = regfit_model_rank(model),
        .unique = true,
        .settled = *how,
    };
    expected.settled.lambda = regfit_model_lambda(model);
    expected.settled.l1_ratio = regfit_model_l1_ratio(model);
    expected.settled.degree = regfit_model_degree(model);
    expected.features = features_of(&expected.settled, regfit_model_input_count(model));
    for (size_t j = 0; j < expected.features.count; j++)
        expected.coefficients[j] = regfit_model_coefficients(model)[j];
    return expected;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The error of one small test set may happen to be tiny, so each is measured against a typical one
 * too. The pooled error would not do: one outlier makes it vast. */
static void expect_split_errors(const double *actual, const double *expected, size_t count,
                                double tolerance, double floor)
{
    double *sorted = test_allocate(count, sizeof *sorted);
    size_t defined = 0;
    for (size_t k = 0; k < count; k++)
        if (!isnan(expected[k]))
            sorted[defined++] = expected[k];
    qsort(sorted, defined, sizeof *sorted, ascending);
    for (size_t k = 0; k < count; k++) {
        if (isnan(expected[k]))
            EXPECT(isnan(actual[k]), "weightless split %zu has an error %s", k, scene());
        else
            expect_near(actual[k], expected[k],
                        4 * tolerance * (expected[k] + sorted[defined / 2]) + floor, "split error",
                        k);
    }
}

void expect_point(const regfit_curve *curve, size_t point, const oracle_point *expected,
                  const trial *question)
{
    const problem *data = &question->data;
    const double tolerance = trial_tolerance(question);
    /* An error of exactly 0 comes out as the square of y's rounding. */
    const double floor = pow(1e-14 * (double)moments_of(data->y, 1, data, false).size, 2);
    const double *errors = regfit_curve_errors(curve);
    if (expected->split_count == 0) {
        expect_near(errors[point], expected->error,
                    tolerance * (fabs(expected->error) + (double)data->rows), "criterion", point);
        EXPECT(!regfit_curve_standard_errors(curve), "a criterion has standard errors");
        return;
    }
    const double allowed = tolerance * expected->error + floor;
    expect_near(errors[point], expected->error, allowed, "error", point);
    expect_near(regfit_curve_standard_errors(curve)[point], expected->standard_error,
                allowed + tolerance * expected->standard_error, "standard error", point);
    NEAR((double)regfit_curve_split_count(curve), (double)expected->split_count, 0);
    expect_split_errors(regfit_curve_split_errors(curve) + point * expected->split_count,
                        expected->split_errors, expected->split_count, tolerance, floor);
}

void expect_same_curve(const regfit_curve *curve, const regfit_curve *expected, double tolerance)
{
    const size_t count = regfit_curve_point_count(expected);
    NEAR((double)regfit_curve_point_count(curve), (double)count, 0);
    ALL_CLOSE(regfit_curve_positions(curve), regfit_curve_positions(expected), count, tolerance);
    ALL_CLOSE(regfit_curve_errors(curve), regfit_curve_errors(expected), count, tolerance);
    for (size_t k = 0; k < count && regfit_curve_standard_errors(expected); k++)
        NEAR(regfit_curve_standard_errors(curve)[k], regfit_curve_standard_errors(expected)[k],
             tolerance * regfit_curve_errors(expected)[k]);
    NEAR((double)regfit_curve_chosen(curve), (double)regfit_curve_chosen(expected), 0);
}
