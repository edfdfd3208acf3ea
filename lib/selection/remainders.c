#include "selection/remainders.h"

#include "core/random.h"

/* With a larger one, errors in a plain pivot would no longer be small enough to estimate. */
static const double PLAIN_AMPLIFICATION = 1e10;

static rf_remainders reserve(rf_call *call, size_t size, bool precise, rf_mat work)
{
    return (rf_remainders){size, rf_mat_reserve(call, size, size, precise),
                           rf_mat_reserve(call, size, RF_LANES, false), work};
}

/* The kernels run over it, and stale bits there may be subnormal numbers, which are slow. */
static void clear_padding(rf_mat gram, size_t row)
{
    rf_zero(rf_row(rf_corner(gram, row, row / RF_LANES * RF_LANES), 0), 1);
}

static void draw_probe(rf_random *random, double square, double *probe)
{
    double sum = 0.0;
    for (size_t k = 0; k < RF_LANES; k++) {
        probe[k] = 0x1p-63 * (double)rf_random_next(random) - 1.0;
        sum += probe[k] * probe[k];
    }
    for (size_t k = 0; k < RF_LANES; k++)
        probe[k] *= sqrt(square / sum);
}

rf_remainders rf_remainders_new(rf_call *call, const rf_moments *normal, const size_t *features,
                                size_t count, bool precise)
{
    const rf_remainders r =
        reserve(call, count + 1, precise, rf_mat_new(call, 2, count + 1, precise));
    double *scale = RF_NEW(call, double, r.size);
    rf_random random = {0};
    for (size_t i = 0; i < r.size; i++) {
        const size_t source = i == 0 ? normal->features : features[i - 1];
        const double square = rf_moments_square(normal, source);
        scale[i] = square > 0.0 ? ldexp(1.0, -ilogb(square) / 2) : 0.0;
        clear_padding(r.gram, i);
        for (size_t j = 0; j <= i; j++) {
            const rf_dd value =
                rf_symmetric_get(normal->gram, source, j == 0 ? normal->features : features[j - 1]);
            rf_set(rf_row(r.gram, i), j,
                   (rf_dd){value.hi * scale[i] * scale[j], value.lo * scale[i] * scale[j]});
        }
        draw_probe(&random, rf_diagonal(r.gram, i), rf_row(r.probes, i).hi);
    }
    return r;
}

static void gather_row(double *to, const double *from, size_t stride, const size_t *columns,
                       size_t row)
{
    for (size_t j = 0; j <= row; j++)
        to[j] = from[rf_max(columns[row], columns[j]) * stride + rf_min(columns[row], columns[j])];
}

static void copy_probe(double *to, rf_mat probes, size_t column)
{
    memmove(to, rf_row(probes, column).hi, RF_LANES * sizeof *to);
}

rf_remainders rf_remainders_select(rf_call *call, const rf_remainders *from, const size_t *columns,
                                   size_t size)
{
    const rf_remainders r = reserve(call, size, from->gram.lo, from->work);
    for (size_t i = 0; i < size; i++)
        copy_probe(rf_row(r.probes, i).hi, from->probes, columns ? columns[i] : i);
    if (!columns)
        rf_symmetric_copy(r.gram, from->gram, size);
    for (size_t i = 0; columns && i < size; i++) {
        clear_padding(r.gram, i);
        gather_row(rf_row(r.gram, i).hi, from->gram.hi, from->gram.stride, columns, i);
        if (r.gram.lo)
            gather_row(rf_row(r.gram, i).lo, from->gram.lo, from->gram.stride, columns, i);
    }
    return r;
}

/* Moves the last row and column of a triangle over q, whose entries go to `removed`. */
static void remove_column(double *a, size_t stride, size_t last, size_t q, double *removed)
{
    const double *last_row = a + last * stride;
    for (size_t j = 0; j < q; j++) {
        removed[j] = a[q * stride + j];
        a[q * stride + j] = last_row[j];
    }
    removed[q] = last_row[q];
    a[q * stride + q] = last_row[last];
    for (size_t i = q + 1; i < last; i++) {
        removed[i] = a[i * stride + q];
        a[i * stride + q] = last_row[i];
    }
}

regfit_status rf_remainders_take(rf_remainders *r, size_t column, double amplification)
{
    const bool precise = r->gram.lo;
    const rf_dd pivot = rf_symmetric_get(r->gram, column, column);
    const double terms = rf_remainders_terms(r, column);
    const bool counts = terms < pivot.hi * (precise ? amplification : PLAIN_AMPLIFICATION);
    if (!counts && !precise && terms > 0.0)
        return RF_IMPRECISE;

    double probe[RF_LANES];
    const rf_vec products = rf_row(r->work, 0), ratios = rf_row(r->work, 1);
    const size_t last = --r->size;
    copy_probe(probe, r->probes, column);
    copy_probe(rf_row(r->probes, column).hi, r->probes, last);
    remove_column(r->gram.hi, r->gram.stride, last, column, products.hi);
    if (precise)
        remove_column(r->gram.lo, r->gram.stride, last, column, products.lo);
    if (!counts)
        return REGFIT_OK;
    rf_scale(ratios, rf_over(rf_dd_of(1.0), pivot, precise), products, r->size);
    rf_symmetric_update(r->gram, -1.0, rf_as_row(products), rf_as_row(ratios), r->size, 1);
    rf_multiply(r->probes, -1.0, rf_transposed(rf_as_row(ratios)), rf_as_row(rf_plain(probe)),
                r->size, RF_LANES, 1);
    return REGFIT_OK;
}
