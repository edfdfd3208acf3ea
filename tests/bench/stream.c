/* Usage: stream blocks|memory ROWS COLUMNS SEED
 *
 * Chooses a LASSO by 10-fold cross-validation on generated row-major data, fed to a stream in
 * blocks or held in memory. Prints the seconds spent in the library, the lowest CV error, and the
 * model's worst violation of the KKT conditions as a fraction of lambda, worked out from the rows.
 */
#include "stopwatch.h"

#include <math.h>
#include <regfit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FOLDS = 10, BLOCK_ROWS = 50000, RELEVANT_COLUMNS = 12 };

typedef struct {
    size_t total_rows, columns;
    uint64_t seed;
    size_t capacity, rows; /* of the part in hand */
    double *x, *y;
    int64_t *fold_ids;
} source;

typedef struct {
    regfit_model *model;
    regfit_curve *curve;
    double seconds;
} outcome;

static regfit_context *ctx;

static void require(regfit_status status)
{
    if (status != REGFIT_OK) {
        fprintf(stderr, "stream: %s\n", regfit_context_message(ctx));
        exit(EXIT_FAILURE);
    }
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        perror("stream");
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* Uniform on [-1, 1), by SplitMix64 from a counter, so that any row can be made again. */
static double uniform(uint64_t counter)
{
    uint64_t z = counter * 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return (double)(int64_t)(z ^ (z >> 31)) * 0x1p-63;
}

/* Fills the source from row `first` on. Neighbouring columns are correlated. */
static void generate(source *data, size_t first)
{
    const size_t columns = data->columns, left = data->total_rows - first;
    data->rows = left < data->capacity ? left : data->capacity;
    for (size_t i = 0; i < data->rows; i++) {
        const uint64_t counter = (data->seed << 48) + (first + i) * (columns + 2) + 1;
        double *row = data->x + i * columns;
        for (size_t j = 0; j < columns; j++)
            row[j] = uniform(counter + j) + uniform(counter + j + 1);
        double response = 3 * uniform(counter + columns + 1);
        for (size_t j = 0; j < RELEVANT_COLUMNS; j++)
            response += row[j * columns / RELEVANT_COLUMNS] * ((double)j - 5.5) / 4;
        data->y[i] = response;
        data->fold_ids[i] = (int64_t)((first + i) % FOLDS);
    }
}

static regfit_dataset *view(const source *data)
{
    regfit_dataset *dataset;
    require(regfit_dataset_new(ctx, data->rows, data->columns, data->x, (ptrdiff_t)data->columns, 1,
                               data->y, &dataset));
    return dataset;
}

static outcome fit_in_memory(const regfit_spec *spec, source *data)
{
    outcome result;
    regfit_plan *plan;
    generate(data, 0);
    const double start = seconds_now();
    regfit_dataset *dataset = view(data);
    require(regfit_plan_new_fold_ids(ctx, data->fold_ids, data->rows, &plan));
    require(regfit_fit_cv(ctx, spec, dataset, plan, &result.model, &result.curve));
    regfit_plan_free(plan);
    regfit_dataset_free(dataset);
    result.seconds = seconds_now() - start;
    return result;
}

static outcome fit_in_blocks(const regfit_spec *spec, source *data)
{
    outcome result = {0};
    regfit_stream *stream;
    require(regfit_stream_new(ctx, data->columns, FOLDS, &stream));
    for (size_t first = 0; first < data->total_rows; first += data->rows) {
        generate(data, first);
        const double start = seconds_now();
        regfit_dataset *block = view(data);
        require(regfit_stream_add(ctx, stream, block, data->fold_ids));
        regfit_dataset_free(block);
        result.seconds += seconds_now() - start;
    }
    const double start = seconds_now();
    regfit_dataset *summary;
    require(regfit_dataset_new_stream(ctx, stream, &summary));
    require(regfit_fit_cv(ctx, spec, summary, NULL, &result.model, &result.curve));
    regfit_dataset_free(summary);
    regfit_stream_free(stream);
    result.seconds += seconds_now() - start;
    return result;
}

/* Adds 2 x'r for the rows in hand, with the intercept's entry last. */
static void add_gradient(const source *data, const regfit_model *model, double *gradient)
{
    const double *beta = regfit_model_coefficients(model);
    const double intercept = regfit_model_intercept(model);
    for (size_t i = 0; i < data->rows; i++) {
        const double *row = data->x + i * data->columns;
        double residual = data->y[i] - intercept;
        for (size_t j = 0; j < data->columns; j++)
            residual -= row[j] * beta[j];
        for (size_t j = 0; j < data->columns; j++)
            gradient[j] += 2 * residual * row[j];
        gradient[data->columns] += 2 * residual;
    }
}

static double kkt_violation(source *data, const regfit_model *model)
{
    double *gradient = allocate(data->columns + 1, sizeof(double));
    for (size_t first = 0; first < data->total_rows; first += data->rows) {
        generate(data, first);
        add_gradient(data, model, gradient);
    }
    const double *beta = regfit_model_coefficients(model);
    const double lambda = regfit_model_lambda(model);
    double worst = fabs(gradient[data->columns]);
    for (size_t j = 0; j < data->columns; j++) {
        const double excess = beta[j] == 0 ? fabs(gradient[j]) - lambda
                                           : fabs(gradient[j] - copysign(lambda, beta[j]));
        worst = excess <= worst ? worst : excess;
    }
    free(gradient);
    return worst / lambda;
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("Usage: stream blocks|memory ROWS COLUMNS SEED\n", stderr);
        return EXIT_FAILURE;
    }
    const int in_memory = strcmp(argv[1], "memory") == 0;
    source data = {.total_rows = strtoull(argv[2], NULL, 10),
                   .columns = strtoull(argv[3], NULL, 10),
                   .seed = strtoull(argv[4], NULL, 10)};
    data.capacity = in_memory ? data.total_rows : BLOCK_ROWS;
    data.x = allocate(data.capacity, data.columns * sizeof(double));
    data.y = allocate(data.capacity, sizeof(double));
    data.fold_ids = allocate(data.capacity, sizeof(int64_t));

    regfit_spec *spec;
    require(regfit_context_new(&ctx));
    require(regfit_spec_new(ctx, REGFIT_LASSO, &spec));
    const outcome result = in_memory ? fit_in_memory(spec, &data) : fit_in_blocks(spec, &data);
    printf("%.17g %.17g %.17g\n", result.seconds,
           regfit_curve_errors(result.curve)[regfit_curve_minimum(result.curve)],
           kkt_violation(&data, result.model));

    regfit_curve_free(result.curve);
    regfit_model_free(result.model);
    regfit_spec_free(spec);
    regfit_context_free(ctx);
    free(data.fold_ids);
    free(data.y);
    free(data.x);
    return EXIT_SUCCESS;
}
