/* Polynomials through 15 noisy points of a sine. Training error falls with every degree, while the
 * error on rows held out turns back up. A ridge penalty makes the highest degree usable again. */
#include "support/support.h"

#include <math.h>
#include <stdio.h>

enum { ROWS = 15, FRESH_ROWS = 5000, HIGHEST_DEGREE = 12 };

static const double NOISE_SD = 0.3;

/* Fills x and y with evenly spaced points of the sine, and returns a view of them. */
static regfit_dataset *sample(regfit_context *ctx, size_t rows, uint64_t seed, double *x, double *y)
{
    for (size_t i = 0; i < rows; i++) {
        x[i] = 2 * ((double)i + 0.5) / (double)rows - 1;
        y[i] = sin(3 * x[i]) + NOISE_SD * gaussian(&seed);
    }
    regfit_dataset *data = NULL;
    CHECK(regfit_dataset_new(ctx, rows, 1, x, 1, 1, y, &data));
    return data;
}

/* Leave-one-out chooses whatever is open: the degree if there is a range, and lambda for ridge. */
static regfit_model *fit(regfit_context *ctx, const regfit_dataset *data, regfit_method method,
                         size_t lowest_degree, regfit_curve **curve)
{
    regfit_spec *spec = NULL;
    regfit_plan *plan = NULL;
    regfit_model *model = NULL;
    CHECK(regfit_spec_new(ctx, method, &spec));
    CHECK(regfit_spec_set_degrees(ctx, spec, lowest_degree, HIGHEST_DEGREE));
    CHECK(regfit_plan_new_leave_one_out(ctx, &plan));
    CHECK(regfit_fit_cv(ctx, spec, data, plan, &model, curve));
    regfit_plan_free(plan);
    regfit_spec_free(spec);
    return model;
}

static void report_degrees(const regfit_curve *curve)
{
    const double *training = regfit_curve_training_errors(curve);
    const double *held_out = regfit_curve_errors(curve);
    const size_t chosen = regfit_curve_chosen(curve);

    printf("# errors\n%6s %10s %10s\n", "degree", "training", "held-out");
    for (size_t degree = 0; degree <= HIGHEST_DEGREE; degree++) {
        printf("%6zu %10.4f %10.4f%s\n", degree, training[degree], held_out[degree],
               degree == chosen ? "  chosen" : "");
        expect(degree == 0 || training[degree] <= training[degree - 1],
               "training error falls with every degree");
    }
    printf("\n\n");
    expect(held_out[HIGHEST_DEGREE] > 2 * held_out[chosen], "held-out error turns back up");
}

/* Prints a model, and returns its error on rows that it has not seen. */
static double report_model(regfit_context *ctx, const char *name, const regfit_model *model,
                           const regfit_dataset *fresh)
{
    double error = 0;
    CHECK(regfit_model_score(ctx, model, fresh, &error, NULL, NULL));
    printf("# %s\n# degree %zu, lambda %.3g, error on fresh rows %.3f\n", name,
           regfit_model_degree(model), regfit_model_lambda(model), error);
    printf("%6s %12s\n%6d %12.4f\n", "power", "coefficient", 0, regfit_model_intercept(model));
    for (size_t j = 0; j < regfit_model_feature_count(model); j++)
        printf("%6zu %12.4f\n", regfit_model_exponent(model, j, 0),
               regfit_model_coefficients(model)[j]);
    printf("\n\n");
    return error;
}

int main(void)
{
    regfit_context *ctx = NULL;
    CHECK(regfit_context_new(&ctx));
    static double x[ROWS], y[ROWS], fresh_x[FRESH_ROWS], fresh_y[FRESH_ROWS];
    regfit_dataset *data = sample(ctx, ROWS, /* seed */ 5, x, y);
    regfit_dataset *fresh = sample(ctx, FRESH_ROWS, /* seed */ 2, fresh_x, fresh_y);

    printf("# data\n%6s %10s\n", "x", "y");
    for (size_t i = 0; i < ROWS; i++)
        printf("%6.3f %10.4f\n", x[i], y[i]);
    printf("\n\n");

    regfit_curve *degrees = NULL;
    regfit_model *chosen = fit(ctx, data, REGFIT_OLS, 0, &degrees);
    regfit_model *overfit = fit(ctx, data, REGFIT_OLS, HIGHEST_DEGREE, NULL);
    regfit_model *ridge = fit(ctx, data, REGFIT_RIDGE, HIGHEST_DEGREE, NULL);

    report_degrees(degrees);
    const double chosen_error = report_model(ctx, "chosen", chosen, fresh);
    const double overfit_error = report_model(ctx, "overfit", overfit, fresh);
    const double ridge_error = report_model(ctx, "ridge", ridge, fresh);
    expect(chosen_error < overfit_error / 2, "the chosen degree does far better on fresh rows");
    expect(ridge_error < overfit_error / 2, "so does ridge at the highest degree");

    regfit_model_free(ridge);
    regfit_model_free(overfit);
    regfit_model_free(chosen);
    regfit_curve_free(degrees);
    regfit_dataset_free(fresh);
    regfit_dataset_free(data);
    regfit_context_free(ctx);
    return 0;
}
