#include "kernels/linear.h"

#include "core/lapack.h"

/* Below this a BLAS call spends its time on packing. */
static const double SMALLEST_BLAS_FLOPS = 1e5;

enum { BLAS_STRIP = 128 };

rf_vec rf_vec_new(rf_call *call, size_t count, bool precise)
{
    return (rf_vec){rf_doubles(call, count), precise ? rf_doubles(call, count) : NULL};
}

rf_mat rf_mat_reserve(rf_call *call, size_t rows, size_t columns, bool precise)
{
    /* Rows an odd number of cache lines apart spread a column over all of the cache's sets. */
    size_t stride = rf_padded(columns);
    if (stride >= (size_t)4 * RF_LANES && stride % ((size_t)4 * RF_LANES) == 0)
        stride += RF_LANES;
    const size_t row_bytes = stride * sizeof(double);
    return (rf_mat){rf_allocate(call, rows, row_bytes),
                    precise ? rf_allocate(call, rows, row_bytes) : NULL, stride};
}

rf_mat rf_mat_new(rf_call *call, size_t rows, size_t columns, bool precise)
{
    const rf_mat m = rf_mat_reserve(call, rows, columns, precise);
    rf_zero(rf_row(m, 0), rows * m.stride);
    return m;
}

rf_vec rf_ones(rf_call *call, size_t count)
{
    const rf_vec ones = rf_vec_new(call, count, false);
    for (size_t i = 0; i < count; i++)
        ones.hi[i] = 1.0;
    return ones;
}

size_t *rf_sequence(rf_call *call, size_t first, size_t count)
{
    size_t *sequence = RF_NEW(call, size_t, count);
    for (size_t i = 0; i < count; i++)
        sequence[i] = first + i;
    return sequence;
}

ptrdiff_t *rf_offsets(rf_call *call, const size_t *index, size_t count, ptrdiff_t stride)
{
    ptrdiff_t *offsets = RF_NEW(call, ptrdiff_t, count);
    for (size_t i = 0; i < count; i++)
        offsets[i] = (ptrdiff_t)(index ? index[i] : i) * stride;
    return offsets;
}

static void copy_padded(double *to, const double *from, size_t count)
{
    if (count % RF_LANES)
        memset(to + count / RF_LANES * RF_LANES, 0, RF_LANES * sizeof(double));
    memcpy(to, from, count * sizeof(double));
}

void rf_copy(rf_vec to, rf_vec from, size_t count)
{
    copy_padded(to.hi, from.hi, count);
    if (to.lo && from.lo)
        copy_padded(to.lo, from.lo, count);
    else if (to.lo)
        rf_zero(rf_plain(to.lo), count);
}

static bool multiply_in_blas(const rf_product *p)
{
    if (2.0 * (double)p->rows * (double)p->columns * (double)p->depth < SMALLEST_BLAS_FLOPS)
        return false;
    const size_t strip = p->lower ? BLAS_STRIP : p->rows;
    for (size_t i = 0; i < p->rows; i += strip) {
        const size_t rows = rf_min(strip, p->rows - i);
        /* Strides that suit the first strip suit them all. */
        if (!rf_blas_product(rows, p->lower ? i + rows : p->columns, p->depth, p->sign,
                             p->a.hi + (ptrdiff_t)i * p->a.row, p->a.row, p->a.step, p->b.hi,
                             p->b.stride, p->c.hi + i * p->c.stride, p->c.stride))
            return false;
    }
    return true;
}

static void run_product(const rf_product *product)
{
    const rf_kernel_set *kernels = rf_kernels();
    if (product->c.lo)
        kernels->precise_product(product);
    else if (kernels->beats_blas || !multiply_in_blas(product))
        kernels->product(product);
}

void rf_multiply(rf_mat c, double sign, rf_factor a, rf_mat b, size_t rows, size_t columns,
                 size_t depth)
{
    run_product(&(rf_product){rows, columns, depth, sign, a, b, c, false});
}

void rf_symmetric_update(rf_mat c, double sign, rf_mat a, rf_mat b, size_t size, size_t depth)
{
    run_product(&(rf_product){size, size, depth, sign, rf_transposed(a), b, c, true});
}

