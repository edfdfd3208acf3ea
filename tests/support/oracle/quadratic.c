#include "quadratic.h"

#include "cholesky.h"

/* The pivot of a condition number of 1e11, past which the library promises nothing. */
static const double WEAKEST_PIVOT = 1e-22;

/* A slope this small, beside the terms that it is the sum of, is rounding error. */
static const double FLAT = 1e-28;

/* Adds the null vector that makes sum norm b^2 least. Returns whether there is just one. */
static bool shorten(const quadratic *objective, const cholesky *factors, real *values)
{
    const size_t size = objective->size;
    const size_t count = size - factors->rank;
    const real **basis = test_allocate(count, sizeof *basis);
    for (size_t a = 0; a < count; a++)
        basis[a] = null_vector(factors, a);
    real *gram = new_reals(count * count);
    real *overlap = new_reals(count);
    for (size_t a = 0; a < count; a++) {
        for (size_t j = 0; j < size; j++) {
            const real weighted = objective->norm[j] * basis[a][j];
            overlap[a] += weighted * values[j];
            for (size_t b = 0; weighted != 0 && b < count; b++)
                gram[a * count + b] += weighted * basis[b][j];
        }
    }
    const cholesky small = factorise(gram, count);
    const real *amounts = cholesky_solve(&small, overlap);
    bool unique = small.rank == count && small.weakest > WEAKEST_PIVOT;
    for (size_t a = 0; a < count; a++) {
        for (size_t j = 0; j < size; j++)
            values[j] -= amounts[a] * basis[a][j];
        unique = unique && gram[a * count + a] > WEAKEST_PIVOT;
    }
    return unique;
}

static minimiser minimise_smooth(const quadratic *objective)
{
    const cholesky factors = factorise(objective->hessian, objective->size);
    real *values = cholesky_solve(&factors, objective->linear);
    const bool unique = shorten(objective, &factors, values);
    return (minimiser){values, factors.rank, unique && factors.weakest > WEAKEST_PIVOT};
}

/* Lawson and Hanson's method. A variable rests at 0 or at a bound, or moves freely between two
 * such stops. The loop ends only when the optimality conditions hold, which proves its answer. */
typedef struct active_set {
    const quadratic *objective;
    real *values;
    int *sign; /* of a free variable; 0 for one at rest */
} active_set;

/* How fast the objective falls as variable j moves up (+1) or down (-1), beside its terms. */
static real descent(const active_set *state, size_t j, int direction, real *terms)
{
    const quadratic *objective = state->objective;
    real slope = objective->linear[j];
    *terms = real_abs(slope) + objective->threshold[j];
    for (size_t k = 0; k < objective->size; k++) {
        if (state->values[k] != 0) {
            const real term = objective->hessian[j * objective->size + k] * state->values[k];
            slope -= term;
            *terms += real_abs(term);
        }
    }
    const bool outwards =
        state->sign[j] ? state->sign[j] == direction : state->values[j] * direction >= 0;
    return direction * slope + (outwards ? -1 : 1) * objective->threshold[j];
}

static bool can_move(const active_set *state, size_t j, int direction)
{
    return direction > 0 ? state->values[j] < state->objective->upper[j]
                         : state->values[j] > state->objective->lower[j];
}

static cholesky factorise_block(const quadratic *objective, const size_t *members, size_t count)
{
    real *block = new_reals(count * count);
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count; b++)
            block[a * count + b] = objective->hessian[members[a] * objective->size + members[b]];
    return factorise(block, count);
}

/* Frees the variable that most wants to move, and the first of equals. */
static bool free_one_variable(active_set *state)
{
    const size_t size = state->objective->size;
    real steepest = 0;
    size_t chosen = 0;
    int sign = 0;
    for (size_t j = 0; j < size; j++) {
        for (int direction = -1; direction <= 1 && !state->sign[j]; direction += 2) {
            real terms = 0;
            const real fall = descent(state, j, direction, &terms);
            const real gain = fall * fall / state->objective->hessian[j * size + j];
            if (can_move(state, j, direction) && fall > FLAT * terms && gain > 1.001 * steepest) {
                steepest = gain;
                chosen = j;
                sign = state->values[j] * direction >= 0 ? direction : -direction;
            }
        }
    }
    if (sign)
        state->sign[chosen] = sign;
    return sign != 0;
}

