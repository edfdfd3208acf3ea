/* Coefficients along a grid. */
#include "model/fit.h"
#include "solvers/tableau.h"

struct regfit_path {
    size_t points, features;
    double *lambdas, *intercepts, *coefficients, *training_errors, *kkt_residuals;
    double *degrees_of_freedom, *gcv, *shrinkage;
};

static const rf_demand WITH_STATISTICS = {.amplification = RF_ERROR_AMPLIFICATION,
                                          .statistics = true};

static double count_free(const rf_problem *problem, const rf_fits *fits, size_t k)
{
    const rf_objective *objective = &problem->objective;
    size_t count = 0;
    for (size_t j = 0; j < fits->features; j++) {
        const double beta = rf_row(fits->coefficients, j).hi[k];
        count +=
            beta != 0.0
            && (!objective->lower || (beta > objective->lower[j] && beta < objective->upper[j]));
    }
    return (double)count;
}

static void add_degrees_of_freedom(rf_call *call, const rf_problem *problem, rf_fits *fits,
                                   regfit_path *path)
{
    for (size_t k = 0; k < path->points; k++) {
        if (problem->objective.l1_ratio == 1.0 && isnan(fits->degrees_of_freedom[k]))
            fits->degrees_of_freedom[k] = count_free(problem, fits, k);
        if (isnan(fits->degrees_of_freedom[k]))
            return;
    }
    path->degrees_of_freedom = fits->degrees_of_freedom;
    path->gcv = RF_NEW(call, double, path->points);
    for (size_t k = 0; k < path->points; k++) {
        const double left =
            1.0 - (fits->degrees_of_freedom[k] + problem->objective.intercept) / (double)fits->rows;
        path->gcv[k] = left > 0.0 ? path->training_errors[k] / (left * left) : INFINITY;
    }
}

/* The l1 norm of the unpenalised fit, where that is unique. */
static regfit_status unpenalised_norm(rf_call *call, rf_problem *problem, const rf_penalty *penalty,
                                      const double *squares, double *norm)
{
    const double zero = 0.0;
    size_t varying = 0;
    for (size_t j = 0; j < problem->design.features; j++)
        varying += squares[j] > 0.0;
    rf_fits fit;
    RF_TRY(rf_solve(call, problem, (rf_lambdas){&zero, 1},
                    (rf_demand){.amplification = RF_ERROR_AMPLIFICATION}, &fit));
    if (problem->objective.lower || fit.ranks[0] == varying)
        rf_l1_norms(problem, penalty, &fit, norm);
    return REGFIT_OK;
}

static regfit_status add_shrinkage(rf_call *call, rf_problem *problem, const rf_fits *fits,
                                   regfit_path *path)
{
    rf_outlook outlook = {.penalty = rf_penalty_reserve(call, fits->features)};
    const bool is_tall = fits->features < fits->rows
                         && rf_problem_route(problem, problem->rows.count, 1.0) == RF_ROUTE_GRAM;
    if (is_tall || problem->objective.standardize)
        RF_TRY(rf_problem_outlook(call, problem, false, NULL, &outlook));
    else
        rf_penalty_set(&outlook.penalty, &problem->objective, NULL, fits->features, fits->weight);
    path->shrinkage = RF_NEW(call, double, path->points);
    rf_l1_norms(problem, &outlook.penalty, fits, path->shrinkage);
    double whole = path->shrinkage[path->points - 1];
    if (is_tall)
        RF_TRY(unpenalised_norm(call, problem, &outlook.penalty, outlook.squares, &whole));
    for (size_t k = 0; k < path->points; k++)
        path->shrinkage[k] = whole > 0.0 ? path->shrinkage[k] / whole : 0.0;
    return REGFIT_OK;
}

static regfit_status add_coefficients(rf_call *call, const rf_design *design, const rf_fits *fits,
                                      regfit_path *path)
{
    const size_t features = path->features;
    path->intercepts = fits->intercepts.hi;
    path->coefficients = RF_NEW(call, double, path->points *features);
    if (!design->basis.scale) {
        const rf_mat row_by_row = rf_mat_reserve(call, RF_LANES, features, false);
        for (size_t first = 0; first < path->points; first += RF_LANES) {
            const size_t count = rf_min(RF_LANES, path->points - first);
            rf_transpose(call, row_by_row, rf_corner(fits->coefficients, 0, first), count,
                         features);
            for (size_t k = 0; k < count; k++)
                memcpy(path->coefficients + (first + k) * features, rf_row(row_by_row, k).hi,
                       features * sizeof(double));
        }
        return REGFIT_OK;
    }
    rf_dd *in_basis = RF_NEW(call, rf_dd, features + 1), *raw = RF_NEW(call, rf_dd, features + 1);
    path->intercepts = RF_NEW(call, double, path->points);
    for (size_t k = 0; k < path->points; k++) {
        RF_TRY(rf_fit_coefficients(call->ctx, design, fits, k, in_basis, raw));
        path->intercepts[k] = raw[0].hi;
        for (size_t j = 0; j < features; j++)
            path->coefficients[k * features + j] = raw[j + 1].hi;
    }
    return REGFIT_OK;
}

