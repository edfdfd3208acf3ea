/* What a selection gives on known data, and what it refuses. */
#include "support/compare.h"
#include "support/files.h"

static regfit_spec *search_spec(regfit_search search, regfit_criterion criterion)
{
    regfit_spec *spec = new_spec(REGFIT_OLS);
    OK(regfit_spec_set_selection(context(), spec, search, criterion));
    return spec;
}

static double as_bits(const unsigned char *subset, size_t count)
{
    double bits = 0;
    for (size_t j = count; j-- > 0;)
        bits = 2 * bits + subset[j];
    return bits;
}

/* leaps reports BIC less a constant, so differences are compared. */
START_TEST(diabetes_subsets_agree_with_leaps)
{
    static const char *const methods[] = {"forward", "backward", "exhaustive"};
    const regfit_search search = (regfit_search)(REGFIT_SEARCH_FORWARD + _i);
    const problem data = diabetes();
    const regfit_dataset *dataset = dataset_of(&data, ROW_MAJOR);
    regfit_spec *spec = search_spec(search, REGFIT_CRITERION_CP);
    OK(regfit_spec_set_stop(context(), spec, REGFIT_STOP_MINIMUM));
    const regfit_curve *cp = fit_cv(spec, dataset, NULL).curve;
    OK(regfit_spec_set_selection(context(), spec, search, REGFIT_CRITERION_BIC));
    const double *bic = regfit_curve_errors(fit_cv(spec, dataset, NULL).curve);
    const double *leaps_bic = diabetes_reference(methods[_i], "bic");
    const size_t full = search == REGFIT_SEARCH_BACKWARD ? 0 : 10;

    ck_assert_uint_eq(regfit_curve_point_count(cp), 11);
    for (size_t size = 1; size <= 10; size++) {
        const size_t point = full ? size : 10 - size;
        NEAR(as_bits(regfit_curve_subset(cp, point), 10),
             diabetes_reference(methods[_i], "subsets")[size - 1], 0);
        CLOSE(442 * regfit_curve_training_errors(cp)[point],
              diabetes_reference(methods[_i], "rss")[size - 1], 1e-12);
        NEAR(regfit_curve_errors(cp)[point], diabetes_reference(methods[_i], "cp")[size - 1], 1e-9);
        NEAR(bic[point] - bic[full], leaps_bic[size - 1] - leaps_bic[9], 1e-9);
    }
    ck_assert_ptr_null(regfit_curve_subset(cp, 11));
}
END_TEST

/* y is the difference of two nearly equal columns, and a third is a noisy copy of y. */
START_TEST(best_subset_finds_the_pair_that_forward_search_misses)
{
    generator random = {1};
    problem data = random_problem(&random, 100, 25);
    for (size_t i = 0; i < data.rows; i++) {
        *cell(&data, i, 17) = *cell(&data, i, 4) + 0.01 * data.y[i] + 1e-4 * random_normal(&random);
        *cell(&data, i, 9) = data.y[i] + random_normal(&random);
    }
    for (regfit_search search = REGFIT_SEARCH_FORWARD; search <= REGFIT_SEARCH_BEST_SUBSET;
         search += 2) {
        regfit_spec *spec = search_spec(search, REGFIT_CRITERION_AIC);
        OK(regfit_spec_set_size(context(), spec, 2));
        const double *found =
            regfit_model_coefficients(fit_cv(spec, dataset_of(&data, ROW_MAJOR), NULL).model);
        ck_assert((found[4] != 0 && found[17] != 0) == (search == REGFIT_SEARCH_BEST_SUBSET));
    }
}
END_TEST

START_TEST(search_may_end_empty_or_full)
{
    const bool useful = _i / 2;
    generator random = {1};
    problem data = random_problem(&random, 50, 3);
    for (size_t i = 0; i < data.rows; i++)
        data.y[i] =
            useful ? *cell(&data, i, 0) + *cell(&data, i, 1) + *cell(&data, i, 2) + data.y[i] / 1e3
                   : 0.25;
    regfit_spec *spec =
        search_spec((regfit_search)(REGFIT_SEARCH_FORWARD + _i % 2), REGFIT_CRITERION_CV);
    const tuned result = fit_cv(spec, dataset_of(&data, ROW_MAJOR), new_kfold(5, 1));
    NEAR(as_bits(regfit_curve_subset(result.curve, regfit_curve_chosen(result.curve)), 3),
         useful ? 7 : 0, 0);
    ck_assert_uint_eq(regfit_model_rank(result.model), useful ? 3 : 0);
}
END_TEST

