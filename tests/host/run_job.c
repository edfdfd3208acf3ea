#include "workload.h"

#include <stdlib.h>

/* Room for the longest array that a call writes. */
static double *new_results(const workload *work)
{
    const size_t parameters = work->columns + 1;
    const size_t covariances = work->action == INFERENCE ? parameters * parameters : 0;
    return new_buffer((2 * work->rows + covariances) * sizeof(double));
}

static void use_model(guest *g, const job *j, regfit_model *model)
{
    const workload *work = j->in->work;
    double *results = new_results(work);
    results[0] = regfit_model_intercept(model);
    results[1] = regfit_model_lambda(model);
    CALL(g, regfit_model_predict_row(g->ctx, model, j->in->x, work->columns, &results[2]));
    digest_values(g, results, 3);
    digest_values(g, regfit_model_coefficients(model), regfit_model_feature_count(model));
    if (work->storage != STREAMED) {
        CALL(g, regfit_model_predict(g->ctx, model, j->dataset, results));
        double *scores = results + work->rows;
        CALL(g, regfit_model_score(g->ctx, model, j->dataset, scores, scores + 1, scores + 2));
        digest_values(g, results, work->rows + 3);
    }
    free(results);
    regfit_model_free(model);
}

static void use_curve(guest *g, regfit_curve *curve)
{
    const size_t points = regfit_curve_point_count(curve);
    EXPECT(points > 0, "the curve is empty");
    digest_values(g, regfit_curve_positions(curve), points);
    digest_values(g, regfit_curve_errors(curve), points);
    digest_values(g, regfit_curve_standard_errors(curve), points);
    digest_values(g, regfit_curve_training_errors(curve), points);
    digest_values(g, regfit_curve_split_errors(curve), points * regfit_curve_split_count(curve));
    digest_values(g, regfit_curve_feature_frequencies(curve), regfit_curve_feature_count(curve));
    regfit_curve_free(curve);
}

static void infer(guest *g, const job *j, const regfit_model *model)
{
    const size_t rows = j->in->work->rows, parameters = j->in->work->columns + 1;
    double *first = new_results(j->in->work), *second = first + rows;
    CALL(g, regfit_model_coefficient_tests(g->ctx, model, first, NULL, second));
    digest_values(g, first, 2 * rows);
    CALL(g, regfit_model_coefficient_intervals(g->ctx, model, 0.9, first, second));
    digest_values(g, first, 2 * rows);
    CALL(g, regfit_model_covariance(g->ctx, model, first));
    digest_values(g, first, parameters * parameters);
    CALL(g, regfit_model_leverage(g->ctx, model, j->dataset, first));
    digest_values(g, first, rows);
    CALL(g, regfit_model_predict_intervals(g->ctx, model, j->dataset, REGFIT_INTERVAL_PREDICTION,
                                           0.9, first, second));
    digest_values(g, first, 2 * rows);
    free(first);
}

static regfit_model *save_and_load(guest *g, const regfit_model *model)
{
    static const char note[] = "the caller's own";
    size_t size = 0;
    CALL(g, regfit_model_save(g->ctx, model, note, sizeof note, NULL, 0, &size));
    void *bytes = new_buffer(size);
    CALL(g, regfit_model_save(g->ctx, model, note, sizeof note, bytes, size, &size));
    digest_bytes(g, bytes, size);
    regfit_model *loaded;
    MAKE(g, loaded, regfit_model_load(g->ctx, bytes, size, &loaded));
    free(bytes);
    return loaded;
}

static void run_fit(guest *g, const job *j)
{
    const action action = j->in->work->action;
    regfit_model *model;
    MAKE(g, model, regfit_fit(g->ctx, j->spec, j->dataset, &model));
    if (action == INFERENCE)
        infer(g, j, model);
    if (action == INFERENCE || action == SAVE)
        use_model(g, j, save_and_load(g, model));
    use_model(g, j, model);
}

static void run_path(guest *g, const job *j)
{
    regfit_path *path;
    MAKE(g, path, regfit_fit_path(g->ctx, j->spec, j->dataset, &path));
    const size_t points = regfit_path_point_count(path);
    digest_values(g, regfit_path_intercepts(path), points);
    digest_values(g, regfit_path_gcv(path), points);
    digest_values(g, regfit_path_shrinkage(path), points);
    digest_values(g, regfit_path_coefficients(path), points * regfit_path_feature_count(path));
    regfit_path_free(path);
}

static regfit_status fit_cv(guest *g, const job *j, regfit_model **model, regfit_curve **curve)
{
    *model = (void *)g;
    const regfit_status status = regfit_fit_cv(g->ctx, j->spec, j->dataset, j->plan, model, curve);
    EXPECT(status == REGFIT_OK || !*model, "regfit_fit_cv failed and left a model");
    return status;
}

void run_job(guest *g, const job *j)
{
    regfit_model *model;
    regfit_curve *curve;
    switch (j->in->work->action) {
    case FIT_CV:
        MAKE(g, curve, fit_cv(g, j, &model, &curve));
        use_model(g, j, model);
        use_curve(g, curve);
        break;
    case CV_ERROR:
        MAKE(g, curve, regfit_cv_error(g->ctx, j->spec, j->dataset, j->plan, &curve));
        use_curve(g, curve);
        break;
    case LEARNING_CURVE:
        MAKE(g, curve,
             regfit_learning_curve(g->ctx, j->spec, j->dataset, j->plan, NULL, 3, 2, 1, &curve));
        use_curve(g, curve);
        break;
    case PATH:
        run_path(g, j);
        break;
    default:
        run_fit(g, j);
    }
}

uint64_t run_and_close(guest *g, const inputs *in)
{
    job j = open_job(g, in);
    run_job(g, &j);
    close_job(&j);
    close_guest(g);
    return g->digest;
}

uint64_t undisturbed_digest(const inputs *in, size_t threads)
{
    guest g;
    open_guest(&g, threads);
    return run_and_close(&g, in);
}
