#include "workload.h"

#define TALL .rows = 48, .columns = 5
#define WIDE .rows = 16, .columns = 40
#define OLS .method = REGFIT_OLS
#define RIDGE .method = REGFIT_RIDGE
#define LASSO .method = REGFIT_LASSO
#define NET .method = REGFIT_ELASTIC_NET
#define LARGE(n, p) .rows = (n), .columns = (p), .large = true
#define FORWARD .action = FIT_CV, .search = REGFIT_SEARCH_FORWARD
#define BACKWARD .action = FIT_CV, .search = REGFIT_SEARCH_BACKWARD
#define BEST_SUBSET .action = FIT_CV, .search = REGFIT_SEARCH_BEST_SUBSET
#define TUNED_BY(rule) .action = FIT_CV, .plan = (rule)

const workload workloads[] = {
    {"large tall", LARGE(3000, 60), LASSO, TUNED_BY(KFOLD)},
    {"large wide", LARGE(40, 2000), LASSO, TUNED_BY(KFOLD)},
    {"large sparse", LARGE(120, 1200), LASSO, TUNED_BY(KFOLD), .storage = SPARSE_COLUMNS},
    {"large leave-one-out", LARGE(2000, 60), RIDGE, TUNED_BY(LEAVE_ONE_OUT)},
    {"large nested", LARGE(3000, 50), LASSO, .action = CV_ERROR},
    {"large stream", LARGE(3000, 60), LASSO, .action = FIT_CV, .storage = STREAMED},

    {"ols", TALL, OLS},
    {"ols, collinear", TALL, OLS, .collinear = true},
    {"ols, wide", WIDE, OLS},
    {"ols, inference", TALL, OLS, .action = INFERENCE},
    {"ols, bounds", TALL, OLS, .constrained = true},
    {"ridge, degrees of freedom", TALL, RIDGE, .degrees_of_freedom = 2.5},
    {"lasso, l1 bound", TALL, LASSO, .l1_bound = 0.5},
    {"ridge path", TALL, RIDGE, .action = PATH},
    {"lasso path", TALL, LASSO, .action = PATH},
    {"lasso path, wide", WIDE, LASSO, .action = PATH},

    {"tall lasso", TALL, LASSO, TUNED_BY(KFOLD), .standardize = true},
    {"tall lasso, bounds", TALL, LASSO, TUNED_BY(GROUPED), .constrained = true},
    {"tall ridge", TALL, RIDGE, TUNED_BY(REPEATED)},
    {"tall ridge, collinear", TALL, RIDGE, TUNED_BY(EXPLICIT), .collinear = true},
    {"tall elastic net", TALL, NET, TUNED_BY(TIME_ORDERED)},
    {"wide lasso", WIDE, LASSO, TUNED_BY(FOLD_IDS)},
    {"wide ridge", WIDE, RIDGE, TUNED_BY(CONTIGUOUS)},
    {"wide elastic net", WIDE, NET, TUNED_BY(HOLDOUT), .standardize = true},
    {"sparse lasso", WIDE, LASSO, TUNED_BY(KFOLD), .storage = SPARSE_COLUMNS},
    {"sparse lasso, by row", WIDE, LASSO, .action = PATH, .storage = SPARSE_ROWS},
    {"sparse ridge", TALL, RIDGE, TUNED_BY(KFOLD), .storage = SPARSE_ROWS},
    {"sparse ols", TALL, OLS, .storage = SPARSE_COLUMNS},

    {"leave-one-out ols", TALL, OLS, .action = CV_ERROR, .plan = LEAVE_ONE_OUT},
    {"leave-one-out ridge", TALL, RIDGE, TUNED_BY(LEAVE_ONE_OUT)},
    {"leave-one-out ridge, scaled", TALL, RIDGE, TUNED_BY(LEAVE_ONE_OUT), .standardize = true},
    {"leave-one-out ridge, wide", WIDE, RIDGE, TUNED_BY(LEAVE_ONE_OUT)},
    {"leave-one-out lasso", TALL, LASSO, TUNED_BY(LEAVE_ONE_OUT)},

    {"forward", TALL, OLS, FORWARD},
    {"forward, wide", WIDE, RIDGE, FORWARD, .lambda = 1},
    {"forward, leave-one-out", TALL, OLS, FORWARD, .plan = LEAVE_ONE_OUT},
    {"forward, lasso", TALL, LASSO, FORWARD, .lambda = 1},
    {"backward", TALL, RIDGE, BACKWARD, .lambda = 1},
    {"backward, aic", TALL, OLS, BACKWARD, .criterion = REGFIT_CRITERION_AIC},
    {"best subset", TALL, OLS, BEST_SUBSET},
    {"best subset, bic", TALL, OLS, BEST_SUBSET, .criterion = REGFIT_CRITERION_BIC},

    {"nested lasso", TALL, LASSO, .action = CV_ERROR},
    {"nested selection", TALL, OLS, .action = CV_ERROR, .search = REGFIT_SEARCH_FORWARD},
    {"learning curve", TALL, RIDGE, .action = LEARNING_CURVE, .lambda = 1},
    {"polynomial", .rows = 48, .columns = 1, OLS, TUNED_BY(KFOLD), .degree = 6},
    {"polynomial ridge", .rows = 48, .columns = 2, RIDGE, TUNED_BY(KFOLD), .degree = 3},

    {"stream lasso", TALL, LASSO, .action = FIT_CV, .storage = STREAMED},
    {"stream selection", TALL, OLS, FORWARD, .storage = STREAMED},
    {"saved model", TALL, LASSO, .action = SAVE, .lambda = 1},
    {"saved polynomial", .rows = 48, .columns = 2, OLS, .action = SAVE, .degree = 3},
};

const size_t workload_count = LENGTH(workloads);
const size_t large_workload_count = 6;
