/* OLS and ridge by conjugate gradients on the normal equations, which only multiplies by X. */
#include "core/sort.h"
#include "core/threads.h"
#include "data/packed.h"
#include "solvers/column_routes.h"
#include "solvers/tridiagonal.h"

/* Of a column's gradient, over its norm and that of y. */
static const double TOLERANCE = 1e-13;

/* Exact arithmetic needs as many steps as the rank; rounding delays that. */
enum { STEPS_PER_RANK = 4, FEWEST_STEPS = 2000, MOST_RESTARTS = 4, STEPS_PER_POLL = 16 };

/* A Krylov space is kept, a vector for each step, only for several lambdas and up to this size. */
enum { FEWEST_SHARING_LAMBDAS = 4, MOST_KRYLOV_STEPS = 256, MOST_KRYLOV_DOUBLES = 1 << 23 };

/* A start from that space beats the last lambda's solution once its residual has shrunk so far. */
static const double USEFUL_RESIDUAL = 1e-4;

/* A compromise on text-like data: scaled columns favour more, and raw counts less. */
static const double EVEN_MARGIN = 16.0;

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
    double y_norm, even_level;
    double *beta, *gradient, *direction, *product, *preconditioner, *allowed;
    rf_residual work;
} solver;

/* With more features than rows, most eigenvalues equal lambda and take a single step, unless the
 * preconditioner spreads them. So it scales only the columns above this square, in the penalty's
 * metric: those that stand out even among the `rows` largest. */
static double find_even_level(rf_call *call, const solver *s, size_t rows)
{
    double *squares = rf_doubles(call, s->packed.count);
    size_t count = 0;
    for (size_t j = 0; j < s->packed.count; j++)
        if (s->penalty.l2[j] > 0.0)
            squares[count++] = s->square[j] / s->penalty.l2[j];
    if (count <= rows)
        return 0.0;
    rf_sort_descending(squares, count);
    return EVEN_MARGIN * squares[rows];
}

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
        const double diagonal = rf_larger(s->square[j], s->even_level * s->penalty.l2[j]) + ridge;
        /* Without a penalty the steps must stay in the row space of the metric, to end at the
         * solution of least norm. */
        s->preconditioner[j] =
            !varies ? 0.0 : 1.0 / (lambda > 0.0 ? diagonal : s->penalty.metric[j]);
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

/* In the penalty's metric, every lambda has the same Krylov space, where G is tridiagonal. One run
 * of Lanczos's method therefore starts them all at or near their solutions. */
typedef struct krylov {
    rf_mat vectors;
    rf_tridiagonal reduced;
    double norm; /* of the right-hand side */
} krylov;

static regfit_status span_krylov(rf_call *call, solver *s, double least_lambda, krylov *k)
{
    const size_t count = s->packed.count,
                 most = rf_min(MOST_KRYLOV_STEPS, MOST_KRYLOV_DOUBLES / count + RF_LANES);
    const rf_vec scales = rf_vec_new(call, count, false), next = rf_plain(s->product);
    *k = (krylov){rf_mat_reserve(call, most, count, false),
                  {0, rf_doubles(call, most), rf_doubles(call, most + 1),
                   rf_mat_new(call, most, most, false)},
                  0.0};
    for (size_t j = 0; j < count; j++)
        scales.hi[j] = 1.0 / sqrt(s->penalty.l2[j]);
    prepare(s, 1.0);
    rf_scale_each(next, rf_dd_of(1.0), rf_plain(s->gradient), scales, count);
    double length = k->norm = sqrt(rf_dot(next, next, count).hi), residual = 1.0, pivot = INFINITY;
    for (size_t i = 0; i < most && length > 0.0 && residual > 1e-2 * TOLERANCE;
         k->reduced.size = ++i) {
        const rf_vec v = rf_row(k->vectors, i);
        rf_scale(v, rf_dd_of(1.0 / length), next, count);
        rf_scale_each(rf_plain(s->direction), rf_dd_of(1.0), v, scales, count);
        const double diagonal = k->reduced.diagonal[i] = multiply(s, 0.0);
        rf_scale_each(next, rf_dd_of(1.0), next, scales, count);
        rf_add_scaled(next, rf_dd_of(-diagonal), v, count);
        if (i > 0)
            rf_add_scaled(next, rf_dd_of(-length), rf_row(k->vectors, i - 1), count);
        pivot = diagonal + least_lambda - length * (length / pivot);
        length = k->reduced.beside[i + 1] = sqrt(rf_dot(next, next, count).hi);
        residual *= length / fabs(pivot);
        RF_TRY(rf_poll(call));
    }
    for (size_t i = 0; i < k->reduced.size; i++)
        rf_scale_each(rf_row(k->vectors, i), rf_dd_of(1.0), rf_row(k->vectors, i), scales, count);
    return REGFIT_OK;
}

