#include "data/basis.h"

#include "core/limits.h"

regfit_status rf_basis_count(regfit_context *ctx, size_t inputs, size_t degree, bool interactions,
                             size_t *features)
{
    if (degree > RF_MAX_DEGREE)
        return RF_FAIL(ctx, REGFIT_ERROR_LIMIT, "degree is %zu, past the limit of %d", degree,
                       RF_MAX_DEGREE);
    double with_constant = 1.0;
    for (size_t d = 1; d <= degree; d++)
        with_constant = interactions ? with_constant * (double)(inputs + d) / (double)d
                                     : with_constant + (double)inputs;
    if (degree > 1 && with_constant - 1.0 > RF_MAX_POLYNOMIAL_FEATURES)
        return RF_FAIL(ctx, REGFIT_ERROR_LIMIT,
                       "degree %zu on %zu inputs makes %.3g features, past the limit of %d", degree,
                       inputs, with_constant - 1.0, RF_MAX_POLYNOMIAL_FEATURES);
    *features = (size_t)with_constant - 1;
    return REGFIT_OK;
}

regfit_status rf_basis_new(rf_call *call, size_t inputs, size_t degree, bool interactions,
                           rf_basis *basis)
{
    *basis = (rf_basis){.inputs = inputs, .degree = degree, .interactions = interactions};
    RF_TRY(rf_basis_count(call->ctx, inputs, degree, interactions, &basis->features));
    if (degree <= 1)
        return REGFIT_OK;

    rf_monomial *monomials = RF_NEW(call, rf_monomial, basis->features);
    size_t made = 0;
    for (; made < inputs; made++)
        monomials[made] = (rf_monomial){RF_ROOT, made, 0, 0};
    for (size_t parent = 0; made < basis->features; parent++) {
        const size_t first = monomials[parent].input, end = interactions ? inputs : first + 1;
        monomials[parent].first_child = made;
        monomials[parent].child_count = end - first;
        for (size_t input = first; input < end; input++)
            monomials[made++] = (rf_monomial){parent, input, 0, 0};
    }
    basis->monomials = monomials;
    return REGFIT_OK;
}

bool rf_basis_is_shifted(const rf_basis *basis)
{
    for (size_t j = 0; basis->shift && j < basis->inputs; j++)
        if (basis->shift[j] != 0.0)
            return true;
    return false;
}

size_t rf_basis_exponent(const rf_basis *basis, size_t feature, size_t input)
{
    size_t exponent = 0;
    for (; feature != RF_ROOT; feature = rf_basis_monomial(basis, feature).parent)
        exponent += rf_basis_monomial(basis, feature).input == input;
    return exponent;
}

double rf_basis_unit(const rf_basis *basis, size_t feature)
{
    double unit = 1.0;
    for (; basis->scale && feature != RF_ROOT; feature = rf_basis_monomial(basis, feature).parent)
        unit *= basis->scale[rf_basis_monomial(basis, feature).input];
    return unit;
}

void rf_basis_evaluate(const rf_basis *basis, rf_mat values, size_t count)
{
    for (size_t j = 0; basis->scale && j < basis->inputs; j++) {
        const rf_vec z = rf_row(values, j);
        const double scale = basis->scale[j], shift = basis->shift[j] * scale;
        for (size_t i = 0; i < count; i++)
            rf_set(z, i, rf_two_sum(z.hi[i] * scale, -shift));
    }
    for (size_t j = basis->inputs; j < basis->features; j++)
        rf_scale_each(rf_row(values, j), rf_dd_of(1.0), rf_row(values, basis->monomials[j].parent),
                      rf_row(values, basis->monomials[j].input), count);
}

/* One monomial of z being multiplied out. Its factors are in ascending order of input. */
typedef struct expansion {
    const rf_basis *basis;
    size_t factors[RF_MAX_DEGREE], factor_count;
    rf_dd *in_x;
} expansion;

static size_t times_input(const rf_basis *basis, size_t feature, size_t input)
{
    const rf_monomial monomial = rf_basis_monomial(basis, feature);
    return monomial.first_child + (input - monomial.input);
}

/* Adds coefficient times the monomial `feature` of x times the factors from `next` on, taking each
 * input's (x - shift)^power by the binomial theorem. */
// NOLINTNEXTLINE(misc-no-recursion): at most as deep as the degree
static void multiply_out(const expansion *e, size_t next, size_t feature, rf_dd coefficient)
{
    if (next == e->factor_count) {
        rf_dd *sum = &e->in_x[feature == RF_ROOT ? 0 : feature + 1];
        *sum = rf_dd_add(*sum, coefficient);
        return;
    }
    const size_t input = e->factors[next];
    const double shift = e->basis->shift[input] * e->basis->scale[input];
    size_t power = 0;
    for (; next < e->factor_count && e->factors[next] == input; next++)
        power++;
    for (size_t kept = power;; kept--) {
        size_t product = feature;
        for (size_t k = 0; k < kept; k++)
            product = times_input(e->basis, product, input);
        multiply_out(e, next, product, coefficient);
        if (kept == 0 || shift == 0.0)
            return;
        coefficient = rf_dd_mul(coefficient, rf_two_product(-shift, (double)kept));
        coefficient = rf_dd_div(coefficient, rf_dd_of((double)(power - kept + 1)));
    }
}

void rf_basis_expand(const rf_basis *basis, const rf_dd *in_z, rf_dd *in_x)
{
    for (size_t j = 0; j <= basis->features; j++)
        in_x[j] = j == 0 || !basis->scale ? in_z[j] : rf_dd_of(0.0);
    if (!basis->scale)
        return;
    expansion e = {.basis = basis, .in_x = in_x};
    for (size_t j = 0; j < basis->features; j++) {
        if (in_z[j + 1].hi == 0.0)
            continue;
        e.factor_count = 0;
        for (size_t f = j; f != RF_ROOT; f = rf_basis_monomial(basis, f).parent)
            e.factor_count++;
        for (size_t f = j, k = e.factor_count; k > 0; f = rf_basis_monomial(basis, f).parent)
            e.factors[--k] = rf_basis_monomial(basis, f).input;
        multiply_out(&e, 0, RF_ROOT, in_z[j + 1]);
    }
    for (size_t j = 0; j < basis->features; j++) {
        const double unit = in_x[j + 1].hi == 0.0 ? 1.0 : rf_basis_unit(basis, j);
        in_x[j + 1] = (rf_dd){in_x[j + 1].hi * unit, in_x[j + 1].lo * unit};
    }
}
