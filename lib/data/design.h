/* The features of a fit, as a view of a dataset. It makes layout, sparsity and polynomials data
 * and not separate code paths. */
#ifndef RF_DATA_DESIGN_H
#define RF_DATA_DESIGN_H

#include "data/basis.h"
#include "data/sparse.h"

typedef struct rf_design {
    const regfit_dataset *data;
    rf_sparse by_column; /* of sparse data; always ordered */
    rf_sparse by_row;    /* likewise, but empty unless it came at no extra cost */
    rf_basis basis;
    bool is_expanded;     /* whether the data's columns are the basis's features, not its inputs */
    const size_t *subset; /* which of the basis's features are in use; NULL for all */
    size_t features;
} rf_design;

/* The dataset's own columns. */
regfit_status rf_design_new(rf_call *call, const regfit_dataset *data, rf_design *design);

static inline size_t rf_design_feature(const rf_design *design, size_t j)
{
    return design->subset ? design->subset[j] : j;
}

/* Whether the features have to be computed, so that only whole rows of them can be had. */
static inline bool rf_design_is_computed(const rf_design *design)
{
    return !design->is_expanded && (design->basis.scale || design->basis.degree > 1);
}

/* Gives the basis scales that bring these rows near 1, and shifts to their middle if asked. Tells
 * how many times their spread the inputs lie from 0, at most. */
regfit_status rf_design_scale_basis(rf_call *call, rf_design *design, rf_rows rows, bool shifted,
                                    double *remoteness);

/* Computes the features once and for all, into a dataset of their own. */
void rf_design_expand(rf_call *call, rf_design *design);

/* Writes the features of rows[i], then its y (0 if there is none), to row targets[i] of the block,
 * or to row i if `targets` is NULL. */
void rf_design_load_rows(rf_call *call, const rf_design *design, const size_t *rows,
                         const size_t *targets, size_t count, rf_mat block);

/* Writes the given rows of the dataset's column columns[c] to row c of the block. */
void rf_design_load_columns(rf_call *call, const rf_design *design, const size_t *columns,
                            size_t count, rf_rows rows, rf_mat block);

#endif
