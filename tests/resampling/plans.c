/* The splits that each plan makes. */
#include "support/compare.h"

#include <string.h>

static split_list splits(resampling rule, size_t rows)
{
    return splits_of(plan_of(&rule, rows), rows);
}

/* Each split as a word with a letter for each row: t trains, X tests, a dot is neither. */
static const char *picture(split_list list, size_t rows)
{
    char *text = test_allocate(list.count, rows + 1);
    for (size_t k = 0; k < list.count; k++) {
        char *word = memset(text + k * (rows + 1), '.', rows);
        for (size_t i = 0; i < list.splits[k].train_count; i++)
            word[list.splits[k].train[i]] = 't';
        for (size_t i = 0; i < list.splits[k].test_count; i++)
            word[list.splits[k].test[i]] = 'X';
        word[rows] = k + 1 < list.count ? ' ' : '\0';
    }
    return text;
}

#define EXPECT_PICTURE(rows, expected, ...) \
    ck_assert_str_eq(picture(splits((resampling){__VA_ARGS__}, rows), rows), expected)

START_TEST(fixed_plans_make_their_documented_splits)
{
    EXPECT_PICTURE(8, "XXXttttt tttXXXtt ttttttXX", .kind = CONTIGUOUS_KFOLD, .folds = 3);
    EXPECT_PICTURE(3, "Xtt tXt ttX", .kind = LEAVE_ONE_OUT);
    EXPECT_PICTURE(5, "tXttX tttXt XtXtt", .kind = FOLD_IDS,
                   .ids = (int64_t[]){INT64_MAX, 0, INT64_MAX, 4, 0});
    EXPECT_PICTURE(11, "tttttXX.... tttttttXX.. tttttttttXX", .kind = TIME_ORDERED, .folds = 3);
    EXPECT_PICTURE(10, "tt..XXX... ttttt..XXX", .kind = TIME_ORDERED, .folds = 2, .gap = 2);
}
END_TEST

/* A seed must give these very splits on every platform and in every release. */
START_TEST(seeded_plans_never_change)
{
    const int64_t groups[] = {5, 5, -1, 9, 9, 9, 2, 7, 7, 3, 8, 4};
    EXPECT_PICTURE(12, "XXtXtttttXtt", .kind = HOLDOUT, .test_fraction = 0.3, .seed = 42);
    EXPECT_PICTURE(12, "tXXtttXttXtt XtttXttXXttt tttXtXttttXX", .kind = KFOLD, .folds = 3,
                   .seed = 42);
    EXPECT_PICTURE(12, "XtXXttttXtXX tXttXXXXtXtt", .kind = KFOLD, .folds = 2, .seed = UINT64_MAX);
    EXPECT_PICTURE(9, "tXtXtXXXt XtXtXtttX tXXtXXtXt XttXttXtX", .kind = REPEATED_KFOLD, .folds = 2,
                   .repeats = 2, .seed = 0);
    EXPECT_PICTURE(12, "tttXXXtttttX XXttttXttXtt ttXttttXXtXt", .kind = GROUPED_KFOLD, .folds = 3,
                   .ids = groups, .seed = 42);
    const split_list large = splits((resampling){.kind = KFOLD, .folds = 10, .seed = 7}, 100000);
    ck_assert_uint_eq(large.splits[3].test[5000], 49943);
}
END_TEST

static void expect_ascending(const size_t *rows, size_t count)
{
    for (size_t i = 1; i < count; i++)
        EXPECT(rows[i - 1] < rows[i], "rows do not ascend");
}

/* Each row is tested once and trains in every other split. Returns each row's fold. */
static size_t *expect_partition(const split *folds, size_t count, size_t rows, size_t imbalance)
{
    size_t *fold_of = test_allocate(rows, sizeof *fold_of);
    size_t tested = 0;
    for (size_t k = 0; k < count; k++) {
        expect_ascending(folds[k].test, folds[k].test_count);
        expect_ascending(folds[k].train, folds[k].train_count);
        for (size_t i = 0; i < folds[k].test_count; i++, tested++) {
            EXPECT(folds[k].test[i] < rows && !fold_of[folds[k].test[i]], "a row is tested twice");
            fold_of[folds[k].test[i]] = k + 1;
        }
        EXPECT(folds[k].train_count + folds[k].test_count == rows, "rows are missing");
        for (size_t i = 0; i < folds[k].train_count; i++)
            EXPECT(fold_of[folds[k].train[i]] != k + 1, "a row is on both sides");
        for (size_t other = 0; other < count; other++)
            EXPECT(folds[k].test_count > 0
                       && folds[k].test_count <= folds[other].test_count + imbalance,
                   "folds are unbalanced");
    }
    ck_assert_uint_eq(tested, rows);
    return fold_of;
}

