/* Streams give what the rows would, however they arrive. */
#include "support/optimality.h"
#include "support/verdict.h"

static const regfit_stream *saved_and_loaded(const regfit_stream *stream)
{
    size_t size = 0;
    OK(regfit_stream_save(context(), stream, NULL, 0, &size));
    void *bytes = test_allocate(size, 1);
    OK(regfit_stream_save(context(), stream, bytes, size, &size));
    regfit_stream *loaded = NULL;
    OK(regfit_stream_load(context(), bytes, size, &loaded));
    return keep_stream(loaded);
}

/* Shuffles the rows, deals them to workers in blocks of any size and layout, and merges the workers
 * in a random tree. Some stay empty, and some travel as bytes. */
static const regfit_dataset *scatter_and_merge(generator *random, const trial *question)
{
    enum { WORKERS = 5 };
    const size_t rows = question->data.rows;
    const size_t *order = random_permutation(random, rows);
    const problem shuffled = take_rows(&question->data, order, rows);
    const int64_t *ids = narrow_resampling(&question->plan, order, rows).ids;
    regfit_stream *workers[WORKERS];
    for (size_t k = 0; k < WORKERS; k++)
        workers[k] = new_stream(shuffled.columns, question->plan.folds);
    for (size_t first = 0; first < rows;) {
        const problem block =
            row_block(&shuffled, first, random_between(random, 1, (rows - first + 1) / 2));
        OK(regfit_stream_add(context(), workers[random_between(random, 0, WORKERS - 1)],
                             dataset_of(&block, draw_layout(random)), ids + first));
        first += block.rows;
    }
    for (size_t k = WORKERS - 1; k > 0; k--)
        OK(regfit_stream_merge(context(), workers[random_between(random, 0, k - 1)],
                               random_chance(random, 0.3) ? saved_and_loaded(workers[k])
                                                          : workers[k]));
    return snapshot_of(workers[0]);
}

static trial streamed_trial(generator *random, int seed, size_t rows, size_t columns, size_t folds)
{
    trial question = draw_trial(random, seed, rows, columns);
    int64_t *ids = test_allocate(rows, sizeof *ids);
    OK(regfit_stream_assign_folds(context(), new_stream(1, folds), random->state, 0, rows, ids));
    question.plan = (resampling){.kind = FOLD_IDS, .folds = folds, .ids = ids};
    question.stream = scatter_and_merge(random, &question);
    return question;
}

static bool attempt_small(generator *random, int seed)
{
    const size_t rows = random_between(random, 24, 60);
    const size_t columns = random_between(random, 1, 7);
    trial question =
        streamed_trial(random, seed, rows, columns, seed % 7 ? random_between(random, 3, 5) : 19);
    draw_constraints(random, &question);
    const size_t task = random_between(random, 0, 5);
    if (task == 0)
        return check_fit(&question);
    if (task == 2 || task == 3)
        draw_grid(random, &question, 3);
    if (task >= 4)
        draw_search(random, &question, random_between(random, 1, 2));
    const bool nested = task % 2 && (task == 1 || question.plan.folds < 10);
    return nested ? check_cv_error((oracle){0}, &question) : check_fit_cv((oracle){0}, &question);
}

SEEDED_TEST(stream_equals_refits_of_its_rows, attempt_small)

START_TEST(large_stream_equals_the_data_in_memory)
{
    generator random = {(uint64_t)_i};
    OK(regfit_context_set_threads(context(), 3));
    const bool wide = _i % 4 == 3;
    trial question = streamed_trial(&random, _i % 2 ? NO_HAZARD : TIMESTAMPS, wide ? 50 : 12000,
                                    wide ? 135 : 30, 5);
    use_method(&random, &question, (regfit_method)(1 + _i % 3));
    question.how.no_intercept = false;
    question.how.automatic_grid = true;
    regfit_spec *spec = handles_of(&question).spec;
    OK(regfit_spec_set_automatic_grid(context(), spec, 12, 0.001));
    const tuned result = fit_cv(spec, question.stream, NULL);
    const regfit_dataset *rows = dataset_of(&question.data, ROW_MAJOR);
    expect_same_curve(result.curve,
                      fit_cv(spec, rows, plan_of(&question.plan, question.data.rows)).curve, 1e-9);
    expect_optimal_model(&question.how, &question.data, result.model);
    expect_optimal_path(&question.how, &question.data, fit_path(spec, question.stream));
}
END_TEST

