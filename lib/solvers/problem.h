/* An objective on some rows of a design, with the two decisions that all work on it shares: which
 * route solves it, and in what precision. */
#ifndef RF_SOLVERS_PROBLEM_H
#define RF_SOLVERS_PROBLEM_H

#include "data/accumulate.h"
#include "solvers/objective.h"

/* Descending. */
typedef struct rf_lambdas {
    const double *values;
    size_t count;
} rf_lambdas;

/* Up to here a Gram is affordable, so it stands in where a leaner route is awkward. */
enum { RF_MODEST_FEATURES = 1024 };

typedef enum rf_route {
    RF_ROUTE_GRAM,        /* moments of all the features: any objective */
    RF_ROUTE_DUAL,        /* products of the rows: wide OLS and ridge */
    RF_ROUTE_WORKING_SET, /* the features that may be non-zero: wide or large LASSO, and bounds */
    RF_ROUTE_CONJUGATE    /* conjugate gradients: OLS and ridge too large for a matrix */
} rf_route;

typedef struct rf_problem {
    rf_design design;
    rf_objective objective;
    rf_rows rows;
    bool precise;
    bool needs_gram;
    bool is_fitted_once; /* at one lambda, so that a Gram would serve nothing else */
    bool is_fragile; /* raw powers of inputs so far from 0 that true features may look dependent */

    /* Moments are kept, so that a longer grid or the final fit does not read the rows again. */
    rf_arena store;
    const rf_moments *total, *cells;
    const void *cells_key;
    size_t cell_count;
    const struct rf_problem *parent; /* has more features on the same rows, and perhaps moments */
    const size_t *in_parent;
} rf_problem;

/* `is_least_squares` says that there will be no penalty, bounds or selection, so that a polynomial
 * may take any basis. The objective is in the caller's units. */
regfit_status rf_problem_begin(rf_call *call, rf_problem *problem, const rf_design *design,
                               const rf_objective *objective, rf_rows rows, bool is_least_squares);

/* The same problem on an ascending subset of the features, which it borrows. */
rf_problem rf_problem_on_features(rf_call *call, const rf_problem *parent, const size_t *subset,
                                  size_t count);

/* The same problem on other rows. */
rf_problem rf_problem_on_rows(const rf_problem *parent, rf_rows rows);

void rf_problem_end(rf_call *call, rf_problem *problem);

/* For fits on `rows` rows each. */
rf_route rf_problem_route(const rf_problem *problem, size_t rows, double lambda);

/* Whether features that look dependent may be taken to be so. */
static inline bool rf_problem_allows_dependence(const rf_problem *problem)
{
    return !problem->is_fragile && !rf_basis_is_shifted(&problem->design.basis);
}

/* The Gram route is to be used from now on. Fails if there are too many features. */
regfit_status rf_problem_require_gram(rf_call *call, rf_problem *problem, const char *purpose);

/* The checked moments of all the rows, and of a partition of them that `key` stands for. */
regfit_status rf_problem_moments(rf_call *call, rf_problem *problem, const rf_moments **total);
regfit_status rf_problem_cells(rf_call *call, rf_problem *problem, const rf_cells *cells,
                               const void *key, const rf_moments **moments);

/* Answers RF_IMPRECISE or RF_OUT_OF_RANGE by making the problem more careful, and then returns
 * true for another attempt. If there is nothing left to try, makes the status a public one. */
bool rf_problem_escalate(rf_call *call, rf_problem *problem, regfit_status *status);

/* Returns the status of `attempt`, after as many tries as it takes. */
#define RF_RETURN_ESCALATING(call, problem, attempt)       \
    const rf_arena start_ = rf_mark(call);                 \
    const rf_span span_ = (call)->span;                    \
    for (;;) {                                             \
        regfit_status status_ = (attempt);                 \
        (call)->span = span_;                              \
        if (!rf_problem_escalate(call, problem, &status_)) \
            return status_;                                \
        rf_rewind(call, start_);                           \
    }

#endif
