/* Inference where the data leaves something undetermined, or nothing to estimate the noise from. */
#include "support/compare.h"
#include "support/layout.h"

enum { ROWS = 600, COLUMNS = 5, PARAMETERS = COLUMNS + 1 };

static const double TOLERANCE = 1e-11;

static const regfit_model *infer(const problem *data, size_t degree)
{
    regfit_spec *spec = new_spec(REGFIT_OLS);
    OK(regfit_spec_set_inference(context(), spec, 1));
    OK(regfit_spec_set_degrees(context(), spec, degree, degree));
    return fit(spec, dataset_of(data, ROW_MAJOR));
}

static double *errors_of(const regfit_model *model)
{
    double *errors = test_allocate(regfit_model_feature_count(model) + 1, sizeof *errors);
    OK(regfit_model_coefficient_tests(context(), model, errors, NULL, NULL));
    return errors;
}

static double *leverage_of(const regfit_model *model, const problem *data)
{
    double *leverage = test_allocate(data->rows, sizeof *leverage);
    OK(regfit_model_leverage(context(), model, dataset_of(data, ROW_MAJOR), leverage));
    return leverage;
}

static double *upper_bounds_of(const regfit_model *model, const problem *data)
{
    double *bounds = test_allocate(2 * data->rows, sizeof *bounds);
    OK(regfit_model_predict_intervals(context(), model, dataset_of(data, ROW_MAJOR),
                                      REGFIT_INTERVAL_CONFIDENCE, 0.95, bounds + data->rows,
                                      bounds));
    return bounds;
}

/* The last column as a combination of 1 and the others. Its terms are what is undetermined. */
static const double RELATIONS[][COLUMNS] = {
    {0, 0, 0, 0, 0}, {0.1, 0, 0, 0, 0}, {0, 0, 1, 0, 0}, {0, 1e-6, 0, 0.3, 0}, {1, 0, -1, -1, 0},
};

START_TEST(only_what_is_undetermined_is_nan)
{
    const double *relation = RELATIONS[_i];
    generator random = {(uint64_t)_i};
    problem data = random_problem(&random, ROWS, COLUMNS);
    draw_weights(&random, &data, 0.1);
    for (size_t i = 0; i < ROWS; i++) {
        double *x = cell(&data, i, 0);
        x[COLUMNS - 1] = relation[0];
        for (size_t j = 1; j < COLUMNS; j++)
            x[COLUMNS - 1] += relation[j] * x[j - 1];
    }
    const problem rest = take_columns(&data, (size_t[]){0, 1, 2, 3}, COLUMNS - 1);
    const regfit_model *model = infer(&data, 1), *reduced = infer(&rest, 1);
    const double *errors = errors_of(model), *expected = errors_of(reduced);
    double covariance[PARAMETERS][PARAMETERS];
    OK(regfit_model_covariance(context(), model, &covariance[0][0]));
    for (size_t j = 0; j < PARAMETERS; j++) {
        if (j == COLUMNS || relation[j] != 0)
            ck_assert(isnan(errors[j]) && isnan(covariance[j][4]) && isnan(covariance[4][j]));
        else
            CLOSE(errors[j], expected[j], TOLERANCE);
    }
    ALL_CLOSE(leverage_of(model, &data), leverage_of(reduced, &rest), ROWS, TOLERANCE);
    ALL_CLOSE(upper_bounds_of(model, &data), upper_bounds_of(reduced, &rest), ROWS, TOLERANCE);

    *cell(&data, 1, COLUMNS - 1) += 1e-5;
    const double *bounds = upper_bounds_of(model, &data);
    ck_assert(isfinite(bounds[0]) && isnan(bounds[1]));
}
END_TEST

/* With x1 only ever 0 or 2, x1^2 is 2 x1. That leaves the intercept and the other terms alone. */
START_TEST(undetermined_monomials_are_those_of_the_raw_inputs)
{
    generator random = {1};
    problem data = random_problem(&random, 50, 2);
    for (size_t i = 0; i < data.rows; i++)
        *cell(&data, i, 1) = i % 3 ? 2 : 0;
    const double *errors = errors_of(infer(&data, 2));
    for (size_t j = 0; j < 6; j++)
        ck_assert_int_eq(isnan(errors[j]) != 0, j == 2 || j == 5);
}
END_TEST

START_TEST(no_degrees_of_freedom_give_nan)
{
    generator random = {2};
    const problem data = random_problem(&random, _i ? PARAMETERS : 3, COLUMNS);
    const regfit_model *model = infer(&data, 1);
    double sd = 0, freedom = 1, r_squared = 0, adjusted = 0;
    OK(regfit_model_goodness_of_fit(context(), model, &sd, &freedom, &r_squared, &adjusted));
    ck_assert(isnan(sd) && freedom == 0 && r_squared == 1 && isnan(adjusted));
    ck_assert(isnan(errors_of(model)[1]) && isnan(upper_bounds_of(model, &data)[0]));
    for (size_t i = 0; i < data.rows; i++)
        CLOSE(leverage_of(model, &data)[i], 1, TOLERANCE);
}
END_TEST

START_TEST(exact_fit_has_no_error)
{
    generator random = {(uint64_t)_i};
    problem data = new_problem(ROWS, COLUMNS);
    for (size_t i = 0; i < ROWS; i++)
        for (size_t j = 0; j < COLUMNS; j++) {
            *cell(&data, i, j) = (double)random_between(&random, 0, 1000);
            data.y[i] += 1 + (double)(j + 1) * *cell(&data, i, j);
        }
    double errors[PARAMETERS], p_values[PARAMETERS];
    OK(regfit_model_coefficient_tests(context(), infer(&data, 1), errors, NULL, p_values));
    for (size_t j = 0; j < PARAMETERS; j++)
        ck_assert(errors[j] == 0 && p_values[j] == 0);
}
END_TEST

START_TEST(standard_error_survives_where_its_square_would_not)
{
    const double unit = _i ? 0x1p700 : 0x1p-700;
    generator random = {3};
    problem data = random_problem(&random, 40, 2);
    const double *expected = errors_of(infer(&data, 1));
    for (size_t i = 0; i < data.rows; i++)
        *cell(&data, i, 0) *= unit;
    CLOSE(errors_of(infer(&data, 1))[1] * unit, expected[1], TOLERANCE);
}
END_TEST

/* The inverse's entries cancel here, which they do only if their rounding errors agree. */
START_TEST(leverage_adds_up_to_the_rank_at_condition_1e9)
{
    generator random = {(uint64_t)_i};
    problem data = random_problem(&random, 30, COLUMNS);
    for (size_t i = 0; i < data.rows; i++)
        for (size_t j = 1; j < COLUMNS; j += 2)
            *cell(&data, i, j) = *cell(&data, i, j - 1) + 1e-9 * *cell(&data, i, j);
    const double *leverage = leverage_of(infer(&data, 1), &data);
    double sum = 0;
    for (size_t i = 0; i < data.rows; i++)
        sum += leverage[i];
    CLOSE(sum, PARAMETERS, TOLERANCE);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("degenerate inference");
    add_table_test(suite, only_what_is_undetermined_is_nan, LENGTH(RELATIONS));
    add_test(suite, undetermined_monomials_are_those_of_the_raw_inputs);
    add_table_test(suite, no_degrees_of_freedom_give_nan, 2);
    add_seeded_test(suite, exact_fit_has_no_error, 5);
    add_table_test(suite, standard_error_survives_where_its_square_would_not, 2);
    add_seeded_test(suite, leverage_adds_up_to_the_rank_at_condition_1e9, 20);
    return suite;
}
