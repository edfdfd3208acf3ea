#include "data/design.h"

#include "core/limits.h"

#include <float.h>

enum { LOADED_ROWS = 256 };

regfit_status rf_design_new(rf_call *call, const regfit_dataset *data, rf_design *design)
{
    *design = (rf_design){.data = data, .features = data->columns};
    design->basis = (rf_basis){
        .inputs = data->columns, .degree = 1, .features = data->columns, .interactions = true};
    if (data->storage != RF_SPARSE)
        return REGFIT_OK;
    rf_sparse given;
    RF_TRY(rf_sparse_read(call, data, &given));
    if (rf_sparse_is_by_row(data)) {
        design->by_column = rf_sparse_transpose(call, &given);
        if (given.is_ordered)
            design->by_row = given;
    } else if (given.is_ordered) {
        design->by_column = given;
    } else {
        design->by_row = rf_sparse_transpose(call, &given);
        design->by_column = rf_sparse_transpose(call, &design->by_row);
    }
    return REGFIT_OK;
}

static void load_sparse_column(const rf_sparse *matrix, size_t column, rf_rows rows, double *out)
{
    size_t e = matrix->start[column];
    const size_t end = matrix->start[column + 1];
    if (!rows.index) {
        for (; e < end && matrix->index[e] < rows.count; e++)
            out[matrix->index[e]] = matrix->value[e];
        return;
    }
    for (size_t past = end; e < past;) {
        const size_t middle = e + (past - e) / 2;
        if (matrix->index[middle] < rows.index[0])
            e = middle + 1;
        else
            past = middle;
    }
    for (size_t i = 0; i < rows.count && e < end;) {
        if (matrix->index[e] < rows.index[i]) {
            e++;
            continue;
        }
        if (matrix->index[e] == rows.index[i])
            out[i] = matrix->value[e];
        i++;
    }
}

void rf_design_load_columns(rf_call *call, const rf_design *design, const size_t *columns,
                            size_t count, rf_rows rows, rf_mat block)
{
    const regfit_dataset *data = design->data;
    for (size_t c = 0; c < count && (block.lo || data->storage == RF_SPARSE); c++)
        rf_zero(rf_row(block, c), rows.count);
    if (data->storage == RF_SPARSE) {
        for (size_t c = 0; c < count; c++)
            load_sparse_column(&design->by_column, columns[c], rows, rf_row(block, c).hi);
        return;
    }
    const rf_arena mark = rf_mark(call);
    rf_kernels()->gather(
        &(rf_gather){data->x, rf_offsets(call, columns, count, data->column_stride),
                     rf_offsets(call, rows.index, rows.count, data->row_stride), count, rows.count,
                     rf_sequence(call, 0, count), block.hi, block.stride});
    rf_rewind(call, mark);
}

/* Row j of the result holds the basis's feature j, or the design's if nothing is computed. */
static rf_mat load_features(rf_call *call, const rf_design *design, rf_rows rows, bool precise)
{
    const rf_basis *basis = &design->basis;
    if (!rf_design_is_computed(design)) {
        const rf_mat values = rf_mat_reserve(call, design->features, rows.count, false);
        const size_t *columns =
            design->subset ? design->subset : rf_sequence(call, 0, design->features);
        rf_design_load_columns(call, design, columns, design->features, rows, values);
        return values;
    }
    const rf_mat values =
        rf_mat_reserve(call, rf_max(basis->features, basis->inputs), rows.count, precise);
    rf_design_load_columns(call, design, rf_sequence(call, 0, basis->inputs), basis->inputs, rows,
                           values);
    rf_basis_evaluate(basis, values, rows.count);
    return values;
}

void rf_design_load_rows(rf_call *call, const rf_design *design, const size_t *rows,
                         const size_t *targets, size_t count, rf_mat block)
{
    const regfit_dataset *data = design->data;
    const size_t features = design->features;
    const rf_arena mark = rf_mark(call);
    if (!targets)
        targets = rf_sequence(call, 0, count);
    for (size_t i = 0; block.lo && i < count; i++)
        rf_zero(rf_plain(rf_row(block, targets[i]).lo), features + 1);

    rf_gather gather = {data->x, NULL, NULL, count, features, targets, block.hi, block.stride};
    const double *low_parts = NULL;
    if (data->storage == RF_DENSE && !rf_design_is_computed(design)) {
        gather.rows = rf_offsets(call, rows, count, data->row_stride);
        gather.columns = rf_offsets(call, design->subset, features, data->column_stride);
    } else {
        const rf_mat values = load_features(call, design, (rf_rows){rows, count}, block.lo);
        const size_t *picked = rf_design_is_computed(design) ? design->subset : NULL;
        gather.source = values.hi;
        gather.rows = rf_offsets(call, NULL, count, 1);
        gather.columns = rf_offsets(call, picked, features, (ptrdiff_t)values.stride);
        low_parts = values.lo;
    }
    rf_kernels()->gather(&gather);
    if (low_parts) {
        gather.source = low_parts;
        gather.out = block.lo;
        rf_kernels()->gather(&gather);
    }
    for (size_t i = 0; i < count; i++) {
        double *y = block.hi + targets[i] * block.stride + features;
        if (features % RF_LANES == 0)
            memset(y, 0, RF_LANES * sizeof *y);
        *y = data->y ? data->y[rows[i]] : 0.0;
    }
    rf_rewind(call, mark);
}

