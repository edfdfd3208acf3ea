/* Learning curves of three polynomials on a noisy quadratic. A line levels off above the noise,
 * whatever the number of rows. Degree 10 gets down to the noise, but slowly. */
#include "support/support.h"

#include <stdio.h>

enum { ROWS = 2000, SIZE_COUNT = 9, TRIALS = 20 };

static const size_t SIZES[SIZE_COUNT] = {20, 30, 50, 80, 120, 200, 400, 800, 1600};
static const double NOISE_VARIANCE = 1;

static regfit_curve *learn(regfit_context *ctx, const regfit_dataset *data, size_t degree)
{
    regfit_spec *spec = NULL;
    regfit_plan *plan = NULL;
    regfit_curve *curve = NULL;
    CHECK(regfit_spec_new(ctx, REGFIT_OLS, &spec));
    CHECK(regfit_spec_set_degrees(ctx, spec, degree, degree));
    CHECK(regfit_plan_new_kfold(ctx, 5, /* seed */ 1, &plan));
    CHECK(regfit_learning_curve(ctx, spec, data, plan, SIZES, SIZE_COUNT, TRIALS, /* seed */ 1,
                                &curve));
    regfit_plan_free(plan);
    regfit_spec_free(spec);

    printf("# degree %zu\n%6s %10s %10s %10s\n", degree, "rows", "training", "test", "se");
    for (size_t k = 0; k < regfit_curve_point_count(curve); k++)
        printf("%6g %10.4g %10.4g %10.2g\n", regfit_curve_positions(curve)[k],
               regfit_curve_training_errors(curve)[k], regfit_curve_errors(curve)[k],
               regfit_curve_standard_errors(curve)[k]);
    printf("\n\n");
    return curve;
}

static void check_claims(const double *line, const double *quadratic, const double *wiggly)
{
    const size_t few = 2, many = SIZE_COUNT - 1; /* 50 rows and 1600 */
    expect(line[many] > 1.5 * NOISE_VARIANCE, "a line levels off above the noise");
    expect(quadratic[few] < 1.2 * NOISE_VARIANCE, "a quadratic nears the noise with few rows");
    expect(wiggly[few] > 1.5 * NOISE_VARIANCE, "degree 10 is far from the noise with few rows");
    expect(wiggly[many] < 1.1 * NOISE_VARIANCE, "degree 10 nears the noise with many rows");
}

int main(void)
{
    static double x[ROWS], y[ROWS];
    uint64_t random = 1;
    for (size_t i = 0; i < ROWS; i++) {
        x[i] = uniform(&random);
        y[i] = 1 + 2 * x[i] + 3 * x[i] * x[i] + gaussian(&random);
    }

    regfit_context *ctx = NULL;
    regfit_dataset *data = NULL;
    CHECK(regfit_context_new(&ctx));
    CHECK(regfit_dataset_new(ctx, ROWS, 1, x, 1, 1, y, &data));

    regfit_curve *line = learn(ctx, data, 1);
    regfit_curve *quadratic = learn(ctx, data, 2);
    regfit_curve *wiggly = learn(ctx, data, 10);
    check_claims(regfit_curve_errors(line), regfit_curve_errors(quadratic),
                 regfit_curve_errors(wiggly));

    regfit_curve_free(wiggly);
    regfit_curve_free(quadratic);
    regfit_curve_free(line);
    regfit_dataset_free(data);
    regfit_context_free(ctx);
    return 0;
}
