/* Best subsets where the oracle cannot follow: ties, and more sets than it could try. */
#include "support/compare.h"
#include "support/layout.h"

static regfit_spec *up_to(size_t size)
{
    regfit_spec *spec = new_spec(REGFIT_OLS);
    OK(regfit_spec_set_selection(context(), spec, REGFIT_SEARCH_BEST_SUBSET, REGFIT_CRITERION_AIC));
    OK(regfit_spec_set_size(context(), spec, size));
    return spec;
}

static const regfit_curve *search(const problem *data, size_t size)
{
    return fit_cv(up_to(size), dataset_of(data, ROW_MAJOR), NULL).curve;
}

/* The set must be the first `leading` features, and then a and b. */
static void expect_set(const regfit_curve *curve, size_t leading, size_t a, size_t b)
{
    const unsigned char *set = regfit_curve_subset(curve, leading + 2);
    for (size_t j = 0; j < regfit_curve_feature_count(curve); j++)
        ck_assert_int_eq(set[j], j < leading || j == a || j == b);
}

START_TEST(exact_fits_tie_and_the_lowest_set_wins)
{
    generator random = {(uint64_t)_i};
    problem data = random_problem(&random, 100, 50);
    for (size_t i = 0; i < data.rows; i++)
        data.y[i] = *cell(&data, i, 41) - 0.3 * *cell(&data, i, 47);
    const regfit_curve *curve = search(&data, 40);
    for (size_t leading = 0; leading <= 38; leading++)
        expect_set(curve, leading, 41, 47);
}
END_TEST

START_TEST(of_two_equal_columns_the_first_is_taken)
{
    generator random = {(uint64_t)_i};
    problem data = random_problem(&random, 60, 16);
    for (size_t i = 0; i < data.rows; i++)
        for (size_t j = 0; j < 8; j++)
            *cell(&data, i, j + 8) = 3 * *cell(&data, i, j);
    const regfit_curve *curve = search(&data, 8);
    for (size_t size = 1; size <= 8; size++)
        for (size_t j = 8; j < 16; j++)
            ck_assert_int_eq(regfit_curve_subset(curve, size)[j], 0);
}
END_TEST

/* Neither column helps alone, so no greedy search would find them. */
START_TEST(hidden_pair_is_found_in_wide_data)
{
    static const double gaps[] = {1e-2, 1e-6, 1e-11};
    generator random = {(uint64_t)_i};
    problem data = random_problem(&random, 30, 200);
    for (size_t i = 0; i < data.rows; i++) {
        data.y[i] = random_normal(&random);
        *cell(&data, i, 170) =
            *cell(&data, i, 60) + gaps[_i] * (data.y[i] + 0.01 * random_normal(&random));
    }
    const regfit_curve *curve = search(&data, 3);
    expect_set(curve, 0, 60, 170);
    ck_assert(regfit_curve_subset(curve, 3)[60] && regfit_curve_subset(curve, 3)[170]);
}
END_TEST

START_TEST(too_few_rows_for_bounds_are_refused)
{
    generator random = {1};
    const problem data = random_problem(&random, 30, 60);
    regfit_model *model = NULL;
    REFUSED(REGFIT_ERROR_LIMIT,
            regfit_fit_cv(context(), up_to(20), dataset_of(&data, ROW_MAJOR), NULL, &model, NULL),
            "few rows&at most 10");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("best subsets");
    add_seeded_test(suite, exact_fits_tie_and_the_lowest_set_wins, 3);
    add_seeded_test(suite, of_two_equal_columns_the_first_is_taken, 5);
    add_table_test(suite, hidden_pair_is_found_in_wide_data, 3);
    add_test(suite, too_few_rows_for_bounds_are_refused);
    return suite;
}
