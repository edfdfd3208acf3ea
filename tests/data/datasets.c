/* Views of the caller's arrays, and what is refused in them. */
#include "support/verdict.h"

#include <string.h>

static problem sample(size_t rows, size_t columns)
{
    generator random = {1};
    problem data = random_problem(&random, rows, columns);
    draw_weights(&random, &data, 0);
    return data;
}

static regfit_status try_fit(const regfit_dataset *dataset)
{
    regfit_model *model = NULL;
    const regfit_status status = regfit_fit(context(), new_spec(REGFIT_OLS), dataset, &model);
    regfit_model_free(model);
    return status;
}

/* Each kind of call that reads the rows must refuse them in these words. */
static void expect_refused_everywhere(const problem *data, layout form, const char *words)
{
    regfit_context *ctx = context();
    set_scene(layout_name(form));
    const regfit_dataset *dataset = dataset_of(data, form);
    const regfit_plan *each_row = plan_of(&(resampling){.kind = LEAVE_ONE_OUT}, data->rows);
    const regfit_plan *folds = new_kfold(3, 1);
    regfit_spec *search = new_spec(REGFIT_OLS);
    OK(regfit_spec_set_selection(ctx, search, REGFIT_SEARCH_FORWARD, REGFIT_CRITERION_CV));
    regfit_model *model = NULL;
    regfit_path *path = NULL;
    regfit_curve *curve = NULL;
    INVALID(try_fit(dataset), words);
    INVALID(regfit_fit_path(ctx, new_spec(REGFIT_LASSO), dataset, &path), words);
    INVALID(regfit_fit_cv(ctx, new_spec(REGFIT_ELASTIC_NET), dataset, folds, &model, &curve),
            words);
    INVALID(regfit_fit_cv(ctx, new_spec(REGFIT_RIDGE), dataset, each_row, &model, &curve), words);
    INVALID(regfit_cv_error(ctx, search, dataset, folds, &curve), words);
    INVALID(regfit_learning_curve(ctx, new_spec(REGFIT_OLS), dataset, folds, (size_t[]){2}, 1, 1, 1,
                                  &curve),
            words);
    INVALID(regfit_stream_add(ctx, new_stream(data->columns, 1), dataset, NULL), words);
}

START_TEST(bad_value_is_named_with_its_place)
{
    static const size_t shapes[][2] = {{20, 5}, {20, 140}, {4000, 40}};
    problem data = sample(shapes[_i % 3][0], shapes[_i % 3][1]);
    const layout forms[] = {ROW_MAJOR, COLUMN_MAJOR, CSC32, CSR64};
    const struct {
        double *place, value;
        const char *words;
    } faults[] = {
        {cell(&data, 17, 3), NAN, "x is NaN at row 17, column 3"},
        {cell(&data, 19, 4), -INFINITY, "x &inf&row 19, column 4"},
        {&data.y[11], NAN, "y &NaN&row 11"},
        {&data.y[12], INFINITY, "y &inf&row 12"},
        {&data.weights[13], -1e-300, "weight&negative&row 13"},
        {&data.weights[14], NAN, "weight&NaN&row 14"},
        {&data.weights[15], INFINITY, "weight&inf&row 15"},
    };
    for (size_t k = 0; k < LENGTH(faults); k++) {
        const double before = *faults[k].place;
        *faults[k].place = faults[k].value;
        expect_refused_everywhere(&data, forms[_i / 3], faults[k].words);
        *faults[k].place = before;
    }
}
END_TEST

START_TEST(nan_is_refused_even_in_a_row_of_weight_zero)
{
    problem data = sample(20, _i ? 140 : 5);
    data.weights[6] = 0;
    *cell(&data, 6, 2) = NAN;
    expect_refused_everywhere(&data, ROW_MAJOR, "NaN&row 6, column 2");
}
END_TEST

START_TEST(fit_needs_y_and_some_weight)
{
    problem data = sample(20, 3);
    memset(data.weights, 0, data.rows * sizeof(double));
    regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    INVALID(try_fit(dataset), "weight");
    OK(regfit_dataset_set_weights(context(), dataset, NULL));
    OK(try_fit(dataset));
    data.y = NULL;
    expect_refused_everywhere(&data, ROW_MAJOR, " y|y ");
}
END_TEST

