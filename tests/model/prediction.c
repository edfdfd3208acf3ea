/* What a fitted model does with new rows. */
#include "support/compare.h"
#include "support/moments.h"

typedef struct fitted {
    trial question;
    const regfit_model *model;
    problem fresh;
} fitted;

static fitted draw_fitted(int seed)
{
    static const size_t shapes[][2] = {{37, 3}, {20, 137}, {20001, 19}};
    generator random = {(uint64_t)seed};
    const size_t *shape = shapes[seed % 3];
    fitted result = {draw_trial(&random, NO_HAZARD, 60, shape[1]), NULL,
                     hazardous_problem(&random, MOSTLY_ZEROS, shape[0], shape[1])};
    result.question.how.polynomial = seed % 6 == 3;
    result.question.how.degree = 3;
    const handles made = handles_of(&result.question);
    result.model = fit(made.spec, made.dataset);
    return result;
}

START_TEST(predictions_follow_the_coefficients_in_every_layout)
{
    const fitted made = draw_fitted(_i);
    const problem *data = &made.fresh;
    const oracle_model model = as_expected(made.model, &made.question.how);
    double *expected = test_allocate(data->rows, sizeof *expected);
    for (size_t i = 0; i < data->rows; i++) {
        expected[i] = (double)oracle_predict(&model, cell(data, i, 0));
        double single = NAN;
        OK(regfit_model_predict_row(context(), made.model, cell(data, i, 0), data->columns,
                                    &single));
        NEAR(single, expected[i], 1e-11);
    }
    problem unlabelled = *data;
    unlabelled.y = NULL;
    const double *first = predict(made.model, dataset_of(&unlabelled, ROW_MAJOR), data->rows);
    for (layout form = 0; form < LAYOUT_COUNT; form++) {
        const double *predictions = predict(made.model, dataset_of(&unlabelled, form), data->rows);
        for (size_t i = 0; i < data->rows; i++)
            expect_near(predictions[i], expected[i], 1e-11, layout_name(form), i);
        SAME_BITS(predictions, first, data->rows);
    }
}
END_TEST

START_TEST(scores_are_weighted_means)
{
    const fitted made = draw_fitted(_i);
    const problem *data = &made.fresh;
    const oracle_model model = as_expected(made.model, &made.question.how);
    const real weight = total_weight(data);
    real absolute = 0;
    for (size_t i = 0; i < data->rows; i++)
        absolute +=
            weight_of(data, i) * real_abs(data->y[i] - oracle_predict(&model, cell(data, i, 0)));
    const double squared = (double)(oracle_rss(&model, data) / weight);
    const double spread = (double)moments_of(data->y, 1, data, true).spread;

    double scores[3];
    const regfit_dataset *dataset = dataset_of(data, made.question.form);
    OK(regfit_model_score(context(), made.model, dataset, &scores[0], NULL, NULL));
    OK(regfit_model_score(context(), made.model, dataset, NULL, &scores[1], &scores[2]));
    CLOSE(scores[0], squared, 1e-12);
    CLOSE(scores[1], (double)(absolute / weight), 1e-12);
    CLOSE(1 - scores[2], squared / (spread * spread), 1e-12);
}
END_TEST

START_TEST(r_squared_of_constant_y_is_one_or_zero)
{
    generator random = {1};
    const problem constant = hazardous_problem(&random, CONSTANT_Y, 21, 2);
    const problem other = random_problem(&random, 21, 2);
    const regfit_model *model =
        fit(new_spec(REGFIT_OLS), dataset_of(_i ? &constant : &other, ROW_MAJOR));
    double r_squared = NAN;
    OK(regfit_model_score(context(), model, dataset_of(&constant, ROW_MAJOR), NULL, NULL,
                          &r_squared));
    NEAR(r_squared, _i, 0);
}
END_TEST

START_TEST(y_whose_squares_leave_the_range_is_not_scored)
{
    generator random = {1};
    const problem data = random_problem(&random, 21, 2);
    const regfit_model *model = fit(new_spec(REGFIT_OLS), dataset_of(&data, ROW_MAJOR));
    for (size_t i = 0; i < data.rows; i++)
        data.y[i] *= _i ? 1e170 : 1e-170;
    double r_squared = NAN;
    REFUSED(
        REGFIT_ERROR_LIMIT,
        regfit_model_score(context(), model, dataset_of(&data, ROW_MAJOR), NULL, NULL, &r_squared),
        "size of y");
}
END_TEST

