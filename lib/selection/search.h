/* What the three searches share: a set of units, and its score. */
#ifndef RF_SELECTION_SEARCH_H
#define RF_SELECTION_SEARCH_H

#include "resampling/tuning.h"
#include "selection/units.h"

typedef struct rf_search {
    const rf_procedure *procedure;
    rf_problem *problem;
    rf_units units;
    const rf_splits *splits; /* NULL under Cp, AIC and BIC */
    size_t last_size;        /* where the trace ends, in units */
    /* For Cp, AIC and BIC. */
    double rows, weight, noise_variance;
} rf_search;

/* The points of a trace so far. */
typedef struct rf_trace {
    size_t count;
    regfit_curve *errors; /* a curve of one point for each */
    bool **sets;          /* whether each unit is in */
    size_t *order, order_count;
} rf_trace;

/* The features of a set of units, in ascending order. `flipped` changes sides, if it is a unit. */
size_t *rf_search_features(rf_call *call, const rf_search *search, const bool *is_in,
                           size_t flipped, size_t *count);

double rf_search_criterion(const rf_search *search, double rss, size_t rank);

/* The general route: scores some features by fitting them. Also tells their rank. */
regfit_status rf_search_refit(rf_call *call, const rf_search *search, const size_t *features,
                              size_t count, regfit_curve *error, size_t *rank);

regfit_status rf_stepwise(rf_call *call, const rf_search *search, bool is_forward, rf_trace *trace);
regfit_status rf_exhaustive(rf_call *call, const rf_search *search, rf_trace *trace);

/* Runs the spec's search on a problem, and fits the chosen features. Either result may be NULL. */
regfit_status rf_select(rf_call *call, const rf_procedure *procedure, rf_problem *problem,
                        regfit_model *model, regfit_curve *curve);

#endif
