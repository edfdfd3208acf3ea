/* Requests past a stated limit are refused before the work or the memory that they would need. */
#include "guest.h"

#include "core/limits.h"
#include "support/problem.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { CPU_SECONDS = 10, SPARE_ADDRESS_BYTES = 256 << 20, LARGEST_REQUEST = 16 << 20 };

static guest host;
static regfit_dataset *dataset;
static regfit_spec *spec;
static regfit_plan *plan;
static regfit_model *model;
static regfit_curve *curve;
static regfit_stream *stream;

static const double one = 1;
static const int64_t no_entries[2];

static size_t address_space_in_use(void)
{
    char pages[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file && fgets(pages, sizeof pages, file), "cannot read the size of the process");
    (void)fclose(file);
    return strtoull(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

/* Each test has its own process, which the caps end with. */
static void cap(int resource, size_t value)
{
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(resource, &limit), 0);
    limit.rlim_cur = value < limit.rlim_max ? value : limit.rlim_max;
    ck_assert_int_eq(setrlimit(resource, &limit), 0);
}

/* A dataset of any width over little memory: every column is the same. */
static void describe(size_t rows, size_t columns, regfit_method method)
{
    generator random = {1};
    const problem data = random_problem(&random, rows, 1);
    CALL(&host, regfit_dataset_new(host.ctx, rows, columns, data.x, 1, 0, data.y, &dataset));
    CALL(&host, regfit_spec_new(host.ctx, method, &spec));
}

static regfit_status too_many_rows(regfit_context *ctx)
{
    return regfit_dataset_new(ctx, RF_MAX_ROWS + 1, 1, &one, 0, 0, NULL, &dataset);
}

static regfit_status too_many_columns(regfit_context *ctx)
{
    return regfit_dataset_new(ctx, 1, (size_t)RF_MAX_COLUMNS + 1, &one, 0, 0, NULL, &dataset);
}

static regfit_status too_many_sparse_rows(regfit_context *ctx)
{
    return regfit_dataset_new_sparse(ctx, (size_t)RF_MAX_SPARSE_ROWS + 1, 1, REGFIT_CSC_INT64,
                                     no_entries, no_entries, &one, 0, NULL, &dataset);
}

static regfit_status too_high_a_degree(regfit_context *ctx)
{
    describe(50, 1, REGFIT_OLS);
    return regfit_spec_set_degrees(ctx, spec, 1, RF_MAX_DEGREE + 1);
}

static regfit_status degree_20_on_1000_inputs(regfit_context *ctx)
{
    describe(50, 1000, REGFIT_OLS);
    CALL(&host, regfit_spec_set_degrees(ctx, spec, 20, 20));
    return regfit_fit(ctx, spec, dataset, &model);
}

static regfit_status degrees_up_to_20_on_1000_inputs(regfit_context *ctx)
{
    describe(50, 1000, REGFIT_RIDGE);
    CALL(&host, regfit_spec_set_degrees(ctx, spec, 1, 20));
    CALL(&host, regfit_plan_new_kfold(ctx, 5, 1, &plan));
    return regfit_fit_cv(ctx, spec, dataset, plan, &model, &curve);
}

static regfit_status too_long_a_grid(regfit_context *ctx)
{
    describe(50, 1, REGFIT_LASSO);
    return regfit_spec_set_automatic_grid(ctx, spec, RF_MAX_GRID + 1, 0);
}

static regfit_status too_many_splits(regfit_context *ctx)
{
    return regfit_plan_new_repeated_kfold(ctx, 10, RF_MAX_SPLITS / 10 + 1, 1, &plan);
}

static regfit_status a_split_count_that_overflows(regfit_context *ctx)
{
    return regfit_plan_new_repeated_kfold(ctx, 4, SIZE_MAX / 4 + 2, 1, &plan);
}

static regfit_status too_many_trials(regfit_context *ctx)
{
    describe(50, 1, REGFIT_OLS);
    CALL(&host, regfit_plan_new_kfold(ctx, 5, 1, &plan));
    return regfit_learning_curve(ctx, spec, dataset, plan, NULL, 3, RF_MAX_SPLITS / 5 + 1, 1,
                                 &curve);
}

static regfit_status too_wide_a_stream(regfit_context *ctx)
{
    return regfit_stream_new(ctx, RF_MAX_GRAM + 1, 1, &stream);
}

static regfit_status too_many_stream_folds(regfit_context *ctx)
{
    return regfit_stream_new(ctx, 100, RF_MAX_STREAM_FOLDS + 1, &stream);
}

static regfit_status too_wide_for_inference(regfit_context *ctx)
{
    describe(50, RF_MAX_GRAM + 1, REGFIT_OLS);
    CALL(&host, regfit_spec_set_inference(ctx, spec, 1));
    return regfit_fit(ctx, spec, dataset, &model);
}

static regfit_status search(regfit_context *ctx, size_t rows, size_t columns, regfit_search kind)
{
    describe(rows, columns, REGFIT_OLS);
    CALL(&host, regfit_spec_set_selection(ctx, spec, kind, REGFIT_CRITERION_CV));
    CALL(&host, regfit_plan_new_kfold(ctx, 5, 1, &plan));
    return regfit_fit_cv(ctx, spec, dataset, plan, &model, &curve);
}

static regfit_status too_wide_for_backward_selection(regfit_context *ctx)
{
    return search(ctx, 50, RF_MAX_GRAM + 1, REGFIT_SEARCH_BACKWARD);
}

static regfit_status too_wide_for_best_subset(regfit_context *ctx)
{
    return search(ctx, 1000, 500, REGFIT_SEARCH_BEST_SUBSET);
}

#define REQUEST(function)   \
    {                       \
#function, function \
    }

static const struct {
    const char *name;
    regfit_status (*make)(regfit_context *ctx);
} requests[] = {
    REQUEST(too_many_rows),
    REQUEST(too_many_columns),
    REQUEST(too_many_sparse_rows),
    REQUEST(too_high_a_degree),
    REQUEST(degree_20_on_1000_inputs),
    REQUEST(degrees_up_to_20_on_1000_inputs),
    REQUEST(too_long_a_grid),
    REQUEST(too_many_splits),
    REQUEST(a_split_count_that_overflows),
    REQUEST(too_many_trials),
    REQUEST(too_wide_a_stream),
    REQUEST(too_many_stream_folds),
    REQUEST(too_wide_for_inference),
    REQUEST(too_wide_for_backward_selection),
    REQUEST(too_wide_for_best_subset),
};

START_TEST(a_request_past_a_limit_is_refused_at_once)
{
    open_guest(&host, 1);
    host.memory.refuse_above = LARGEST_REQUEST;
    cap(RLIMIT_CPU, CPU_SECONDS);
    cap(RLIMIT_AS, address_space_in_use() + SPARE_ADDRESS_BYTES);

    const regfit_status status = requests[_i].make(host.ctx);
    const char *message = regfit_context_message(host.ctx);
    EXPECT(status == REGFIT_ERROR_LIMIT && *message, "%s gave status %d: %s", requests[_i].name,
           status, message);
    EXPECT(!model && !curve && !stream, "%s left a result", requests[_i].name);
    ck_assert_uint_le(host.memory.largest_request, LARGEST_REQUEST);

    cap(RLIMIT_AS, SIZE_MAX);
    regfit_plan_free(plan);
    regfit_spec_free(spec);
    regfit_dataset_free(dataset);
    close_guest(&host);
}
END_TEST

START_TEST(a_request_at_a_limit_is_accepted)
{
    regfit_dataset *largest = NULL;
    open_guest(&host, 1);
    CALL(&host, regfit_dataset_new(host.ctx, RF_MAX_ROWS, 1, &one, 0, 0, NULL, &largest));
    describe(2, RF_MAX_COLUMNS, REGFIT_LASSO);
    CALL(&host, regfit_spec_set_degrees(host.ctx, spec, 1, RF_MAX_DEGREE));
    CALL(&host, regfit_spec_set_automatic_grid(host.ctx, spec, RF_MAX_GRID, 0));
    CALL(&host, regfit_plan_new_repeated_kfold(host.ctx, 10, RF_MAX_SPLITS / 10, 1, &plan));
    CALL(&host, regfit_stream_new(host.ctx, 1, RF_MAX_STREAM_FOLDS, &stream));
    regfit_stream_free(stream);
    regfit_plan_free(plan);
    regfit_spec_free(spec);
    regfit_dataset_free(dataset);
    regfit_dataset_free(largest);
    close_guest(&host);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("limits");
    add_table_test(suite, a_request_past_a_limit_is_refused_at_once, LENGTH(requests));
    add_test(suite, a_request_at_a_limit_is_accepted);
    return suite;
}
