/* One job for each kind of call and each route through the library. Every host test runs them all,
 * so a new route needs only a row in workloads.c. */
#ifndef TESTS_HOST_WORKLOAD_H
#define TESTS_HOST_WORKLOAD_H

#include "guest.h"

typedef enum action { FIT, PATH, FIT_CV, CV_ERROR, LEARNING_CURVE, INFERENCE, SAVE } action;
typedef enum storage { DENSE, SPARSE_COLUMNS, SPARSE_ROWS, STREAMED } storage;
typedef enum split_rule {
    KFOLD,
    LEAVE_ONE_OUT,
    HOLDOUT,
    REPEATED,
    CONTIGUOUS,
    GROUPED,
    FOLD_IDS,
    TIME_ORDERED,
    EXPLICIT
} split_rule;

/* A lambda of 0 leaves it to be chosen, and a degree of 0 means no polynomial. */
typedef struct workload {
    const char *name;
    size_t rows, columns;
    regfit_method method;
    action action;
    storage storage;
    split_rule plan;
    regfit_search search;
    regfit_criterion criterion;
    double lambda, l1_bound, degrees_of_freedom;
    size_t degree;
    bool standardize, constrained, collinear;
    bool large; /* enough to be spread over threads */
} workload;

/* The large ones come first. */
extern const workload workloads[];
extern const size_t workload_count, large_workload_count;

/* A workload's arrays. They last until the test is over, and writing to them is a crash. */
typedef struct inputs {
    const workload *work;
    const double *x, *y, *weights; /* x is row-major */
    const int32_t *offsets, *indices;
    const double *values;
    size_t entries;
    const int64_t *ids; /* each row's fold or group */
    const size_t *row_numbers;
    const char *const *names;
} inputs;

enum { FOLDS = 4 };

inputs make_inputs(const workload *work);

/* The handles that describe a workload to the library. */
typedef struct job {
    const inputs *in;
    regfit_dataset *dataset;
    regfit_spec *spec;
    regfit_plan *plan;
} job;

job open_job(guest *g, const inputs *in);
void close_job(job *j);

/* Makes the workload's calls, and mixes their results into the guest's digest. */
void run_job(guest *g, const job *j);

/* Opens a job, runs it and closes both it and the guest. Returns the digest. */
uint64_t run_and_close(guest *g, const inputs *in);

/* The digest when nothing goes wrong. */
uint64_t undisturbed_digest(const inputs *in, size_t threads);

#endif
