/* A spec as plain values, which the oracle can read too. Zeroed fields mean the defaults. */
#ifndef TESTS_RECIPE_H
#define TESTS_RECIPE_H

#include "resampling.h"

typedef struct recipe {
    regfit_method method;
    bool no_intercept, standardize, polynomial, no_interactions;
    size_t degree, highest_degree; /* the degree is chosen if highest_degree is above it */
    size_t features;               /* the length of the per-feature arrays */
    const double *factors, *lower, *upper;

    regfit_lambda_scale scale;
    regfit_rule rule;
    double lambda, l1_ratio;
    const double *grid, *l1_ratios; /* largest first; they replace lambda and l1_ratio */
    size_t grid_count, l1_ratio_count;
    resampling tuning_plan;
    bool automatic_grid; /* which the oracle does not know */

    bool sized;
    regfit_search search;
    regfit_criterion criterion;
    regfit_stop stop;
    size_t size;
    double minimum_gain;
    const int64_t *groups;
    const size_t *forced_in, *forced_out;
    size_t forced_in_count, forced_out_count;
    resampling selection_plan;

    const unsigned char *subset; /* for the oracle alone: the features that a fit may use */
} recipe;

/* The a of the objective. */
double l1_share(const recipe *how);

/* Leave-one-out curves of the spec keep each row's error. */
regfit_spec *spec_of(const recipe *how, size_t rows);
const char *describe_recipe(const recipe *how);

#endif
