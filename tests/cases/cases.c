/* Every hard case, in every layout, from a stream, and grown until it takes the other routes. */
#include "hard_case.h"

#include "support/compare.h"
#include "support/files.h"

static oracle_model expected_model(const hard_case *hard)
{
    oracle_model model = {.features = features_of(&hard->how, hard->data.columns),
                          .intercept = json_number(hard->expect, "intercept"),
                          .coefficients = new_reals(hard->data.columns),
                          .settled = hard->how};
    size_t count = 0;
    const double *coefficients = json_numbers(hard->expect, "coefficients", &count);
    for (size_t j = 0; j < count; j++)
        model.coefficients[j] = coefficients[j];
    return model;
}

static void check_model(const hard_case *hard, const regfit_model *model)
{
    if (json_value(hard->expect, "coefficients")) {
        const oracle_model expected = expected_model(hard);
        expect_coefficients(regfit_model_intercept(model), regfit_model_coefficients(model),
                            &expected, &hard->data, hard->tolerance);
    }
    size_t rows = 0;
    const double *fitted = json_numbers(hard->expect, "fitted", &rows);
    const problem given = row_block(&hard->data, 0, rows);
    expect_fitted_values(model, fitted, &given, !hard->how.no_intercept, hard->tolerance);
}

static void check_curve(const hard_case *hard, const regfit_curve *curve)
{
    size_t count = 0;
    const double *errors = json_numbers(hard->expect, "cv_error", &count);
    ck_assert_uint_eq(regfit_curve_point_count(curve), count);
    if (hard->how.search) {
        size_t steps = 0;
        const double *order = json_numbers(hard->expect, "order", &steps);
        ck_assert_uint_eq(regfit_curve_order_count(curve), steps);
        for (size_t k = 0; k < steps; k++)
            expect_near((double)regfit_curve_order(curve)[k], order[k], 0, "order", k);
    }
    ALL_CLOSE(regfit_curve_errors(curve), errors, count, hard->tolerance);
}

static void check_case(const hard_case *hard, const regfit_dataset *dataset,
                       const regfit_plan *plan)
{
    const regfit_spec *spec = spec_of(&hard->how, hard->data.rows);
    if (json_value(hard->expect, "refused")) {
        regfit_model *model = NULL;
        regfit_curve *curve = NULL;
        INVALID(hard->plan.kind ? regfit_cv_error(context(), spec, dataset, plan, &curve)
                                : regfit_fit(context(), spec, dataset, &model),
                json_string(hard->expect, "refused"));
    } else if (!hard->plan.kind) {
        check_model(hard, fit(spec, dataset));
    } else {
        check_curve(hard, hard->how.search ? fit_cv(spec, dataset, plan).curve
                                           : cv_error(spec, dataset, plan));
    }
}

static void check_in_layout(const hard_case *hard, layout form)
{
    set_scene(test_format("%s, %zu x %zu %s", hard->name, hard->data.rows, hard->data.columns,
                          layout_name(form)));
    check_case(hard, dataset_of(&hard->data, form), plan_of(&hard->plan, hard->data.rows));
}

START_TEST(holds_in_every_layout)
{
    const hard_case hard = read_case(_i);
    for (layout form = 0; form < LAYOUT_COUNT; form++)
        check_in_layout(&hard, form);
}
END_TEST

START_TEST(holds_with_many_rows)
{
    hard_case hard = read_case(_i);
    add_idle_columns(&hard, 12);
    repeat_rows(&hard, 1024);
    OK(regfit_context_set_threads(context(), 3));
    check_in_layout(&hard, _i % 2 ? ROW_MAJOR : COLUMN_MAJOR);
    check_in_layout(&hard, _i % 2 ? CSC32 : CSR64);
}
END_TEST

START_TEST(holds_with_many_columns)
{
    hard_case hard = read_case(_i);
    add_idle_columns(&hard, 200);
    check_in_layout(&hard, ROW_MAJOR);
    check_in_layout(&hard, COLUMN_MAJOR);
    check_in_layout(&hard, UNTIDY_CSC32);
}
END_TEST

/* Leave-one-out becomes a stream with a fold for each row. */
START_TEST(holds_from_a_stream)
{
    const hard_case hard = read_case(_i);
    const size_t block_sizes[] = {1, 7, hard.data.rows};
    for (size_t k = 0; k < LENGTH(block_sizes); k++) {
        set_scene(test_format("%s in blocks of %zu", hard.name, block_sizes[k]));
        regfit_stream *stream = new_stream(hard.data.columns, hard.plan.kind ? hard.plan.folds : 1);
        regfit_status status = REGFIT_OK;
        for (size_t first = 0; first < hard.data.rows && !status; first += block_sizes[k]) {
            const size_t left = hard.data.rows - first;
            const problem block =
                row_block(&hard.data, first, left < block_sizes[k] ? left : block_sizes[k]);
            status = regfit_stream_add(context(), stream, dataset_of(&block, ROW_MAJOR),
                                       hard.plan.kind ? hard.plan.ids + first : NULL);
        }
        if (status && json_value(hard.expect, "refused")) {
            INVALID(status, json_string(hard.expect, "refused"));
        } else {
            OK(status);
            check_case(&hard, snapshot_of(stream), NULL);
        }
    }
}
END_TEST

/* The answers were computed at 300 digits, so they also vouch for the oracle. */
static const double ORACLE_TOLERANCE = 1e-12;

static void check_oracle_fit(const hard_case *hard)
{
    const oracle_model model = oracle_fit(&hard->how, &hard->data);
    size_t count = 0;
    const double *fitted = json_numbers(hard->expect, "fitted", &count);
    for (size_t i = 0; i < count; i++)
        CLOSE((double)oracle_predict(&model, cell(&hard->data, i, 0)), fitted[i], ORACLE_TOLERANCE);
    if (!json_value(hard->expect, "coefficients"))
        return;
    const double *coefficients = json_numbers(hard->expect, "coefficients", &count);
    for (size_t j = 0; j < count; j++)
        CLOSE((double)model.coefficients[j], coefficients[j], ORACLE_TOLERANCE);
    EXPECT(model.unique, "the oracle doubts a unique fit %s", scene());
}

START_TEST(oracle_gives_the_known_answer)
{
    const hard_case hard = read_case(_i);
    set_scene(hard.name);
    if (json_value(hard.expect, "refused"))
        return;
    if (!hard.plan.kind) {
        check_oracle_fit(&hard);
        return;
    }
    oracle judge = {0};
    oracle_point point = {0};
    oracle_curve curve = {.count = 1, .points = &point};
    if (hard.how.search)
        curve = oracle_select(&judge, &hard.how, &hard.data, &hard.plan);
    else
        point = oracle_cv_error(&judge, &hard.how, &hard.data, &hard.plan);
    EXPECT(!judge.undecided, "the oracle is undecided %s", scene());
    size_t count = 0;
    const double *errors = json_numbers(hard.expect, "cv_error", &count);
    ck_assert_uint_eq(curve.count, count);
    for (size_t k = 0; k < count; k++)
        CLOSE(curve.points[k].error, errors[k], ORACLE_TOLERANCE);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cases");
    add_table_test(suite, holds_in_every_layout, CASE_COUNT);
    add_table_test(suite, holds_with_many_rows, CASE_COUNT);
    add_table_test(suite, holds_with_many_columns, CASE_COUNT);
    add_table_test(suite, holds_from_a_stream, CASE_COUNT);
    add_table_test(suite, oracle_gives_the_known_answer, CASE_COUNT);
    return suite;
}