/* Copies a block on the diagonal, with both of its triangles. */
static rf_mat whole_corner(double storage[2][RF_LANES * RF_LANES], rf_mat a, size_t first,
                           size_t size)
{
    const rf_mat corner = {storage[0], a.lo ? storage[1] : NULL, RF_LANES};
    rf_zero(rf_row(corner, 0), (size_t)RF_LANES * RF_LANES);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            rf_set(rf_row(corner, i), j, rf_symmetric_get(a, first + i, first + j));
    return corner;
}

void rf_symmetric_apply(rf_vec y, rf_mat a, rf_vec x, size_t size)
{
    if (!y.lo) {
        rf_kernels()->symmetric_apply(a, x.hi, y.hi, size);
        return;
    }
    for (size_t first = 0; first < size; first += RF_LANES) {
        const size_t rows = rf_min(RF_LANES, size - first);
        const rf_vec own = {x.hi + first, x.lo + first};
        double storage[2][RF_LANES * RF_LANES];
        rf_combine((rf_vec){y.hi + first, y.lo + first}, 1.0, own,
                   whole_corner(storage, a, first, rows), rows, rows);
        rf_combine(y, 1.0, own, rf_corner(a, first, 0), first, rows);
        for (size_t i = first; i < first + rows; i++)
            rf_add_to(y, i, rf_dot(rf_row(a, i), x, first));
    }
}

void rf_symmetric_multiply(rf_mat c, rf_mat a, rf_mat b, size_t size, size_t columns)
{
    for (size_t first = 0; first < size; first += RF_LANES) {
        const size_t rows = rf_min(RF_LANES, size - first), end = first + rows;
        const rf_mat out = rf_corner(c, first, 0);
        double storage[2][RF_LANES * RF_LANES];
        rf_multiply(out, 1.0, rf_straight(rf_corner(a, first, 0)), b, rows, columns, first);
        rf_multiply(out, 1.0, rf_straight(whole_corner(storage, a, first, rows)),
                    rf_corner(b, first, 0), rows, columns, rows);
        if (end < size)
            rf_multiply(out, 1.0, rf_transposed(rf_corner(a, end, first)), rf_corner(b, end, 0),
                        rows, columns, size - end);
    }
}

void rf_symmetric_copy(rf_mat to, rf_mat from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        rf_copy(rf_row(to, i), rf_row(from, i), rf_padded(i + 1));
}

void rf_symmetric_column(rf_vec column, rf_mat a, size_t index, size_t size)
{
    rf_zero((rf_vec){column.hi + (size - 1) / RF_LANES * RF_LANES,
                     column.lo ? column.lo + (size - 1) / RF_LANES * RF_LANES : NULL},
            1);
    rf_copy(column, rf_row(a, index), index + 1);
    for (size_t i = index + 1; i < size; i++)
        column.hi[i] = a.hi[i * a.stride + index];
    for (size_t i = index + 1; column.lo && i < size; i++)
        column.lo[i] = a.lo[i * a.stride + index];
}

void rf_symmetric_set_columns(rf_mat a, size_t size, const size_t *indices, size_t count,
                              rf_mat columns)
{
    for (size_t i = 0; i < size; i++)
        for (size_t c = 0; c < count; c++)
            rf_symmetric_set(a, i, indices[c], rf_get(rf_row(columns, i), c));
}

void rf_transpose(rf_call *call, rf_mat to, rf_mat from, size_t rows, size_t columns)
{
    const rf_arena mark = rf_mark(call);
    rf_kernels()->gather(&(rf_gather){from.hi, rf_offsets(call, NULL, rows, 1),
                                      rf_offsets(call, NULL, columns, (ptrdiff_t)from.stride), rows,
                                      columns, rf_sequence(call, 0, rows), to.hi, to.stride});
    rf_rewind(call, mark);
}

static void fill_upper(double *a, size_t stride, size_t size)
{
    for (size_t first = 0; first < size; first += RF_LANES)
        for (size_t i = first + 1; i < size; i++)
            for (size_t j = first; j < rf_min(first + RF_LANES, i); j++)
                a[j * stride + i] = a[i * stride + j];
    for (size_t i = 0; i < size; i++)
        memset(a + i * stride + size, 0, (rf_padded(size) - size) * sizeof(double));
}

void rf_symmetric_fill(rf_mat a, size_t size)
{
    fill_upper(a.hi, a.stride, size);
    if (a.lo)
        fill_upper(a.lo, a.stride, size);
}
