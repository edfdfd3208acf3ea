/* compare_models diabetes.csv
 *
 * Compares OLS, ridge and LASSO by cross-validation, on the same folds. */
#include "support/diabetes.h"
#include "support/support.h"

#include <stdio.h>

enum { METHODS = 3, FOLDS = 10 };

typedef struct result {
    regfit_model *model;
    double error, standard_error;
} result;

static result evaluate(regfit_context *ctx, regfit_method method, const regfit_dataset *data,
                       const regfit_plan *plan)
{
    regfit_spec *spec = NULL;
    regfit_model *model = NULL;
    regfit_curve *curve = NULL;

    /* The columns have different units, which a penalty must not depend on: hence standardize.
     * regfit_cv_error chooses lambda afresh in each training set, so tuning gains no advantage. */
    CHECK(regfit_spec_new(ctx, method, &spec));
    CHECK(regfit_spec_set_standardize(ctx, spec, true));
    CHECK(regfit_fit_cv(ctx, spec, data, plan, &model, NULL));
    CHECK(regfit_cv_error(ctx, spec, data, plan, &curve));

    const result found = {model, regfit_curve_errors(curve)[0],
                          regfit_curve_standard_errors(curve)[0]};
    regfit_curve_free(curve);
    regfit_spec_free(spec);
    return found;
}

static void print_row(const char *label, double ols, double ridge, double lasso)
{
    printf("%-16s %12.6g %12.6g %12.6g\n", label, ols, ridge, lasso);
}

static void print_table(const result *results)
{
    const regfit_model *ols = results[0].model;
    const regfit_model *ridge = results[1].model;
    const regfit_model *lasso = results[2].model;

    printf("%-16s %12s %12s %12s\n", "", "OLS", "ridge", "LASSO");
    print_row("lambda", regfit_model_lambda(ols), regfit_model_lambda(ridge),
              regfit_model_lambda(lasso));
    print_row("CV error", results[0].error, results[1].error, results[2].error);
    print_row("standard error", results[0].standard_error, results[1].standard_error,
              results[2].standard_error);
    printf("\n");
    print_row("intercept", regfit_model_intercept(ols), regfit_model_intercept(ridge),
              regfit_model_intercept(lasso));
    for (size_t j = 0; j < regfit_model_feature_count(ols); j++)
        print_row(regfit_model_feature_name(ols, j), regfit_model_coefficients(ols)[j],
                  regfit_model_coefficients(ridge)[j], regfit_model_coefficients(lasso)[j]);
}

int main(int argc, char **argv)
{
    expect(argc == 2, "the one argument is the path of diabetes.csv");
    regfit_context *ctx = NULL;
    regfit_plan *plan = NULL;
    CHECK(regfit_context_new(&ctx));
    CHECK(regfit_plan_new_kfold(ctx, FOLDS, /* seed */ 1, &plan));
    static diabetes table;
    regfit_dataset *data = read_diabetes(ctx, argv[1], &table);

    const result results[METHODS] = {evaluate(ctx, REGFIT_OLS, data, plan),
                                     evaluate(ctx, REGFIT_RIDGE, data, plan),
                                     evaluate(ctx, REGFIT_LASSO, data, plan)};

    printf("libregfit %s with %s kernels\n", regfit_version(), regfit_kernel_name());
    printf("%d patients, %d folds. Errors are mean squared, and nested where lambda is chosen.\n\n",
           PATIENTS, FOLDS);
    print_table(results);

    /* With 44 rows for each feature, OLS has little variance for a penalty to remove. */
    for (size_t m = 0; m < METHODS; m++) {
        expect(results[m].error < 3300, "each model beats by far the 5930 of predicting the mean");
        expect(results[m].error > results[0].error - results[0].standard_error,
               "no penalty beats OLS by a standard error");
        regfit_model_free(results[m].model);
    }
    regfit_dataset_free(data);
    regfit_plan_free(plan);
    regfit_context_free(ctx);
    return 0;
}