static problem sample(size_t rows, size_t columns)
{
    generator random = {rows};
    return random_problem(&random, rows, columns);
}

static const double *ols_of(const regfit_dataset *dataset)
{
    return regfit_model_coefficients(fit(new_spec(REGFIT_OLS), dataset));
}

START_TEST(rejected_block_leaves_no_trace)
{
    enum { ROWS = 5000 };
    regfit_context *ctx = context();
    regfit_stream *stream = new_stream(3, 2);
    problem block = sample(ROWS, 3);
    int64_t *ids = test_allocate(ROWS, sizeof *ids);
    OK(regfit_stream_assign_folds(ctx, stream, 1, 0, ROWS, ids));
    regfit_dataset *dataset = dataset_of(&block, ROW_MAJOR);
    OK(regfit_dataset_set_names(ctx, dataset, (const char *[]){"a", "b", "c"}));
    OK(regfit_stream_add(ctx, stream, dataset, ids));
    const double *before = ols_of(snapshot_of(stream));

    block.y[0] = 1e6;
    const problem narrow = sample(ROWS, 2);
    INVALID(regfit_stream_add(ctx, stream, dataset_of(&narrow, ROW_MAJOR), ids), "columns&2&3");
    INVALID(regfit_stream_add(ctx, stream, dataset, NULL), "fold_ids");
    for (ids[ROWS - 1] = 2; ids[ROWS - 1] > -2; ids[ROWS - 1] -= 3)
        INVALID(regfit_stream_add(ctx, stream, dataset, ids), "fold&4999");
    ids[ROWS - 1] = 0;
    *cell(&block, ROWS - 1, 2) = NAN;
    INVALID(regfit_stream_add(ctx, stream, dataset, ids), "NaN&row 4999, column 2");
    *cell(&block, ROWS - 1, 2) = 0;
    OK(regfit_dataset_set_names(ctx, dataset, (const char *[]){"a", "dose", "c"}));
    INVALID(regfit_stream_add(ctx, stream, dataset, ids), "dose");
    INVALID(regfit_stream_merge(ctx, stream, new_stream(4, 2)), "columns");
    INVALID(regfit_stream_merge(ctx, stream, new_stream(3, 3)), "folds");

    ck_assert_uint_eq(regfit_stream_row_count(stream), ROWS);
    SAME_BITS(ols_of(snapshot_of(stream)), before, 3);
    ck_assert_str_eq(regfit_model_input_name(fit(new_spec(REGFIT_OLS), snapshot_of(stream)), 1),
                     "b");
}
END_TEST

START_TEST(snapshot_and_counts_follow_the_rows)
{
    problem block = sample(20, 3);
    block.weights = test_allocate(20, sizeof(double));
    for (size_t i = 0; i < 15; i++)
        block.weights[i] = 0.5;
    regfit_stream *stream = new_stream(3, 1);
    OK(regfit_stream_add(context(), stream, dataset_of(&block, ROW_MAJOR), NULL));
    const regfit_dataset *early = snapshot_of(stream);
    const problem more = sample(30, 3);
    OK(regfit_stream_add(context(), stream, dataset_of(&more, CSR32), NULL));
    ck_assert_uint_eq(regfit_stream_row_count(stream), 45);
    ck_assert_uint_eq(regfit_stream_column_count(stream), 3);
    ck_assert_uint_eq(regfit_stream_fold_count(stream), 1);
    ck_assert_uint_eq(regfit_model_row_count(fit(new_spec(REGFIT_OLS), early)), 15);
    ALL_CLOSE(ols_of(early), ols_of(dataset_of(&block, ROW_MAJOR)), 3, 1e-12);
}
END_TEST

