/* Inference on the diabetes data against R's lm, from dense, sparse and streamed rows. */
#include "support/compare.h"
#include "support/files.h"

enum { PARAMETERS = 11, FIRST_ROWS = 3 };

/* lm works in double precision, and small p values magnify its error. */
static const double TOLERANCE = 1e-9;

static const char *const ANALYSES[] = {"plain", "weighted", "origin"};

typedef struct analysis {
    const char *name;
    size_t absent; /* 1 without an intercept, which R then leaves out of its tables */
    const regfit_model *model;
    const regfit_dataset *first_rows;
} analysis;

static analysis analyse(int index)
{
    problem data = diabetes();
    if (index % 3 == 1) {
        data.weights = test_allocate(data.rows, sizeof(double));
        for (size_t i = 0; i < data.rows; i++)
            data.weights[i] = (double)((i + 1) % 4) / 2;
    }
    regfit_spec *spec = new_spec(REGFIT_OLS);
    OK(regfit_spec_set_inference(context(), spec, 1));
    OK(regfit_spec_set_intercept(context(), spec, index % 3 != 2));
    const layout form = index / 3 == 1 ? UNTIDY_CSC32 : ROW_MAJOR;
    const problem first_rows = row_block(&data, 0, FIRST_ROWS);
    return (analysis){
        ANALYSES[index % 3], index % 3 == 2,
        fit(spec, index / 3 == 2 ? streamed(&data, NULL, 1) : dataset_of(&data, form)),
        dataset_of(&first_rows, form)};
}

static void expect_as_in_r(const analysis *run, const char *quantity, const double *values,
                           size_t count)
{
    set_scene(run->name);
    expect_all_close(values, diabetes_reference(run->name, quantity), count, TOLERANCE, quantity);
}

START_TEST(coefficient_table_agrees)
{
    static const char *const columns[] = {"estimates", "standard_errors", "t_values",
                                          "p_values",  "lower",           "upper"};
    const analysis run = analyse(_i);
    double values[LENGTH(columns)][PARAMETERS] = {{regfit_model_intercept(run.model)}};
    for (size_t j = 1; j < PARAMETERS; j++)
        values[0][j] = regfit_model_coefficients(run.model)[j - 1];
    OK(regfit_model_coefficient_tests(context(), run.model, values[1], values[2], values[3]));
    OK(regfit_model_coefficient_intervals(context(), run.model, 0.95, values[4], values[5]));
    for (size_t k = 0; k < LENGTH(columns); k++) {
        expect_as_in_r(&run, columns[k], values[k] + run.absent, PARAMETERS - run.absent);
        ck_assert(!isnan(values[k][0]) == !(run.absent && k > 0));
    }
}
END_TEST

START_TEST(covariance_and_goodness_of_fit_agree)
{
    const analysis run = analyse(_i);
    double values[PARAMETERS * PARAMETERS];
    OK(regfit_model_covariance(context(), run.model, values));
    size_t count = 0;
    for (size_t k = 0; k < LENGTH(values); k++)
        if (k / PARAMETERS >= run.absent && k % PARAMETERS >= run.absent)
            values[count++] = values[k];
    expect_as_in_r(&run, "covariance", values, count);
    OK(regfit_model_goodness_of_fit(context(), run.model, values, values + 1, values + 2,
                                    values + 3));
    expect_as_in_r(&run, "goodness", values, 4);
}
END_TEST

START_TEST(leverage_and_intervals_agree)
{
    const analysis run = analyse(_i);
    double values[2 * FIRST_ROWS];
    OK(regfit_model_leverage(context(), run.model, run.first_rows, values));
    expect_as_in_r(&run, "leverage", values, FIRST_ROWS);
    for (regfit_interval kind = REGFIT_INTERVAL_CONFIDENCE; kind <= REGFIT_INTERVAL_PREDICTION;
         kind++) {
        OK(regfit_model_predict_intervals(context(), run.model, run.first_rows, kind, 0.9, values,
                                          values + FIRST_ROWS));
        expect_as_in_r(&run, kind ? "prediction" : "confidence", values, LENGTH(values));
    }
}
END_TEST

START_TEST(inference_is_refused_where_it_is_invalid)
{
    static const char *const causes[] = {"penal|OLS", "bound", "select", "degree"};
    const recipe recipes[] = {
        {.method = REGFIT_RIDGE, .lambda = 1},
        {.features = PARAMETERS - 1, .lower = (double[PARAMETERS - 1]){0}},
        {.search = REGFIT_SEARCH_FORWARD},
        {.polynomial = true, .degree = 1, .highest_degree = 2},
    };
    const problem data = diabetes();
    const regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    regfit_spec *spec = spec_of(&recipes[_i], data.rows);
    const regfit_model *fitted = fit_cv(spec, dataset, new_kfold(3, 1)).model;
    double sd = 0;
    UNSUPPORTED(regfit_model_goodness_of_fit(context(), fitted, &sd, NULL, NULL, NULL),
                "inference|OLS");
    regfit_model *model = NULL;
    const regfit_status status = regfit_spec_set_inference(context(), spec, 1);
    UNSUPPORTED(status ? status
                       : regfit_fit_cv(context(), spec, dataset, new_kfold(3, 1), &model, NULL),
                causes[_i]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("against lm");
    add_table_test(suite, coefficient_table_agrees, 3 * LENGTH(ANALYSES));
    add_table_test(suite, covariance_and_goodness_of_fit_agree, 3 * LENGTH(ANALYSES));
    add_table_test(suite, leverage_and_intervals_agree, 3 * LENGTH(ANALYSES));
    add_table_test(suite, inference_is_refused_where_it_is_invalid, 4);
    return suite;
}
