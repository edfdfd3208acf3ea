/* OLS with an intercept by regfit, LAPACK and GSL, for ctypes. Each function fits `repeats` times,
 * so that the cost of calling it from Python does not count.
 *
 * `design` is column-major, and its first column is all ones. Each returns 0 on success. */
#include <gsl/gsl_multifit.h>
#include <lapacke.h>
#include <math.h>
#include <regfit.h>
#include <stdlib.h>
#include <string.h>

static regfit_status fit_once(regfit_context *ctx, int rows, int columns, const double *design,
                              const double *y, double *estimates)
{
    regfit_dataset *dataset = NULL;
    regfit_spec *spec = NULL;
    regfit_model *model = NULL;
    regfit_status status =
        regfit_dataset_new(ctx, rows, columns - 1, design + rows, 1, rows, y, &dataset);
    if (status == REGFIT_OK)
        status = regfit_spec_new(ctx, REGFIT_OLS, &spec);
    if (status == REGFIT_OK)
        status = regfit_fit(ctx, spec, dataset, &model);
    if (status == REGFIT_OK) {
        estimates[0] = regfit_model_intercept(model);
        memcpy(estimates + 1, regfit_model_coefficients(model), (columns - 1) * sizeof(double));
    }
    regfit_model_free(model);
    regfit_spec_free(spec);
    regfit_dataset_free(dataset);
    return status;
}

/* Every fit makes and frees its handles. Only the context is kept, as the peers keep workspace. */
int fit_with_regfit(int rows, int columns, const double *design, const double *y, int repeats,
                    double *estimates)
{
    regfit_context *ctx = NULL;
    regfit_status status = regfit_context_new(&ctx);
    for (int repeat = 0; repeat < repeats && status == REGFIT_OK; repeat++)
        status = fit_once(ctx, rows, columns, design, y, estimates);
    regfit_context_free(ctx);
    return (int)status;
}

/* dgels overwrites its input, so each fit starts from a copy. */
int fit_with_lapack(int rows, int columns, const double *design, const double *y, int repeats,
                    double *estimates)
{
    const size_t cells = (size_t)rows * columns;
    const int work_size = 64 * columns;
    double *matrix = malloc((cells + rows + work_size) * sizeof(double));
    if (!matrix)
        return 1;
    double *solution = matrix + cells;
    int status = 0;
    for (int repeat = 0; repeat < repeats && status == 0; repeat++) {
        memcpy(matrix, design, cells * sizeof(double));
        memcpy(solution, y, rows * sizeof(double));
        status = LAPACKE_dgels_work(LAPACK_COL_MAJOR, 'N', rows, columns, 1, matrix, rows, solution,
                                    rows, solution + rows, work_size);
    }
    memcpy(estimates, solution, columns * sizeof(double));
    free(matrix);
    return status;
}

/* `estimates` is followed by as many standard errors. */
int fit_with_gsl(int rows, int columns, const double *design, const double *y, int repeats,
                 double *estimates)
{
    gsl_matrix_const_view transposed = gsl_matrix_const_view_array(design, columns, rows);
    gsl_vector_const_view response = gsl_vector_const_view_array(y, rows);
    gsl_vector_view solution = gsl_vector_view_array(estimates, columns);
    gsl_matrix *matrix = gsl_matrix_alloc(rows, columns);
    gsl_matrix *covariance = gsl_matrix_alloc(columns, columns);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(rows, columns);
    int status = gsl_matrix_transpose_memcpy(matrix, &transposed.matrix);
    double rss;
    for (int repeat = 0; repeat < repeats && status == 0; repeat++)
        status =
            gsl_multifit_linear(matrix, &response.vector, &solution.vector, covariance, &rss, work);
    for (int j = 0; j < columns; j++)
        estimates[columns + j] = sqrt(gsl_matrix_get(covariance, j, j));
    gsl_multifit_linear_free(work);
    gsl_matrix_free(covariance);
    gsl_matrix_free(matrix);
    return status;
}
