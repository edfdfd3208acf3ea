#include "optimality.h"

#include "moments.h"

/* As fractions of the terms in a gradient: its rounding error, and what keeps the coefficients of a
 * well-conditioned OLS or ridge fit within 1e-9. */
static const double ROUNDING = 1e-13, SMOOTH_SLACK = 1e-11;

typedef struct gradient {
    long double *pull; /* sum w x r, over centred x */
    double *terms;     /* the same with every term made positive */
} gradient;

static gradient gradient_of(const problem *data, const moments *x, const moments *y,
                            const double *coefficients)
{
    const gradient result = {test_allocate(data->columns, sizeof(long double)),
                             test_allocate(data->columns, sizeof(double))};
    for (size_t i = 0; i < data->rows; i++) {
        const double *row = cell(data, i, 0);
        long double residual = data->y[i] - y->mean;
        long double terms = fabsl(residual);
        for (size_t j = 0; j < data->columns; j++) {
            if (coefficients[j] != 0) {
                const long double term = (row[j] - x[j].mean) * coefficients[j];
                residual -= term;
                terms += fabsl(term);
            }
        }
        residual *= weight_of(data, i);
        const double weighted_terms = weight_of(data, i) * (double)terms;
        for (size_t j = 0; j < data->columns; j++) {
            const long double centred = row[j] - x[j].mean;
            result.pull[j] += centred * residual;
            result.terms[j] += fabs((double)centred) * weighted_terms;
        }
    }
    return result;
}

/* How fast the objective falls in the better direction that the bounds allow. */
static long double steepest_fall(const recipe *how, size_t j, double value, long double pull,
                                 long double threshold)
{
    const double lower = how->lower ? how->lower[j] : -INFINITY;
    const double upper = how->upper ? how->upper[j] : INFINITY;
    EXPECT(value >= lower && value <= upper, "coefficient %zu is %g %s", j, value, scene());
    const long double up = value < upper ? pull - (value >= 0 ? threshold : -threshold) : 0;
    const long double down = value > lower ? -pull - (value <= 0 ? threshold : -threshold) : 0;
    return fmaxl(0, fmaxl(up, down));
}

void expect_optimal(const recipe *how, const problem *data, double intercept,
                    const double *coefficients)
{
    const moments y = moments_of(data->y, 1, data, !how->no_intercept);
    moments *x = test_allocate(data->columns, sizeof *x);
    long double best_intercept = y.mean;
    long double intercept_terms = how->no_intercept ? 0 : y.size + fabsl(y.mean);
    for (size_t j = 0; j < data->columns; j++) {
        x[j] = moments_of(data->x + j, data->columns, data, !how->no_intercept);
        best_intercept -= x[j].mean * coefficients[j];
        intercept_terms +=
            how->no_intercept ? 0 : (fabsl(x[j].mean) + x[j].spread) * fabs(coefficients[j]);
    }
    NEAR(intercept, (double)best_intercept, ROUNDING * (double)intercept_terms);

    const gradient slope = gradient_of(data, x, &y, coefficients);
    const double weight = (double)total_weight(data);
    const double l1 = how->lambda * (how->scale == REGFIT_SCALE_MEAN ? weight : 0.5);
    const double l2 = how->lambda * (how->scale == REGFIT_SCALE_MEAN ? weight : 1);
    const double share = l1_share(how);
    for (size_t j = 0; j < data->columns; j++) {
        const long double scale = how->standardize ? x[j].spread : 1;
        const double factor = how->factors ? how->factors[j] : 1;
        const long double stiffness = l2 * (1 - share) * factor * scale * scale;
        const long double pull = slope.pull[j] - stiffness * coefficients[j];
        const long double fall =
            steepest_fall(how, j, coefficients[j], pull, l1 * share * factor * scale);
        /* A gradient moves a coefficient less by as much as the ridge adds to its curvature. */
        const double damping = (double)(1 + stiffness / (weight * x[j].spread * x[j].spread));
        const double allowed = share * how->lambda > 0
                                   ? fmax(1e-7 * l1 * (double)scale, ROUNDING * slope.terms[j])
                                   : SMOOTH_SLACK * slope.terms[j] * damping;
        if (x[j].spread > 0 && !(fall <= allowed))
            expect_near((double)fall, 0, allowed,
                        test_format("KKT violation at lambda %g", how->lambda), j);
    }
}

