#include "solvers/least_squares.h"

/* The rule for choosing pivots and setting dependent features aside, which only precise
 * elimination needs. */
typedef struct pivoting {
    rf_vec remainder; /* the diagonal of the tableau */
    rf_vec square;
    bool *is_settled;
    const double *metric;
} pivoting;

/* The largest first, so that the null space has no large entries in the metric. */
static size_t next_pivot(const pivoting *p, const rf_tableau *t, size_t features)
{
    size_t best = features;
    double most = -INFINITY;
    for (size_t j = 0; j < features; j++) {
        if (p->is_settled[j])
            continue;
        const double size = p->remainder.hi[j] / (p->metric ? p->metric[j] : t->square[j]);
        if (best == features || size > most) {
            best = j;
            most = size;
        }
    }
    return best;
}

/* The column just fetched is q's regression on the active features. */
static void record_dependence(rf_elimination *e, size_t q)
{
    const rf_tableau *t = &e->tableau;
    const rf_vec row = rf_row(e->null_space, e->nullity++);
    double sums[2];
    rf_kernels()->deviations(t->column.hi, t->active_square, 0.0, t->size, sums);
    /* Dropping a term must disturb the relation no more than its own error may have. */
    const double noise = 1e3 * rf_larger(t->column.hi[q], (t->square[q] + sums[1]) * 1e-33);
    rf_zero(row, e->features);
    for (size_t j = 0; j < e->features; j++)
        if (t->column.hi[j] * t->active_square[j] * t->column.hi[j] > noise)
            rf_set(row, j, rf_dd_neg(rf_get(t->column, j)));
    row.hi[q] = 1.0;
}

static regfit_status eliminate_precisely(rf_call *call, const rf_moments *normal,
                                         const double *metric, rf_elimination *e)
{
    rf_tableau *t = &e->tableau;
    const size_t features = e->features;
    e->null_space = rf_mat_reserve(call, features, features, true);
    pivoting p = {rf_vec_new(call, t->size, true), rf_vec_new(call, t->size, true),
                  RF_NEW(call, bool, features), metric};
    for (size_t j = 0; j < features; j++) {
        rf_set(p.remainder, j,
               rf_dd_add(rf_symmetric_get(normal->gram, j, j), rf_get(t->extra, j)));
        p.is_settled[j] = rf_moments_square(normal, j) == 0.0;
    }
    for (size_t q = 0; (q = next_pivot(&p, t, features)) < features;) {
        const rf_dd pivot = rf_tableau_fetch(t, q);
        const double amplification = rf_tableau_amplification(t, q);
        p.is_settled[q] = true;
        if (amplification < RF_DEPENDENT_AMPLIFICATION) {
            rf_scale_each(p.square, rf_dd_div(rf_dd_of(1.0), pivot), t->column, t->column, t->size);
            rf_add_scaled(p.remainder, rf_dd_of(-1.0), p.square, t->size);
            rf_tableau_pivot(t, q);
            e->amplification = rf_larger(e->amplification, amplification);
            e->rank++;
        } else {
            record_dependence(e, q);
        }
        if ((e->rank + e->nullity) % RF_PIVOTS_PER_POLL == 0)
            RF_TRY(rf_poll(call));
    }
    return REGFIT_OK;
}

regfit_status rf_eliminate(rf_call *call, const rf_moments *normal, const double *ridge,
                           const double *metric, double limit, rf_elimination *result)
{
    const size_t features = normal->features;
    *result = (rf_elimination){.tableau = rf_tableau_new(call, features + 1, normal->gram.lo),
                               .features = features,
                               .amplification = 1.0};
    rf_tableau *t = &result->tableau;
    rf_tableau_reset(t, normal->gram, features + 1, ridge);
    if (t->precise)
        return eliminate_precisely(call, normal, metric, result);

    for (size_t q = 0; q < features; q++) {
        if (rf_moments_square(normal, q) == 0.0)
            continue;
        rf_tableau_fetch(t, q);
        result->amplification = rf_larger(result->amplification, rf_tableau_amplification(t, q));
        if (!(result->amplification <= limit))
            return RF_IMPRECISE;
        rf_tableau_pivot(t, q);
        if (++result->rank % RF_PIVOTS_PER_POLL == 0)
            RF_TRY(rf_poll(call));
    }
    return REGFIT_OK;
}

/* A least-squares problem of its own: the regression of v on the null space, in the metric. */
regfit_status rf_project_out(rf_call *call, const rf_elimination *e, const double *metric, rf_vec v)
{
    const size_t nullity = e->nullity, features = e->features;
    if (nullity == 0)
        return REGFIT_OK;
    const rf_arena mark = rf_mark(call);
    const rf_mat rows = rf_mat_new(call, features, nullity + 1, true);
    for (size_t j = 0; j < features; j++) {
        const rf_vec row = rf_row(rows, j);
        for (size_t k = 0; k < nullity; k++)
            rf_set(row, k, rf_get(rf_row(e->null_space, k), j));
        rf_set(row, nullity, rf_get(v, j));
        if (metric)
            rf_scale(row, rf_dd_sqrt(rf_dd_of(metric[j])), row, nullity + 1);
    }
    const rf_moments normal = rf_moments_new(call, nullity, true);
    rf_symmetric_update(normal.gram, 1.0, rows, rows, nullity + 1, features);
    rf_elimination inner;
    RF_TRY(rf_eliminate(call, &normal, NULL, NULL, INFINITY, &inner));
    rf_tableau_fetch(&inner.tableau, nullity);
    for (size_t k = 0; k < nullity; k++)
        if (rf_tableau_is_active(&inner.tableau, k))
            rf_add_scaled(v, rf_dd_neg(rf_get(inner.tableau.column, k)), rf_row(e->null_space, k),
                          features);
    rf_rewind(call, mark);
    return REGFIT_OK;
}

regfit_status rf_least_norm_solution(rf_call *call, rf_elimination *e, const double *metric,
                                     rf_vec beta)
{
    rf_tableau_fetch(&e->tableau, e->features);
    rf_copy(beta, e->tableau.column, e->features);
    for (size_t j = 0; e->rank < e->features && j < e->features; j++)
        if (!rf_tableau_is_active(&e->tableau, j))
            rf_set(beta, j, rf_dd_of(0.0));
    return rf_project_out(call, e, metric, beta);
}
