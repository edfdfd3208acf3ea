#include "solvers/tridiagonal.h"

/* Reflections whose updates wait to be applied as one product. */
enum { PENDING_PAIRS = 16 };

/* Turns x into the v whose reflection moves all of x into its last entry, and returns that entry.
 */
static double make_reflector(rf_vec x, size_t count)
{
    double largest = 0.0;
    for (size_t i = 0; i < count; i++)
        largest = rf_larger(largest, fabs(x.hi[i]));
    if (largest < 1e-300) {
        rf_zero(x, count);
        return 0.0;
    }
    rf_scale(x, rf_dd_of(1.0 / largest), x, count);
    const double norm = copysign(sqrt(rf_dot(x, x, count).hi), x.hi[count - 1]);
    x.hi[count - 1] += norm;
    rf_scale(x, rf_dd_of(1.0 / sqrt(norm * x.hi[count - 1])), x, count);
    return -norm * largest;
}

/* Householder's method from the last row up. A reflection subtracts v w' + w v' from what is left,
 * so that is A - left' right, where the rows of `left` are v, w, .. and those of `right` w, v, ..
 */
regfit_status rf_tridiagonalize(rf_call *call, rf_mat a, size_t size, rf_tridiagonal *t)
{
    *t = (rf_tridiagonal){size, rf_doubles(call, size), rf_doubles(call, size), a};
    const rf_arena mark = rf_mark(call);
    const rf_mat left = rf_mat_new(call, (size_t)2 * PENDING_PAIRS, size, false);
    const rf_mat right = rf_mat_new(call, (size_t)2 * PENDING_PAIRS, size, false);
    double overlaps[2 * PENDING_PAIRS];
    for (size_t i = size, pending = 0; i-- > 0;) {
        const rf_vec v = rf_row(a, i), w = rf_row(left, pending + 1);
        rf_multiply(rf_as_row(v), -1.0, rf_transposed(rf_corner(left, 0, i)), right, 1, i + 1,
                    pending);
        t->diagonal[i] = v.hi[i];
        memset(v.hi + i, 0, (rf_padded(i + 1) - i) * sizeof(double));
        t->beside[i] = make_reflector(v, i);

        rf_zero(w, i + 1);
        rf_symmetric_apply(w, a, v, i);
        for (size_t k = 0; k < pending; k++)
            overlaps[k] = rf_dot(rf_row(left, k), v, i).hi;
        rf_combine(w, -1.0, rf_plain(overlaps), right, i, pending);
        rf_add_scaled(w, rf_dd_of(-0.5 * rf_dot(w, v, i).hi), v, i);
        rf_copy(rf_row(left, pending), v, i);
        rf_copy(rf_row(right, pending++), w, i);
        rf_copy(rf_row(right, pending++), v, i);
        if (pending == (size_t)2 * PENDING_PAIRS) {
            rf_symmetric_update(a, -1.0, left, right, i, pending);
            pending = 0;
            RF_TRY(rf_poll(call));
        }
    }
    rf_rewind(call, mark);
    return REGFIT_OK;
}

rf_mat rf_tridiagonal_solve(rf_call *call, const rf_tridiagonal *t, const double *b,
                            const double *shifts, const double *scales, size_t count)
{
    const size_t size = t->size;
    const rf_mat x = rf_mat_new(call, size + 1, count, false);
    const rf_arena mark = rf_mark(call);
    const rf_vec reflected = rf_vec_new(call, size, false),
                 overlaps = rf_vec_new(call, count, false);
    rf_copy(reflected, rf_plain(b), size);
    for (size_t i = size; i-- > 1;)
        rf_add_scaled(reflected, rf_dd_neg(rf_dot(rf_row(t->reflectors, i), reflected, i)),
                      rf_row(t->reflectors, i), i);

    /* Row i + 1 of `ratios` is how much of unknown i + 1 is left in equation i. */
    const rf_mat ratios = rf_mat_new(call, size + 1, count, false);
    for (size_t i = 0; i < size; i++) {
        const double before = t->beside[i], after = i + 1 < size ? t->beside[i + 1] : 0.0;
        const double *above = rf_row(x, i ? i - 1 : size).hi, *ratio = rf_row(ratios, i).hi;
        for (size_t k = 0; k < count; k++) {
            const double inverse =
                1.0 / (shifts[k] + scales[k] * (t->diagonal[i] - before * ratio[k]));
            rf_row(ratios, i + 1).hi[k] = scales[k] * after * inverse;
            rf_row(x, i).hi[k] = (reflected.hi[i] - scales[k] * before * above[k]) * inverse;
        }
    }
    for (size_t i = size; i-- > 1;)
        for (size_t k = 0; k < count; k++)
            rf_row(x, i - 1).hi[k] -= rf_row(ratios, i).hi[k] * rf_row(x, i).hi[k];

    for (size_t i = 1; i < size; i++) {
        const rf_vec v = rf_row(t->reflectors, i);
        rf_zero(overlaps, count);
        rf_combine(overlaps, 1.0, v, x, count, i);
        rf_multiply(x, -1.0, rf_transposed(rf_as_row(v)), rf_as_row(overlaps), i, count, 1);
    }
    rf_rewind(call, mark);
    return x;
}
