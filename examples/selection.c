/* selection diabetes.csv
 *
 * Forward selection, on the diabetes data and then on pure noise. A search flatters its own winner,
 * and on noise it finds a model where there is none. The nested error is not fooled. */
#include "support/diabetes.h"
#include "support/support.h"

#include <stdio.h>

enum { NOISE_ROWS = 60, NOISE_COLUMNS = 300 };

typedef struct search {
    regfit_curve *trace;  /* the errors that guided the search, from no features on */
    regfit_curve *nested; /* the error of the whole search, run afresh in each training set */
} search;

static search search_forward(regfit_context *ctx, const regfit_dataset *data)
{
    regfit_spec *spec = NULL;
    regfit_plan *plan = NULL;
    search found = {NULL, NULL};
    CHECK(regfit_spec_new(ctx, REGFIT_OLS, &spec));
    CHECK(regfit_spec_set_selection(ctx, spec, REGFIT_SEARCH_FORWARD, REGFIT_CRITERION_CV));
    CHECK(regfit_spec_set_size(ctx, spec, /* at most */ 10));
    CHECK(regfit_plan_new_kfold(ctx, 10, /* seed */ 1, &plan));
    CHECK(regfit_fit_cv(ctx, spec, data, plan, NULL, &found.trace));
    CHECK(regfit_cv_error(ctx, spec, data, plan, &found.nested));
    regfit_plan_free(plan);
    regfit_spec_free(spec);
    return found;
}

static void select_among_measures(regfit_context *ctx, const char *path)
{
    static diabetes table;
    regfit_dataset *data = read_diabetes(ctx, path, &table);
    const search found = search_forward(ctx, data);
    const double *errors = regfit_curve_errors(found.trace);
    const double *frequencies = regfit_curve_feature_frequencies(found.nested);
    const size_t steps = regfit_curve_chosen(found.trace);
    const double nested_error = regfit_curve_errors(found.nested)[0];

    printf("%-8s %9s %12s\n%-8s %9.0f\n", "added", "CV error", "chosen in", "(none)", errors[0]);
    for (size_t step = 0; step < steps; step++) {
        const size_t feature = regfit_curve_order(found.trace)[step];
        printf("%-8s %9.0f %11.0f%%\n", MEASURE_NAMES[feature], errors[step + 1],
               100 * frequencies[feature]);
    }
    printf("\ndiabetes: the search reports %.0f, and the nested error is %.0f\n", errors[steps],
           nested_error);
    expect(steps < MEASURES, "the search leaves some measures out");
    expect(nested_error < 0.6 * errors[0], "what it found in the diabetes data is real");

    regfit_curve_free(found.nested);
    regfit_curve_free(found.trace);
    regfit_dataset_free(data);
}

/* y has variance 1 and owes nothing to x, so no model has a true error below 1. */
static void select_among_noise(regfit_context *ctx)
{
    static double x[NOISE_ROWS * NOISE_COLUMNS], y[NOISE_ROWS];
    uint64_t random = 1;
    for (size_t i = 0; i < NOISE_ROWS; i++) {
        for (size_t j = 0; j < NOISE_COLUMNS; j++)
            x[i * NOISE_COLUMNS + j] = gaussian(&random);
        y[i] = gaussian(&random);
    }
    regfit_dataset *data = NULL;
    CHECK(regfit_dataset_new(ctx, NOISE_ROWS, NOISE_COLUMNS, x, NOISE_COLUMNS, 1, y, &data));

    const search found = search_forward(ctx, data);
    const double own_error = regfit_curve_errors(found.trace)[regfit_curve_chosen(found.trace)];
    const double nested_error = regfit_curve_errors(found.nested)[0];
    printf("noise of variance 1: the search reports %.2f, and the nested error is %.2f\n",
           own_error, nested_error);
    expect(own_error < 0.5, "the search claims to explain most of the noise");
    expect(nested_error > 1, "the nested error shows that it explains none");

    regfit_curve_free(found.nested);
    regfit_curve_free(found.trace);
    regfit_dataset_free(data);
}

int main(int argc, char **argv)
{
    expect(argc == 2, "the one argument is the path of diabetes.csv");
    regfit_context *ctx = NULL;
    CHECK(regfit_context_new(&ctx));
    select_among_measures(ctx, argv[1]);
    select_among_noise(ctx);
    regfit_context_free(ctx);
    return 0;
}
