#include "trial.h"

#include "calls.h"
#include "moments.h"
#include "oracle/oracle.h"

/* What an optimality residual of 1e-7 allows. */
static const double L1_TOLERANCE = 1e-6;

/* About where the first feature enters a LASSO, on the sum scale. */
static double largest_useful_lambda(const recipe *how, const problem *data)
{
    const moments y = moments_of(data->y, 1, data, !how->no_intercept);
    double largest = 0;
    for (size_t j = 0; j < data->columns; j++) {
        const moments x = moments_of(data->x + j, data->columns, data, !how->no_intercept);
        long double product = 0;
        for (size_t i = 0; i < data->rows; i++)
            product += weight_of(data, i) * (*cell(data, i, j) - x.mean) * (data->y[i] - y.mean);
        if (x.spread > 0)
            largest = fmax(largest, 2 * (double)fabsl(product / (how->standardize ? x.spread : 1)));
    }
    return largest > 0 ? largest : 1;
}

/* `strength` runs from 0, hardly any penalty, to 1, where little is left. */
static double lambda_of_strength(const trial *question, double strength)
{
    const recipe *how = &question->how;
    const problem *data = &question->data;
    const double weight = (double)total_weight(data);
    const bool mean_scale = how->scale == REGFIT_SCALE_MEAN;
    if (how->method == REGFIT_RIDGE)
        return pow(10, 6 * strength - 4) * (mean_scale ? 1 : weight) / (double)data->rows;
    return pow(10, 3.2 * strength - 3) * largest_useful_lambda(how, data)
           / (mean_scale ? 2 * weight : 1);
}

void use_method(generator *random, trial *question, regfit_method method)
{
    question->how.method = method;
    question->how.l1_ratio = random_uniform(random, 0.1, 0.95);
    question->how.lambda =
        method == REGFIT_OLS ? 0 : lambda_of_strength(question, random_uniform(random, 0, 1));
}

regfit_method draw_penalty(generator *random)
{
    return random_between(random, REGFIT_RIDGE, REGFIT_ELASTIC_NET);
}

trial draw_trial(generator *random, int seed, size_t rows, size_t columns)
{
    trial question = {.kind = (hazard)(seed % HAZARD_COUNT), .form = draw_layout(random)};
    question.data = hazardous_problem(random, question.kind, rows, columns);
    question.how.features = columns;
    question.how.no_intercept = random_chance(random, 0.2);
    question.how.standardize = random_chance(random, 0.4);
    question.how.scale = random_chance(random, 0.5) ? REGFIT_SCALE_MEAN : REGFIT_SCALE_SUM;
    use_method(random, &question, random_between(random, REGFIT_OLS, REGFIT_ELASTIC_NET));
    return question;
}

void draw_grid(generator *random, trial *question, size_t count)
{
    if (question->how.method == REGFIT_OLS)
        use_method(random, question, draw_penalty(random));
    double *grid = test_allocate(count, sizeof *grid);
    for (size_t k = 0; k < count; k++) {
        const double place = (double)k + random_uniform(random, 0.1, 0.9);
        grid[k] = lambda_of_strength(question, 1 - place / (double)count);
    }
    question->how.grid = grid;
    question->how.grid_count = count;
}

void draw_factors(generator *random, trial *question)
{
    const size_t count = question->how.features;
    double *factors = test_allocate(count, sizeof *factors);
    const double unpenalised = fmin(0.25, 2.0 / (double)count);
    for (size_t j = 0; j < count; j++)
        factors[j] = random_chance(random, unpenalised) ? 0 : random_uniform(random, 0.2, 4);
    question->how.factors = factors;
}

/* The size of a coefficient that matters. */
static double typical_coefficient(const trial *question, size_t feature)
{
    const problem *data = &question->data;
    const bool centred = !question->how.no_intercept;
    const long double y = moments_of(data->y, 1, data, centred).size;
    if (question->how.polynomial)
        return (double)y;
    return (double)(y / moments_of(data->x + feature, data->columns, data, centred).size);
}

void draw_bounds(generator *random, trial *question)
{
    static const double shapes[][2] = {
        {0, INFINITY}, {-INFINITY, INFINITY}, {-INFINITY, 0}, {-1, 1.5},
        {0.2, 1},      {-INFINITY, -0.2},     {0.3, 0.3},     {0, 0},
    };
    const size_t count = question->how.features;
    double *lower = test_allocate(count, sizeof *lower);
    double *upper = test_allocate(count, sizeof *upper);
    question->how.lower = lower;
    if (random_chance(random, 0.3))
        return;
    for (size_t j = 0; j < count; j++) {
        const double *shape = shapes[random_between(random, 0, LENGTH(shapes) - 1)];
        const double size = random_uniform(random, 0.1, 0.6) * typical_coefficient(question, j);
        lower[j] = shape[0] * size;
        upper[j] = shape[1] * size;
    }
    question->how.upper = upper;
}

void draw_constraints(generator *random, trial *question)
{
    if (question->how.method != REGFIT_OLS && random_chance(random, 0.25))
        draw_factors(random, question);
    if (random_chance(random, 0.2))
        draw_bounds(random, question);
}

/* Joins two pairs of features, under ids that fall as the index rises. */
static const int64_t *draw_groups(const size_t *order, size_t count)
{
    int64_t *groups = test_allocate(count, sizeof *groups);
    for (size_t j = 0; j < count; j++)
        groups[j] = 5 - 3 * (int64_t)j;
    groups[order[2]] = groups[order[0]];
    groups[order[3]] = groups[order[4]];
    return groups;
}

void draw_search(generator *random, trial *question, regfit_search search)
{
    recipe *how = &question->how;
    how->search = search;
    how->stop = random_between(random, REGFIT_STOP_NO_GAIN,
                               how->criterion ? REGFIT_STOP_MINIMUM : REGFIT_STOP_ONE_SE);
    const size_t *order = random_permutation(random, how->features);
    if (how->features >= 5 && random_chance(random, 0.3))
        how->groups = draw_groups(order, how->features);
    if (how->features >= 3) {
        how->forced_in = order;
        how->forced_in_count = random_chance(random, 0.25);
        how->forced_out = order + 1;
        how->forced_out_count = random_chance(random, 0.25);
    }
    how->sized = random_chance(random, 0.4);
    how->size = random_between(random, how->forced_in_count,
                               how->features - how->forced_out_count - (how->groups ? 2 : 0));
    if (how->stop == REGFIT_STOP_NO_GAIN && search != REGFIT_SEARCH_BEST_SUBSET
        && random_chance(random, 0.4))
        how->minimum_gain = random_uniform(random, search == REGFIT_SEARCH_BACKWARD ? -2 : 0, 1.5);
}

double trial_tolerance(const trial *question)
{
    return fmax(hazard_tolerance(question->kind), l1_share(&question->how) > 0 ? L1_TOLERANCE : 0);
}

handles handles_of(const trial *question)
{
    const problem *data = &question->data;
    set_scene(test_format("%zu x %zu %s%s, %s; %s; %s", data->rows, data->columns,
                          question->stream ? "stream" : layout_name(question->form),
                          data->weights ? ", weighted" : "", hazard_name(question->kind),
                          describe_recipe(&question->how), plan_name(question->plan.kind)));
    if (question->stream)
        return (handles){spec_of(&question->how, data->rows), question->stream, NULL};
    return (handles){spec_of(&question->how, data->rows), dataset_of(data, question->form),
                     plan_of(&question->plan, data->rows)};
}