START_TEST(each_repeat_is_a_new_even_partition)
{
    generator random = {(uint64_t)_i};
    const size_t rows = random_between(&random, 30, 200);
    const size_t folds = _i ? random_between(&random, 2, 30) : rows;
    const resampling rule = draw_resampling(&random, _i % 2 ? REPEATED_KFOLD : KFOLD, rows, folds);
    const split_list list = splits(rule, rows);
    ck_assert_uint_eq(list.count, folds * (_i % 2 ? rule.repeats : 1));
    const size_t *first = expect_partition(list.splits, folds, rows, 1);
    for (size_t k = folds; k < list.count; k += folds)
        ck_assert_mem_ne(expect_partition(list.splits + k, folds, rows, 1), first,
                         rows * sizeof *first);
}
END_TEST

START_TEST(groups_stay_together_in_balanced_folds)
{
    enum { ROWS = 120, LARGEST_GROUP = 6 };
    generator random = {(uint64_t)_i};
    int64_t groups[ROWS];
    const size_t *order = random_permutation(&random, ROWS);
    for (size_t i = 0; i < ROWS;) {
        const int64_t id = (int64_t)random_bits(&random);
        for (size_t left = random_between(&random, 1, LARGEST_GROUP); left > 0 && i < ROWS; left--)
            groups[order[i++]] = id;
    }
    const size_t folds = random_between(&random, 2, 12);
    const split_list list =
        splits((resampling){GROUPED_KFOLD, folds, .seed = random.state, .ids = groups}, ROWS);
    ck_assert_uint_eq(list.count, folds);
    const size_t *fold_of = expect_partition(list.splits, folds, ROWS, LARGEST_GROUP);
    for (size_t i = 0; i < ROWS; i++)
        for (size_t k = 0; k < i; k++)
            EXPECT(groups[i] != groups[k] || fold_of[i] == fold_of[k], "a group is split");
}
END_TEST

/* 0.07 * 100 is a little over 7 in doubles, and a caller who writes that means 7. */
START_TEST(holdout_rounds_its_test_set_up)
{
    const struct {
        double fraction;
        size_t rows, tested;
    } cases[] = {{0.25, 10, 3}, {0.5, 2, 1}, {1e-9, 50, 1}, {0.2, 100, 20}, {0.07, 100, 7}};
    const split_list list =
        splits((resampling){HOLDOUT, .test_fraction = cases[_i].fraction}, cases[_i].rows);
    ck_assert_uint_eq(list.count, 1);
    ck_assert_uint_eq(list.splits[0].test_count, cases[_i].tested);
    ck_assert_uint_eq(list.splits[0].train_count, cases[_i].rows - cases[_i].tested);
    ck_assert_ptr_null(strchr(picture(list, cases[_i].rows), '.'));
}
END_TEST

/* Two rows should share one of 3 folds of 4 with probability 3/11; 0.06 is six standard errors. */
START_TEST(shuffles_favour_no_pair_of_rows)
{
    enum { ROWS = 12, REPEATS = 2000 };
    const split_list list = splits((resampling){REPEATED_KFOLD, 3, REPEATS, .seed = 1}, ROWS);
    double together[ROWS][ROWS] = {0};
    for (const split *part = list.splits; part < list.splits + list.count; part++)
        for (size_t i = 0; i < part->test_count; i++)
            for (size_t k = 0; k < i; k++)
                together[part->test[i]][part->test[k]] += 1.0 / REPEATS;
    for (size_t i = 0; i < ROWS; i++)
        for (size_t k = 0; k < i; k++)
            NEAR(together[i][k], 3.0 / 11, 0.06);
}
END_TEST

START_TEST(explicit_splits_are_copied_and_sorted)
{
    size_t train[] = {4, 0, 4, 1};
    size_t test[] = {3, 2, 0};
    regfit_plan *plan = NULL;
    OK(regfit_plan_new_explicit(context(), 6, 2, (size_t[]){0, 3, 4}, train, (size_t[]){0, 2, 3},
                                test, &plan));
    memset(train, 0, sizeof train);
    memset(test, 0, sizeof test);
    const split_list list = splits_of(keep_plan(plan), 6);
    ck_assert_str_eq(picture(list, 6), "t.XXt. Xt....");
    ck_assert_uint_eq(list.splits[0].train_count, 3);
    ck_assert_mem_eq(list.splits[0].train, ((size_t[]){0, 4, 4}), 3 * sizeof(size_t));
    expect_ascending(list.splits[0].test, 2);
}
END_TEST

START_TEST(bad_rules_are_refused)
{
    regfit_context *ctx = context();
    regfit_plan *plan = NULL;
    const double fractions[] = {0, 1, -0.5, NAN};
    for (size_t k = 0; k < LENGTH(fractions); k++)
        INVALID(regfit_plan_new_holdout(ctx, fractions[k], 0, &plan), "fraction");
    INVALID(regfit_plan_new_kfold(ctx, 1, 0, &plan), "folds");
    INVALID(regfit_plan_new_kfold(ctx, 5, 0, NULL), "plan&NULL");
    INVALID(regfit_plan_new_contiguous_kfold(ctx, 0, &plan), "folds");
    INVALID(regfit_plan_new_repeated_kfold(ctx, 5, 0, 0, &plan), "repeats");
    INVALID(regfit_plan_new_time_ordered(ctx, 0, 0, &plan), "splits");
    INVALID(regfit_plan_new_grouped_kfold(ctx, 2, NULL, 4, 0, &plan), "group_ids&NULL");
    INVALID(regfit_plan_new_fold_ids(ctx, NULL, 4, &plan), "fold_ids&NULL");
    INVALID(regfit_plan_new_fold_ids(ctx, (int64_t[]){0, 1, 0, -5}, 4, &plan), "fold&3");
    ck_assert_ptr_null(plan);
}
END_TEST

