/* Where the library's memory comes from, and what happens when there is none. */
#include "workload.h"

enum { THREADS = 3 };

/* The linker sends the library's calls of malloc and calloc through here. */
static atomic_size_t malloc_calls;
static atomic_bool malloc_fails;
void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_malloc(size_t size)
{
    malloc_calls++;
    return malloc_fails ? NULL : __real_malloc(size);
}

void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size)
{
    malloc_calls++;
    return malloc_fails ? NULL : __real_calloc(count, size);
}

START_TEST(any_allocation_may_fail)
{
    const inputs in = make_inputs(&workloads[_i]);
    const uint64_t expected = undisturbed_digest(&in, THREADS);
    for (size_t n = 1;; n++) {
        guest g;
        open_guest(&g, THREADS);
        g.excused = REGFIT_ERROR_MEMORY;
        g.memory.refuse_request = n;
        EXPECT(run_and_close(&g, &in) == expected, "%s: refusing request %zu changed the results",
               in.work->name, n);
        if (g.memory.requests < n) {
            EXPECT(n > 1, "%s never used the allocator", in.work->name);
            return;
        }
        EXPECT(g.failures == 1, "%s: %zu calls failed for one refusal", in.work->name, g.failures);
    }
}
END_TEST

START_TEST(a_context_may_fail_to_be_made)
{
    regfit_context *ctx = (void *)&ctx;
    malloc_fails = true;
    const regfit_status status = regfit_context_new(&ctx);
    malloc_fails = false;
    ck_assert_int_eq(status, REGFIT_ERROR_MEMORY);
    ck_assert_ptr_null(ctx);
}
END_TEST

START_TEST(all_memory_comes_from_the_allocator)
{
    const inputs in = make_inputs(&workloads[_i]);
    guest g;
    open_guest(&g, THREADS);
    malloc_calls = 0;
    run_and_close(&g, &in);
    EXPECT(malloc_calls == 0, "%s called malloc", in.work->name);
}
END_TEST

START_TEST(a_refused_setter_keeps_the_old_setting)
{
    const workload work = {"", 48, 5, REGFIT_ELASTIC_NET, FIT_CV, .constrained = true};
    const inputs in = make_inputs(&work);
    const double other[] = {0.5, 0.4, 0.3, 0.2, 0.1};
    guest g;
    open_guest(&g, 1);
    job j = open_job(&g, &in);
    g.memory.refuse_above = 1;
    const regfit_status statuses[] = {
        regfit_spec_set_grid(g.ctx, j.spec, other, LENGTH(other)),
        regfit_spec_set_l1_ratios(g.ctx, j.spec, other, LENGTH(other)),
        regfit_spec_set_penalty_factors(g.ctx, j.spec, other, LENGTH(other)),
        regfit_spec_set_bounds(g.ctx, j.spec, other, other, LENGTH(other)),
        regfit_spec_set_tuning_plan(g.ctx, j.spec, j.plan),
        regfit_dataset_set_names(g.ctx, j.dataset, in.names),
    };
    g.memory.refuse_above = 0;
    for (size_t k = 0; k < LENGTH(statuses); k++)
        EXPECT(statuses[k] == REGFIT_ERROR_MEMORY, "setter %zu gave status %d", k, statuses[k]);
    run_job(&g, &j);
    close_job(&j);
    close_guest(&g);
    ck_assert_uint_eq(g.digest, undisturbed_digest(&in, 1));
}
END_TEST

/* Counts the blocks that a call allocates and does not hand over as part of its results. */
static size_t scratch_requests(guest *g, const job *j)
{
    const size_t requests = g->memory.requests;
    regfit_model *model = NULL;
    regfit_curve *curve = NULL;
    regfit_path *path = NULL;
    const action action = j->in->work->action;
    if (action == FIT_CV)
        CALL(g, regfit_fit_cv(g->ctx, j->spec, j->dataset, j->plan, &model, &curve));
    else if (action == CV_ERROR || action == LEARNING_CURVE)
        CALL(g, regfit_cv_error(g->ctx, j->spec, j->dataset, j->plan, &curve));
    else if (action == PATH)
        CALL(g, regfit_fit_path(g->ctx, j->spec, j->dataset, &path));
    else
        CALL(g, regfit_fit(g->ctx, j->spec, j->dataset, &model));

    const size_t with_results = g->memory.live_blocks;
    regfit_model_free(model);
    regfit_curve_free(curve);
    regfit_path_free(path);
    return g->memory.requests - requests - (with_results - g->memory.live_blocks);
}

START_TEST(a_warm_context_allocates_only_results)
{
    const inputs in = make_inputs(&workloads[large_workload_count + _i]);
    guest g;
    open_guest(&g, THREADS);
    job j = open_job(&g, &in);
    scratch_requests(&g, &j);
    const size_t warm = scratch_requests(&g, &j);
    EXPECT(warm == 0, "%s allocated scratch %zu times on its second run", in.work->name, warm);
    close_job(&j);
    close_guest(&g);
}
END_TEST

START_TEST(predicting_a_row_allocates_nothing)
{
    const workload work = {"", 200, 3, REGFIT_OLS, .degree = 1 + 3 * _i};
    const inputs in = make_inputs(&work);
    guest g, cold;
    open_guest(&g, 1);
    job j = open_job(&g, &in);
    regfit_model *model;
    MAKE(&g, model, regfit_fit(g.ctx, j.spec, j.dataset, &model));

    open_guest(&cold, 1);
    const size_t requests = g.memory.requests + cold.memory.requests;
    malloc_calls = 0;
    double with_context = 0, without = 1;
    CALL(&cold, regfit_model_predict_row(cold.ctx, model, in.x, work.columns, &with_context));
    CALL(&cold, regfit_model_predict_row(NULL, model, in.x, work.columns, &without));
    EXPECT(malloc_calls == 0, "malloc was called");
    ck_assert_uint_eq(g.memory.requests + cold.memory.requests, requests);
    ck_assert_double_eq(with_context, without);

    regfit_model_free(model);
    close_job(&j);
    close_guest(&cold);
    close_guest(&g);
}
END_TEST

START_TEST(handles_outlive_their_context_and_go_back_to_its_allocator)
{
    const inputs in = make_inputs(&workloads[large_workload_count + _i]);
    guest maker, user;
    open_guest(&maker, 1);
    job j = open_job(&maker, &in);
    regfit_context_free(maker.ctx);
    maker.ctx = NULL;

    open_guest(&user, 1);
    user.digest = maker.digest;
    run_job(&user, &j);
    close_guest(&user);
    ck_assert_uint_gt(maker.memory.live_blocks, 0);
    close_job(&j);
    close_guest(&maker);
    ck_assert_uint_eq(user.digest, undisturbed_digest(&in, 1));
}
END_TEST

Suite *test_suite(void)
{
    const size_t small_count = workload_count - large_workload_count;
    Suite *suite = suite_create("memory");
    add_table_test(suite, any_allocation_may_fail, workload_count);
    add_test(suite, a_context_may_fail_to_be_made);
    add_table_test(suite, all_memory_comes_from_the_allocator, workload_count);
    add_test(suite, a_refused_setter_keeps_the_old_setting);
    add_table_test(suite, a_warm_context_allocates_only_results, small_count);
    add_table_test(suite, predicting_a_row_allocates_nothing, 2);
    add_table_test(suite, handles_outlive_their_context_and_go_back_to_its_allocator, small_count);
    return suite;
}