static void start_from_krylov(rf_call *call, solver *s, const krylov *k, double lambda)
{
    const size_t steps = k->reduced.size;
    const double one = 1.0;
    double *right = rf_doubles(call, steps);
    right[0] = k->norm;
    const rf_mat weights = rf_tridiagonal_solve(call, &k->reduced, right, &lambda, &one, 1);
    if (!(fabs(*rf_row(weights, steps - 1).hi) * k->reduced.beside[steps]
          <= USEFUL_RESIDUAL * k->norm))
        return;
    rf_zero(rf_plain(s->beta), s->packed.count);
    rf_multiply(rf_as_row(rf_plain(s->beta)), 1.0, rf_transposed(weights), k->vectors, 1,
                s->packed.count, steps);
}

/* Solves a few lambdas, whose residuals one pass then gives. */
static regfit_status solve_batch(rf_call *call, const job *job, size_t set, solver *s,
                                 const krylov *k, size_t first)
{
    const size_t count = s->packed.count, width = rf_min(RF_LANES, job->lambdas.count - first);
    const size_t *features = rf_sequence(call, 0, count);
    const rf_mat coefficients = rf_mat_new(call, count, width, false);
    for (size_t b = 0; b < width; b++) {
        const double lambda = job->lambdas.values[first + b];
        if (k->reduced.size > 0 && lambda > 0.0)
            start_from_krylov(call, s, k, lambda);
        RF_TRY(solve(call, s, lambda));
        for (size_t j = 0; j < count; j++)
            rf_row(coefficients, j).hi[b] = s->beta[j];
    }
    double offsets[RF_LANES];
    const rf_mat residuals = rf_column_residuals(call, job->problem, &job->sets[set], features,
                                                 count, coefficients, width, offsets);
    for (size_t b = 0; b < width; b++) {
        const rf_solution solution = {set,
                                      first + b,
                                      &job->sets[set],
                                      count,
                                      features,
                                      rf_corner(coefficients, 0, b),
                                      rf_corner(residuals, 0, b),
                                      offsets[b],
                                      0.0};
        job->sink.take(call, job->sink.user, &solution);
    }
    return REGFIT_OK;
}

static regfit_status walk(rf_call *call, void *argument, size_t set)
{
    const job *job = argument;
    const rf_problem *problem = job->problem;
    const rf_weighting *training = &job->sets[set];
    const rf_lambdas lambdas = job->lambdas;
    const size_t count = problem->design.features;
    const rf_mat vectors = rf_mat_new(call, 6, count, false);
    solver s = {.packed =
                    rf_pack(call, &problem->design, training, rf_sequence(call, 0, count), count),
                .penalty = rf_penalty_reserve(call, count),
                .square = training->square,
                .y_norm = sqrt(training->square[count]),
                .beta = rf_row(vectors, 0).hi,
                .gradient = rf_row(vectors, 1).hi,
                .direction = rf_row(vectors, 2).hi,
                .product = rf_row(vectors, 3).hi,
                .preconditioner = rf_row(vectors, 4).hi,
                .allowed = rf_row(vectors, 5).hi,
                .work = {rf_doubles(call, problem->design.data->rows), 0.0}};
    rf_penalty_set(&s.penalty, &problem->objective, training->square, count, training->total);
    if (lambdas.values[0] > 0.0)
        s.even_level = find_even_level(call, &s, training->rows);
    krylov k = {0};
    if (lambdas.count >= FEWEST_SHARING_LAMBDAS && lambdas.values[0] > 0.0
        && !rf_has_unpenalised(&problem->objective, count))
        RF_TRY(span_krylov(call, &s, lambdas.values[lambdas.count - 1], &k));
    const rf_arena mark = rf_mark(call);
    for (size_t first = 0; first < lambdas.count; first += RF_LANES) {
        RF_TRY(solve_batch(call, job, set, &s, &k, first));
        rf_rewind(call, mark);
        RF_TRY(rf_progress(call, (double)first / (double)lambdas.count));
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