START_TEST(magnitudes_past_the_limits_are_refused)
{
    problem data = sample(20, _i / 2 ? 140 : 3);
    problem other = copy_problem(&data);
    const double unit = _i % 2 ? 1e200 : 1e-200;
    for (size_t i = 0; i < data.rows; i++) {
        data.y[i] *= unit;
        other.weights[i] *= unit;
    }
    REFUSED(REGFIT_ERROR_LIMIT, try_fit(dataset_of(&data, ROW_MAJOR)), "y&1e+120");
    REFUSED(REGFIT_ERROR_LIMIT, try_fit(dataset_of(&other, ROW_MAJOR)), "weight");
    other.weights = NULL;
    for (size_t i = 0; i < data.rows; i++)
        *cell(&other, i, 2) *= unit;
    regfit_stream *stream = new_stream(other.columns, 1);
    const regfit_status status =
        regfit_stream_add(context(), stream, dataset_of(&other, ROW_MAJOR), NULL);
    REFUSED(REGFIT_ERROR_LIMIT, status ? status : try_fit(snapshot_of(stream)), "column 2");
}
END_TEST

START_TEST(bad_shapes_are_refused)
{
    regfit_context *ctx = context();
    const double x[4] = {0};
    regfit_dataset *dataset = NULL;
    INVALID(regfit_dataset_new(ctx, 2, 2, NULL, 2, 1, x, &dataset), "x&NULL");
    INVALID(regfit_dataset_new(ctx, 2, 2, x, 2, 1, x, NULL), "dataset&NULL");
    ck_assert_int_ne(regfit_dataset_new(ctx, SIZE_MAX / 2, 4, x, 4, 1, x, &dataset), REGFIT_OK);
    ck_assert_int_ne(regfit_dataset_new(ctx, 4, SIZE_MAX / 2, x, 1, 4, x, &dataset), REGFIT_OK);
    ck_assert_int_ne(regfit_dataset_new(ctx, 3, 1, x, PTRDIFF_MAX, 1, x, &dataset), REGFIT_OK);
    ck_assert_int_ne(regfit_dataset_new(ctx, 1, 3, x, 1, PTRDIFF_MIN, x, &dataset), REGFIT_OK);
    ck_assert_ptr_null(dataset);
    const regfit_status status = regfit_dataset_new(ctx, 0, 2, x, 2, 1, x, &dataset);
    INVALID(status ? status : try_fit(keep_dataset(dataset)), "row");
}
END_TEST

static regfit_status try_sparse(regfit_sparse_format format, const int32_t *offsets,
                                const int32_t *indices)
{
    static const double values[] = {1, 2, 3, 4};
    int64_t wide[8];
    for (size_t k = 0; k < 4; k++) {
        wide[k] = offsets[k];
        wide[4 + k] = indices[k];
    }
    regfit_dataset *dataset = NULL;
    const regfit_status status =
        format % 2 ? regfit_dataset_new_sparse(context(), 3, 3, format, wide, wide + 4, values, 4,
                                               values, &dataset)
                   : regfit_dataset_new_sparse(context(), 3, 3, format, offsets, indices, values, 4,
                                               values, &dataset);
    return status ? status : try_fit(keep_dataset(dataset));
}

START_TEST(bad_sparse_structure_is_refused)
{
    const regfit_sparse_format format = (regfit_sparse_format)_i;
    const int32_t offsets[] = {0, 2, 2, 4};
    const int32_t indices[] = {2, 0, 1, 1};
    OK(try_sparse(format, offsets, indices));
    INVALID(try_sparse(format, (int32_t[]){0, 3, 2, 4}, indices), "offsets");
    INVALID(try_sparse(format, (int32_t[]){-1, 2, 2, 4}, indices), "offsets");
    INVALID(try_sparse(format, (int32_t[]){0, 2, 2, 5}, indices), "offsets");
    INVALID(try_sparse(format, offsets, (int32_t[]){2, 0, 3, 1}), "ind&3");
    INVALID(try_sparse(format, offsets, (int32_t[]){2, -7, 1, 1}), "ind&-7");
    INVALID(try_sparse((regfit_sparse_format)4, offsets, indices), "format");
    regfit_dataset *dataset = NULL;
    INVALID(regfit_dataset_new_sparse(context(), 3, 3, format, NULL, indices, (double[4]){0}, 4,
                                      NULL, &dataset),
            "offsets&NULL");
}
END_TEST

