/* Published results: NIST's certified values, the prostate tables of Hastie, Tibshirani and
 * Friedman (The Elements of Statistical Learning, 3.2 and 3.3), and Bishop's curve fitting (Pattern
 * Recognition and Machine Learning, Table 1.1). */
#include "support/compare.h"
#include "support/files.h"
#include "support/moments.h"

static const char *const NIST_SETS[] = {"Longley",  "Wampler1", "Wampler2", "Wampler3",
                                        "Wampler4", "Wampler5", "Norris",   "Pontius",
                                        "NoInt1",   "NoInt2",   "Filip"};

typedef struct nist_set {
    const char *certified;
    problem data;
    recipe how;
} nist_set;

static nist_set read_nist(int index)
{
    const char *name = NIST_SETS[index];
    set_scene(name);
    const table file = read_table(reference_path(test_format("nist/%s.csv", name)));
    const char *certified = json_value(read_text(reference_path("nist/certified.json")), name);
    const size_t degree = (size_t)json_number(certified, "degree");
    return (nist_set){certified,
                      table_problem(&file, 1, file.cells.columns - 1, "y"),
                      {.no_intercept = json_is(certified, "intercept", "false"),
                       .polynomial = degree > 1,
                       .degree = degree}};
}

/* Where the certified value is 0, the digits are those of the absolute error. */
static void expect_digits(const nist_set *set, const char *key, const double *values, double digits)
{
    size_t count = 0;
    const double *certified = json_numbers(set->certified, key, &count);
    for (size_t k = 0; k < count; k++)
        expect_near(values[k], certified[k],
                    pow(10, -digits) * (certified[k] != 0 ? fabs(certified[k]) : 1), key, k);
}

static const double *parameters_of(const regfit_model *model)
{
    const size_t count = regfit_model_feature_count(model);
    double *parameters = test_allocate(count + 1, sizeof *parameters);
    parameters[0] = regfit_model_intercept(model);
    for (size_t j = 0; j < count; j++)
        parameters[j + 1] = regfit_model_coefficients(model)[j];
    return parameters;
}

static void expect_certified(const nist_set *set, const regfit_dataset *dataset)
{
    regfit_spec *spec = spec_of(&set->how, set->data.rows);
    expect_digits(set, "estimates", parameters_of(fit(spec, dataset)) + set->how.no_intercept, 13);
    OK(regfit_spec_set_inference(context(), spec, 1));
    const regfit_model *model = fit(spec, dataset);
    expect_digits(set, "estimates", parameters_of(model) + set->how.no_intercept, 13);
    double *values = test_allocate(regfit_model_feature_count(model) + 1, sizeof *values);
    OK(regfit_model_coefficient_tests(context(), model, values, NULL, NULL));
    expect_digits(set, "standard_errors", values + set->how.no_intercept, 10);
    OK(regfit_model_goodness_of_fit(context(), model, values, NULL, values + 1, NULL));
    expect_digits(set, "residual_sd", values, 10);
    expect_digits(set, "r_squared", values + 1, 10);
}

START_TEST(nist_sets_have_13_digits)
{
    const nist_set set = read_nist(_i);
    expect_certified(&set, dataset_of(&set.data, ROW_MAJOR));
    expect_certified(&set, dataset_of(&set.data, CSC32));
}
END_TEST

/* Longley and the Wampler sets, whose powers are exact, a row at a time and all at once. The same
 * 13 digits are more than Householder QR gets on any of them. */
START_TEST(nist_sets_have_13_digits_from_a_stream)
{
    nist_set set = read_nist(_i);
    const feature_set features = features_of(&set.how, set.data.columns);
    problem powers = new_problem(set.data.rows, features.count);
    powers.y = set.data.y;
    set.how.polynomial = false;
    regfit_stream *stream = new_stream(features.count, 3);
    for (size_t i = 0; i < powers.rows; i++) {
        for (size_t j = 0; j < features.count; j++)
            *cell(&powers, i, j) = (double)feature_value(&features, j, cell(&set.data, i, 0));
        const problem row = row_block(&powers, i, 1);
        OK(regfit_stream_add(context(), stream, dataset_of(&row, ROW_MAJOR),
                             (int64_t[]){(int64_t)i % 3}));
    }
    expect_certified(&set, snapshot_of(stream));
    expect_certified(&set, streamed(&powers, NULL, 1));
    expect_certified(&set, dataset_of(&powers, ROW_MAJOR));
}
END_TEST