START_TEST(bad_rows_are_refused)
{
    regfit_context *ctx = context();
    fitted made = draw_fitted(_i ? 3 : 0);
    problem *data = &made.fresh;
    double *values = test_allocate(data->rows, sizeof *values);
    const problem wider = new_problem(5, 7);
    INVALID(regfit_model_predict(ctx, made.model, dataset_of(&wider, ROW_MAJOR), values), "7&3");
    INVALID(regfit_model_predict_row(ctx, made.model, wider.x, 7, values), "7&3");
    INVALID(regfit_model_predict(ctx, made.model, dataset_of(data, ROW_MAJOR), NULL),
            "predictions&NULL");
    data->y[5] = NAN;
    INVALID(regfit_model_score(ctx, made.model, dataset_of(data, ROW_MAJOR), values, NULL, NULL),
            "y &row 5");
    data->y = NULL;
    INVALID(regfit_model_score(ctx, made.model, dataset_of(data, ROW_MAJOR), values, NULL, NULL),
            " y|y ");
    *cell(data, 17, 2) = NAN;
    INVALID(regfit_model_predict(ctx, made.model, dataset_of(data, CSC32), values),
            "NaN&row 17, column 2");
    INVALID(regfit_model_predict(ctx, made.model, dataset_of(data, REVERSED), values),
            "NaN&row 17, column 2");
    INVALID(regfit_model_predict_row(ctx, made.model, cell(data, 17, 0), 3, values), "NaN&2");
}
END_TEST

START_TEST(columns_of_other_names_are_refused)
{
    generator random = {1};
    const problem data = random_problem(&random, 10, 2);
    regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    OK(regfit_dataset_set_names(context(), dataset, (const char *[]){"age", "dose"}));
    const regfit_model *model = fit(new_spec(REGFIT_OLS), dataset);
    double *predictions = predict(model, dataset, data.rows);
    SAME_BITS(predict(model, dataset_of(&data, ROW_MAJOR), data.rows), predictions, data.rows);
    OK(regfit_dataset_set_names(context(), dataset, (const char *[]){"dose", "age"}));
    INVALID(regfit_model_predict(context(), model, dataset, predictions), "age&dose");
    INVALID(regfit_model_score(context(), model, dataset, predictions, NULL, NULL), "age&dose");
}
END_TEST

START_TEST(saved_model_predicts_the_same_bits)
{
    const fitted made = draw_fitted(_i);
    size_t size = 0;
    OK(regfit_model_save(context(), made.model, "note", 5, NULL, 0, &size));
    void *bytes = test_allocate(size, 1);
    OK(regfit_model_save(context(), made.model, "note", 5, bytes, size, &size));
    regfit_model *loaded = NULL;
    OK(regfit_model_load(context(), bytes, size, &loaded));
    ck_assert_uint_eq(regfit_model_metadata_size(keep_model(loaded)), 5);
    ck_assert_str_eq(regfit_model_metadata(loaded), "note");
    ck_assert_int_eq(regfit_model_lambda_scale(loaded), made.question.how.scale);
    const regfit_dataset *dataset = dataset_of(&made.fresh, ROW_MAJOR);
    SAME_BITS(predict(loaded, dataset, made.fresh.rows),
              predict(made.model, dataset, made.fresh.rows), made.fresh.rows);
}
END_TEST

/* A model that predicts in double-double, which is slow, saves its coefficients a second time. */
START_TEST(centring_y_does_not_call_for_precise_predictions)
{
    static const size_t shapes[][2] = {{400, 6}, {30, 200}};
    generator random = {1};
    const problem data = random_problem(&random, shapes[_i % 2][0], shapes[_i % 2][1]);
    regfit_spec *spec = spec_of(&(recipe){.method = _i < 2 ? REGFIT_RIDGE : REGFIT_LASSO,
                                          .scale = REGFIT_SCALE_MEAN,
                                          .lambda = 0.2},
                                data.rows);
    double mean = 0;
    for (size_t i = 0; i < data.rows; i++)
        mean += data.y[i] / (double)data.rows;
    size_t sizes[2] = {0};
    for (size_t shift = 0; shift < 2; shift++) {
        for (size_t i = 0; i < data.rows; i++)
            data.y[i] += shift ? 100 : -mean;
        OK(regfit_model_save(context(), fit(spec, dataset_of(&data, ROW_MAJOR)), NULL, 0, NULL, 0,
                             &sizes[shift]));
    }
    ck_assert_uint_eq(sizes[0], sizes[1]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("prediction");
    add_seeded_test(suite, predictions_follow_the_coefficients_in_every_layout, 5);
    add_seeded_test(suite, scores_are_weighted_means, 9);
    add_table_test(suite, r_squared_of_constant_y_is_one_or_zero, 2);
    add_table_test(suite, y_whose_squares_leave_the_range_is_not_scored, 2);
    add_table_test(suite, bad_rows_are_refused, 2);
    add_test(suite, columns_of_other_names_are_refused);
    add_seeded_test(suite, saved_model_predicts_the_same_bits, 4);
    add_table_test(suite, centring_y_does_not_call_for_precise_predictions, 4);
    return suite;
}
