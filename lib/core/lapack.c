#include "core/lapack.h"

#include "core/limits.h"
#include "core/memory.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

static bool is_leading_dimension(ptrdiff_t stride, size_t length)
{
    return stride > 0 && (size_t)stride >= length && stride <= INT32_MAX;
}

bool rf_blas_product(size_t rows, size_t columns, size_t depth, double alpha, const double *a,
                     ptrdiff_t a_row, ptrdiff_t a_step, const double *b, size_t b_stride, double *c,
                     size_t c_stride)
{
    const bool by_row = a_step == 1 && is_leading_dimension(a_row, depth);
    const bool by_column = a_row == 1 && is_leading_dimension(a_step, rows);
    if (!(by_row || by_column) || rf_max(rows, depth) > INT32_MAX
        || !is_leading_dimension((ptrdiff_t)b_stride, columns)
        || !is_leading_dimension((ptrdiff_t)c_stride, columns))
        return false;
    /* A row-major product is the column-major one of the transposes, in the other order. */
    cblas_dgemm(CblasColMajor, CblasNoTrans, by_row ? CblasNoTrans : CblasTrans, (int)columns,
                (int)rows, (int)depth, alpha, b, (int)b_stride, a, (int)(by_row ? a_row : a_step),
                1.0, c, (int)c_stride);
    return true;
}

bool rf_lapack_eigen(rf_call *call, size_t size, double *values, double *beside, double *vectors,
                     size_t stride)
{
    for (size_t i = 0; i < size; i++)
        if (!isfinite(values[i]) || (i > 0 && !isfinite(beside[i - 1])))
            return false;
    if (size == 0 || size > RF_MAX_GRAM
        || (vectors && !is_leading_dimension((ptrdiff_t)stride, size)))
        return false;
    const lapack_int n = (lapack_int)size;
    if (!vectors)
        return LAPACKE_dsterf_work(n, values, beside) == 0;

    const lapack_int real_count = 1 + 4 * n + n * n, integer_count = 3 + 5 * n;
    const rf_arena mark = rf_mark(call);
    double *reals = RF_NEW(call, double, (size_t)real_count);
    lapack_int *integers = RF_NEW(call, lapack_int, (size_t)integer_count);
    const lapack_int failure =
        LAPACKE_dstedc_work(LAPACK_COL_MAJOR, 'I', n, values, beside, vectors, (lapack_int)stride,
                            reals, real_count, integers, integer_count);
    rf_rewind(call, mark);
    return failure == 0;
}