static void expect_four_decimals(const regfit_model *model, const double *expected)
{
    const double *parameters = parameters_of(model);
    for (size_t j = 0; j <= regfit_model_feature_count(model); j++)
        expect_near(parameters[j], expected[j], expected[j] != 0 ? 5e-5 : 0, "parameter", j);
}

/* As in the book, the predictors are standardised on all 97 rows before those are split. */
static const regfit_dataset *prostate_rows(bool training)
{
    const table file = read_table(reference_path("prostate.csv"));
    problem data = table_problem(&file, 0, 8, "lpsa");
    const double rows = (double)data.rows;
    for (size_t j = 0; j < data.columns; j++) {
        const moments x = moments_of(data.x + j, data.columns, &data, true);
        for (size_t i = 0; i < data.rows; i++)
            *cell(&data, i, j) =
                (double)((*cell(&data, i, j) - x.mean) / x.spread) * sqrt(1 - 1 / rows);
    }
    data.weights = table_column(&file, "train");
    for (size_t i = 0; i < data.rows; i++)
        data.weights[i] = data.weights[i] == training;
    return dataset_of(&data, ROW_MAJOR);
}

START_TEST(prostate_tables_reproduce)
{
    static const struct {
        recipe how;
        double parameters[9], test_error;
    } fits[] = {
        {{.method = REGFIT_OLS},
         {2.4649, .6795, .2631, -.1415, .2101, .3052, -.2885, -.0213, .2670},
         .5213},
        {{.method = REGFIT_LASSO, .lambda = 28.03, .standardize = true},
         {2.4683, .5328, .1694, 0, .0021, .0936, 0, 0, 0},
         .4786},
        {{.method = REGFIT_LASSO,
          .lambda = 28.03 / 134,
          .scale = REGFIT_SCALE_MEAN,
          .standardize = true},
         {2.4683, .5328, .1694, 0, .0021, .0936, 0, 0, 0},
         .4786},
        {{.method = REGFIT_RIDGE, .lambda = 24},
         {2.4642, .4210, .2388, -.0480, .1623, .2271, -.0001, .0411, .1324},
         .4904},
    };
    const regfit_model *model = fit(spec_of(&fits[_i].how, 97), prostate_rows(true));
    ck_assert_uint_eq(regfit_model_row_count(model), 67);
    expect_four_decimals(model, fits[_i].parameters);
    double test_error = 0;
    OK(regfit_model_score(context(), model, prostate_rows(false), &test_error, NULL, NULL));
    NEAR(test_error, fits[_i].test_error, 5e-5);
}
END_TEST

START_TEST(curve_fitting_table_reproduces)
{
    static const size_t degrees[] = {0, 1, 3};
    static const double parameters[][4] = {
        {.1863}, {.8202, -1.2678}, {.3137, 7.9854, -25.4261, 17.3741}};
    const table file = read_table(reference_path("curvefitting.csv"));
    const problem data = table_problem(&file, 0, 1, "t");
    const recipe how = {.polynomial = true, .degree = degrees[_i]};
    const regfit_model *model = fit(spec_of(&how, data.rows), dataset_of(&data, ROW_MAJOR));
    ck_assert_uint_eq(regfit_model_feature_count(model), degrees[_i]);
    expect_four_decimals(model, parameters[_i]);
}
END_TEST

Suite *test_suite(void)
{
    require_reference_data();
    Suite *suite = suite_create("published");
    add_table_test(suite, nist_sets_have_13_digits, LENGTH(NIST_SETS));
    add_table_test(suite, nist_sets_have_13_digits_from_a_stream, 6);
    add_table_test(suite, prostate_tables_reproduce, 4);
    add_table_test(suite, curve_fitting_table_reproduces, 3);
    return suite;
}
