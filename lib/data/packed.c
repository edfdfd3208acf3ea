#include "data/packed.h"

/* Subtracting a rounded mean leaves a small one, which the implicit centring would not see. */
static void finish_centering(const rf_weighting *w, const rf_packed *packed, rf_vec x)
{
    const rf_vec roots = rf_plain(packed->root_weights);
    if (w->centered)
        rf_add_scaled(x, rf_dd_of(-rf_dot(x, roots, packed->rows).hi / w->total), roots,
                      packed->rows);
}

static rf_packed_column pack_dense(rf_call *call, const rf_design *design, const rf_weighting *w,
                                   const rf_packed *packed, size_t feature)
{
    const rf_mat column = rf_mat_reserve(call, 1, packed->rows, false);
    rf_columns_load(call, design, w, &feature, 1, column);
    rf_scale_each(rf_row(column, 0), rf_dd_of(1.0), rf_row(column, 0),
                  rf_plain(packed->root_weights), packed->rows);
    finish_centering(w, packed, rf_row(column, 0));
    return (rf_packed_column){column.hi, NULL, packed->rows, 0.0};
}

rf_packed rf_pack(rf_call *call, const rf_design *design, const rf_weighting *w,
                  const size_t *features, size_t count)
{
    const regfit_dataset *data = design->data;
    const rf_sparse *matrix = &design->by_column;
    rf_packed packed = {data->rows,
                        count,
                        RF_NEW(call, rf_packed_column, count),
                        rf_doubles(call, data->rows),
                        w->total,
                        rf_doubles(call, data->rows),
                        0.0};
    for (size_t i = 0; i < data->rows; i++) {
        packed.root_weights[i] = sqrt(w->weights[i]);
        packed.y[i] = packed.root_weights[i] * (data->y[i] - w->mean[design->features]);
    }
    finish_centering(w, &packed, rf_plain(packed.y));
    size_t stored = 0;
    for (size_t c = 0; data->storage == RF_SPARSE && c < count; c++) {
        const size_t column = rf_design_feature(design, features[c]);
        stored += matrix->start[column + 1] - matrix->start[column];
    }
    double *values = RF_NEW(call, double, stored + 1);
    uint32_t *rows = RF_NEW(call, uint32_t, stored + 1);
    for (size_t c = 0; c < count; c++) {
        if (data->storage != RF_SPARSE || rf_is_off_center(w, features[c])) {
            packed.columns[c] = pack_dense(call, design, w, &packed, features[c]);
        } else {
            const size_t column = rf_design_feature(design, features[c]);
            size_t kept = 0;
            for (size_t e = matrix->start[column]; e < matrix->start[column + 1]; e++) {
                rows[kept] = matrix->index[e];
                values[kept] = matrix->value[e] * packed.root_weights[rows[kept]];
                kept += values[kept] != 0.0;
            }
            packed.columns[c] = (rf_packed_column){values, rows, kept, w->mean[features[c]]};
            values += kept;
            rows += kept;
        }
        packed.entries += (double)packed.columns[c].count;
    }
    return packed;
}

void rf_packed_residual(const rf_packed *packed, const double *beta, rf_residual *r)
{
    rf_copy(rf_plain(r->values), rf_plain(packed->y), packed->rows);
    r->sum = 0.0;
    bool is_centered = false;
    for (size_t c = 0; c < packed->count; c++) {
        is_centered |= packed->columns[c].mean != 0.0;
        if (beta[c] != 0.0)
            rf_packed_add(packed, &packed->columns[c], -beta[c], r);
    }
    if (is_centered)
        r->sum = rf_dot(rf_plain(r->values), rf_plain(packed->root_weights), packed->rows).hi;
}