START_TEST(matrix_without_entries_or_columns_fits_the_mean)
{
    trial question = {.data = sample(20, _i % 2 ? 0 : 4),
                      .form = _i < 2 ? CSC32 : ROW_MAJOR,
                      .plan = {.kind = KFOLD, .folds = 4}};
    memset(question.data.x, 0, question.data.rows * question.data.columns * sizeof(double));
    for (regfit_method method = REGFIT_OLS; method <= REGFIT_LASSO; method++) {
        question.how = (recipe){.method = method, .lambda = method != REGFIT_OLS};
        ck_assert(check_fit(&question) && check_cv_error((oracle){0}, &question));
    }
}
END_TEST

START_TEST(stride_of_zero_repeats_a_row_or_a_column)
{
    problem data = sample(12, 12);
    const double *source = copy_problem(&data).x;
    data.weights = NULL;
    for (size_t k = 0; k < data.rows * data.columns; k++)
        data.x[k] = source[_i ? k / 12 : k % 12];
    regfit_dataset *dataset = NULL;
    OK(regfit_dataset_new(context(), 12, 12, source, _i, !_i, data.y, &dataset));
    const oracle_model expected = oracle_fit(&(recipe){0}, &data);
    expect_model(fit(new_spec(REGFIT_OLS), keep_dataset(dataset)), &expected, &data, 1e-9);
}
END_TEST

START_TEST(arrays_are_read_at_each_call_and_never_written)
{
    problem data = sample(30, _i ? 140 : 4);
    const regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    const recipe how = {.method = REGFIT_RIDGE, .lambda = 2, .standardize = true};
    (void)fit(spec_of(&how, 30), dataset);
    *cell(&data, 3, 1) = data.y[4] = data.weights[5] = 9;
    const problem before = copy_problem(&data);
    const oracle_model expected = oracle_fit(&how, &before);
    expect_model(fit_cv(spec_of(&how, 30), dataset, new_kfold(3, 1)).model, &expected, &before,
                 1e-9);
    SAME_BITS(data.x, before.x, data.rows * data.columns);
    SAME_BITS(data.y, before.y, data.rows);
    SAME_BITS(data.weights, before.weights, data.rows);
}
END_TEST

START_TEST(names_are_copied_and_can_be_removed)
{
    const problem data = sample(10, 2);
    regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    char name[] = "größe, %s \"x\"";
    OK(regfit_dataset_set_names(context(), dataset, (const char *[]){"", name}));
    name[0] = '?';
    INVALID(regfit_dataset_set_names(context(), dataset, (const char *[]){"a", NULL}), "name&1");
    const regfit_model *named = fit(new_spec(REGFIT_OLS), dataset);
    OK(regfit_dataset_set_names(context(), dataset, NULL));
    ck_assert_str_eq(regfit_model_input_name(named, 0), "");
    ck_assert_str_eq(regfit_model_feature_name(named, 1), "größe, %s \"x\"");
    ck_assert_ptr_null(regfit_model_input_name(named, 2));
    ck_assert_ptr_null(regfit_model_input_name(fit(new_spec(REGFIT_OLS), dataset), 0));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("datasets");
    add_table_test(suite, bad_value_is_named_with_its_place, 12);
    add_table_test(suite, nan_is_refused_even_in_a_row_of_weight_zero, 2);
    add_test(suite, fit_needs_y_and_some_weight);
    add_table_test(suite, magnitudes_past_the_limits_are_refused, 4);
    add_test(suite, bad_shapes_are_refused);
    add_table_test(suite, bad_sparse_structure_is_refused, 4);
    add_table_test(suite, matrix_without_entries_or_columns_fits_the_mean, 4);
    add_table_test(suite, stride_of_zero_repeats_a_row_or_a_column, 2);
    add_table_test(suite, arrays_are_read_at_each_call_and_never_written, 2);
    add_test(suite, names_are_copied_and_can_be_removed);
    return suite;
}
