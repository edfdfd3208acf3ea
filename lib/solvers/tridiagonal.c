#include "solvers/tridiagonal.h"

#include "core/lapack.h"
#include "core/threads.h"

/* Reflections whose updates wait to be applied as one product. */
enum { PENDING_PAIRS = 16, REFLECTED_TOGETHER = 48, PANEL_ROWS = 64 };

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

/* Some consecutive reflections, as the one matrix I - V'U. */
typedef struct block {
    size_t count, length;
    rf_mat v_transposed, u;
} block;

static block block_new(rf_call *call, const rf_tridiagonal *t, size_t first, size_t count)
{
    const size_t length = first + count - 1;
    const block b = {count, length, rf_mat_reserve(call, length, count, false),
                     rf_mat_new(call, count, length, false)};
    const rf_arena mark = rf_mark(call);
    const rf_mat overlaps = rf_mat_new(call, count, count, false);
    for (size_t k = 0; k < count; k++)
        rf_copy(rf_row(b.u, k), rf_row(t->reflectors, first + k), first + k);
    rf_transpose(call, b.v_transposed, b.u, length, count);
    rf_multiply(overlaps, 1.0, rf_straight(b.u), b.v_transposed, count, count, length);
    for (size_t k = count - 1; k-- > 0;)
        rf_combine(rf_row(b.u, k), -1.0, rf_row(rf_corner(overlaps, 0, k + 1), k),
                   rf_corner(b.u, k + 1, 0), length, count - k - 1);
    rf_rewind(call, mark);
    return b;
}

typedef struct reflection {
    const block *blocks;
    size_t block_count, size;
    rf_mat vectors;
} reflection;

static regfit_status reflect_panel(rf_call *call, void *argument, size_t panel)
{
    const reflection *job = argument;
    const size_t rows = rf_min(PANEL_ROWS, job->size - panel * PANEL_ROWS);
    const rf_mat z = rf_corner(job->vectors, panel * PANEL_ROWS, 0);
    const rf_mat overlaps = rf_mat_reserve(call, rows, REFLECTED_TOGETHER, false);
    for (const block *b = job->blocks; b < job->blocks + job->block_count; b++) {
        rf_zero(rf_row(overlaps, 0), rows * overlaps.stride);
        rf_multiply(overlaps, 1.0, rf_straight(z), b->v_transposed, rows, b->count, b->length);
        rf_multiply(z, -1.0, rf_straight(overlaps), b->u, rows, b->length, b->count);
    }
    return REGFIT_OK;
}

regfit_status rf_tridiagonal_eigen(rf_call *call, const rf_tridiagonal *t, double *values,
                                   rf_mat vectors)
{
    const size_t size = t->size;
    const rf_arena mark = rf_mark(call);
    double *beside = memcpy(RF_NEW(call, double, size), t->beside, size * sizeof(double));
    memcpy(values, t->diagonal, size * sizeof(double));
    if (!rf_lapack_eigen(call, size, values, beside + 1, vectors.hi, vectors.stride))
        return RF_IMPRECISE;
    if (vectors.hi) {
        block *blocks = RF_NEW(call, block, size / REFLECTED_TOGETHER + 1);
        reflection job = {blocks, 0, size, vectors};
        for (size_t first = 1; first < size; first += REFLECTED_TOGETHER)
            blocks[job.block_count++] =
                block_new(call, t, first, rf_min(REFLECTED_TOGETHER, size - first));
        const size_t threads =
            rf_threads_for(call, 2.0 * (double)size * (double)size * (double)size);
        RF_TRY(
            rf_parallel(call, threads, (size + PANEL_ROWS - 1) / PANEL_ROWS, reflect_panel, &job));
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
