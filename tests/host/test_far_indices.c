/* Small problems scattered over more than 2^32 elements, of which only a few pages are touched. */
#include "support/harness.h"
#include "support/problem.h"

#include <regfit.h>
#include <sys/mman.h>

#define SPAN ((ptrdiff_t)3 << 31)

typedef struct spread {
    size_t rows, columns;
    ptrdiff_t row_stride, column_stride;
} spread;

/* In some the stride itself is past 2^31, and in others only its multiples are. */
static const spread spreads[] = {
    {40, 3, SPAN / 40, 1},  {40, 3, -SPAN / 40, 1},    {40, 2, 1, SPAN - 40},
    {40, 8, 1, SPAN / 8},   {40, 8, -1, -SPAN / 8},    {12, 30, 1, SPAN / 30},
    {12, 30, SPAN / 12, 1}, {12, 30, SPAN / 12, 4096}, {12, 2, 1, -(SPAN - 40)},
};

static void unmap(void *pages)
{
    munmap(pages, SPAN * sizeof(double));
}

static const double *scatter(const problem *data, const spread *far)
{
    double *x = mmap(NULL, SPAN * sizeof *x, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    EXPECT(x != MAP_FAILED, "no room for 48 GiB of addresses");
    release_later(unmap, x);
    (void)madvise(x, SPAN * sizeof *x, MADV_NOHUGEPAGE);
    if (far->row_stride < 0)
        x -= far->row_stride * (ptrdiff_t)(far->rows - 1);
    if (far->column_stride < 0)
        x -= far->column_stride * (ptrdiff_t)(far->columns - 1);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)far->rows; i++)
        for (ptrdiff_t j = 0; j < (ptrdiff_t)far->columns; j++)
            x[i * far->row_stride + j * far->column_stride] = *cell(data, (size_t)i, (size_t)j);
    return x;
}

static const double *tuned_predictions(const double *x, const spread *shape, const double *y,
                                       regfit_method method, bool leave_one_out)
{
    regfit_context *ctx = NULL;
    regfit_dataset *dataset = NULL;
    regfit_spec *spec = NULL;
    regfit_plan *plan = NULL;
    regfit_model *model = NULL;
    regfit_curve *curve = NULL;
    double *results = test_allocate(shape->rows + 1, sizeof *results);
    const bool failed = regfit_context_new(&ctx)
                        || regfit_dataset_new(ctx, shape->rows, shape->columns, x,
                                              shape->row_stride, shape->column_stride, y, &dataset)
                        || regfit_spec_new(ctx, method, &spec)
                        || (leave_one_out ? regfit_plan_new_leave_one_out(ctx, &plan)
                                          : regfit_plan_new_kfold(ctx, 4, 1, &plan))
                        || regfit_fit_cv(ctx, spec, dataset, plan, &model, &curve)
                        || regfit_model_predict(ctx, model, dataset, results);
    EXPECT(!failed, "%s", regfit_context_message(ctx));
    results[shape->rows] = regfit_curve_errors(curve)[regfit_curve_chosen(curve)];
    regfit_curve_free(curve);
    regfit_model_free(model);
    regfit_plan_free(plan);
    regfit_spec_free(spec);
    regfit_dataset_free(dataset);
    regfit_context_free(ctx);
    return results;
}

START_TEST(far_elements_give_what_near_ones_do)
{
    const spread *far = &spreads[_i];
    const spread near = {far->rows, far->columns, (ptrdiff_t)far->columns, 1};
    generator random = {(uint64_t)_i};
    const problem data = random_problem(&random, far->rows, far->columns);
    const double *x = scatter(&data, far);

    for (regfit_method method = REGFIT_OLS; method <= REGFIT_ELASTIC_NET; method++) {
        for (int loo = 0; loo < 2; loo++) {
            const double *expected = tuned_predictions(data.x, &near, data.y, method, loo);
            const double *actual = tuned_predictions(x, far, data.y, method, loo);
            for (size_t i = 0; i <= far->rows; i++)
                ck_assert_double_eq_tol(actual[i], expected[i], 1e-8);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("far indices");
    add_table_test(suite, far_elements_give_what_near_ones_do, LENGTH(spreads));
    return suite;
}
