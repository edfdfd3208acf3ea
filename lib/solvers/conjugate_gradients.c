/* OLS and ridge by conjugate gradients on the normal equations, which only multiplies by X. */
#include "core/threads.h"
#include "data/packed.h"
#include "solvers/column_routes.h"

/* Of a column's gradient, over its norm and that of y. */
static const double TOLERANCE = 1e-13;

/* Exact arithmetic needs as many steps as the rank; rounding delays that. */
enum { STEPS_PER_RANK = 4, FEWEST_STEPS = 2000, MOST_RESTARTS = 4, STEPS_PER_POLL = 16 };

typedef struct job {
    const rf_problem *problem;
    const rf_weighting *sets;
    rf_lambdas lambdas;
    rf_sink sink;
} job;

typedef struct solver {
    rf_packed packed;
    rf_penalty penalty;
    const double *square;
    double y_norm;
    double *beta, *gradient, *direction, *product, *preconditioner, *allowed;
    rf_residual work;
} solver;

static void prepare(solver *s, double lambda)
{
    double terms = s->y_norm;
    for (size_t j = 0; j < s->packed.count; j++)
        terms = rf_larger(terms, 1e-2 * fabs(s->beta[j]) * sqrt(s->square[j]));
    rf_packed_residual(&s->packed, s->beta, &s->work);
    for (size_t j = 0; j < s->packed.count; j++) {
        const double ridge = rf_penalty_at(lambda, s->penalty.l2[j]);
        const bool varies = s->square[j] > 0.0;
        s->gradient[j] =
            varies ? rf_packed_dot(&s->packed.columns[j], &s->work) - ridge * s->beta[j] : 0.0;
        /* Without a penalty the steps must stay in the row space of the metric, to end at the
         * solution of least norm. */
        s->preconditioner[j] =
            !varies ? 0.0 : 1.0 / (lambda > 0.0 ? s->square[j] + ridge : s->penalty.metric[j]);
        s->allowed[j] = TOLERANCE * terms * sqrt(s->square[j]);
    }
}

static bool has_converged(const solver *s, double slack)
{
    for (size_t j = 0; j < s->packed.count; j++)
        if (!(fabs(s->gradient[j]) <= slack * s->allowed[j]))
            return false;
    return true;
}

/* Returns direction'product. */
static double multiply(solver *s, double lambda)
{
    const rf_packed *packed = &s->packed;
    rf_zero(rf_plain(s->work.values), packed->rows);
    s->work.sum = 0.0;
    for (size_t j = 0; j < packed->count; j++)
        rf_packed_add(packed, &packed->columns[j], s->direction[j], &s->work);
    for (size_t j = 0; j < packed->count; j++)
        s->product[j] = s->square[j] > 0.0
                            ? rf_packed_dot(&packed->columns[j], &s->work)
                                  + rf_penalty_at(lambda, s->penalty.l2[j]) * s->direction[j]
                            : 0.0;
    return rf_dot(rf_plain(s->direction), rf_plain(s->product), packed->count).hi;
}

static regfit_status iterate(rf_call *call, solver *s, double lambda)
{
    const size_t count = s->packed.count,
                 steps = FEWEST_STEPS + STEPS_PER_RANK * rf_min(count, s->packed.rows);
    const rf_vec direction = rf_plain(s->direction), gradient = rf_plain(s->gradient),
                 product = rf_plain(s->product);
    double previous = INFINITY;
    rf_zero(direction, count);
    for (size_t step = 0; !has_converged(s, 1.0); step++) {
        rf_scale_each(product, rf_dd_of(1.0), gradient, rf_plain(s->preconditioner), count);
        const double energy = rf_dot(product, gradient, count).hi;
        rf_scale(direction, rf_dd_of(energy / previous), direction, count);
        rf_add_scaled(direction, rf_dd_of(1.0), product, count);
        previous = energy;
        const double curvature = multiply(s, lambda);
        if (step == steps || !(curvature > 0.0))
            return RF_IMPRECISE;
        rf_add_scaled(rf_plain(s->beta), rf_dd_of(energy / curvature), direction, count);
        rf_add_scaled(gradient, rf_dd_of(-energy / curvature), product, count);
        if (step % STEPS_PER_POLL == 0)
            RF_TRY(rf_poll(call));
    }
    return REGFIT_OK;
}

/* The running gradient drifts from the true one, so the answer is checked afresh. */
static regfit_status solve(rf_call *call, solver *s, double lambda)
{
    if (lambda == 0.0)
        rf_zero(rf_plain(s->beta), s->packed.count);
    for (size_t restarts = 0; restarts < MOST_RESTARTS; restarts++) {
        prepare(s, lambda);
        if (has_converged(s, restarts ? 4.0 : 1.0))
            return REGFIT_OK;
        RF_TRY(iterate(call, s, lambda));
    }
    return RF_IMPRECISE;
}

static regfit_status walk(rf_call *call, void *argument, size_t set)
{
    const job *job = argument;
    const rf_problem *problem = job->problem;
    const rf_weighting *training = &job->sets[set];
    const size_t count = problem->design.features;
    const size_t *features = rf_sequence(call, 0, count);
    const rf_mat vectors = rf_mat_new(call, 6, count, false),
                 coefficients = rf_mat_new(call, count, 1, false);
    solver s = {rf_pack(call, &problem->design, training, features, count),
                rf_penalty_reserve(call, count),
                training->square,
                sqrt(training->square[count]),
                rf_row(vectors, 0).hi,
                rf_row(vectors, 1).hi,
                rf_row(vectors, 2).hi,
                rf_row(vectors, 3).hi,
                rf_row(vectors, 4).hi,
                rf_row(vectors, 5).hi,
                {rf_doubles(call, problem->design.data->rows), 0.0}};
    rf_penalty_set(&s.penalty, &problem->objective, training->square, count, training->total);
    const rf_arena mark = rf_mark(call);
    for (size_t k = 0; k < job->lambdas.count; k++) {
        RF_TRY(solve(call, &s, job->lambdas.values[k]));
        for (size_t j = 0; j < count; j++)
            *rf_row(coefficients, j).hi = s.beta[j];
        rf_solution solution = {.set = set,
                                .lambda = k,
                                .training = training,
                                .count = count,
                                .features = features,
                                .coefficients = coefficients};
        solution.residuals = rf_column_residuals(call, problem, training, features, count,
                                                 coefficients, 1, &solution.offset);
        job->sink.take(call, job->sink.user, &solution);
        rf_rewind(call, mark);
        RF_TRY(rf_progress(call, (double)(k + 1) / (double)job->lambdas.count));
    }
    return REGFIT_OK;
}

regfit_status rf_conjugate_paths(rf_call *call, const rf_problem *problem, const rf_weighting *sets,
                                 size_t set_count, rf_lambdas lambdas, rf_sink sink)
{
    /* There is no precise form of this route, so a second attempt would fail as the first did. */
    if (problem->precise)
        return RF_IMPRECISE;
    job job = {problem, sets, lambdas, sink};
    return rf_parallel(call, rf_threads_for(call, INFINITY), set_count, walk, &job);
}
