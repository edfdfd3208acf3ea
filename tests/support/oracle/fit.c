/* One fit: the definitions of regfit.h, written out as a quadratic problem. */
#include "oracle.h"
#include "quadratic.h"

#include <string.h>

enum { MOST_MONOMIALS = 1200 };

/* Appends each monomial that is `powers` times `degree` more factors from input `first` on. */
static void append_monomials(feature_set *features, size_t *powers, size_t first, size_t degree,
                             bool interactions)
{
    if (degree == 0) {
        EXPECT(features->count < MOST_MONOMIALS, "too many monomials for the oracle");
        memcpy(features->exponents + features->count++ * features->inputs, powers,
               features->inputs * sizeof *powers);
        return;
    }
    const size_t factors = interactions ? 1 : degree;
    for (size_t input = first; input < features->inputs; input++) {
        powers[input] += factors;
        append_monomials(features, powers, input, degree - factors, interactions);
        powers[input] -= factors;
    }
}

feature_set features_of(const recipe *how, size_t inputs)
{
    if (!how->polynomial)
        return (feature_set){inputs, inputs, NULL};
    feature_set features = {0, inputs, test_allocate(MOST_MONOMIALS * inputs, sizeof(size_t))};
    size_t *powers = test_allocate(inputs, sizeof *powers);
    for (size_t degree = 1; degree <= how->degree; degree++)
        append_monomials(&features, powers, 0, degree, !how->no_interactions);
    return features;
}

real feature_value(const feature_set *features, size_t feature, const double *inputs)
{
    if (!features->exponents)
        return inputs[feature];
    real value = 1;
    for (size_t k = 0; k < features->inputs; k++)
        for (size_t power = 0; power < features->exponents[feature * features->inputs + k]; power++)
            value *= inputs[k];
    return value;
}

real total_weight(const problem *data)
{
    real total = 0;
    for (size_t i = 0; i < data->rows; i++)
        total += weight_of(data, i);
    return total;
}

/* A feature or y, less its mean if there is an intercept. A constant one is exactly 0. */
typedef struct column {
    real mean, *centred, *weighted;
    real sum_of_squares;
} column;

static real inner_product(const column *a, const column *b, size_t rows)
{
    real sum = 0;
    for (size_t i = 0; i < rows; i++)
        sum += a->weighted[i] * b->centred[i];
    return sum;
}

/* Feature number `count` is y. */
static column centre(const recipe *how, const problem *data, const feature_set *features, size_t j)
{
    column result = {.centred = new_reals(data->rows), .weighted = new_reals(data->rows)};
    real *values = result.centred;
    real origin = 0;
    for (size_t i = 0; i < data->rows; i++) {
        values[i] = j < features->count ? feature_value(features, j, cell(data, i, 0)) : data->y[i];
        if (weight_of(data, i) > 0 && !how->no_intercept)
            origin = values[i];
    }
    real offset = 0;
    for (size_t i = 0; i < data->rows && !how->no_intercept; i++)
        offset += weight_of(data, i) * (values[i] - origin);
    offset /= total_weight(data);
    for (size_t i = 0; i < data->rows; i++) {
        values[i] = values[i] - origin - offset;
        result.weighted[i] = weight_of(data, i) * values[i];
    }
    result.mean = origin + offset;
    result.sum_of_squares = inner_product(&result, &result, data->rows);
    return result;
}

/* The sum scale's objective over 2, or the mean scale's times W, in the listed features. */
static quadratic objective_of(const recipe *how, const problem *data, const column *columns,
                              const column *y, const size_t *members, size_t size)
{
    const quadratic objective = {size,
                                 new_reals(size * size),
                                 new_reals(size),
                                 new_reals(size),
                                 new_reals(size),
                                 new_reals(size),
                                 new_reals(size)};
    const real weight = total_weight(data);
    const real lambda = how->method == REGFIT_OLS ? 0 : how->lambda;
    const bool mean_scale = how->scale == REGFIT_SCALE_MEAN;
    const real l1 = lambda * l1_share(how) * (mean_scale ? weight : 0.5);
    const real l2 = lambda * (1 - (real)l1_share(how)) * (mean_scale ? weight : 1);
    for (size_t a = 0; a < size; a++) {
        const size_t j = members[a];
        for (size_t b = 0; b <= a; b++)
            objective.hessian[a * size + b] = objective.hessian[b * size + a] =
                inner_product(&columns[j], &columns[members[b]], data->rows);
        const real scale = how->standardize ? real_sqrt(columns[j].sum_of_squares / weight) : 1;
        const real factor = how->factors ? how->factors[j] : 1;
        objective.linear[a] = inner_product(&columns[j], y, data->rows);
        objective.norm[a] = factor * scale * scale;
        objective.hessian[a * size + a] += l2 * objective.norm[a];
        objective.threshold[a] = l1 * factor * scale;
        objective.lower[a] = how->lower ? how->lower[j] : -INFINITY;
        objective.upper[a] = how->upper ? how->upper[j] : INFINITY;
    }
    return objective;
}

oracle_model oracle_fit(const recipe *how, const problem *data)
{
    oracle_model model = {.features = features_of(how, data->columns), .settled = *how};
    const size_t count = model.features.count;
    model.coefficients = new_reals(count);
    const void *mark = release_mark();
    const column y = centre(how, data, &model.features, count);
    column *columns = test_allocate(count, sizeof *columns);
    size_t *members = test_allocate(count, sizeof *members);
    size_t size = 0;
    for (size_t j = 0; j < count; j++) {
        if (how->subset && !how->subset[j])
            continue;
        columns[j] = centre(how, data, &model.features, j);
        if (columns[j].sum_of_squares > 0)
            members[size++] = j;
        else
            model.coefficients[j] = fmin(fmax(0, how->lower ? how->lower[j] : 0),
                                         how->upper ? how->upper[j] : INFINITY);
    }

    const quadratic objective = objective_of(how, data, columns, &y, members, size);
    const minimiser best = minimise(&objective);
    for (size_t a = 0; a < size; a++)
        model.coefficients[members[a]] = best.values[a];
    model.intercept = y.mean;
    for (size_t j = 0; j < count; j++) {
        model.intercept -= columns[j].mean * model.coefficients[j];
        model.rank += model.coefficients[j] != 0;
    }
    if ((how->method == REGFIT_OLS || how->lambda == 0) && !how->lower && !how->upper)
        model.rank = best.rank;
    model.unique = best.unique;
    release_since(mark);
    return model;
}

real oracle_predict(const oracle_model *model, const double *inputs)
{
    real prediction = model->intercept;
    for (size_t j = 0; j < model->features.count; j++)
        if ((model->features.exponents || inputs[j] != 0) && model->coefficients[j] != 0)
            prediction += model->coefficients[j] * feature_value(&model->features, j, inputs);
    return prediction;
}

real oracle_rss(const oracle_model *model, const problem *data)
{
    real sum = 0;
    for (size_t i = 0; i < data->rows; i++) {
        const real residual = data->y[i] - oracle_predict(model, cell(data, i, 0));
        sum += weight_of(data, i) * residual * residual;
    }
    return sum;
}
