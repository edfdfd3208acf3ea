#include "cholesky.h"

/* Exact dependence leaves pivots near 1e-33, and a condition number of 1e11 leaves 1e-22. */
static const double NEGLIGIBLE_PIVOT = 1e-29;

/* Moves the variable with the largest share of its diagonal left to place `step`. */
static double choose_pivot(const cholesky *factors, const real *remaining, size_t step)
{
    size_t *order = factors->order;
    size_t best = step;
    double best_share = 0;
    for (size_t k = step; k < factors->size; k++) {
        const real diagonal = factors->matrix[order[k] * (factors->size + 1)];
        const double share = diagonal > 0 ? (double)(remaining[order[k]] / diagonal) : 0;
        if (share > best_share) {
            best = k;
            best_share = share;
        }
    }
    const size_t pivot = order[best];
    order[best] = order[step];
    order[step] = pivot;
    return best_share;
}

cholesky factorise(const real *matrix, size_t size)
{
    cholesky factors = {
        size, 0, matrix, test_allocate(size, sizeof(size_t)), new_reals(size * size), 1};
    real *lower = factors.factor;
    real *remaining = new_reals(size);
    for (size_t j = 0; j < size; j++) {
        factors.order[j] = j;
        remaining[j] = matrix[j * size + j];
    }
    for (size_t step = 0; step < size; step++) {
        const double share = choose_pivot(&factors, remaining, step);
        if (share < NEGLIGIBLE_PIVOT)
            break;
        const size_t pivot = factors.order[step];
        lower[pivot * size + step] = real_sqrt(remaining[pivot]);
        for (size_t place = step + 1; place < size; place++) {
            const size_t j = factors.order[place];
            real entry = matrix[j * size + pivot];
            for (size_t k = 0; k < step; k++)
                entry -= lower[j * size + k] * lower[pivot * size + k];
            lower[j * size + step] = entry / lower[pivot * size + step];
            remaining[j] -= lower[j * size + step] * lower[j * size + step];
        }
        factors.weakest = share;
        factors.rank++;
    }
    return factors;
}

real *cholesky_solve(const cholesky *factors, const real *right_side)
{
    const size_t size = factors->size;
    const size_t *order = factors->order;
    const real *lower = factors->factor;
    real *solution = new_reals(size);
    for (size_t step = 0; step < factors->rank; step++) {
        real value = right_side[order[step]];
        for (size_t k = 0; k < step; k++)
            value -= lower[order[step] * size + k] * solution[order[k]];
        solution[order[step]] = value / lower[order[step] * size + step];
    }
    for (size_t step = factors->rank; step-- > 0;) {
        real value = solution[order[step]];
        for (size_t k = step + 1; k < factors->rank; k++)
            value -= lower[order[k] * size + step] * solution[order[k]];
        solution[order[step]] = value / lower[order[step] * size + step];
    }
    return solution;
}

real *null_vector(const cholesky *factors, size_t which)
{
    const size_t dependent = factors->order[factors->rank + which];
    real *vector = cholesky_solve(factors, factors->matrix + dependent * factors->size);
    vector[dependent] = -1;
    return vector;
}
