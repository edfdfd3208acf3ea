/* paths diabetes.csv
 *
 * Coefficients as lambda falls. Ridge shrinks them all and drops none; LASSO starts from none and
 * lets them in one at a time. */
#include "support/diabetes.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>

enum { POINTS = 40, BMI = 2 };

static regfit_path *fit_path(regfit_context *ctx, regfit_method method, const regfit_dataset *data)
{
    regfit_spec *spec = NULL;
    regfit_path *path = NULL;
    CHECK(regfit_spec_new(ctx, method, &spec));
    CHECK(regfit_spec_set_standardize(ctx, spec, true));
    CHECK(regfit_spec_set_automatic_grid(ctx, spec, POINTS, /* the default range */ 0));
    CHECK(regfit_fit_path(ctx, spec, data, &path));
    regfit_spec_free(spec);
    return path;
}

static const double *coefficients_at(const regfit_path *path, size_t point)
{
    return regfit_path_coefficients(path) + point * regfit_path_feature_count(path);
}

static size_t nonzeros_at(const regfit_path *path, size_t point)
{
    size_t count = 0;
    for (size_t j = 0; j < MEASURES; j++)
        count += coefficients_at(path, point)[j] != 0;
    return count;
}

static double column_sd(const diabetes *table, size_t column)
{
    double mean = 0, variance = 0;
    for (size_t i = 0; i < PATIENTS; i++)
        mean += table->x[i * MEASURES + column] / PATIENTS;
    for (size_t i = 0; i < PATIENTS; i++)
        variance += pow(table->x[i * MEASURES + column] - mean, 2) / PATIENTS;
    return sqrt(variance);
}

/* Coefficients come in the caller's units. Times its column's SD, each compares with the others. */
static void print_path(const regfit_path *path, const char *axis_name, const double *axis,
                       const diabetes *table)
{
    printf("%10s %9s", "lambda", axis_name);
    for (size_t j = 0; j < MEASURES; j++)
        printf(" %7s", MEASURE_NAMES[j]);
    for (size_t k = 0; k < regfit_path_point_count(path); k++) {
        printf("\n%10.4g %9.4f", regfit_path_lambdas(path)[k], axis[k]);
        for (size_t j = 0; j < MEASURES; j++)
            printf(" %7.2f", coefficients_at(path, k)[j] * column_sd(table, j));
    }
    printf("\n\n\n");
}

int main(int argc, char **argv)
{
    expect(argc == 2, "the one argument is the path of diabetes.csv");
    regfit_context *ctx = NULL;
    CHECK(regfit_context_new(&ctx));
    static diabetes table;
    regfit_dataset *data = read_diabetes(ctx, argv[1], &table);

    regfit_path *ridge = fit_path(ctx, REGFIT_RIDGE, data);
    printf("# ridge\n");
    print_path(ridge, "df", regfit_path_degrees_of_freedom(ridge), &table);
    for (size_t k = 0; k < POINTS; k++)
        expect(nonzeros_at(ridge, k) == MEASURES, "ridge drops no feature");

    regfit_path *lasso = fit_path(ctx, REGFIT_LASSO, data);
    printf("# lasso\n");
    print_path(lasso, "shrinkage", regfit_path_shrinkage(lasso), &table);
    expect(nonzeros_at(lasso, 0) == 0, "LASSO starts with no feature");
    expect(nonzeros_at(lasso, 1) <= 2 && coefficients_at(lasso, 1)[BMI] > 0,
           "bmi is among the first two to enter");
    expect(nonzeros_at(lasso, POINTS - 1) == MEASURES, "LASSO ends with every feature");

    regfit_path_free(lasso);
    regfit_path_free(ridge);
    regfit_dataset_free(data);
    regfit_context_free(ctx);
    return 0;
}