static real next_stop(const active_set *state, size_t j, real direction)
{
    const real bound = direction > 0 ? state->objective->upper[j] : state->objective->lower[j];
    return state->sign[j] * direction < 0 && state->sign[j] * bound < 0 ? 0 : bound;
}

/* Moves the members along `direction`, by `length` or to the first stop. Returns whether it got
 * all the way. */
static bool advance(active_set *state, const size_t *members, size_t count, const real *direction,
                    real length)
{
    size_t blocked = count;
    for (size_t a = 0; a < count; a++) {
        const real room = next_stop(state, members[a], direction[a]) - state->values[members[a]];
        if (direction[a] != 0 && room / direction[a] < length) {
            length = room / direction[a];
            blocked = a;
        }
    }
    EXPECT(length < INFINITY, "the oracle's objective has no minimum");
    for (size_t a = 0; a < count; a++)
        state->values[members[a]] += length * direction[a];
    if (blocked < count) {
        state->values[members[blocked]] = next_stop(state, members[blocked], direction[blocked]);
        state->sign[members[blocked]] = 0;
    }
    return blocked == count;
}

/* A Newton step in the free variables or, if they are dependent, a slide downhill along their null
 * vector. Returns whether they are then at their best. */
static bool step(active_set *state)
{
    size_t *members = test_allocate(state->objective->size, sizeof *members);
    real *slopes = new_reals(state->objective->size);
    size_t count = 0;
    for (size_t j = 0; j < state->objective->size; j++) {
        real terms = 0;
        if (state->sign[j]) {
            members[count] = j;
            slopes[count++] = descent(state, j, 1, &terms);
        }
    }
    const cholesky factors = factorise_block(state->objective, members, count);
    if (factors.rank == count)
        return advance(state, members, count, cholesky_solve(&factors, slopes), 1);
    real *direction = null_vector(&factors, 0);
    real fall = 0;
    for (size_t a = 0; a < count; a++)
        fall += direction[a] * slopes[a];
    for (size_t a = 0; a < count; a++)
        direction[a] *= fall;
    return advance(state, members, count, direction, INFINITY);
}

static bool is_unbounded(const quadratic *objective, size_t j)
{
    return objective->lower[j] == -INFINITY && objective->upper[j] == INFINITY;
}

/* Of two interchangeable columns the lower takes the coefficient, so that is no ambiguity. */
static bool repeats_earlier_column(const quadratic *objective, size_t j)
{
    const real *row = objective->hessian + j * objective->size;
    for (size_t k = 0; k < j && objective->threshold[j] > 0; k++)
        if (row[k] == row[j] && objective->hessian[k * objective->size + k] == row[j]
            && objective->threshold[k] == objective->threshold[j] && is_unbounded(objective, j)
            && is_unbounded(objective, k))
            return true;
    return false;
}

/* The minimum is unique if the variables that could move at no cost are independent. */
static bool is_unique(const active_set *state)
{
    size_t *members = test_allocate(state->objective->size, sizeof *members);
    size_t count = 0;
    for (size_t j = 0; j < state->objective->size; j++) {
        bool loose = state->sign[j] != 0;
        for (int direction = -1; direction <= 1; direction += 2) {
            real terms = 0;
            const real fall = descent(state, j, direction, &terms);
            loose = loose || (can_move(state, j, direction) && fall >= -1e6 * FLAT * terms);
        }
        if (loose && (state->sign[j] || !repeats_earlier_column(state->objective, j)))
            members[count++] = j;
    }
    const cholesky factors = factorise_block(state->objective, members, count);
    return factors.rank == count && factors.weakest > WEAKEST_PIVOT;
}

static minimiser minimise_by_active_set(const quadratic *objective)
{
    const size_t size = objective->size;
    active_set state = {objective, new_reals(size), test_allocate(size, sizeof(int))};
    for (size_t j = 0; j < size; j++)
        state.values[j] = fmin(fmax(0, (double)objective->lower[j]), (double)objective->upper[j]);
    const void *mark = release_mark();
    for (size_t round = 0; free_one_variable(&state); round++) {
        EXPECT(round < 100 * size, "the oracle does not converge");
        while (!step(&state))
            continue;
        release_since(mark);
    }
    return (minimiser){state.values, 0, is_unique(&state)};
}

minimiser minimise(const quadratic *objective)
{
    for (size_t j = 0; j < objective->size; j++)
        if (objective->threshold[j] > 0 || !is_unbounded(objective, j))
            return minimise_by_active_set(objective);
    return minimise_smooth(objective);
}
