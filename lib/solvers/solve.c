#include "solvers/solve.h"

#include "solvers/column_routes.h"
#include "solvers/dual.h"
#include "solvers/gram_route.h"

size_t rf_leading_lambdas(const rf_objective *objective, rf_lambdas lambdas)
{
    size_t count = 1;
    while (count < lambdas.count
           && rf_is_smooth(objective, lambdas.values[count])
                  == rf_is_smooth(objective, lambdas.values[0]))
        count++;
    return count;
}

typedef struct collector {
    rf_fits *fits;
    size_t rows;
} collector;

static void collect(rf_call *call, void *user, const rf_solution *solution)
{
    (void)call;
    const collector *into = user;
    rf_fits *fits = into->fits;
    const rf_weighting *training = solution->training;
    const size_t k = solution->lambda;
    rf_dd intercept = rf_two_sum(training->mean[fits->features], solution->offset);
    for (size_t c = 0; c < solution->count; c++) {
        const size_t j = solution->features[c];
        const double beta = *rf_row(solution->coefficients, c).hi;
        rf_row(fits->coefficients, j).hi[k] = beta;
        intercept = rf_dd_sub(intercept, rf_two_product(training->mean[j], beta));
        fits->ranks[k] +=
            training->square[j] > 0.0 && fits->ranks[k] + training->centered < training->rows;
    }
    rf_set(fits->intercepts, k, intercept);
    fits->kkt_residuals[k] = solution->kkt_residual;
    for (size_t i = 0; fits->rss && i < into->rows; i++)
        fits->rss[k] += training->weights[i] * *rf_row(solution->residuals, i).hi
                        * *rf_row(solution->residuals, i).hi;
    if (k == 0)
        rf_copy(fits->center, rf_plain(training->mean), fits->features + 1);
    fits->weight = training->total;
    fits->y_square = training->square[fits->features];
    fits->rows = training->rows;
}

static regfit_status solve_by_one_route(rf_call *call, rf_problem *problem, rf_lambdas lambdas,
                                        const rf_demand *demand, rf_fits *fits)
{
    const rf_route route = rf_problem_route(problem, problem->rows.count, lambdas.values[0]);
    *fits = rf_fits_new(call, problem->design.features, lambdas.count, problem->precise,
                        demand->statistics);
    if (route == RF_ROUTE_DUAL)
        return rf_dual_solve(call, problem, problem->rows, lambdas, demand, fits);
    if (route != RF_ROUTE_GRAM) {
        collector into = {fits, problem->design.data->rows};
        return rf_column_paths(call, problem, &problem->rows, 1, lambdas,
                               (rf_sink){collect, &into});
    }
    const rf_span whole = call->span;
    const rf_moments *moments = NULL;
    rf_narrow(call, whole, 0.0, 0.7);
    RF_TRY(rf_problem_moments(call, problem, &moments));
    rf_narrow(call, whole, 0.7, 1.0);
    return rf_gram_solve(call, &problem->objective, moments, lambdas, demand, fits);
}

static void copy_fit(rf_fits *to, size_t k, const rf_fits *from, size_t source)
{
    for (size_t j = 0; j < to->features; j++)
        rf_set(rf_row(to->coefficients, j), k, rf_get(rf_row(from->coefficients, j), source));
    rf_set(to->intercepts, k, rf_get(from->intercepts, source));
    to->kkt_residuals[k] = from->kkt_residuals[source];
    to->ranks[k] = from->ranks[source];
    if (to->rss) {
        to->rss[k] = from->rss[source];
        to->degrees_of_freedom[k] = from->degrees_of_freedom[source];
    }
}

regfit_status rf_attempt_solve(rf_call *call, rf_problem *problem, rf_lambdas lambdas,
                               rf_demand demand, rf_fits *fits)
{
    demand.allows_dependence = rf_problem_allows_dependence(problem);
    const size_t leading = rf_leading_lambdas(&problem->objective, lambdas);
    if (leading == lambdas.count)
        return solve_by_one_route(call, problem, lambdas, &demand, fits);

    rf_fits first, zero;
    RF_TRY(
        solve_by_one_route(call, problem, (rf_lambdas){lambdas.values, leading}, &demand, &first));
    RF_TRY(solve_by_one_route(call, problem, (rf_lambdas){lambdas.values + leading, 1}, &demand,
                              &zero));
    *fits = rf_fits_new(call, first.features, lambdas.count, problem->precise, demand.statistics);
    for (size_t k = 0; k < lambdas.count; k++)
        copy_fit(fits, k, k < leading ? &first : &zero, k < leading ? k : 0);
    fits->center = zero.center;
    fits->weight = zero.weight;
    fits->y_square = zero.y_square;
    fits->rows = zero.rows;
    return REGFIT_OK;
}

