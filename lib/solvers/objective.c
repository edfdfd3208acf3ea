#include "solvers/objective.h"

/* A penalty past these is infinite or nil to any data, and its square still fits a double. */
static const double LARGEST_SCALE = 1e100, SMALLEST_SCALE = 1e-100;

/* An unpenalised feature is this much cheaper than the others in the limit of ridge. */
static const double UNPENALISED_METRIC = 1e-22;

rf_penalty rf_penalty_reserve(rf_call *call, size_t features)
{
    const rf_mat rows = rf_mat_new(call, 3, features + 1, false);
    return (rf_penalty){rf_row(rows, 0).hi, rf_row(rows, 1).hi, rf_row(rows, 2).hi};
}

void rf_penalty_set(rf_penalty *penalty, const rf_objective *objective, const double *squares,
                    size_t features, double weight)
{
    const double l1 = objective->l1_ratio * (objective->mean_scale ? weight : 0.5);
    const double l2 = (1.0 - objective->l1_ratio) * (objective->mean_scale ? weight : 1.0);
    const double per_weight = 1.0 / weight;
    for (size_t j = 0; j < features; j++) {
        const double factor = objective->factors ? objective->factors[j] : 1.0;
        double scale = objective->units ? objective->units[j] : 1.0;
        if (objective->standardize)
            scale = squares[j] > 0.0 ? sqrt(squares[j] * per_weight) : 1.0;
        penalty->l1[j] = l1 * factor * rf_smaller(scale, LARGEST_SCALE * LARGEST_SCALE);
        scale = rf_smaller(rf_larger(scale, SMALLEST_SCALE), LARGEST_SCALE);
        penalty->l2[j] = l2 * factor * scale * scale;
        penalty->metric[j] = (factor > 0.0 ? factor : UNPENALISED_METRIC) * scale * scale;
    }
}

rf_penalty rf_penalty_of(rf_call *call, const rf_objective *objective, const rf_moments *normal)
{
    rf_penalty penalty = rf_penalty_reserve(call, normal->features);
    double *squares = RF_NEW(call, double, normal->features);
    for (size_t j = 0; j < normal->features; j++)
        squares[j] = rf_moments_square(normal, j);
    rf_penalty_set(&penalty, objective, squares, normal->features, normal->weight.hi);
    return penalty;
}

bool rf_has_unpenalised(const rf_objective *objective, size_t features)
{
    for (size_t j = 0; objective->factors && j < features; j++)
        if (objective->factors[j] == 0.0)
            return true;
    return false;
}

static const double *pick(rf_call *call, const double *values, const size_t *subset, size_t count)
{
    if (!values)
        return NULL;
    double *picked = rf_doubles(call, count);
    for (size_t j = 0; j < count; j++)
        picked[j] = values[subset[j]];
    return picked;
}

rf_objective rf_objective_select(rf_call *call, const rf_objective *objective, const size_t *subset,
                                 size_t count)
{
    rf_objective selected = *objective;
    selected.factors = pick(call, objective->factors, subset, count);
    selected.lower = pick(call, objective->lower, subset, count);
    selected.upper = pick(call, objective->upper, subset, count);
    selected.units = pick(call, objective->units, subset, count);
    return selected;
}

rf_moments rf_normal_moments(rf_call *call, const rf_objective *objective,
                             const rf_moments *moments)
{
    if (objective->intercept)
        return *moments;
    rf_moments normal = rf_moments_select(call, moments, NULL, moments->features);
    rf_moments_recenter(call, &normal, rf_plain(NULL));
    return normal;
}
