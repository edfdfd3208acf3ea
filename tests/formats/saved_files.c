/* The committed files still load and mean what they did, and saving loses nothing. */
#include "specimens.h"
#include "support/compare.h"
#include "support/hazard.h"
#include "support/layout.h"

#include <string.h>

enum { MOST_PARAMETERS = 10 };

/* Between a committed fit and today's. */
static const double TOLERANCE = 1e-10;

START_TEST(file_predicts_its_pinned_bits)
{
    static const double pinned[MODEL_FILES][3] = {
        {0x1.c02966a37bfdep+3, 0x1.10dc573f9dc4p+4, 0x1.f60b8fb6adcfep+3},
        {0x1.bd8e646d9c9dep+3, 0x1.10ee319cd140fp+4, 0x1.00aafe10f0d7ap+4},
        {0x1.085d1a614a311p+4, 0x1.31c19261a5464p+4, 0x1.f048b10e3c6dbp+3},
        {0x1.be3ad7aa6d65dp+3, 0x1.11663776d5f79p+4, 0x1.fa218ff9ecc27p+3},
    };
    const regfit_model *model = load_model(saved_file(_i));
    const problem data = specimen_problem(_i), rows = row_block(&data, 5, 3);
    SAME_BITS(predict(model, dataset_of(&rows, ROW_MAJOR), rows.rows), pinned[_i], rows.rows);
}
END_TEST

START_TEST(file_holds_the_fit_that_it_was_saved_from)
{
    const regfit_model *loaded = load_model(saved_file(_i)), *fitted = specimen_model(_i);
    const size_t features = regfit_model_feature_count(fitted);
    ck_assert_int_eq(regfit_model_method(loaded), regfit_model_method(fitted));
    ck_assert_int_eq(regfit_model_lambda_scale(loaded), regfit_model_lambda_scale(fitted));
    ck_assert_double_eq(regfit_model_lambda(loaded), regfit_model_lambda(fitted));
    ck_assert_double_eq(regfit_model_l1_ratio(loaded), regfit_model_l1_ratio(fitted));
    ck_assert_uint_eq(regfit_model_degree(loaded), regfit_model_degree(fitted));
    ck_assert_uint_eq(regfit_model_row_count(loaded), regfit_model_row_count(fitted));
    ck_assert_uint_eq(regfit_model_rank(loaded), regfit_model_rank(fitted));
    ck_assert_uint_eq(regfit_model_feature_count(loaded), features);
    for (size_t j = 0; j < features; j++)
        ck_assert_pstr_eq(regfit_model_feature_name(loaded, j),
                          regfit_model_feature_name(fitted, j));
    CLOSE(regfit_model_intercept(loaded), regfit_model_intercept(fitted), TOLERANCE);
    ALL_CLOSE(regfit_model_coefficients(loaded), regfit_model_coefficients(fitted), features,
              TOLERANCE);
}
END_TEST

START_TEST(file_holds_its_inference)
{
    const int which = _i ? INFERENCE : POLYNOMIAL;
    const regfit_model *models[] = {load_model(saved_file(which)), specimen_model(which)};
    const problem data = specimen_problem(which);
    double errors[2][MOST_PARAMETERS], leverage[2][SPECIMEN_ROWS], fit[2][4];
    for (size_t m = 0; m < 2; m++) {
        OK(regfit_model_coefficient_tests(context(), models[m], errors[m], NULL, NULL));
        OK(regfit_model_leverage(context(), models[m], dataset_of(&data, ROW_MAJOR), leverage[m]));
        OK(regfit_model_goodness_of_fit(context(), models[m], fit[m], fit[m] + 1, fit[m] + 2,
                                        fit[m] + 3));
    }
    ALL_CLOSE(errors[0], errors[1], which == INFERENCE ? 2 : MOST_PARAMETERS, TOLERANCE);
    ck_assert(which != INFERENCE || (isnan(errors[0][2]) && isnan(errors[0][3])));
    ALL_CLOSE(leverage[0], leverage[1], SPECIMEN_ROWS, TOLERANCE);
    ALL_CLOSE(fit[0], fit[1], 4, TOLERANCE);
}
END_TEST

START_TEST(stream_file_fits_and_takes_more_rows)
{
    regfit_stream *stream = load_stream(saved_file(STREAM));
    const regfit_model *expected = specimen_model(PLAIN);
    ck_assert_uint_eq(regfit_stream_fold_count(stream), SPECIMEN_FOLDS);
    for (uint64_t copies = 1; copies <= 2; copies++) {
        const regfit_model *model = fit(new_spec(REGFIT_OLS), snapshot_of(stream));
        ck_assert_uint_eq(regfit_stream_row_count(stream),
                          copies * regfit_model_row_count(expected));
        ck_assert_str_eq(regfit_model_input_name(model, 2), SPECIMEN_NAMES[2]);
        CLOSE(regfit_model_intercept(model), regfit_model_intercept(expected), TOLERANCE);
        ALL_CLOSE(regfit_model_coefficients(model), regfit_model_coefficients(expected),
                  SPECIMEN_COLUMNS, TOLERANCE);
        OK(regfit_stream_merge(context(), stream, specimen_stream()));
    }
}
END_TEST

