#include "solvers/gram_route.h"

#include "solvers/least_squares.h"

rf_active_set rf_gram_active_set(rf_call *call, const rf_objective *objective,
                                 const rf_moments *normal)
{
    const size_t features = normal->features;
    rf_active_set set = rf_active_set_new(call, features, normal->gram.lo);
    rf_copy(set.xy, rf_row(normal->gram, features), features);
    set.y_norm = sqrt(rf_moments_square(normal, features));
    if (objective->lower) {
        memcpy(set.lower, objective->lower, features * sizeof(double));
        memcpy(set.upper, objective->upper, features * sizeof(double));
    }
    rf_active_set_start(&set, normal->gram, features);
    return set;
}

void rf_gram_set_lambda(rf_active_set *set, const rf_penalty *penalty, double lambda)
{
    for (size_t j = 0; j < set->size; j++) {
        set->l1[j] = rf_penalty_at(lambda, penalty->l1[j]);
        set->l2[j] = rf_penalty_at(lambda, penalty->l2[j]);
    }
}

/* Where the features are dependent, a ridge this faint picks the least norm and changes no digit.
 */
static const double VANISHING_RIDGE = 1e-18;

static regfit_status prefer_least_norm(rf_call *call, const rf_ridge_system *system,
                                       rf_active_set *set)
{
    const rf_arena mark = rf_mark(call);
    rf_elimination e;
    RF_TRY(rf_eliminate(call, system->normal, NULL, NULL, RF_LASSO_AMPLIFICATION, &e));
    rf_rewind(call, mark);
    double faintest = INFINITY;
    for (size_t j = 0; j < set->size; j++)
        if (set->norm[j] > 0.0)
            faintest = rf_smaller(faintest, set->norm[j] * set->norm[j] / system->metric[j]);
    for (size_t j = 0; e.nullity > 0 && j < set->size; j++)
        set->l2[j] = VANISHING_RIDGE * faintest * system->metric[j];
    return REGFIT_OK;
}

static regfit_status walk_path(rf_call *call, const rf_objective *objective,
                               const rf_ridge_system *system, const rf_penalty *penalty,
                               rf_lambdas lambdas, const rf_demand *demand, rf_fits *fits)
{
    rf_active_set set = rf_gram_active_set(call, objective, system->normal);
    if (objective->l1_ratio == 0.0 || lambdas.values[0] == 0.0)
        set.amplification = demand->amplification;
    for (size_t k = 0; k < lambdas.count; k++) {
        const double lambda = lambdas.values[k];
        if (rf_is_smooth(objective, lambda)) {
            RF_TRY(rf_ridge_solve(call, system, lambda, demand, fits, k));
            continue;
        }
        rf_gram_set_lambda(&set, penalty, lambda);
        if (lambda == 0.0)
            RF_TRY(prefer_least_norm(call, system, &set));
        RF_TRY(rf_active_set_solve(call, &set));
        if (set.met_dependence && !demand->allows_dependence)
            return RF_IMPRECISE;
        rf_fits_set(fits, k, set.beta);
        fits->kkt_residuals[k] = set.kkt_residual;
        RF_TRY(rf_progress(call, (double)k / (double)lambdas.count));
    }
    return REGFIT_OK;
}

static regfit_status fill_rss(rf_call *call, const rf_moments *moments, rf_fits *fits)
{
    double *scales = RF_NEW(call, double, fits->count);
    rf_fits_sum_squares(call, fits, moments, fits->rss, scales);
    for (size_t k = 0; !moments->gram.lo && k < fits->count; k++)
        if (scales[k] > RF_LASSO_AMPLIFICATION * fits->rss[k])
            return RF_IMPRECISE;
    return REGFIT_OK;
}

regfit_status rf_gram_solve(rf_call *call, const rf_objective *objective, const rf_moments *moments,
                            rf_lambdas lambdas, const rf_demand *demand, rf_fits *fits)
{
    const rf_arena mark = rf_mark(call);
    const rf_moments normal = rf_normal_moments(call, objective, moments);
    const rf_penalty penalty = rf_penalty_of(call, objective, &normal);
    const rf_ridge_system system = {&normal, penalty.l2, penalty.metric, false, INFINITY};
    if (rf_is_smooth(objective, lambdas.values[0]))
        RF_TRY(rf_ridge_path(call, &system, lambdas, demand, fits));
    else
        RF_TRY(walk_path(call, objective, &system, &penalty, lambdas, demand, fits));
    rf_fits_pass_through(fits, normal.mean);
    fits->weight = normal.weight.hi;
    fits->y_square = rf_moments_square(&normal, normal.features);
    fits->rows = normal.rows;
    if (demand->statistics)
        RF_TRY(fill_rss(call, moments, fits));
    rf_rewind(call, mark);
    return REGFIT_OK;
}