START_TEST(bad_explicit_splits_are_refused)
{
    regfit_context *ctx = context();
    regfit_plan *plan = NULL;
    const size_t offsets[] = {0, 2, 4};
    const size_t train[] = {0, 1, 2, 3};
    const size_t test[] = {2, 3, 0, 1};
    INVALID(regfit_plan_new_explicit(ctx, 5, 2, offsets, train, offsets, (size_t[]){2, 3, 0, 77},
                                     &plan),
            "test&77");
    INVALID(
        regfit_plan_new_explicit(ctx, 5, 2, offsets, train, offsets, (size_t[]){2, 3, 0, 3}, &plan),
        "row 3&split 1");
    INVALID(regfit_plan_new_explicit(ctx, 5, 2, (size_t[]){0, 3, 2}, train, (size_t[]){0, 1, 2},
                                     (size_t[]){4, 4}, &plan),
            "train");
    INVALID(regfit_plan_new_explicit(ctx, 5, 0, offsets, train, offsets, test, &plan), "split");
    INVALID(regfit_plan_new_explicit(ctx, 5, 2, offsets, NULL, offsets, test, &plan), "train&NULL");
    ck_assert_ptr_null(plan);
}
END_TEST

START_TEST(plan_that_does_not_suit_the_rows_is_refused)
{
    static const int64_t ids[] = {0, 1, 0, 1, 0, 1, 0, 1, 0};
    static const struct {
        resampling rule;
        size_t rows;
        const char *words;
    } cases[] = {
        {{.kind = KFOLD, .folds = 8}, 7, "8&7&folds"},
        {{.kind = CONTIGUOUS_KFOLD, .folds = 8}, 7, "8&7&folds"},
        {{.kind = FOLD_IDS, .ids = ids}, 7, "9&7&rows"},
        {{.kind = GROUPED_KFOLD, .folds = 2, .ids = ids}, 7, "9&7&rows"},
        {{.kind = LEAVE_ONE_OUT}, 1, "row"},
        {{.kind = HOLDOUT, .test_fraction = 0.95}, 7, "row"},
        {{.kind = TIME_ORDERED, .folds = 7}, 7, "rows"},
        {{.kind = TIME_ORDERED, .folds = 2, .gap = 3}, 7, "gap"},
    };
    const regfit_plan *plan = plan_of(&cases[_i].rule, LENGTH(ids));
    generator random = {1};
    const problem data = random_problem(&random, cases[_i].rows, 2);
    size_t count = 0;
    regfit_curve *curve = NULL;
    INVALID(regfit_plan_split_count(context(), plan, data.rows, &count), cases[_i].words);
    INVALID(regfit_cv_error(context(), new_spec(REGFIT_OLS), dataset_of(&data, ROW_MAJOR), plan,
                            &curve),
            cases[_i].words);
    INVALID(regfit_plan_split(context(), new_kfold(3, 0), 9, 3, NULL, &count, NULL, &count),
            "split&3");
}
END_TEST

/* Either the making of the plan or its first use may notice. */
START_TEST(too_few_groups_or_folds_are_refused)
{
    const int64_t ids[] = {4, 4, 4, 4};
    regfit_plan *plan = NULL;
    size_t count = 0;
    regfit_status status = _i ? regfit_plan_new_fold_ids(context(), ids, 4, &plan)
                              : regfit_plan_new_grouped_kfold(context(), 2, ids, 4, 0, &plan);
    if (status == REGFIT_OK)
        status = regfit_plan_split_count(context(), keep_plan(plan), 4, &count);
    INVALID(status, _i ? "fold" : "group");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("plans");
    add_test(suite, fixed_plans_make_their_documented_splits);
    add_test(suite, seeded_plans_never_change);
    add_seeded_test(suite, each_repeat_is_a_new_even_partition, 8);
    add_seeded_test(suite, groups_stay_together_in_balanced_folds, 6);
    add_table_test(suite, holdout_rounds_its_test_set_up, 5);
    add_test(suite, shuffles_favour_no_pair_of_rows);
    add_test(suite, explicit_splits_are_copied_and_sorted);
    add_test(suite, bad_rules_are_refused);
    add_test(suite, bad_explicit_splits_are_refused);
    add_table_test(suite, plan_that_does_not_suit_the_rows_is_refused, 8);
    add_table_test(suite, too_few_groups_or_folds_are_refused, 2);
    return suite;
}
