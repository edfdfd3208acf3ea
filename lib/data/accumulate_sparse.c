/* Products are taken about 0 and centred afterwards. That cancels only in a column whose mean
 * outweighs its spread, which must be stored for over half of the weight; such columns are few, and
 * are shifted to their mean first. */
#include "data/accumulate.h"

enum { ROWS_PER_POLL = 4096 };

typedef struct shifts {
    double *shift;  /* for each column, and y */
    size_t *filled; /* the shifted columns in ascending order, y last */
    size_t filled_count;
} shifts;

/* Means are found as offsets from a stored value, so that a constant column's is exact. */
static shifts find_shifts(rf_call *call, const regfit_dataset *data, const rf_sparse *by_row,
                          rf_rows rows, rf_moments *into)
{
    const size_t y = into->features;
    shifts found = {rf_doubles(call, y + 1), RF_NEW(call, size_t, y + 1), 0};
    double *anchor = found.shift, *offset = rf_doubles(call, y + 1),
           *covered = rf_doubles(call, y + 1);
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = rows.index[i], end = by_row->start[row + 1];
        const double weight = rf_weight(data, row);
        for (size_t e = by_row->start[row]; e <= end; e++) {
            const size_t j = e < end ? by_row->index[e] : y;
            const double value = e < end ? by_row->value[e] : data->y[row];
            if (covered[j] == 0.0)
                anchor[j] = value;
            offset[j] += weight * (value - anchor[j]);
            covered[j] += weight;
            into->magnitude[j] += fabs(value);
        }
        into->weight = rf_dd_add(into->weight, rf_dd_of(weight));
    }
    const double total = covered[y];
    for (size_t j = 0; j <= y; j++) {
        const bool is_filled = covered[j] > total / 2;
        found.shift[j] =
            is_filled ? anchor[j] + (offset[j] - anchor[j] * (total - covered[j])) / total : 0.0;
        if (is_filled)
            found.filled[found.filled_count++] = j;
    }
    return found;
}

/* Merges a row's entries with the shifted columns. */
static size_t shifted_row(const shifts *s, const rf_sparse *by_row, size_t row, size_t *columns,
                          double *values)
{
    size_t count = 0, e = by_row->start[row];
    const size_t end = by_row->start[row + 1];
    for (size_t f = 0; f < s->filled_count; f++) {
        const size_t j = s->filled[f];
        for (; e < end && by_row->index[e] < j; e++) {
            columns[count] = by_row->index[e];
            values[count++] = by_row->value[e];
        }
        columns[count] = j;
        values[count++] =
            (e < end && by_row->index[e] == j ? by_row->value[e++] : 0.0) - s->shift[j];
    }
    return count;
}

regfit_status rf_accumulate_sparse(rf_call *call, const regfit_dataset *data,
                                   const rf_sparse *by_row, rf_rows rows, rf_moments *into)
{
    if (rows.count == 0)
        return REGFIT_OK;
    const size_t y = into->features, size = y + 1;
    const shifts s = find_shifts(call, data, by_row, rows, into);
    size_t *columns = RF_NEW(call, size_t, size);
    double *values = RF_NEW(call, double, size), *sums = rf_doubles(call, size);
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = rows.index[i], count = shifted_row(&s, by_row, row, columns, values);
        values[count - 1] = data->y[row] - s.shift[y];
        for (size_t a = 0; a < count; a++) {
            const double weighted = rf_weight(data, row) * values[a];
            double *products = rf_row(into->gram, columns[a]).hi;
            sums[columns[a]] += weighted;
            for (size_t b = 0; b <= a; b++)
                products[columns[b]] += weighted * values[b];
        }
        if (i % ROWS_PER_POLL == 0)
            RF_TRY(rf_progress(call, (double)i / (double)rows.count));
    }
    for (size_t j = 0; j < size; j++) {
        values[j] = sums[j] / into->weight.hi;
        rf_set(into->mean, j, rf_two_sum(s.shift[j], values[j]));
    }
    rf_symmetric_update(into->gram, -1.0, rf_as_row(rf_plain(values)), rf_as_row(rf_plain(sums)),
                        size, 1);
    into->rows = rows.count;
    return REGFIT_OK;
}