START_TEST(file_is_saved_again_as_it_was_from_any_alignment)
{
    const saved file = saved_file(_i), block = resized(file, file.size + 1);
    const saved odd = {memmove(block.bytes + 1, block.bytes, file.size), file.size};
    const regfit_model *model = _i == STREAM ? NULL : load_model(odd);
    const regfit_stream *stream = _i == STREAM ? load_stream(odd) : NULL;
    memset(block.bytes, 0, block.size);
    expect_same_bytes(model ? save_model(model, NULL, 0) : save_stream(stream), file);
}
END_TEST

START_TEST(metadata_is_kept_replaced_or_cleared)
{
    const regfit_model *model = load_model(saved_file(NAMED));
    ck_assert_uint_eq(regfit_model_metadata_size(model), sizeof SPECIMEN_METADATA);
    ck_assert_mem_eq(regfit_model_metadata(model), SPECIMEN_METADATA, sizeof SPECIMEN_METADATA);
    ck_assert_str_eq(regfit_model_metadata(load_model(save_model(model, "other", 6))), "other");
    const regfit_model *cleared = load_model(save_model(model, "", 0));
    ck_assert_uint_eq(regfit_model_metadata_size(cleared), 0);
    ck_assert_ptr_null(regfit_model_metadata(cleared));
}
END_TEST

START_TEST(sizes_are_as_documented)
{
    const size_t p = SPECIMEN_COLUMNS;
    size_t names = 0;
    for (size_t j = 0; j < p; j++)
        names += strlen(SPECIMEN_NAMES[j]) + 1;
    const size_t stream = 56 + 8 * (p * p + 6 * p + 8) * SPECIMEN_FOLDS;
    ck_assert_uint_eq(saved_file(PLAIN).size, 160 + 8 * p);
    ck_assert_uint_eq(save_stream(new_stream(p, SPECIMEN_FOLDS)).size, stream);
    ck_assert_uint_eq(save_stream(specimen_stream()).size, stream + names);
    ck_assert_uint_eq(save_stream(new_stream(50, 10)).size, 224696);
}
END_TEST

/* What a loader checks must hold for everything that the library itself makes. */
START_TEST(hard_data_survives_saving)
{
    generator random = {(uint64_t)_i};
    const hazard kind = (hazard)(_i % HAZARD_COUNT);
    const problem data = hazardous_problem(&random, kind, random_between(&random, 4, 60),
                                           random_between(&random, 1, 9));
    const size_t degree = random_between(&random, 0, 2);
    const regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    regfit_spec *spec = new_spec(REGFIT_OLS);
    set_scene(hazard_name(kind));
    OK(regfit_spec_set_inference(context(), spec, 1));
    OK(regfit_spec_set_intercept(context(), spec, degree == 0 || random_chance(&random, 0.7)));
    OK(regfit_spec_set_degrees(context(), spec, degree, degree));
    const regfit_model *models[2] = {fit(spec, dataset)};
    models[1] = load_model(save_model(models[0], NULL, 0));

    double *bounds[2];
    for (size_t m = 0; m < 2; m++) {
        bounds[m] = test_allocate(2 * data.rows, sizeof(double));
        OK(regfit_model_predict_intervals(context(), models[m], dataset, REGFIT_INTERVAL_CONFIDENCE,
                                          0.9, bounds[m], bounds[m] + data.rows));
    }
    ck_assert_mem_eq(bounds[1], bounds[0], 2 * data.rows * sizeof(double));
    SAME_BITS(predict(models[1], dataset, data.rows), predict(models[0], dataset, data.rows),
              data.rows);

    regfit_stream *stream = new_stream(data.columns, 5);
    int64_t *fold_ids = test_allocate(data.rows, sizeof *fold_ids);
    OK(regfit_stream_assign_folds(context(), stream, 1, 0, data.rows, fold_ids));
    OK(regfit_stream_add(context(), stream, dataset, fold_ids));
    const saved bytes = save_stream(stream);
    expect_same_bytes(save_stream(load_stream(bytes)), bytes);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("saved files");
    add_table_test(suite, file_predicts_its_pinned_bits, MODEL_FILES);
    add_table_test(suite, file_holds_the_fit_that_it_was_saved_from, MODEL_FILES);
    add_table_test(suite, file_holds_its_inference, 2);
    add_test(suite, stream_file_fits_and_takes_more_rows);
    add_table_test(suite, file_is_saved_again_as_it_was_from_any_alignment, SAVED_FILES);
    add_test(suite, metadata_is_kept_replaced_or_cleared);
    add_test(suite, sizes_are_as_documented);
    add_seeded_test(suite, hard_data_survives_saving, (size_t)3 * HAZARD_COUNT);
    return suite;
}
