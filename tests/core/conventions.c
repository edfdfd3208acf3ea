/* The rules that hold for every function: contexts, statuses, ownership and NULL. */
#include "support/compare.h"

#include <stdlib.h>
#include <string.h>

static const regfit_dataset *sample(size_t rows, size_t columns)
{
    generator random = {1};
    const problem data = random_problem(&random, rows, columns);
    return dataset_of(&data, ROW_MAJOR);
}

START_TEST(library_describes_itself)
{
    ck_assert_str_eq(regfit_version(), test_format("%d.%d.%d", REGFIT_VERSION_MAJOR,
                                                   REGFIT_VERSION_MINOR, REGFIT_VERSION_PATCH));
    ck_assert_ptr_nonnull(
        strstr(" avx512 avx2 portable ", test_format(" %s ", regfit_kernel_name())));
    for (int status = REGFIT_OK; status <= REGFIT_ERROR_FORMAT + 1; status++)
        for (int other = REGFIT_OK; other < status; other++)
            ck_assert_str_ne(regfit_status_message(status), regfit_status_message(other));
}
END_TEST

START_TEST(message_lasts_until_the_next_failure)
{
    regfit_plan *plan = NULL;
    ck_assert_str_eq(regfit_context_message(context()), "");
    ck_assert_ptr_nonnull(regfit_context_message(NULL));
    INVALID(regfit_plan_new_kfold(context(), 0, 0, &plan), "folds");
    const char *first = test_format("%s", regfit_context_message(context()));
    (void)fit(new_spec(REGFIT_OLS), sample(10, 2));
    ck_assert_str_eq(regfit_context_message(context()), first);
    INVALID(regfit_plan_new_holdout(context(), 2, 0, &plan), "fraction");
}
END_TEST

START_TEST(null_context_means_the_defaults)
{
    const regfit_dataset *dataset = sample(30, 4);
    const regfit_spec *spec = new_spec(REGFIT_LASSO);
    regfit_model *model = NULL;
    ck_assert_int_eq(regfit_fit(NULL, spec, dataset, &model), REGFIT_ERROR_INVALID);
    ck_assert_int_eq(regfit_fit_cv(NULL, spec, dataset, new_kfold(3, 1), &model, NULL), REGFIT_OK);
    SAME_BITS(regfit_model_coefficients(keep_model(model)),
              regfit_model_coefficients(fit_cv(spec, dataset, new_kfold(3, 1)).model), 4);
    ck_assert_int_eq(regfit_context_new(NULL), REGFIT_ERROR_INVALID);
    ck_assert_int_eq(regfit_context_set_threads(NULL, 1), REGFIT_ERROR_INVALID);
}
END_TEST

START_TEST(null_arguments_are_named_and_results_are_null)
{
    regfit_context *ctx = context();
    const regfit_dataset *dataset = sample(30, 4);
    const regfit_spec *spec = new_spec(REGFIT_OLS);
    void *stale = &ctx;
    regfit_model *model = stale;
    regfit_path *path = stale;
    regfit_curve *curve = stale;
    regfit_dataset *snapshot = stale;
    size_t count = 0;
    double value = 0;
    INVALID(regfit_fit_cv(ctx, NULL, dataset, NULL, &model, &curve), "spec&NULL");
    INVALID(regfit_fit_path(ctx, spec, NULL, &path), "dataset&NULL");
    INVALID(regfit_dataset_new_stream(ctx, NULL, &snapshot), "stream&NULL");
    ck_assert(!model && !path && !curve && !snapshot);
    INVALID(regfit_fit(ctx, spec, dataset, NULL), "model&NULL");
    INVALID(regfit_cv_error(ctx, spec, dataset, new_kfold(3, 1), NULL), "curve&NULL");
    INVALID(regfit_spec_set_intercept(ctx, NULL, 0), "spec&NULL");
    INVALID(regfit_dataset_set_weights(ctx, NULL, NULL), "dataset&NULL");
    INVALID(regfit_plan_split_count(ctx, NULL, 5, &count), "plan&NULL");
    INVALID(regfit_model_predict_row(ctx, NULL, &value, 1, &value), "model&NULL");
    INVALID(regfit_stream_merge(ctx, new_stream(1, 1), NULL), "other&NULL");
    INVALID(regfit_stream_assign_folds(ctx, new_stream(1, 1), 0, 0, 3, NULL), "fold_ids&NULL");
}
END_TEST

