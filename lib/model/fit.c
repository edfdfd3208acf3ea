#include "model/fit.h"

#include "solvers/tableau.h"

/* Below this many products a precise pass takes microseconds, so every digit is worth having. */
static const double SMALL_PROBLEM = 1e6;

/* Predictions are summed precisely if their terms are this many times the size of y. */
static const double LARGEST_CANCELLATION = 1e3;

static regfit_status check_length(regfit_context *ctx, const regfit_spec *spec, const char *name,
                                  size_t count, size_t features)
{
    if (count > 0 && spec->lowest_degree < spec->highest_degree)
        return RF_INVALID(
            ctx, "%s have one entry for each feature, so the degree cannot also be chosen", name);
    if (count > 0 && count != features)
        return RF_INVALID(ctx, "%s have %zu entries, but there are %zu features", name, count,
                          features);
    return REGFIT_OK;
}

static rf_inference_state inference_state(const regfit_spec *spec)
{
    if (spec->search != REGFIT_SEARCH_NONE || spec->lowest_degree < spec->highest_degree)
        return RF_INFERENCE_SELECTED;
    if (spec->lambda_source != RF_LAMBDA_FIXED || spec->value > 0.0)
        return RF_INFERENCE_PENALISED;
    if (spec->lower)
        return RF_INFERENCE_BOUNDED;
    return spec->inference ? RF_INFERENCE_KEPT : RF_INFERENCE_NOT_REQUESTED;
}

regfit_status rf_prepare(rf_call *call, const regfit_spec *spec, const regfit_dataset *dataset,
                         rf_design *inputs)
{
    regfit_context *ctx = call->ctx;
    RF_REQUIRE(ctx, spec);
    RF_REQUIRE(ctx, dataset);
    size_t features = 0;
    RF_TRY(
        rf_basis_count(ctx, dataset->columns, spec->highest_degree, spec->interactions, &features));
    RF_TRY(check_length(ctx, spec, "the penalty factors", spec->factor_count, features));
    RF_TRY(check_length(ctx, spec, "the bounds", spec->bound_count, features));
    RF_TRY(check_length(ctx, spec, "the feature groups", spec->group_count, features));
    if (spec->search == REGFIT_SEARCH_NONE
        && (spec->has_size || spec->forced_in_count + spec->forced_out_count > 0))
        return RF_INVALID(ctx, "the spec has %s, but no search",
                          spec->has_size ? "a size" : "forced features");
    if (spec->inference)
        RF_TRY(rf_inference_require(ctx, inference_state(spec)));
    RF_TRY(rf_dataset_check(ctx, dataset));
    /* No fit will read x. */
    if (features == 0 && dataset->storage == RF_DENSE)
        RF_TRY(rf_dataset_check_x(ctx, dataset));
    return rf_design_new(call, dataset, inputs);
}

regfit_status rf_spec_problem(rf_call *call, const regfit_spec *spec, const rf_design *inputs,
                              rf_rows rows, rf_problem *problem)
{
    rf_design design = *inputs;
    RF_TRY(rf_basis_new(call, inputs->features, spec->highest_degree, spec->interactions,
                        &design.basis));
    design.features = design.basis.features;
    const rf_objective objective = {.intercept = spec->intercept,
                                    .standardize = spec->standardize,
                                    .mean_scale = spec->lambda_scale == REGFIT_SCALE_MEAN
                                                  && spec->lambda_source != RF_LAMBDA_PRIOR,
                                    .l1_ratio = spec->l1_ratio,
                                    .factors = spec->factors,
                                    .lower = spec->lower,
                                    .upper = spec->upper};
    return rf_problem_begin(call, problem, &design, &objective, rows,
                            rf_spec_is_least_squares(spec) && spec->search == REGFIT_SEARCH_NONE);
}

regfit_status rf_spec_lambdas(rf_call *call, const regfit_spec *spec, rf_problem *problem,
                              rf_lambdas *lambdas)
{
    double top = spec->value, bottom = 0.0;
    if (spec->lambda_source == RF_LAMBDA_GRID) {
        *lambdas = (rf_lambdas){spec->grid, spec->grid_count};
        return REGFIT_OK;
    }
    const rf_span whole = call->span;
    rf_narrow(call, whole, 0.0, 0.0);
    if (spec->lambda_source == RF_LAMBDA_AUTOMATIC)
        RF_TRY(rf_grid_ends(call, problem, spec->value, &top, &bottom));
    if (spec->lambda_source == RF_LAMBDA_L1_BOUND)
        RF_TRY(rf_lambda_for_l1_norm(call, problem, spec->value, &top));
    if (spec->lambda_source == RF_LAMBDA_DEGREES_OF_FREEDOM)
        RF_TRY(rf_lambda_for_degrees_of_freedom(call, problem, spec->value, &top));
    call->span = whole;
    *lambdas = rf_log_grid(call, top, bottom,
                           spec->lambda_source == RF_LAMBDA_AUTOMATIC ? spec->grid_count : 1);
    return REGFIT_OK;
}

