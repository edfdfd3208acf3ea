/* The slow and obvious answer to every question: explicit refits in quadruple precision. It takes
 * nothing from the library but the rows of each split. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include "../problem.h"
#include "../recipe.h"
#include "real.h"

/* Monomials: feature j raises input k to exponents[j * inputs + k]. Plain features have NULL. */
typedef struct feature_set {
    size_t count, inputs;
    size_t *exponents;
} feature_set;

typedef struct oracle_model {
    feature_set features;
    real intercept, *coefficients;
    size_t rank;
    bool unique;    /* otherwise only the fitted values are */
    recipe settled; /* with every choice made */
} oracle_model;

typedef struct oracle {
    /* Set when the question has no one right answer: a training set has no weight or no unique
     * fit, or a choice hangs on a difference close to the limit for a tie. */
    bool undecided;
    double tolerance; /* errors closer than the library must compute them decide nothing either */

    /* For problems too large for quadruple precision, a replacement for oracle_fit. */
    oracle_model (*refit)(const recipe *how, const problem *data);
} oracle;

typedef struct oracle_point {
    double position, error, standard_error, training_error;
    size_t split_count;
    double *split_errors;
    double *frequencies;   /* of each feature, from oracle_cv_error */
    unsigned char *subset; /* in a selection's trace */
    const struct oracle_curve *inner;
} oracle_point;

typedef struct oracle_curve {
    regfit_axis axis;
    size_t count, chosen;
    oracle_point *points;
} oracle_curve;

feature_set features_of(const recipe *how, size_t inputs);
real feature_value(const feature_set *features, size_t feature, const double *inputs);

/* For a recipe that leaves nothing to choose, and data with some weight. */
oracle_model oracle_fit(const recipe *how, const problem *data);
real oracle_predict(const oracle_model *model, const double *inputs);
real oracle_rss(const oracle_model *model, const problem *data);
real total_weight(const problem *data);

/* The counterparts of regfit_fit_cv and regfit_cv_error. `curve` may be NULL. */
oracle_model oracle_fit_cv(oracle *judge, const recipe *how, const problem *data,
                           const resampling *plan, oracle_curve *curve);
oracle_point oracle_cv_error(oracle *judge, const recipe *how, const problem *data,
                             const resampling *plan);

/* The whole trace of a selection up to its size, even past the point where it may stop. */
oracle_curve oracle_select(oracle *judge, const recipe *how, const problem *data,
                           const resampling *plan);

/* The errors of `how` over the splits of `outer`. Within a training set it chooses by `plan`. */
oracle_point oracle_score(oracle *judge, const recipe *how, const problem *data,
                          const resampling *outer, const resampling *plan);

/* Whether a is lower than b by more than a tie. */
bool is_lower(oracle *judge, double a, double b);

/* The simplest point that the rule allows. */
size_t choose_point(oracle *judge, const oracle_curve *curve, regfit_rule rule, bool simplest_last);

#endif
