/* Every solver minimises  RSS / 2 + lambda (sum l1 |beta| + sum l2 beta^2 / 2)  within bounds. This
 * is where the caller's scales, factors and standardizing turn into l1 and l2. */
#ifndef RF_SOLVERS_OBJECTIVE_H
#define RF_SOLVERS_OBJECTIVE_H

#include "data/moments.h"

/* The arrays have an entry for each feature of the design, in the design's units, or are NULL. */
typedef struct rf_objective {
    bool intercept, standardize, mean_scale;
    double l1_ratio;
    const double *factors;
    const double *lower, *upper; /* both or neither */
    const double *units;         /* the caller's coefficient for a coefficient of 1 */
} rf_objective;

/* Past this a penalty is infinite to any data, and can still be computed with. */
#define RF_LARGEST_PENALTY 1e290

static inline double rf_penalty_at(double lambda, double unit)
{
    return rf_smaller(lambda * unit, RF_LARGEST_PENALTY);
}

/* For a lambda of 1. Each array has a last 0 for y. */
typedef struct rf_penalty {
    double *l1, *l2;
    double *metric; /* the positive weights of the norm that rank-deficient OLS minimises */
} rf_penalty;

rf_penalty rf_penalty_reserve(rf_call *call, size_t features);

/* From the sums of squares and the weight of the rows being fitted. */
void rf_penalty_set(rf_penalty *penalty, const rf_objective *objective, const double *squares,
                    size_t features, double weight);
rf_penalty rf_penalty_of(rf_call *call, const rf_objective *objective, const rf_moments *normal);

/* Whether the solution at this lambda solves a linear system. */
static inline bool rf_is_smooth(const rf_objective *objective, double lambda)
{
    return !objective->lower && (objective->l1_ratio == 0.0 || lambda == 0.0);
}

/* Where a coefficient rests when nothing moves it: the allowed value nearest 0. */
static inline double rf_resting_value(const double *lower, const double *upper, size_t j)
{
    return lower ? rf_smaller(rf_larger(lower[j], 0.0), upper[j]) : 0.0;
}

/* How hard a gradient pulls a coefficient from 0, in a direction that it may take. */
static inline double rf_pull(const rf_objective *objective, size_t j, double gradient)
{
    if (objective->lower
        && (gradient > 0.0 ? objective->upper[j] <= 0.0 : objective->lower[j] >= 0.0))
        return 0.0;
    return fabs(gradient);
}

bool rf_has_unpenalised(const rf_objective *objective, size_t features);

/* The same objective on some of the features. */
rf_objective rf_objective_select(rf_call *call, const rf_objective *objective, const size_t *subset,
                                 size_t count);

/* Moments about the point that the fit passes through: the means, or 0 without an intercept. The
 * result may share the argument's memory. */
rf_moments rf_normal_moments(rf_call *call, const rf_objective *objective,
                             const rf_moments *moments);

#endif
