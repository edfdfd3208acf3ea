/* R CMD SHLIB fit_cv.c -lregfit
 *
 * regfit_fit_cv for R's .Call. R stores a matrix by columns, so its strides are 1 and nrow. */
#include <regfit.h>

#define R_NO_REMAP
#include <R.h>
#include <Rinternals.h>
#include <string.h>

typedef struct handles {
    regfit_context *ctx;
    regfit_dataset *data;
    regfit_spec *spec;
    regfit_plan *plan;
    regfit_model *model;
    regfit_curve *curve;
} handles;

typedef struct call {
    SEXP x, y, method, scale, lambdas, folds;
    handles owned;
} call;

static void release(void *owned)
{
    const handles *h = owned;
    regfit_curve_free(h->curve);
    regfit_model_free(h->model);
    regfit_plan_free(h->plan);
    regfit_spec_free(h->spec);
    regfit_dataset_free(h->data);
    regfit_context_free(h->ctx);
}

static void check(const handles *h, regfit_status status)
{
    if (status != REGFIT_OK)
        Rf_error("%s", regfit_context_message(h->ctx));
}

static SEXP numeric_vector(const double *values, size_t count)
{
    SEXP vector = Rf_allocVector(REALSXP, (R_xlen_t)count);
    memcpy(REAL(vector), values, count * sizeof *values);
    return vector;
}

static SEXP results(const regfit_model *model, const regfit_curve *curve)
{
    const char *names[] = {"lambda", "intercept", "beta", "errors", "standard_errors", ""};
    const size_t features = regfit_model_feature_count(model);
    const size_t points = regfit_curve_point_count(curve);
    SEXP list = PROTECT(Rf_mkNamed(VECSXP, names));
    SET_VECTOR_ELT(list, 0, Rf_ScalarReal(regfit_model_lambda(model)));
    SET_VECTOR_ELT(list, 1, Rf_ScalarReal(regfit_model_intercept(model)));
    SET_VECTOR_ELT(list, 2, numeric_vector(regfit_model_coefficients(model), features));
    SET_VECTOR_ELT(list, 3, numeric_vector(regfit_curve_errors(curve), points));
    SET_VECTOR_ELT(list, 4, numeric_vector(regfit_curve_standard_errors(curve), points));
    UNPROTECT(1);
    return list;
}

static SEXP run(void *arguments)
{
    call *c = arguments;
    handles *h = &c->owned;
    const int rows = Rf_nrows(c->x), columns = Rf_ncols(c->x);
    if (Rf_length(c->y) != rows || Rf_length(c->folds) != rows)
        Rf_error("y and folds must have one value for each row of x");

    int64_t *fold_ids = (int64_t *)R_alloc(rows, sizeof *fold_ids); /* R's integers are 32-bit */
    for (int i = 0; i < rows; i++)
        fold_ids[i] = INTEGER(c->folds)[i];

    check(h, regfit_context_new(&h->ctx));
    check(h, regfit_dataset_new(h->ctx, rows, columns, REAL(c->x), 1, rows, REAL(c->y), &h->data));
    check(h, regfit_spec_new(h->ctx, Rf_asInteger(c->method), &h->spec));
    check(h, regfit_spec_set_standardize(h->ctx, h->spec, 1)); /* as glmnet does by default */
    check(h, regfit_spec_set_lambda_scale(h->ctx, h->spec, Rf_asInteger(c->scale)));
    check(h, regfit_spec_set_grid(h->ctx, h->spec, REAL(c->lambdas), Rf_length(c->lambdas)));
    check(h, regfit_plan_new_fold_ids(h->ctx, fold_ids, rows, &h->plan));
    check(h, regfit_fit_cv(h->ctx, h->spec, h->data, h->plan, &h->model, &h->curve));
    return results(h->model, h->curve);
}

/* An error in R is a longjmp, so the handles are freed by a cleanup that runs either way. */
SEXP fit_cv(SEXP x, SEXP y, SEXP method, SEXP scale, SEXP lambdas, SEXP folds)
{
    call c = {x, y, method, scale, lambdas, folds, {NULL}};
    return R_ExecWithCleanup(run, &c, release, &c.owned);
}