typedef struct extent {
    double least, most, sum;
} extent;

static void extend(extent *range, double value)
{
    *range = (extent){rf_smaller(range->least, value), rf_larger(range->most, value),
                      range->sum + value};
}

/* Over the rows of positive weight. The sum comes back as the mean. */
static extent input_extent(rf_call *call, const rf_design *design, size_t input, rf_rows rows)
{
    const regfit_dataset *data = design->data;
    extent range = {INFINITY, -INFINITY, 0.0};
    if (data->storage == RF_SPARSE && design->basis.degree <= 1) {
        extend(&range, 0.0);
        for (size_t e = design->by_column.start[input]; e < design->by_column.start[input + 1]; e++)
            extend(&range, design->by_column.value[e]);
        return range;
    }
    const rf_arena mark = rf_mark(call);
    const rf_mat column = rf_mat_reserve(call, 1, rows.count, false);
    rf_design_load_columns(call, design, &input, 1, rows, column);
    size_t counted = 0;
    for (size_t i = 0; i < rows.count; i++)
        if (rf_weight(data, rf_row_at(rows, i)) > 0.0) {
            extend(&range, column.hi[i]);
            counted++;
        }
    rf_rewind(call, mark);
    range.sum /= (double)counted;
    return counted ? range : (extent){0.0, 0.0, 0.0};
}

regfit_status rf_design_scale_basis(rf_call *call, rf_design *design, rf_rows rows, bool shifted,
                                    double *remoteness)
{
    rf_basis *basis = &design->basis;
    basis->shift = RF_ZEROS(call, double, basis->inputs);
    basis->scale = RF_NEW(call, double, basis->inputs);
    *remoteness = 0.0;
    for (size_t j = 0; j < basis->inputs; j++) {
        const extent range = input_extent(call, design, j, rows);
        if (!isfinite(range.sum))
            RF_TRY(rf_dataset_check_x(call->ctx, design->data));
        if (shifted)
            basis->shift[j] = rf_smaller(rf_larger(range.sum, range.least), range.most);
        const double reach = fmax(range.most - basis->shift[j], basis->shift[j] - range.least);
        basis->scale[j] = reach >= DBL_MIN ? ldexp(1.0, -ilogb(fmin(reach, 0x1p1000))) : 1.0;
        if (range.most > range.least)
            *remoteness =
                fmax(*remoteness, fabs(range.most + range.least) / (range.most - range.least));
    }
    return REGFIT_OK;
}

static void expand_sparse(rf_call *call, rf_design *design)
{
    rf_sparse *matrix = &design->by_column;
    double *value = RF_NEW(call, double, matrix->start[matrix->lines]);
    for (size_t j = 0; j < matrix->lines; j++)
        for (size_t e = matrix->start[j]; e < matrix->start[j + 1]; e++)
            value[e] = matrix->value[e] * design->basis.scale[j];
    matrix->value = value;
    design->by_row = (rf_sparse){0};
}

static void expand_dense(rf_call *call, rf_design *design)
{
    const size_t rows = design->data->rows, features = design->basis.features;
    const rf_mat values = rf_mat_reserve(call, features, rows, false);
    for (size_t first = 0; first < rows; first += LOADED_ROWS) {
        const rf_arena mark = rf_mark(call);
        const size_t count = rf_min(LOADED_ROWS, rows - first);
        const rf_mat part =
            load_features(call, design, (rf_rows){rf_sequence(call, first, count), count}, false);
        for (size_t j = 0; j < features; j++)
            rf_copy(rf_row(rf_corner(values, 0, first), j), rf_row(part, j), count);
        rf_rewind(call, mark);
    }
    regfit_dataset *expanded = RF_NEW(call, regfit_dataset, 1);
    *expanded = (regfit_dataset){.storage = RF_DENSE,
                                 .rows = rows,
                                 .columns = features,
                                 .x = values.hi,
                                 .row_stride = 1,
                                 .column_stride = (ptrdiff_t)values.stride,
                                 .y = design->data->y,
                                 .weights = design->data->weights,
                                 .names = design->data->names};
    design->data = expanded;
}

void rf_design_expand(rf_call *call, rf_design *design)
{
    if (design->data->storage == RF_SPARSE && design->basis.degree == 1)
        expand_sparse(call, design);
    else
        expand_dense(call, design);
    design->is_expanded = true;
}