START_TEST(getters_and_free_accept_null)
{
    ck_assert(isnan(regfit_model_lambda(NULL)) && isnan(regfit_model_l1_ratio(NULL))
              && isnan(regfit_model_intercept(NULL)) && isnan(regfit_model_kkt_residual(NULL)));
    const uint64_t numbers[] = {
        regfit_model_method(NULL),
        regfit_model_lambda_scale(NULL),
        regfit_model_degree(NULL),
        regfit_model_row_count(NULL),
        regfit_model_input_count(NULL),
        regfit_model_feature_count(NULL),
        regfit_model_exponent(NULL, 0, 0),
        regfit_model_rank(NULL),
        regfit_model_metadata_size(NULL),
        regfit_path_point_count(NULL),
        regfit_path_feature_count(NULL),
        regfit_curve_axis(NULL),
        regfit_curve_point_count(NULL),
        regfit_curve_split_count(NULL),
        regfit_curve_chosen(NULL),
        regfit_curve_minimum(NULL),
        (uint64_t)regfit_curve_at_edge(NULL),
        regfit_curve_feature_count(NULL),
        regfit_curve_order_count(NULL),
        regfit_stream_row_count(NULL),
        regfit_stream_column_count(NULL),
        regfit_stream_fold_count(NULL),
    };
    for (size_t k = 0; k < LENGTH(numbers); k++)
        EXPECT(numbers[k] == 0, "number %zu is not 0", k);
    const void *const pointers[] = {
        regfit_model_input_name(NULL, 0),
        regfit_model_feature_name(NULL, 0),
        regfit_model_coefficients(NULL),
        regfit_model_metadata(NULL),
        regfit_path_lambdas(NULL),
        regfit_path_intercepts(NULL),
        regfit_path_training_errors(NULL),
        regfit_path_kkt_residuals(NULL),
        regfit_path_coefficients(NULL),
        regfit_path_degrees_of_freedom(NULL),
        regfit_path_gcv(NULL),
        regfit_path_shrinkage(NULL),
        regfit_curve_positions(NULL),
        regfit_curve_errors(NULL),
        regfit_curve_standard_errors(NULL),
        regfit_curve_training_errors(NULL),
        regfit_curve_training_standard_errors(NULL),
        regfit_curve_split_errors(NULL),
        regfit_curve_subset(NULL, 0),
        regfit_curve_feature_frequencies(NULL),
        regfit_curve_order(NULL),
        regfit_curve_inner(NULL, 0),
    };
    for (size_t k = 0; k < LENGTH(pointers); k++)
        EXPECT(!pointers[k], "pointer %zu is not NULL", k);
    regfit_context_free(NULL);
    regfit_dataset_free(NULL);
    regfit_plan_free(NULL);
    regfit_spec_free(NULL);
    regfit_model_free(NULL);
    regfit_path_free(NULL);
    regfit_curve_free(NULL);
    regfit_stream_free(NULL);
}
END_TEST

static void *counted_allocate(void *live, size_t size)
{
    ++*(long *)live;
    return malloc(size);
}

static void counted_release(void *live, void *memory)
{
    *(long *)live -= memory != NULL;
    free(memory);
}

START_TEST(model_outlives_its_context_and_its_data)
{
    regfit_context *ctx = NULL;
    regfit_model *model = NULL;
    long live = 0;
    OK(regfit_context_new(&ctx));
    ck_assert_int_eq(regfit_context_set_allocator(ctx, counted_allocate, NULL, &live),
                     REGFIT_ERROR_INVALID);
    OK(regfit_context_set_allocator(ctx, counted_allocate, counted_release, &live));
    const double expected = regfit_model_coefficients(fit(new_spec(REGFIT_OLS), sample(30, 4)))[3];
    const void *mark = release_mark();
    OK(regfit_fit(ctx, new_spec(REGFIT_OLS), sample(30, 4), &model));
    release_since(mark);
    regfit_context_free(ctx);
    ck_assert_int_gt(live, 0);
    NEAR(regfit_model_coefficients(model)[3], expected, 0);
    regfit_model_free(model);
    ck_assert_int_eq(live, 0);
}
END_TEST

static int note_progress(void *latest, double fraction)
{
    EXPECT(fraction >= *(double *)latest && fraction <= 1, "progress went to %g", fraction);
    *(double *)latest = fraction;
    return 0;
}

START_TEST(progress_rises_through_a_long_call)
{
    double latest = 0;
    OK(regfit_context_set_progress(context(), note_progress, &latest));
    (void)cv_error(new_spec(REGFIT_LASSO), sample(3000, 60), new_kfold(5, 1));
    ck_assert_double_gt(latest, 0.5);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("conventions");
    add_test(suite, library_describes_itself);
    add_test(suite, message_lasts_until_the_next_failure);
    add_test(suite, null_context_means_the_defaults);
    add_test(suite, null_arguments_are_named_and_results_are_null);
    add_test(suite, getters_and_free_accept_null);
    add_test(suite, model_outlives_its_context_and_its_data);
    add_test(suite, progress_rises_through_a_long_call);
    return suite;
}
