/* Eigenvalues are accurate only relative to the largest. Where that is good enough, the basis is
 * the eigenvectors of G in the penalty's metric. Where it is not (features of unlike scale,
 * unpenalised ones), G + lambda D is first factorised at the smallest lambda, which scale does not
 * trouble, and the eigenvectors are those of D in that metric. */
#include "solvers/spectrum.h"

#include "solvers/tableau.h"

/* Of the diagonal system, which loses this factor in accuracy. */
static const double LARGEST_CONDITION = 1e6;

/* A plain basis from precise moments loses only the root of the amplification. */
static const double LARGEST_PRECISE_AMPLIFICATION = 1e12;

typedef struct pencil {
    const rf_moments *normal;
    const double *l2;
    size_t *features, count; /* those that are not constant */
} pencil;

static bool serves(const rf_spectrum *s, double lambda, double largest_condition)
{
    double least = INFINITY, most = 0.0;
    for (size_t k = 0; k < s->count; k++) {
        least = rf_smaller(least, s->data[k] + lambda * s->penalty[k]);
        most = rf_larger(most, s->data[k] + lambda * s->penalty[k]);
    }
    return least > 0.0 && most <= largest_condition * least;
}

static bool is_evenly_scaled(const pencil *p, double lambda)
{
    double least = INFINITY, most = 0.0;
    for (size_t a = 0; a < p->count; a++) {
        const double ratio = rf_moments_square(p->normal, p->features[a]) / p->l2[p->features[a]];
        least = rf_smaller(least, ratio);
        most = rf_larger(most, ratio);
    }
    return most <= 1e-2 * LARGEST_CONDITION * (least + lambda) && isfinite(most);
}

/* Reduces the matrix and finds its eigenvalues. For a diagonal spectrum, the eigenvectors then take
 * its place. */
static regfit_status decompose(rf_call *call, rf_mat *matrix, rf_spectrum *s, double *values)
{
    RF_TRY(rf_tridiagonalize(call, *matrix, s->count, &s->reduced));
    *matrix = s->is_diagonal ? rf_mat_new(call, s->count, s->count, false) : (rf_mat){0};
    return rf_tridiagonal_eigen(call, &s->reduced, values, *matrix);
}

static regfit_status decompose_directly(rf_call *call, const pencil *p, rf_spectrum *s)
{
    const size_t features = p->normal->features;
    rf_mat vectors = rf_mat_new(call, p->count, p->count, false);
    double *scale = RF_NEW(call, double, p->count);
    for (size_t a = 0; a < p->count; a++) {
        const double *row = rf_row(p->normal->gram, p->features[a]).hi;
        scale[a] = 1.0 / sqrt(p->l2[p->features[a]]);
        for (size_t b = 0; b <= a; b++)
            rf_row(vectors, a).hi[b] = row[p->features[b]] * scale[a] * scale[b];
    }
    RF_TRY(decompose(call, &vectors, s, s->data));
    const rf_vec xy = rf_vec_new(call, features, false);
    rf_copy(xy, rf_row(p->normal->gram, features), features);
    for (size_t k = 0; k < p->count; k++) {
        for (size_t a = 0; a < p->count; a++)
            rf_row(s->basis, k).hi[p->features[a]] =
                (s->is_diagonal ? rf_row(vectors, k).hi[a] : a == k) * scale[a];
        s->penalty[k] = 1.0;
        s->projection[k] = rf_dot(rf_row(s->basis, k), xy, features).hi;
    }
    s->anchor = -1.0;
    return REGFIT_OK;
}

/* Each pivot leaves a row w with w'(G + lambda D)w = 1, orthogonal to the earlier ones. Its last
 * entry is w'X'y. */
static regfit_status whiten(rf_call *call, const pencil *p, double lambda, rf_mat rows,
                            double *loss)
{
    const size_t y = p->normal->features;
    const bool precise = p->normal->gram.lo;
    rf_tableau t = rf_tableau_new(call, y + 1, precise);
    const rf_vec ridge = rf_vec_new(call, y + 1, false);
    rf_scale(ridge, rf_dd_of(lambda), rf_plain(p->l2), y + 1);
    rf_tableau_reset(&t, p->normal->gram, y + 1, ridge.hi);
    double amplification = 1.0;
    for (size_t a = 0; a < p->count; a++) {
        const size_t q = p->features[a];
        const double scale = 1.0 / sqrt(rf_tableau_fetch(&t, q).hi);
        amplification = rf_larger(amplification, rf_tableau_amplification(&t, q));
        if (!(amplification <= (precise ? LARGEST_PRECISE_AMPLIFICATION : RF_ERROR_AMPLIFICATION)))
            return RF_IMPRECISE;
        double *row = rf_row(rows, a).hi;
        for (size_t b = 0; b < a; b++)
            row[p->features[b]] = -scale * t.column.hi[p->features[b]];
        row[q] = scale;
        row[y] = scale * t.column.hi[y];
        rf_tableau_pivot(&t, q);
        RF_TRY(rf_poll(call));
    }
    *loss = precise ? sqrt(amplification) : amplification;
    /* Plain coefficients cannot resolve the residuals of a nearly perfect fit. */
    const double unexplained = fabs(rf_tableau_fetch(&t, y).hi);
    return precise && unexplained * LARGEST_CONDITION < t.square[y] ? RF_IMPRECISE : REGFIT_OK;
}