regfit_status rf_solve(rf_call *call, rf_problem *problem, rf_lambdas lambdas, rf_demand demand,
                       rf_fits *fits)
{
    RF_RETURN_ESCALATING(call, problem, rf_attempt_solve(call, problem, lambdas, demand, fits));
}

static regfit_status look_at_moments(rf_call *call, rf_problem *problem, const rf_fits *fit,
                                     rf_outlook *outlook)
{
    const rf_moments *moments = NULL;
    RF_TRY(rf_problem_moments(call, problem, &moments));
    const rf_moments normal = rf_normal_moments(call, &problem->objective, moments);
    const size_t features = normal.features;
    for (size_t j = 0; j < features; j++)
        outlook->squares[j] = rf_moments_square(&normal, j);
    rf_penalty_set(&outlook->penalty, &problem->objective, outlook->squares, features,
                   normal.weight.hi);
    outlook->rows = normal.rows;
    const rf_vec gradient = rf_vec_new(call, features, normal.gram.lo),
                 beta = rf_vec_new(call, features, normal.gram.lo);
    rf_copy(gradient, rf_row(normal.gram, features), features);
    if (fit) {
        rf_fits_get(fit, 0, beta);
        rf_scale(beta, rf_dd_of(-1.0), beta, features);
        rf_symmetric_apply(gradient, normal.gram, beta, features);
    }
    outlook->gradient = gradient.hi;
    return REGFIT_OK;
}

static regfit_status look_at_columns(rf_call *call, const rf_problem *problem, bool with_gradient,
                                     const rf_fits *fit, rf_outlook *outlook)
{
    const rf_design *design = &problem->design;
    const size_t features = design->features;
    rf_weighting w;
    RF_TRY(rf_weigh(call, design, &problem->rows, 1, problem->objective.intercept, &w));
    RF_TRY(rf_weighting_check(call->ctx, design, &w));
    rf_penalty_set(&outlook->penalty, &problem->objective, w.square, features, w.total);
    outlook->squares = w.square;
    outlook->rows = w.rows;
    if (!with_gradient)
        return REGFIT_OK;
    const size_t *all = rf_sequence(call, 0, features);
    double offset = 0.0;
    const rf_mat residuals = rf_column_residuals(call, problem, &w, all, fit ? features : 0,
                                                 fit ? fit->coefficients : (rf_mat){0}, 1, &offset);
    for (size_t i = 0; i < design->data->rows; i++)
        *rf_row(residuals, i).hi *= w.weights[i];
    const rf_mat gradient = rf_mat_new(call, features, 1, false);
    rf_columns_cross(call, design, &w, all, features, residuals, 1, gradient);
    outlook->gradient = RF_NEW(call, double, features);
    for (size_t j = 0; j < features; j++)
        outlook->gradient[j] = w.square[j] > 0.0 ? *rf_row(gradient, j).hi : 0.0;
    return REGFIT_OK;
}

static regfit_status attempt_outlook(rf_call *call, rf_problem *problem, bool with_gradient,
                                     const rf_fits *fit, rf_outlook *outlook)
{
    const size_t features = problem->design.features;
    *outlook = (rf_outlook){.penalty = rf_penalty_reserve(call, features),
                            .squares = rf_doubles(call, features)};
    if (rf_problem_route(problem, problem->rows.count, 1.0) == RF_ROUTE_GRAM)
        return look_at_moments(call, problem, fit, outlook);
    return look_at_columns(call, problem, with_gradient, fit, outlook);
}

regfit_status rf_problem_outlook(rf_call *call, rf_problem *problem, bool with_gradient,
                                 const rf_fits *fit, rf_outlook *outlook)
{
    RF_RETURN_ESCALATING(call, problem,
                         attempt_outlook(call, problem, with_gradient, fit, outlook));
}
