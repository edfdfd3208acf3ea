/* How inputs become features: as the monomials of z = (x - shift) scale. The shift keeps the powers
 * apart, and the scale, a power of two, keeps them in range. Neither changes an answer. */
#ifndef RF_DATA_BASIS_H
#define RF_DATA_BASIS_H

#include "core/handle.h"
#include "kernels/linear.h"

/* The monomials form a tree, in which each is its parent times one input, and the root is 1. */
#define RF_ROOT SIZE_MAX

typedef struct rf_monomial {
    size_t parent, input; /* inputs never descend from the root down */
    size_t first_child, child_count;
} rf_monomial;

typedef struct rf_basis {
    size_t inputs, degree, features;
    bool interactions;
    rf_monomial *monomials; /* NULL up to degree 1 */
    double *shift, *scale;  /* both NULL where z = x */
} rf_basis;

/* Checks the limits, without allocating. */
regfit_status rf_basis_count(regfit_context *ctx, size_t inputs, size_t degree, bool interactions,
                             size_t *features);

/* A basis with no shift or scale. */
regfit_status rf_basis_new(rf_call *call, size_t inputs, size_t degree, bool interactions,
                           rf_basis *basis);

static inline rf_monomial rf_basis_monomial(const rf_basis *basis, size_t feature)
{
    if (feature == RF_ROOT)
        return (rf_monomial){RF_ROOT, 0, 0, basis->degree > 0 ? basis->inputs : 0};
    return basis->monomials ? basis->monomials[feature] : (rf_monomial){RF_ROOT, feature, 0, 0};
}

bool rf_basis_is_shifted(const rf_basis *basis);
size_t rf_basis_exponent(const rf_basis *basis, size_t feature, size_t input);

/* The product of a feature's scales. Without a shift, this turns its coefficient into the caller's.
 */
double rf_basis_unit(const rf_basis *basis, size_t feature);

/* Row j of `values` holds input j for `count` points, and becomes feature j. It has a row for each
 * feature, and for each input. */
void rf_basis_evaluate(const rf_basis *basis, rf_mat values, size_t count);

/* Rewrites a polynomial in z as one in x. Both hold the constant and then a coefficient for each
 * feature. The map is linear. */
void rf_basis_expand(const rf_basis *basis, const rf_dd *in_z, rf_dd *in_x);

#endif