static regfit_status decompose_whitened(rf_call *call, const pencil *p, double lambda,
                                        rf_spectrum *s, double *loss)
{
    const size_t y = p->normal->features;
    const rf_mat rows = rf_mat_new(call, p->count, y + 1, false);
    RF_TRY(whiten(call, p, lambda, rows, loss));

    const rf_mat columns = rf_mat_new(call, y, p->count, false);
    rf_mat vectors = rf_mat_new(call, p->count, p->count, false);
    for (size_t j = 0; j < y; j++) {
        const double root = sqrt(p->l2[j]);
        for (size_t a = 0; a < p->count; a++)
            rf_row(columns, j).hi[a] = root * rf_row(rows, a).hi[j];
    }
    rf_symmetric_update(vectors, 1.0, columns, columns, p->count, y);
    RF_TRY(decompose(call, &vectors, s, s->penalty));
    s->anchor = lambda;
    if (s->is_diagonal) {
        rf_zero(rf_row(s->basis, 0), p->count * s->basis.stride);
        rf_multiply(s->basis, 1.0, rf_straight(vectors), rows, p->count, y + 1, p->count);
    } else {
        s->basis = rows;
    }
    for (size_t k = 0; k < p->count; k++) {
        s->penalty[k] = rf_larger(s->penalty[k], 0.0);
        s->data[k] = 1.0 - lambda * s->penalty[k];
        s->projection[k] = rf_row(s->basis, k).hi[y];
        rf_row(s->basis, k).hi[y] = 0.0;
    }
    return REGFIT_OK;
}

regfit_status rf_spectrum_new(rf_call *call, const rf_moments *normal, const double *l2,
                              rf_lambdas lambdas, size_t end, bool is_diagonal,
                              rf_spectrum *spectrum)
{
    pencil p = {normal, l2, RF_NEW(call, size_t, normal->features), 0};
    for (size_t j = 0; j < normal->features; j++)
        if (rf_moments_square(normal, j) > 0.0)
            p.features[p.count++] = j;
    *spectrum = (rf_spectrum){.count = p.count,
                              .basis = rf_mat_new(call, p.count, normal->features + 1, false),
                              .data = rf_doubles(call, p.count),
                              .penalty = rf_doubles(call, p.count),
                              .projection = rf_doubles(call, p.count),
                              .first = end - 1,
                              .end = end,
                              .is_diagonal = is_diagonal};
    const double smallest = lambdas.values[end - 1];
    double loss = 1.0;
    const bool is_direct = p.count > 0 && !normal->gram.lo && is_evenly_scaled(&p, smallest);
    if (is_direct)
        RF_TRY(decompose_directly(call, &p, spectrum));
    if (p.count > 0 && !(is_direct && serves(spectrum, smallest, LARGEST_CONDITION)))
        RF_TRY(decompose_whitened(call, &p, smallest, spectrum, &loss));
    const double largest_condition = rf_larger(LARGEST_CONDITION / sqrt(loss), 1e2);
    while (spectrum->first > 0
           && serves(spectrum, lambdas.values[spectrum->first - 1], largest_condition))
        spectrum->first--;
    return REGFIT_OK;
}

rf_mat rf_spectrum_weights(rf_call *call, const rf_spectrum *spectrum, rf_lambdas lambdas,
                           bool projected)
{
    const rf_mat weights = rf_mat_new(call, spectrum->count, lambdas.count, false);
    for (size_t v = 0; v < spectrum->count; v++) {
        const double numerator = projected ? spectrum->projection[v] : 1.0;
        const double data = spectrum->data[v], penalty = spectrum->penalty[v];
        double *row = rf_row(weights, v).hi;
        for (size_t k = spectrum->first; k < spectrum->end; k++)
            row[k] = numerator / (data + lambdas.values[k] * penalty);
    }
    return weights;
}

void rf_spectrum_solve(rf_call *call, const rf_spectrum *spectrum, rf_lambdas lambdas,
                       size_t features, rf_mat solutions)
{
    const size_t count = spectrum->end - spectrum->first;
    double *shifts = RF_NEW(call, double, count), *scales = RF_NEW(call, double, count);
    for (size_t k = 0; k < count; k++) {
        const double lambda = lambdas.values[spectrum->first + k];
        shifts[k] = spectrum->anchor < 0.0 ? lambda : 1.0;
        scales[k] = spectrum->anchor < 0.0 ? 1.0 : lambda - spectrum->anchor;
    }
    const rf_mat in_basis =
        rf_tridiagonal_solve(call, &spectrum->reduced, spectrum->projection, shifts, scales, count);
    const rf_mat served = rf_mat_new(call, features, count, false);
    rf_multiply(served, 1.0, rf_transposed(spectrum->basis), in_basis, features, count,
                spectrum->count);
    for (size_t j = 0; j < features; j++)
        memcpy(rf_row(solutions, j).hi + spectrum->first, rf_row(served, j).hi,
               count * sizeof(double));
}