static regfit_status select_among(const regfit_spec *spec, size_t rows, size_t columns)
{
    generator random = {1};
    const problem data = random_problem(&random, rows, columns);
    regfit_model *model = NULL;
    const regfit_status status =
        regfit_fit_cv(context(), spec, dataset_of(&data, ROW_MAJOR), new_kfold(3, 1), &model, NULL);
    regfit_model_free(model);
    return status;
}

START_TEST(search_that_does_not_suit_the_features_is_refused)
{
    regfit_context *ctx = context();
    regfit_spec *spec = search_spec(REGFIT_SEARCH_FORWARD, REGFIT_CRITERION_CV);
    OK(regfit_spec_set_forced_features(ctx, spec, (size_t[]){17}, 1, NULL, 0));
    INVALID(select_among(spec, 30, 4), "17");
    OK(regfit_spec_set_forced_features(ctx, spec, (size_t[]){1}, 1, (size_t[]){3}, 1));
    OK(regfit_spec_set_feature_groups(ctx, spec, (int64_t[]){0, 1, 2, 1}, 4));
    INVALID(select_among(spec, 30, 4), "forced");
    OK(regfit_spec_set_forced_features(ctx, spec, NULL, 0, NULL, 0));
    INVALID(select_among(spec, 30, 5), "group&4&5");
    OK(regfit_spec_set_feature_groups(ctx, spec, NULL, 0));
    OK(select_among(spec, 30, 5));
    OK(regfit_spec_set_forced_features(ctx, spec, (size_t[]){0, 1}, 2, NULL, 0));
    OK(regfit_spec_set_size(ctx, spec, 1));
    INVALID(select_among(spec, 30, 5), "size|forced");
}
END_TEST

/* A setter may refuse at once what would otherwise be refused when the spec is used. */
static regfit_status try_search(regfit_method method, regfit_search search,
                                regfit_criterion criterion, size_t rows, size_t columns)
{
    regfit_spec *spec = new_spec(method);
    const regfit_status status = regfit_spec_set_selection(context(), spec, search, criterion);
    return status ? status : select_among(spec, rows, columns);
}

START_TEST(search_without_a_valid_answer_is_refused)
{
    UNSUPPORTED(try_search(REGFIT_RIDGE, REGFIT_SEARCH_BEST_SUBSET, REGFIT_CRITERION_CV, 30, 4),
                "OLS");
    UNSUPPORTED(try_search(REGFIT_LASSO, REGFIT_SEARCH_FORWARD, REGFIT_CRITERION_AIC, 30, 4),
                "OLS");
    UNSUPPORTED(try_search(REGFIT_OLS, REGFIT_SEARCH_FORWARD, REGFIT_CRITERION_CP, 6, 9), "Cp");
    REFUSED(REGFIT_ERROR_LIMIT,
            try_search(REGFIT_OLS, REGFIT_SEARCH_BEST_SUBSET, REGFIT_CRITERION_BIC, 600, 300),
            "subset");

    regfit_spec *spec = search_spec(REGFIT_SEARCH_FORWARD, REGFIT_CRITERION_AIC);
    OK(regfit_spec_set_stop(context(), spec, REGFIT_STOP_ONE_SE));
    UNSUPPORTED(select_among(spec, 30, 4), "standard error");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("results");
    add_table_test(suite, diabetes_subsets_agree_with_leaps, 3);
    add_test(suite, best_subset_finds_the_pair_that_forward_search_misses);
    add_table_test(suite, search_may_end_empty_or_full, 4);
    add_test(suite, search_that_does_not_suit_the_features_is_refused);
    add_test(suite, search_without_a_valid_answer_is_refused);
    return suite;
}
