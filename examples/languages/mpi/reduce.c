/* mpirun -n RANKS reduce [COLUMNS]
 *
 * LASSO with 10-fold cross-validation on rows that are spread over MPI ranks. Each rank reads its
 * own rows once and sends one summary, whose size does not depend on how many rows it read. */
#include "../../support/support.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCKS = 25, BLOCK_ROWS = 1000, FOLDS = 10, FOLD_SEED = 1 };

/* Rows in memory, with their fold ids. */
typedef struct table {
    double *x, *y;
    int64_t *fold_ids;
    regfit_dataset *data;
} table;

/* Stands in for reading part of a file: a row depends only on its number, and so does its fold. */
static table read_rows(regfit_context *ctx, const regfit_stream *stream, size_t first, size_t rows)
{
    const size_t columns = regfit_stream_column_count(stream);
    table t = {calloc(rows * columns, sizeof *t.x), calloc(rows, sizeof *t.y),
               calloc(rows, sizeof *t.fold_ids), NULL};
    expect(t.x && t.y && t.fold_ids, "there is memory for the rows");
    for (size_t i = 0; i < rows; i++) {
        uint64_t random = (first + i) * (first + i) * 0x9E3779B97F4A7C15U;
        double *row = &t.x[i * columns];
        for (size_t j = 0; j < columns; j++)
            row[j] = uniform(&random);
        t.y[i] = 1 + 3 * row[0] - 2 * row[1] + gaussian(&random);
    }
    CHECK(regfit_dataset_new(ctx, rows, columns, t.x, (ptrdiff_t)columns, 1, t.y, &t.data));
    CHECK(regfit_stream_assign_folds(ctx, stream, FOLD_SEED, first, rows, t.fold_ids));
    return t;
}

static void free_rows(table t)
{
    regfit_dataset_free(t.data);
    free(t.fold_ids);
    free(t.y);
    free(t.x);
}

static void send_stream(regfit_context *ctx, const regfit_stream *stream, int to)
{
    size_t size = 0;
    CHECK(regfit_stream_save(ctx, stream, NULL, 0, &size));
    void *bytes = malloc(size);
    expect(bytes && size <= INT32_MAX, "the stream fits in memory and in one message");
    CHECK(regfit_stream_save(ctx, stream, bytes, size, &size));
    MPI_Send(bytes, (int)size, MPI_BYTE, to, /* tag */ 0, MPI_COMM_WORLD);
    free(bytes);
}

static void receive_and_merge(regfit_context *ctx, regfit_stream *stream, int from)
{
    MPI_Status status;
    int size = 0;
    MPI_Probe(from, /* tag */ 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &size);
    void *bytes = malloc((size_t)size);
    expect(bytes, "there is memory for the stream");
    MPI_Recv(bytes, size, MPI_BYTE, from, /* tag */ 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    const double start = MPI_Wtime();
    regfit_stream *other = NULL;
    CHECK(regfit_stream_load(ctx, bytes, (size_t)size, &other));
    CHECK(regfit_stream_merge(ctx, stream, other));
    printf("rank %d sent %d bytes for %llu rows, loaded and merged in %.2f ms\n", from, size,
           (unsigned long long)regfit_stream_row_count(other), 1000 * (MPI_Wtime() - start));
    regfit_stream_free(other);
    free(bytes);
}

/* A binary tree: rank 0 has every row after log2(ranks) rounds, and each other rank sends once. */
static void reduce(regfit_context *ctx, regfit_stream *stream, int rank, int ranks)
{
    for (int distance = 1; distance < ranks; distance *= 2) {
        if (rank & distance) {
            send_stream(ctx, stream, rank - distance);
            return;
        }
        if (rank + distance < ranks)
            receive_and_merge(ctx, stream, rank + distance);
    }
}

typedef struct fit {
    regfit_model *model;
    double error;
} fit;

static fit fit_lasso(regfit_context *ctx, const regfit_dataset *data, const regfit_plan *plan)
{
    regfit_spec *spec = NULL;
    regfit_model *model = NULL;
    regfit_curve *curve = NULL;
    CHECK(regfit_spec_new(ctx, REGFIT_LASSO, &spec));
    CHECK(regfit_fit_cv(ctx, spec, data, plan, &model, &curve));
    const double error = regfit_curve_errors(curve)[regfit_curve_chosen(curve)];
    regfit_curve_free(curve);
    regfit_spec_free(spec);
    return (fit){model, error};
}

/* What a real cluster could not do: the same fit, with the same folds, on all rows in one place. */
static fit fit_in_memory(regfit_context *ctx, const regfit_stream *stream)
{
    const size_t rows = BLOCKS * BLOCK_ROWS;
    const table all = read_rows(ctx, stream, 0, rows);
    regfit_plan *plan = NULL;
    CHECK(regfit_plan_new_fold_ids(ctx, all.fold_ids, rows, &plan));
    const fit found = fit_lasso(ctx, all.data, plan);
    regfit_plan_free(plan);
    free_rows(all);
    return found;
}

/* Every quantity compared here is of order 1, except lambda, which is compared as a ratio. */
static double total_gap(fit a, fit b)
{
    double gap = fabs(regfit_model_lambda(a.model) / regfit_model_lambda(b.model) - 1);
    gap += fabs(a.error - b.error);
    gap += fabs(regfit_model_intercept(a.model) - regfit_model_intercept(b.model));
    for (size_t j = 0; j < regfit_model_feature_count(a.model); j++)
        gap += fabs(regfit_model_coefficients(a.model)[j] - regfit_model_coefficients(b.model)[j]);
    return gap;
}

static void report(regfit_context *ctx, const regfit_stream *stream)
{
    regfit_dataset *data = NULL;
    CHECK(regfit_dataset_new_stream(ctx, stream, &data));
    const fit streamed = fit_lasso(ctx, data, /* the stream's own folds */ NULL);
    const fit in_memory = fit_in_memory(ctx, stream);
    const double gap = total_gap(streamed, in_memory);

    printf("%llu rows: lambda %.6g, CV error %.6g, %.1e from the fit in memory\n",
           (unsigned long long)regfit_model_row_count(streamed.model),
           regfit_model_lambda(streamed.model), streamed.error, gap);
    expect(gap < 1e-9, "the fit equals the one in memory");

    regfit_model_free(in_memory.model);
    regfit_model_free(streamed.model);
    regfit_dataset_free(data);
}

int main(int argc, char **argv)
{
    int rank = 0, ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const size_t columns = argc > 1 ? strtoul(argv[1], NULL, 10) : 50;
    expect(columns >= 2, "there are at least two columns");

    regfit_context *ctx = NULL;
    regfit_stream *stream = NULL;
    CHECK(regfit_context_new(&ctx));
    CHECK(regfit_context_set_threads(ctx, 1)); /* the ranks already fill the CPUs */
    CHECK(regfit_stream_new(ctx, columns, FOLDS, &stream));
    for (size_t k = (size_t)rank; k < BLOCKS; k += (size_t)ranks) {
        const table block = read_rows(ctx, stream, k * BLOCK_ROWS, BLOCK_ROWS);
        CHECK(regfit_stream_add(ctx, stream, block.data, block.fold_ids));
        free_rows(block);
    }

    reduce(ctx, stream, rank, ranks);
    if (rank == 0)
        report(ctx, stream);

    regfit_stream_free(stream);
    regfit_context_free(ctx);
    MPI_Finalize();
    return 0;
}
