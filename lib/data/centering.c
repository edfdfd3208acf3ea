#include "data/centering.h"

size_t rf_heaviest_row(const double *weights, size_t rows)
{
    size_t heaviest = 0;
    for (size_t i = 1; weights && i < rows; i++)
        if (weights[i] > weights[heaviest])
            heaviest = i;
    return heaviest;
}

void rf_subtract_from_rows(rf_mat block, size_t rows, size_t columns, rf_vec point)
{
    const rf_kernel_set *kernels = rf_kernels();
    for (size_t i = 0; i < rows; i++) {
        kernels->add_scaled(rf_row(block, i), rf_dd_of(-1.0), point, columns);
        if (!block.lo)
            kernels->add_scaled(rf_row(block, i), rf_dd_of(-1.0), rf_plain(point.lo), columns);
    }
}

static rf_dd center_precisely(rf_call *call, const rf_centering *c)
{
    const rf_vec offset = rf_vec_new(call, c->columns, true);
    rf_dd total = rf_dd_of(0.0);
    rf_copy(c->mean, rf_row(c->block, c->anchor), c->columns);
    for (size_t i = 0; i < c->rows; i++) {
        const rf_vec row = rf_row(c->block, i);
        const rf_dd weight = rf_dd_of(c->weights ? c->weights[i] : 1.0);
        for (size_t j = 0; j < c->columns; j++)
            c->magnitude[j] += fabs(row.hi[j]);
        rf_add_scaled(row, rf_dd_of(-1.0), c->mean, c->columns);
        rf_add_scaled(offset, weight, row, c->columns);
        total = rf_dd_add(total, weight);
    }
    rf_scale(offset, rf_dd_div(rf_dd_of(1.0), total), offset, c->columns);
    rf_add_scaled(c->mean, rf_dd_of(1.0), offset, c->columns);
    rf_subtract_from_rows(c->block, c->rows, c->columns, offset);
    for (size_t i = 0; c->weights && i < c->rows; i++)
        rf_scale(rf_row(c->block, i), rf_dd_sqrt(rf_dd_of(c->weights[i])), rf_row(c->block, i),
                 c->columns);
    return total;
}

static rf_dd center_plainly(rf_call *call, rf_centering *c)
{
    rf_dd total = rf_dd_of(c->weights ? 0.0 : (double)c->rows);
    if (c->weights) {
        double *roots = RF_NEW(call, double, c->rows);
        for (size_t i = 0; i < c->rows; i++) {
            const rf_dd sum = rf_two_sum(total.hi, c->weights[i]);
            total = (rf_dd){sum.hi, total.lo + sum.lo};
            roots[i] = sqrt(c->weights[i]);
        }
        total = rf_quick_sum(total.hi, total.lo);
        c->root_weights = roots;
    }
    c->total_weight = total.hi;
    rf_kernels()->center(c);
    return total;
}

rf_dd rf_center_block(rf_call *call, rf_mat block, size_t rows, size_t columns,
                      const double *weights, rf_vec mean, double *magnitude)
{
    rf_centering centering = {block, rows, columns, rf_heaviest_row(weights, rows), weights, NULL,
                              0.0,   mean, NULL};
    centering.magnitude = magnitude;
    const rf_arena mark = rf_mark(call);
    const rf_dd total =
        block.lo ? center_precisely(call, &centering) : center_plainly(call, &centering);
    rf_rewind(call, mark);
    return total;
}