static regfit_status publish(regfit_context *ctx, const regfit_path *p, regfit_path **path)
{
    const rf_member members[] = {RF_MEMBER(p, lambdas, p->points),
                                 RF_MEMBER(p, intercepts, p->points),
                                 RF_MEMBER(p, coefficients, p->points * p->features),
                                 RF_MEMBER(p, training_errors, p->points),
                                 RF_MEMBER(p, kkt_residuals, p->points),
                                 RF_MEMBER(p, degrees_of_freedom, p->points),
                                 RF_MEMBER(p, gcv, p->points),
                                 RF_MEMBER(p, shrinkage, p->points)};
    *path = rf_handle_copy(ctx, p, sizeof *p, members, RF_COUNT(members));
    return rf_handle_status(*path);
}

static regfit_status fit_path(rf_call *call, const regfit_spec *spec, const regfit_dataset *dataset,
                              regfit_path **path)
{
    rf_design inputs;
    RF_TRY(rf_prepare(call, spec, dataset, &inputs));
    if (spec->search != REGFIT_SEARCH_NONE || spec->l1_ratios
        || spec->lowest_degree < spec->highest_degree)
        return RF_INVALID(call->ctx,
                          "a path needs a spec with one degree, one l1 ratio and no selection");
    rf_problem problem;
    rf_lambdas lambdas;
    rf_fits fits;
    RF_TRY(rf_spec_problem(call, spec, &inputs, rf_all_rows(dataset), &problem));
    RF_TRY(rf_spec_lambdas(call, spec, &problem, &lambdas));
    RF_TRY(rf_solve(call, &problem, lambdas, WITH_STATISTICS, &fits));

    regfit_path made = {.points = lambdas.count,
                        .features = fits.features,
                        .lambdas = RF_NEW(call, double, lambdas.count),
                        .training_errors = fits.rss,
                        .kkt_residuals = fits.kkt_residuals};
    for (size_t k = 0; k < made.points; k++) {
        made.lambdas[k] = rf_reported_lambda(spec, lambdas.values[k], fits.weight);
        made.training_errors[k] /= fits.weight;
    }
    RF_TRY(add_coefficients(call, &problem.design, &fits, &made));
    add_degrees_of_freedom(call, &problem, &fits, &made);
    rf_narrow(call, call->span, 1.0, 1.0);
    if (spec->l1_ratio == 1.0)
        RF_TRY(add_shrinkage(call, &problem, &fits, &made));
    RF_TRY(rf_progress(call, 1.0));
    return publish(call->ctx, &made, path);
}

regfit_status regfit_fit_path(regfit_context *ctx, const regfit_spec *spec,
                              const regfit_dataset *dataset, regfit_path **path)
{
    RF_REQUIRE_RESULT(ctx, path);
    RF_RETURN_CALL(ctx, fit_path(call, spec, dataset, path));
}

void regfit_path_free(regfit_path *path)
{
    rf_handle_free(path);
}

size_t regfit_path_point_count(const regfit_path *path)
{
    return path ? path->points : 0;
}

size_t regfit_path_feature_count(const regfit_path *path)
{
    return path ? path->features : 0;
}

const double *regfit_path_lambdas(const regfit_path *path)
{
    return path ? path->lambdas : NULL;
}

const double *regfit_path_intercepts(const regfit_path *path)
{
    return path ? path->intercepts : NULL;
}

const double *regfit_path_training_errors(const regfit_path *path)
{
    return path ? path->training_errors : NULL;
}

const double *regfit_path_kkt_residuals(const regfit_path *path)
{
    return path ? path->kkt_residuals : NULL;
}

const double *regfit_path_coefficients(const regfit_path *path)
{
    return path ? path->coefficients : NULL;
}

const double *regfit_path_degrees_of_freedom(const regfit_path *path)
{
    return path ? path->degrees_of_freedom : NULL;
}

const double *regfit_path_gcv(const regfit_path *path)
{
    return path ? path->gcv : NULL;
}

const double *regfit_path_shrinkage(const regfit_path *path)
{
    return path ? path->shrinkage : NULL;
}
