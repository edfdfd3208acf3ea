/* The one pass over the data. */
#ifndef RF_DATA_ACCUMULATE_H
#define RF_DATA_ACCUMULATE_H

#include "data/design.h"
#include "data/moments.h"

/* Rows dealt into cells. `cell` gives the cell of each position in `rows`, or is NULL if there is
 * only one. */
typedef struct rf_cells {
    rf_rows rows;
    const size_t *cell;
    size_t count;
} rf_cells;

static inline size_t rf_cell_at(const rf_cells *cells, size_t position)
{
    return cells->cell ? cells->cell[position] : 0;
}

/* Makes an array with the moments of each cell. A stream's are always precise. */
regfit_status rf_accumulate(rf_call *call, const rf_design *design, const rf_cells *cells,
                            bool precise, rf_moments **moments);

/* The moments of some rows of an ordered sparse matrix, from products of its entries alone. The
 * rows have positive weight, and `into` is empty and plain. */
regfit_status rf_accumulate_sparse(rf_call *call, const regfit_dataset *data,
                                   const rf_sparse *by_row, rf_rows rows, rf_moments *into);

#endif