void expect_optimal_model(const recipe *how, const problem *data, const regfit_model *model)
{
    recipe settled = *how;
    settled.lambda = regfit_model_lambda(model);
    settled.l1_ratio = regfit_model_l1_ratio(model);
    expect_optimal(&settled, data, regfit_model_intercept(model), regfit_model_coefficients(model));
}

void expect_optimal_path(const recipe *how, const problem *data, const regfit_path *path)
{
    EXPECT(regfit_path_point_count(path) > 0 && regfit_path_feature_count(path) == data->columns,
           "the path has the wrong shape %s", scene());
    recipe point = *how;
    for (size_t k = 0; k < regfit_path_point_count(path); k++) {
        point.lambda = regfit_path_lambdas(path)[k];
        expect_optimal(&point, data, regfit_path_intercepts(path)[k],
                       regfit_path_coefficients(path) + k * data->columns);
        expect_near(regfit_path_kkt_residuals(path)[k], 0, 1e-7, "KKT residual", k);
    }
}

double l1_norm(const recipe *how, const problem *data, const double *coefficients)
{
    long double norm = 0;
    for (size_t j = 0; j < data->columns; j++) {
        const moments x = moments_of(data->x + j, data->columns, data, !how->no_intercept);
        norm += (how->factors ? how->factors[j] : 1) * (how->standardize ? x.spread : 1)
                * fabs(coefficients[j]);
    }
    return (double)norm;
}

static layout natural_layout(const problem *data)
{
    size_t zeros = 0;
    for (size_t k = 0; k < data->rows * data->columns; k++)
        zeros += data->x[k] == 0;
    return 10 * zeros > 9 * data->rows * data->columns ? CSC32 : ROW_MAJOR;
}

oracle_model proven_fit(const recipe *how, const problem *data)
{
    oracle_model result = {.features = features_of(how, data->columns),
                           .coefficients = new_reals(data->columns),
                           .unique = true,
                           .settled = *how};
    const void *mark = release_mark();
    size_t *members = test_allocate(data->columns, sizeof *members);
    size_t count = 0;
    for (size_t j = 0; j < data->columns; j++)
        if (!how->subset || how->subset[j])
            members[count++] = j;
    if (count == 0)
        return oracle_fit(how, data);

    const problem part = how->subset ? take_columns(data, members, count) : *data;
    recipe plain = *how;
    plain.tuning_plan.kind = NO_PLAN;
    const regfit_model *model =
        fit(spec_of(&plain, part.rows), dataset_of(&part, natural_layout(&part)));
    expect_optimal_model(how, &part, model);
    result.intercept = regfit_model_intercept(model);
    result.rank = regfit_model_rank(model);
    for (size_t k = 0; k < count; k++)
        result.coefficients[members[k]] = regfit_model_coefficients(model)[k];
    release_since(mark);
    return result;
}

double refitted_error(const regfit_spec *spec, const problem *data, const regfit_plan *plan,
                      const regfit_plan *inner)
{
    const split_list list = splits_of(plan, data->rows);
    real squares = 0;
    real weight = 0;
    for (const split *part = list.splits; part < list.splits + list.count; part++) {
        const problem training = take_rows(data, part->train, part->train_count);
        const problem test = take_rows(data, part->test, part->test_count);
        const regfit_dataset *dataset = dataset_of(&training, ROW_MAJOR);
        const regfit_model *model = inner ? fit_cv(spec, dataset, inner).model : fit(spec, dataset);
        const double *predictions = predict(model, dataset_of(&test, ROW_MAJOR), test.rows);
        for (size_t i = 0; i < test.rows; i++)
            squares += weight_of(&test, i) * pow(test.y[i] - predictions[i], 2);
        weight += total_weight(&test);
    }
    return (double)(squares / weight);
}