START_TEST(fold_ids_depend_on_the_row_number_alone)
{
    enum { FOLDS = 7, ROWS = 10 * FOLDS };
    const regfit_stream *stream = new_stream(1, FOLDS);
    const uint64_t first = _i ? UINT64_C(7) << 40U : 0;
    int64_t ids[ROWS];
    int64_t others[ROWS];
    OK(regfit_stream_assign_folds(context(), stream, 42, first, ROWS, ids));
    for (size_t i = 0; i < ROWS; i += 5)
        OK(regfit_stream_assign_folds(context(), new_stream(3, FOLDS), 42, first + i, 5,
                                      others + i));
    ck_assert_mem_eq(others, ids, sizeof ids);
    OK(regfit_stream_assign_folds(context(), stream, 43, first, ROWS, others));
    ck_assert_mem_ne(others, ids, sizeof ids);

    char digits[ROWS + 1] = "";
    unsigned seen[ROWS / FOLDS] = {0};
    for (size_t i = 0; i < ROWS; i++) {
        seen[i / FOLDS] |= 1U << ids[i];
        digits[i] = (char)('0' + ids[i]);
    }
    for (size_t run = 0; run < ROWS / FOLDS; run++)
        ck_assert_uint_eq(seen[run], (1U << FOLDS) - 1);
    /* These may never change. */
    ck_assert_str_eq(digits,
                     _i ? "1036254402163546102530234561345621025314602031645052413626513401243506"
                        : "1032456460152306135424210653321054662304155142063105632415203462304561");
}
END_TEST

START_TEST(what_needs_the_rows_is_refused)
{
    regfit_context *ctx = context();
    const problem data = sample(6, 2);
    const regfit_dataset *dataset = streamed(&data, (int64_t[]){0, 1, 2, 0, 1, 2}, 3);
    regfit_spec *spec = new_spec(REGFIT_OLS);
    const regfit_model *fitted = fit(spec, dataset);
    regfit_model *model = NULL;
    regfit_curve *curve = NULL;
    double values[6];
    const regfit_plan *each_row = plan_of(&(resampling){.kind = LEAVE_ONE_OUT}, 6);
    UNSUPPORTED(regfit_cv_error(ctx, spec, dataset, each_row, &curve), "stream&rows");
    UNSUPPORTED(regfit_fit_cv(ctx, spec, dataset, new_kfold(3, 1), &model, &curve), "stream");
    UNSUPPORTED(regfit_learning_curve(ctx, spec, dataset, new_kfold(3, 1), NULL, 3, 1, 1, &curve),
                "stream");
    UNSUPPORTED(regfit_model_predict(ctx, fitted, dataset, values), "stream");
    UNSUPPORTED(regfit_model_score(ctx, fitted, dataset, NULL, values, NULL), "stream");
    UNSUPPORTED(regfit_stream_add(ctx, new_stream(2, 1), dataset, NULL), "stream");
    OK(regfit_spec_set_degrees(ctx, spec, 2, 2));
    UNSUPPORTED(regfit_fit(ctx, spec, dataset, &model), "stream");
    spec = new_spec(REGFIT_RIDGE);
    OK(regfit_spec_set_tuning_plan(ctx, spec, each_row));
    UNSUPPORTED(regfit_fit_cv(ctx, spec, dataset, NULL, &model, &curve), "stream");
}
END_TEST

START_TEST(too_few_rows_or_folds_are_refused)
{
    regfit_context *ctx = context();
    const problem data = sample(6, 2);
    regfit_stream *stream = NULL;
    regfit_dataset *empty = NULL;
    regfit_model *model = NULL;
    regfit_curve *curve = NULL;
    INVALID(regfit_stream_new(ctx, 2, 0, &stream), "folds");
    REFUSED(REGFIT_ERROR_LIMIT, regfit_stream_new(ctx, SIZE_MAX / 4, 2, &stream), "columns");
    INVALID(regfit_cv_error(ctx, new_spec(REGFIT_OLS), streamed(&data, NULL, 1), NULL, &curve),
            "fold");
    const regfit_status status = regfit_dataset_new_stream(ctx, new_stream(2, 1), &empty);
    INVALID(status ? status : regfit_fit(ctx, new_spec(REGFIT_OLS), keep_dataset(empty), &model),
            "rows|weight|empty");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("streams");
    add_seeded_test(suite, stream_equals_refits_of_its_rows, 5 * HAZARD_COUNT);
    add_seeded_test(suite, large_stream_equals_the_data_in_memory, 4);
    add_test(suite, rejected_block_leaves_no_trace);
    add_test(suite, snapshot_and_counts_follow_the_rows);
    add_table_test(suite, fold_ids_depend_on_the_row_number_alone, 2);
    add_test(suite, what_needs_the_rows_is_refused);
    add_test(suite, too_few_rows_or_folds_are_refused);
    return suite;
}