double rf_reported_lambda(const regfit_spec *spec, double lambda, double weight)
{
    if (spec->lambda_source != RF_LAMBDA_PRIOR || spec->lambda_scale == REGFIT_SCALE_SUM)
        return lambda;
    return lambda / (spec->method == REGFIT_LASSO ? 2.0 * weight : weight);
}

regfit_status rf_fit_coefficients(regfit_context *ctx, const rf_design *design, const rf_fits *fits,
                                  size_t k, rf_dd *in_basis, rf_dd *raw)
{
    const size_t count = design->basis.features + 1;
    memset(in_basis, 0, count * sizeof *in_basis);
    in_basis[0] = rf_get(fits->intercepts, k);
    for (size_t j = 0; j < fits->features; j++)
        in_basis[rf_design_feature(design, j) + 1] = rf_get(rf_row(fits->coefficients, j), k);
    rf_basis_expand(&design->basis, in_basis, raw);
    for (size_t j = 0; j < count; j++) {
        raw[j].hi += 0.0; /* no negative zeros */
        if (!isfinite(raw[j].hi))
            return RF_FAIL(ctx, REGFIT_ERROR_NUMERICAL,
                           "a coefficient is too large for a double; rescale x or y");
    }
    return REGFIT_OK;
}

/* Whether b + x.beta in doubles would lose digits that the fit has. */
static bool cancels(const rf_problem *problem, const rf_fits *fit)
{
    double terms = 0.0;
    for (size_t j = 0; j < fit->features; j++)
        terms += fabs(fit->center.hi[j] * *rf_row(fit->coefficients, j).hi);
    const double y_size = hypot(fit->center.hi[fit->features], sqrt(fit->y_square / fit->weight));
    return problem->precise || terms > LARGEST_CANCELLATION * y_size;
}

static size_t count_nonzeros(const regfit_model *model)
{
    size_t count = 0;
    for (size_t j = 0; j < model->basis.features; j++)
        count += model->coefficients[j] != 0.0;
    return count;
}

static regfit_status attempt_fit(rf_call *call, const regfit_spec *spec, rf_problem *problem,
                                 double lambda, regfit_model *model)
{
    const double size = (double)problem->design.features + 1.0;
    const rf_demand demand = {.amplification = RF_FIT_AMPLIFICATION,
                              .exact_residuals =
                                  spec->inference
                                  || (double)problem->rows.count * size * size < SMALL_PROBLEM};
    rf_fits fit;
    RF_TRY(rf_attempt_solve(call, problem, (rf_lambdas){&lambda, 1}, demand, &fit));

    const rf_basis *basis = &problem->design.basis;
    const rf_names *names = problem->design.data->names;
    rf_dd *in_basis = RF_NEW(call, rf_dd, basis->features + 1),
          *raw = RF_NEW(call, rf_dd, basis->features + 1);
    RF_TRY(rf_fit_coefficients(call->ctx, &problem->design, &fit, 0, in_basis, raw));
    *model = (regfit_model){.method = spec->method,
                            .lambda_scale = spec->lambda_scale,
                            .lambda = rf_reported_lambda(spec, lambda, fit.weight),
                            .l1_ratio = problem->objective.l1_ratio,
                            .kkt_residual = fit.kkt_residuals[0],
                            .rows = fit.rows,
                            .basis = *basis,
                            .input_names = names ? *names : (rf_names){0},
                            .intercept = raw[0].hi,
                            .coefficients = RF_NEW(call, double, basis->features),
                            .polynomial = basis->scale || cancels(problem, &fit) ? in_basis : NULL,
                            .inference.state = inference_state(spec)};
    if (basis->scale) {
        model->basis.shift = memcpy(RF_NEW(call, double, basis->inputs), basis->shift,
                                    basis->inputs * sizeof(double));
        model->basis.scale = memcpy(RF_NEW(call, double, basis->inputs), basis->scale,
                                    basis->inputs * sizeof(double));
    }
    for (size_t j = 0; j < basis->features; j++)
        model->coefficients[j] = raw[j + 1].hi;
    model->rank = lambda == 0.0 && !spec->lower ? fit.ranks[0] : count_nonzeros(model);
    if (!spec->inference)
        return REGFIT_OK;
    const rf_moments *moments = NULL;
    RF_TRY(rf_problem_moments(call, problem, &moments));
    const rf_moments normal = rf_normal_moments(call, &problem->objective, moments);
    return rf_inference_keep(call, model, &normal, spec->intercept);
}

regfit_status rf_fit_model(rf_call *call, const regfit_spec *spec, rf_problem *problem,
                           double lambda, regfit_model *model)
{
    if (spec->inference)
        RF_TRY(rf_problem_require_gram(call, problem, "inference"));
    RF_RETURN_ESCALATING(call, problem, attempt_fit(call, spec, problem, lambda, model));
}
