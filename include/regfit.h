/* libregfit: linear models that generalise.
 *
 * To begin, describe your arrays with regfit_dataset_new, the model with regfit_spec_new and the
 * folds with regfit_plan_new_kfold. regfit_fit_cv then chooses lambda and gives a model for
 * regfit_model_predict; regfit_fit needs no plan when there is nothing to choose. Both are under
 * "Fitting and validating". The setters before that are optional.
 *
 * Rules that hold for every function below:
 *
 * - A call that can fail takes a context first (NULL means the defaults, and no message), returns
 *   a regfit_status and writes its results last. On failure, result handles are NULL, nothing has
 *   leaked, every handle is as it was, and regfit_context_message says what went wrong and where.
 * - The caller owns every handle that a call writes, and releases it with its _free function. No
 *   handle depends on another, so any order will do. Freeing NULL does nothing.
 * - Arguments are copied, names and plans included, with one exception: a dataset borrows its
 *   arrays of numbers (x with its offsets and indices, y and the weights). The caller allocates
 *   any array that a call fills.
 * - A pointer returned by a getter belongs to the handle and lasts until that is freed. Given a
 *   NULL handle or an index out of range, a getter returns NULL, 0 or, for a double, NaN.
 * - Threads may share any handle that none of them is modifying. A context is modified by each
 *   call, so it serves one thread at a time.
 * - Rows, columns and features count from 0. An "input" is a column of the dataset; a "feature" is
 *   what has a coefficient. They differ only in polynomial models.
 * - A "split" is a training set with its test set. "Folds" divide the rows, and each is the test
 *   set of one split. An "error" in a result is a weighted mean squared error.
 * - For bindings from other languages: every enum is passed and returned as an int.
 *
 * SPDX-License-Identifier: MIT */
#ifndef REGFIT_H
#define REGFIT_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define REGFIT_API __attribute__((visibility("default")))
#else
#define REGFIT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Version and status ---------------------------------------------------------------------- */

/* The version of this header. */
#define REGFIT_VERSION_MAJOR 1
#define REGFIT_VERSION_MINOR 0
#define REGFIT_VERSION_PATCH 0

/* The version of the library in use, as "major.minor.patch". The string is static. */
REGFIT_API const char *regfit_version(void);

/* The vector kernels chosen for this CPU: "avx512", "avx2" or "portable". The string is static. */
REGFIT_API const char *regfit_kernel_name(void);

/* What became of a call. */
typedef enum regfit_status {
    REGFIT_OK = 0,
    REGFIT_ERROR_INVALID = 1,     /* an argument or a value in the data is wrong */
    REGFIT_ERROR_MEMORY = 2,      /* the allocator refused */
    REGFIT_ERROR_LIMIT = 3,       /* the request is past a stated limit */
    REGFIT_ERROR_NUMERICAL = 4,   /* the promised accuracy could not be reached */
    REGFIT_ERROR_CANCELLED = 5,   /* the progress callback asked to stop */
    REGFIT_ERROR_UNSUPPORTED = 6, /* the request has no valid answer for this model or data */
    REGFIT_ERROR_FORMAT = 7       /* saved bytes are truncated, damaged or from a newer release */
} regfit_status;

/* A short description of a status, for calls made without a context. The string is static. */
REGFIT_API const char *regfit_status_message(regfit_status status);

/* ---- Context --------------------------------------------------------------------------------- */

/* The last error message, the settings for running calls, and scratch memory kept between them.
 * Handles may outlive the context that made them. The setters refuse a NULL context. */
typedef struct regfit_context regfit_context;

/* Told how much of a long call is done, from 0 to 1 and never decreasing, on the calling thread.
 * Returning non-zero cancels the call. It must not use the context that calls it. */
typedef int (*regfit_progress_fn)(void *user, double fraction);

/* Like malloc and free. One context never runs two of these at once, but it may run them on the
 * library's threads. */
typedef void *(*regfit_allocate_fn)(void *user, size_t size);
typedef void (*regfit_release_fn)(void *user, void *memory);

/* Makes a context with the default settings. */
REGFIT_API regfit_status regfit_context_new(regfit_context **context);
REGFIT_API void regfit_context_free(regfit_context *ctx);

/* Why the last failed call failed, or "" if none has. Unlike other getters it never returns NULL: a
 * NULL context gives "". The string belongs to the context, and the next failure rewrites it. */
REGFIT_API const char *regfit_context_message(const regfit_context *ctx);

/* Uses at most this many threads. 0, the default, means the CPUs in the affinity mask, or
 * OMP_NUM_THREADS if that is lower. The work of a thread that cannot start is done by the caller's
 * own, with the same result. */
REGFIT_API regfit_status regfit_context_set_threads(regfit_context *ctx, size_t threads);

/* Reports progress to `progress`, or to nobody if that is NULL. The context keeps `user`, which
 * must stay valid for the calls made until it is replaced. */
REGFIT_API regfit_status regfit_context_set_progress(regfit_context *ctx,
                                                     regfit_progress_fn progress, void *user);

/* Takes scratch and new handles from this allocator, or from malloc if both functions are NULL.
 * Memory goes back to the allocator it came from, so `user` must outlive the context and every
 * handle that was made or modified with it. */
REGFIT_API regfit_status regfit_context_set_allocator(regfit_context *ctx,
                                                      regfit_allocate_fn allocate,
                                                      regfit_release_fn release, void *user);

/* ---- Dataset --------------------------------------------------------------------------------- */

/* A view of the caller's x, y and weights. The library never writes to the arrays. They must
 * outlive the dataset, and their values may change between calls, so each call that reads them
 * checks them: NaN and infinity are refused, even in a row of weight 0. */
typedef struct regfit_dataset regfit_dataset;

/* A dense matrix whose element (i, j) is x[i * row_stride + j * column_stride]. Strides are in
 * elements and may be negative or 0. `y` has no stride: it holds `rows` consecutive values, or is
 * NULL for prediction. */
REGFIT_API regfit_status regfit_dataset_new(regfit_context *ctx, size_t rows, size_t columns,
                                            const double *x, ptrdiff_t row_stride,
                                            ptrdiff_t column_stride, const double *y,
                                            regfit_dataset **dataset);

/* Whether a sparse matrix is compressed by column or by row, and the type of its indices. */
typedef enum regfit_sparse_format {
    REGFIT_CSC_INT32 = 0,
    REGFIT_CSC_INT64 = 1,
    REGFIT_CSR_INT32 = 2,
    REGFIT_CSR_INT64 = 3
} regfit_sparse_format;

/* A sparse matrix. Column (CSC) or row (CSR) k holds entries offsets[k] to offsets[k + 1] - 1 of
 * `indices` and `values`, which are `entries` long. Indices may come in any order, and repeated
 * ones add up. `y` is as for a dense matrix. */
REGFIT_API regfit_status regfit_dataset_new_sparse(regfit_context *ctx, size_t rows, size_t columns,
                                                   regfit_sparse_format format, const void *offsets,
                                                   const void *indices, const double *values,
                                                   size_t entries, const double *y,
                                                   regfit_dataset **dataset);
REGFIT_API void regfit_dataset_free(regfit_dataset *dataset);

/* Borrows consecutive weights, one for each row, or goes back to weights of 1 if NULL. None may be
 * negative. In a fit, weight 2 equals repeating the row and weight 0 equals leaving it out. */
REGFIT_API regfit_status regfit_dataset_set_weights(regfit_context *ctx, regfit_dataset *dataset,
                                                    const double *weights);

/* Names the columns, one string for each, or removes the names if NULL. The array and its strings
 * are copied, and models keep them. */
REGFIT_API regfit_status regfit_dataset_set_names(regfit_context *ctx, regfit_dataset *dataset,
                                                  const char *const *names);

/* ---- Plan ------------------------------------------------------------------------------------ */

/* A rule that splits rows into training and test sets. It is immutable. Applied to a subset of the
 * rows, as in nested cross-validation, a generated plan starts afresh on that subset, and fold ids
 * and explicit splits keep the rows that are in it. A seed gives the same splits on every platform
 * and in every release. Cross-validation skips a split whose test set has no weight. A plan that
 * was given `rows` serves only datasets of that many rows. */
typedef struct regfit_plan regfit_plan;

/* One split that tests on a random `test_fraction` of the rows, rounded up. */
REGFIT_API regfit_status regfit_plan_new_holdout(regfit_context *ctx, double test_fraction,
                                                 uint64_t seed, regfit_plan **plan);

/* Shuffled folds whose sizes differ by at most one. */
REGFIT_API regfit_status regfit_plan_new_kfold(regfit_context *ctx, size_t folds, uint64_t seed,
                                               regfit_plan **plan);

/* K-fold, `repeats` times over with a new shuffle each time. */
REGFIT_API regfit_status regfit_plan_new_repeated_kfold(regfit_context *ctx, size_t folds,
                                                        size_t repeats, uint64_t seed,
                                                        regfit_plan **plan);

/* Folds of consecutive rows. The first rows % folds of them are one row longer. */
REGFIT_API regfit_status regfit_plan_new_contiguous_kfold(regfit_context *ctx, size_t folds,
                                                          regfit_plan **plan);

/* K-fold that keeps rows with the same group id together, and balances the folds' row counts. */
REGFIT_API regfit_status regfit_plan_new_grouped_kfold(regfit_context *ctx, size_t folds,
                                                       const int64_t *group_ids, size_t rows,
                                                       uint64_t seed, regfit_plan **plan);

/* Each row is a test set. */
REGFIT_API regfit_status regfit_plan_new_leave_one_out(regfit_context *ctx, regfit_plan **plan);

/* Each distinct id, in ascending order, is a test set. Ids must not be negative. */
REGFIT_API regfit_status regfit_plan_new_fold_ids(regfit_context *ctx, const int64_t *fold_ids,
                                                  size_t rows, regfit_plan **plan);

/* For rows in time order: the last `splits` blocks of rows / (splits + 1) rows are the test sets,
 * and each trains on all earlier rows but the `gap` nearest. */
REGFIT_API regfit_status regfit_plan_new_time_ordered(regfit_context *ctx, size_t splits,
                                                      size_t gap, regfit_plan **plan);

/* The caller's own splits of `rows` rows. Split k trains on train[train_offsets[k]] up to but not
 * including train[train_offsets[k + 1]], and likewise for the test rows. A row listed twice counts
 * twice. A row on both sides of one split is refused. Splits that are K-fold several times over
 * count as a repeated plan. */
REGFIT_API regfit_status regfit_plan_new_explicit(regfit_context *ctx, size_t rows, size_t splits,
                                                  const size_t *train_offsets, const size_t *train,
                                                  const size_t *test_offsets, const size_t *test,
                                                  regfit_plan **plan);
REGFIT_API void regfit_plan_free(regfit_plan *plan);

/* How many splits the plan makes of `rows` rows. */
REGFIT_API regfit_status regfit_plan_split_count(regfit_context *ctx, const regfit_plan *plan,
                                                 size_t rows, size_t *count);

/* Writes the rows of one split, in ascending order, and their counts. Any result may be NULL: call
 * first with NULL arrays to learn how long they must be. */
REGFIT_API regfit_status regfit_plan_split(regfit_context *ctx, const regfit_plan *plan,
                                           size_t rows, size_t split, size_t *train,
                                           size_t *train_count, size_t *test, size_t *test_count);

/* ---- Spec: the model ------------------------------------------------------------------------- */

/* A whole procedure: the model to fit, and how it chooses its lambda, degree and features. With
 * row weights w, penalty factors f, l1 ratio a and column scales s, a fit minimises
 *
 *     sum w (y - b - x.beta)^2 + lambda [a sum f |s beta| + (1 - a) sum f (s beta)^2]
 *
 * The intercept b is never penalised. Penalty factors, bounds and feature groups have one entry
 * for each feature, which is checked when the spec is used, and rule out choosing the degree. For
 * every array, a count of 0 restores the default. */
typedef struct regfit_spec regfit_spec;

/* The penalty. A column within 1e-12 of the span of the others, with all scaled to unit length,
 * counts as dependent. Rank-deficient OLS is the limit of ridge as lambda goes to 0. */
typedef enum regfit_method {
    REGFIT_OLS = 0,
    REGFIT_RIDGE = 1,      /* a = 0 */
    REGFIT_LASSO = 2,      /* a = 1 */
    REGFIT_ELASTIC_NET = 3 /* a = 0.5 unless set */
} regfit_method;

/* Makes a spec with an intercept, no standardizing, and lambda on the sum scale and not yet set. */
REGFIT_API regfit_status regfit_spec_new(regfit_context *ctx, regfit_method method,
                                         regfit_spec **spec);
REGFIT_API void regfit_spec_free(regfit_spec *spec);

/* Whether to fit b. With it, a feature that is constant over the fitted rows gets exactly 0. */
REGFIT_API regfit_status regfit_spec_set_intercept(regfit_context *ctx, regfit_spec *spec,
                                                   int enabled);

/* Makes s each feature's weighted SD over the fitted rows (its root mean square without an
 * intercept) instead of 1. Coefficients are reported in the caller's units either way. */
REGFIT_API regfit_status regfit_spec_set_standardize(regfit_context *ctx, regfit_spec *spec,
                                                     int enabled);

/* Sets f, which is 1 by default. 0 leaves a feature unpenalised. Factors are not rescaled. */
REGFIT_API regfit_status regfit_spec_set_penalty_factors(regfit_context *ctx, regfit_spec *spec,
                                                         const double *factors, size_t count);

/* Keeps each coefficient within lower <= beta <= upper. Either array may be NULL, and entries may
 * be infinite. A constant feature gets the allowed value nearest 0. Rank-deficient OLS with bounds
 * takes the minimiser of least norm up to 1024 features, and any minimiser past that. */
REGFIT_API regfit_status regfit_spec_set_bounds(regfit_context *ctx, regfit_spec *spec,
                                                const double *lower, const double *upper,
                                                size_t count);

/* Sets a, from 0 to 1, for an elastic net. Given several, cross-validation chooses among them. */
REGFIT_API regfit_status regfit_spec_set_l1_ratios(regfit_context *ctx, regfit_spec *spec,
                                                   const double *l1_ratios, size_t count);

/* Makes the features the monomials of the inputs up to a degree, ordered by degree and then as
 * x0^2, x0*x1, x1^2. If lowest < highest, cross-validation chooses the degree. Degree 0 is the
 * intercept alone, and the default is 1. For ridge's effective degrees of freedom, see
 * regfit_spec_set_degrees_of_freedom. */
REGFIT_API regfit_status regfit_spec_set_degrees(regfit_context *ctx, regfit_spec *spec,
                                                 size_t lowest, size_t highest);

/* Whether the monomials include products of different inputs, as they do by default. */
REGFIT_API regfit_status regfit_spec_set_interactions(regfit_context *ctx, regfit_spec *spec,
                                                      int enabled);

/* Makes the fitted model keep what the inference functions need: a features x features matrix.
 * The classical formulas hold only for OLS without bounds, selection or a chosen degree, so any
 * other fit then gives REGFIT_ERROR_UNSUPPORTED. */
REGFIT_API regfit_status regfit_spec_set_inference(regfit_context *ctx, regfit_spec *spec,
                                                   int enabled);

/* ---- Spec: lambda ---------------------------------------------------------------------------- */

/* The scale of lambda. With W the total weight of the fitted rows, the mean scale minimises
 *
 *     sum w (y - b - x.beta)^2 / 2W + lambda [a sum f |s beta| + (1 - a)/2 sum f (s beta)^2]
 *
 * which makes lambda the alpha of scikit-learn's ElasticNet. */
typedef enum regfit_lambda_scale {
    REGFIT_SCALE_SUM = 0,
    REGFIT_SCALE_MEAN = 1
} regfit_lambda_scale;

/* Sets the scale of every lambda given to or reported for this spec. */
REGFIT_API regfit_status regfit_spec_set_lambda_scale(regfit_context *ctx, regfit_spec *spec,
                                                      regfit_lambda_scale scale);

/* Fixes lambda. 0 gives OLS. This and the next five functions are the ways to say what lambda is;
 * each replaces the others. */
REGFIT_API regfit_status regfit_spec_set_lambda(regfit_context *ctx, regfit_spec *spec,
                                                double lambda);

/* Gives the lambdas to try, in any order. Paths and curves list them from largest to smallest. */
REGFIT_API regfit_status regfit_spec_set_grid(regfit_context *ctx, regfit_spec *spec,
                                              const double *lambdas, size_t count);

/* Tries `count` log-spaced lambdas, the smallest `ratio` times the largest. A new spec has this,
 * with 100 and 0. LASSO and elastic net start where the first feature enters, and ratio 0 means
 * 1e-4, or 1e-2 with more features than rows. Ridge with ratio 0 spans the spectrum of the data.
 * When the best lambda lies at an edge, cross-validation extends the grid. */
REGFIT_API regfit_status regfit_spec_set_automatic_grid(regfit_context *ctx, regfit_spec *spec,
                                                        size_t count, double ratio);

/* Fixes lambda so that the fit is the most probable one under a prior on each s beta: for ridge a
 * Gaussian with SD `prior_scale`, for LASSO a Laplace with that scale. */
REGFIT_API regfit_status regfit_spec_set_prior(regfit_context *ctx, regfit_spec *spec,
                                               double prior_scale, double noise_variance);

/* LASSO in its constrained form, sum f |s beta| <= bound. The model reports the matching lambda. */
REGFIT_API regfit_status regfit_spec_set_l1_bound(regfit_context *ctx, regfit_spec *spec,
                                                  double bound);

/* Ridge with these effective degrees of freedom, not counting the intercept. The model reports
 * the matching lambda. */
REGFIT_API regfit_status regfit_spec_set_degrees_of_freedom(regfit_context *ctx, regfit_spec *spec,
                                                            double degrees_of_freedom);

/* ---- Spec: tuning and feature selection ------------------------------------------------------ */

/* How lambda, the l1 ratio and the degree are chosen from a curve. Ties go to the simpler model. */
typedef enum regfit_rule {
    REGFIT_RULE_MINIMUM = 0,
    REGFIT_RULE_ONE_SE = 1 /* the simplest model within one standard error of the minimum */
} regfit_rule;

/* Sets the rule, which is the minimum by default. It does not choose the features: for those, see
 * regfit_spec_set_stop. */
REGFIT_API regfit_status regfit_spec_set_rule(regfit_context *ctx, regfit_spec *spec,
                                              regfit_rule rule);

/* Gives the procedure its own plan for choosing lambda, the l1 ratio and the degree. By default
 * (NULL) it takes the plan of the call, applied to the rows that it is being fitted on. The plan is
 * copied. */
REGFIT_API regfit_status regfit_spec_set_tuning_plan(regfit_context *ctx, regfit_spec *spec,
                                                     const regfit_plan *plan);

/* Makes curves of leave-one-out errors keep each row's squared error, as their split errors. */
REGFIT_API regfit_status regfit_spec_set_keep_row_errors(regfit_context *ctx, regfit_spec *spec,
                                                         int enabled);

/* How features are searched. A stepwise search makes the move that gives the lowest criterion;
 * values within 1e-9 of each other, relatively, tie, and the lowest index wins. */
typedef enum regfit_search {
    REGFIT_SEARCH_NONE = 0,
    REGFIT_SEARCH_FORWARD = 1,
    REGFIT_SEARCH_BACKWARD = 2,
    REGFIT_SEARCH_BEST_SUBSET = 3 /* the lowest training RSS of each size, exactly; OLS only */
} regfit_search;

/* What scores a set of features. With n rows of positive weight and k the rank plus the intercept,
 * Cp is RSS / sigma^2 - n + 2k, with sigma^2 from the fit on all features; AIC is
 * n log(RSS / n) + 2k; BIC is n log(RSS / n) + k log n. These three are for OLS. */
typedef enum regfit_criterion {
    REGFIT_CRITERION_CV = 0,
    REGFIT_CRITERION_CP = 1,
    REGFIT_CRITERION_AIC = 2,
    REGFIT_CRITERION_BIC = 3
} regfit_criterion;

/* Makes the procedure select features. If it also chooses lambda, each set is scored by its nested
 * error. Best subsets scored by CV are searched afresh within each training set. The remaining
 * setters of this section act only on a search. */
REGFIT_API regfit_status regfit_spec_set_selection(regfit_context *ctx, regfit_spec *spec,
                                                   regfit_search search,
                                                   regfit_criterion criterion);

/* Where a search ends, and which set it takes. Its "trace" is the sets that it goes through, one of
 * each size. */
typedef enum regfit_stop {
    REGFIT_STOP_NO_GAIN = 0, /* when no step improves (backward: when every step is worse) */
    REGFIT_STOP_AT_SIZE = 1, /* at the end of the trace: see regfit_spec_set_size */
    REGFIT_STOP_MINIMUM = 2, /* at the best point of the whole trace */
    REGFIT_STOP_ONE_SE = 3   /* at the smallest set within one standard error of the best */
} regfit_stop;

/* Sets the stopping rule. Best subset takes the default, NO_GAIN, to mean MINIMUM. */
REGFIT_API regfit_status regfit_spec_set_stop(regfit_context *ctx, regfit_spec *spec,
                                              regfit_stop stop);

/* Limits the trace to this many features: the most for forward and best subset, the fewest for
 * backward. Forced features count, and a group counts as one. By default there is no limit. The
 * stopping rule still picks the set: for one of exactly this size, also set
 * REGFIT_STOP_AT_SIZE. */
REGFIT_API regfit_status regfit_spec_set_size(regfit_context *ctx, regfit_spec *spec, size_t size);

/* Makes REGFIT_STOP_NO_GAIN ask each step of a stepwise search to lower the criterion by this much.
 * The default is 0, and a negative gain lets a backward search accept a small loss. */
REGFIT_API regfit_status regfit_spec_set_minimum_gain(regfit_context *ctx, regfit_spec *spec,
                                                      double gain);

/* Makes features with the same id enter and leave together, such as the dummies of a category. */
REGFIT_API regfit_status regfit_spec_set_feature_groups(regfit_context *ctx, regfit_spec *spec,
                                                        const int64_t *group_ids, size_t count);

/* Lists the features, with their groups, that a search always keeps and that it never takes.
 * Fitting is refused if there are some but no search. */
REGFIT_API regfit_status regfit_spec_set_forced_features(regfit_context *ctx, regfit_spec *spec,
                                                         const size_t *forced_in, size_t in_count,
                                                         const size_t *forced_out,
                                                         size_t out_count);

/* Gives the procedure its own plan for scoring sets of features. By default (NULL) it takes the
 * plan of the call, applied to the rows that it is being fitted on. The plan is copied. */
REGFIT_API regfit_status regfit_spec_set_selection_plan(regfit_context *ctx, regfit_spec *spec,
                                                        const regfit_plan *plan);

/* ---- Fitting and validating ------------------------------------------------------------------ */

/* A fitted model. It is immutable and independent of the data it came from. */
typedef struct regfit_model regfit_model;

/* Coefficients along a grid of lambdas. It is immutable. */
typedef struct regfit_path regfit_path;

/* Errors along an axis. It is immutable. */
typedef struct regfit_curve regfit_curve;

/* Fits a spec that leaves nothing for cross-validation to choose. It may still select features by
 * Cp, AIC or BIC. A penalty needs its lambda: a grid, even of one value, is refused. */
REGFIT_API regfit_status regfit_fit(regfit_context *ctx, const regfit_spec *spec,
                                    const regfit_dataset *dataset, regfit_model **model);

/* Fits every lambda of the spec's grid. The spec must have one degree, one l1 ratio and no
 * selection. */
REGFIT_API regfit_status regfit_fit_path(regfit_context *ctx, const regfit_spec *spec,
                                         const regfit_dataset *dataset, regfit_path **path);

/* Chooses whatever the spec leaves open, and refits on all rows. The curve runs along the outermost
 * choice: degree, then features, then l1 ratio, then lambda. With nothing to choose it is one
 * point. A point along degree or l1 ratio is not nested: it has the error at its own best lambda
 * (see regfit_curve_inner). The error at the chosen point is optimistic; regfit_cv_error gives the
 * honest one.
 *
 * Either result may be NULL if it is not wanted. `plan` may be NULL where none is needed: for Cp,
 * AIC and BIC, and for a spec with its own plans. For a stream it must be NULL. */
REGFIT_API regfit_status regfit_fit_cv(regfit_context *ctx, const regfit_spec *spec,
                                       const regfit_dataset *dataset, const regfit_plan *plan,
                                       regfit_model **model, regfit_curve **curve);

/* The cross-validated error of the whole procedure, as a curve of one point. If the spec makes
 * choices they are made afresh in each training set, which is nested cross-validation. The plan
 * must then be able to split its own training sets, unless the spec has its own plans: fold ids
 * need 3 folds or more, and a single explicit split cannot. For a stream `plan` must be NULL. */
REGFIT_API regfit_status regfit_cv_error(regfit_context *ctx, const regfit_spec *spec,
                                         const regfit_dataset *dataset, const regfit_plan *plan,
                                         regfit_curve **curve);

/* Test and training error against training size. In each trial the procedure is fitted, at each
 * size, on that many rows drawn at random from each training set of the plan. Every trial has the
 * plan's own splits; only the draws differ, and they come from `seed`.
 *
 * `sizes` must ascend, to at most the smallest training set. If it is NULL, up to `size_count`
 * sizes are spread from a tenth of that set to all of it. Neither `size_count` nor `trials` may be
 * 0.
 *
 * The curve's splits are the plan's, trial after trial. As for a repeated plan, a standard error is
 * the root mean square of each trial's, so more trials do not shrink it. The chosen point and the
 * minimum are both the size of lowest error. */
REGFIT_API regfit_status regfit_learning_curve(regfit_context *ctx, const regfit_spec *spec,
                                               const regfit_dataset *dataset,
                                               const regfit_plan *plan, const size_t *sizes,
                                               size_t size_count, size_t trials, uint64_t seed,
                                               regfit_curve **curve);

/* ---- Model ----------------------------------------------------------------------------------- */

REGFIT_API void regfit_model_free(regfit_model *model);

/* What was fitted. Lambda is 0 for OLS, and the row count is of rows with positive weight. */
REGFIT_API regfit_method regfit_model_method(const regfit_model *model);
REGFIT_API double regfit_model_lambda(const regfit_model *model);
REGFIT_API regfit_lambda_scale regfit_model_lambda_scale(const regfit_model *model);
REGFIT_API double regfit_model_l1_ratio(const regfit_model *model);
REGFIT_API size_t regfit_model_degree(const regfit_model *model);
REGFIT_API uint64_t regfit_model_row_count(const regfit_model *model);

/* The columns that prediction takes. A name is NULL if the dataset had none. */
REGFIT_API size_t regfit_model_input_count(const regfit_model *model);
REGFIT_API const char *regfit_model_input_name(const regfit_model *model, size_t input);

/* The features. Their names come from the inputs', and in a polynomial read like "age^2*dose". */
REGFIT_API size_t regfit_model_feature_count(const regfit_model *model);
REGFIT_API const char *regfit_model_feature_name(const regfit_model *model, size_t feature);

/* The power to which a feature raises an input. */
REGFIT_API size_t regfit_model_exponent(const regfit_model *model, size_t feature, size_t input);

/* b, and one coefficient for each feature, in the caller's units. A feature that a selection left
 * out has 0. */
REGFIT_API double regfit_model_intercept(const regfit_model *model);
REGFIT_API const double *regfit_model_coefficients(const regfit_model *model);

/* The rank of the features in the fit, not counting the intercept. With a penalty or bounds it is
 * instead the number of coefficients that are not 0, such as the features that a LASSO kept.
 * Where X is too large to factorise (sparse, over 2048 in both dimensions; dense, over 16384), it
 * is the most that the rank can be, given the rows and the features that vary. */
REGFIT_API size_t regfit_model_rank(const regfit_model *model);

/* For LASSO and elastic net, the largest violation of an optimality condition beyond rounding
 * error, over all features, as a fraction of lambda s. It is at most 1e-7. Otherwise 0. */
REGFIT_API double regfit_model_kkt_residual(const regfit_model *model);

/* Writes one prediction for each row of the dataset. Columns are matched by position. If both the
 * model and the dataset have names and any differ, this and every other call that applies a model
 * to a dataset gives REGFIT_ERROR_INVALID. */
REGFIT_API regfit_status regfit_model_predict(regfit_context *ctx, const regfit_model *model,
                                              const regfit_dataset *dataset, double *predictions);

/* Predicts from one row of `input_count` values, without allocating. */
REGFIT_API regfit_status regfit_model_predict_row(regfit_context *ctx, const regfit_model *model,
                                                  const double *inputs, size_t input_count,
                                                  double *prediction);

/* The weighted mean squared error, mean absolute error and R^2 on a dataset. Any may be NULL. If y
 * is constant, R^2 is 1 for a perfect fit and otherwise 0. */
REGFIT_API regfit_status regfit_model_score(regfit_context *ctx, const regfit_model *model,
                                            const regfit_dataset *dataset, double *mse, double *mae,
                                            double *r_squared);

/* ---- Model: inference ------------------------------------------------------------------------ */

/* For each parameter, the intercept first and then the coefficients: its standard error, t value
 * and two-sided p value. Each array holds feature count + 1 values, or is NULL. A parameter that
 * the data does not determine, or an absent intercept, has NaN. Every function of this section
 * needs a model fitted with regfit_spec_set_inference. */
REGFIT_API regfit_status regfit_model_coefficient_tests(regfit_context *ctx,
                                                        const regfit_model *model,
                                                        double *standard_errors, double *t_values,
                                                        double *p_values);

/* Confidence intervals for the parameters, in the same order, at a level such as 0.95. */
REGFIT_API regfit_status regfit_model_coefficient_intervals(regfit_context *ctx,
                                                            const regfit_model *model, double level,
                                                            double *lower, double *upper);

/* The covariance of the parameters, in the same order: (feature count + 1)^2 values. */
REGFIT_API regfit_status regfit_model_covariance(regfit_context *ctx, const regfit_model *model,
                                                 double *covariance);

/* The residual SD with its degrees of freedom, and R^2 plain and adjusted, on the fitted rows.
 * Without an intercept R^2 is measured about 0. Any result may be NULL. */
REGFIT_API regfit_status regfit_model_goodness_of_fit(
    regfit_context *ctx, const regfit_model *model, double *residual_sd,
    double *residual_degrees_of_freedom, double *r_squared, double *adjusted_r_squared);

/* Writes the leverage of each row of the dataset. On the fitted rows this is the hat matrix's
 * diagonal. After a rank-deficient fit, a row that the fitted ones do not span has NaN. */
REGFIT_API regfit_status regfit_model_leverage(regfit_context *ctx, const regfit_model *model,
                                               const regfit_dataset *dataset, double *leverage);

/* What an interval around a prediction is to cover. */
typedef enum regfit_interval {
    REGFIT_INTERVAL_CONFIDENCE = 0, /* the mean response */
    REGFIT_INTERVAL_PREDICTION = 1  /* a new observation with the row's weight */
} regfit_interval;

/* Writes an interval for each row of the dataset, at a level such as 0.95. A row that the fitted
 * ones do not span has NaN. */
REGFIT_API regfit_status regfit_model_predict_intervals(regfit_context *ctx,
                                                        const regfit_model *model,
                                                        const regfit_dataset *dataset,
                                                        regfit_interval interval, double level,
                                                        double *lower, double *upper);

/* ---- Model: saving --------------------------------------------------------------------------- */

/* Writes the model, with a block of the caller's own bytes, in a versioned and checksummed format
 * that is the same on every platform. `size` receives the length; pass a NULL buffer to learn only
 * that. A buffer that is too small is left alone and gives REGFIT_ERROR_INVALID, and `size` is
 * still written. NULL metadata keeps the block that the model was loaded with. */
REGFIT_API regfit_status regfit_model_save(regfit_context *ctx, const regfit_model *model,
                                           const void *metadata, size_t metadata_size, void *buffer,
                                           size_t capacity, size_t *size);

/* Reads a saved model, which then predicts the same bits as the original. `size` must be exactly
 * the saved length. */
REGFIT_API regfit_status regfit_model_load(regfit_context *ctx, const void *buffer, size_t size,
                                           regfit_model **model);

/* The caller's block in a loaded model. */
REGFIT_API const void *regfit_model_metadata(const regfit_model *model);
REGFIT_API size_t regfit_model_metadata_size(const regfit_model *model);

/* ---- Path ------------------------------------------------------------------------------------ */

REGFIT_API void regfit_path_free(regfit_path *path);

/* The path's shape. */
REGFIT_API size_t regfit_path_point_count(const regfit_path *path);
REGFIT_API size_t regfit_path_feature_count(const regfit_path *path);

/* One value for each point, from the largest lambda to the smallest. The training error is the
 * weighted mean squared residual. */
REGFIT_API const double *regfit_path_lambdas(const regfit_path *path);
REGFIT_API const double *regfit_path_intercepts(const regfit_path *path);
REGFIT_API const double *regfit_path_training_errors(const regfit_path *path);
REGFIT_API const double *regfit_path_kkt_residuals(const regfit_path *path);

/* Coefficient j of point k is at [k * feature count + j]. */
REGFIT_API const double *regfit_path_coefficients(const regfit_path *path);

/* Effective degrees of freedom, not counting the intercept: the hat matrix's trace for ridge, and
 * the number of free coefficients for LASSO. GCV is the training error over (1 - k / n)^2, where k
 * includes the intercept. Both are NULL for an elastic net, for ridge with bounds, and for ridge
 * on data that is too large to decompose. */
REGFIT_API const double *regfit_path_degrees_of_freedom(const regfit_path *path);
REGFIT_API const double *regfit_path_gcv(const regfit_path *path);

/* For LASSO, sum f |s beta| as a fraction of its value at lambda = 0, or at the path's last point
 * where OLS has no unique solution or too many features to be cheap. Otherwise NULL. */
REGFIT_API const double *regfit_path_shrinkage(const regfit_path *path);

/* ---- Curve ----------------------------------------------------------------------------------- */

/* What varies along a curve. */
typedef enum regfit_axis {
    REGFIT_AXIS_NONE = 0,     /* a single point, at position 0 */
    REGFIT_AXIS_LAMBDA = 1,   /* largest first */
    REGFIT_AXIS_L1_RATIO = 2, /* largest first */
    REGFIT_AXIS_DEGREE = 3,
    REGFIT_AXIS_FEATURE_COUNT = 4, /* a selection's trace, from its starting set on */
    REGFIT_AXIS_TRAINING_SIZE = 5
} regfit_axis;

REGFIT_API void regfit_curve_free(regfit_curve *curve);

/* The axis, and each point's position on it. A selection's positions count a group of features as
 * one. */
REGFIT_API regfit_axis regfit_curve_axis(const regfit_curve *curve);
REGFIT_API size_t regfit_curve_point_count(const regfit_curve *curve);
REGFIT_API const double *regfit_curve_positions(const regfit_curve *curve);

/* For each point, the weighted mean squared error over all held-out rows, and its standard error
 * across the test sets (across the rows, if there is one set). Under Cp, AIC or BIC the errors are
 * that criterion and the standard errors are NULL. */
REGFIT_API const double *regfit_curve_errors(const regfit_curve *curve);
REGFIT_API const double *regfit_curve_standard_errors(const regfit_curve *curve);

/* The weighted mean squared residual on the fitted rows: along degree and training size, and under
 * Cp, AIC or BIC. Only training size gives it standard errors. Otherwise NULL. */
REGFIT_API const double *regfit_curve_training_errors(const regfit_curve *curve);
REGFIT_API const double *regfit_curve_training_standard_errors(const regfit_curve *curve);

/* The error of split s at point k is at [k * split count + s]; a split that was skipped for a test
 * set of weight 0 has NaN. Leave-one-out has no splits here unless regfit_spec_set_keep_row_errors
 * asks for them. */
REGFIT_API size_t regfit_curve_split_count(const regfit_curve *curve);
REGFIT_API const double *regfit_curve_split_errors(const regfit_curve *curve);

/* The point that the procedure chose, and the point of lowest error. */
REGFIT_API size_t regfit_curve_chosen(const regfit_curve *curve);
REGFIT_API size_t regfit_curve_minimum(const regfit_curve *curve);

/* Whether a better model may lie beyond the curve: its lowest error is at the highest degree, or at
 * an end of the caller's own grid of lambdas. Along degree or l1 ratio, that is the chosen point's
 * grid. */
REGFIT_API int regfit_curve_at_edge(const regfit_curve *curve);

/* Along degree or l1 ratio, the curve of the next choice inward at a point, or NULL if there is
 * none. The point's error is that curve's lowest, or a selection's chosen one. The inner curve
 * belongs to the outer one: do not free it. */
REGFIT_API const regfit_curve *regfit_curve_inner(const regfit_curve *curve, size_t point);

/* The length of the two per-feature arrays below. */
REGFIT_API size_t regfit_curve_feature_count(const regfit_curve *curve);

/* In a selection's trace, 1 for each feature in the set at a point and 0 for the others. Otherwise
 * NULL. */
REGFIT_API const unsigned char *regfit_curve_subset(const regfit_curve *curve, size_t point);

/* From regfit_cv_error of a procedure that makes choices, the fraction of training sets in which
 * each feature was selected and had a coefficient other than 0. Otherwise NULL. */
REGFIT_API const double *regfit_curve_feature_frequencies(const regfit_curve *curve);

/* The features in the order that a stepwise search added or removed them. A group's features are
 * listed together. */
REGFIT_API size_t regfit_curve_order_count(const regfit_curve *curve);
REGFIT_API const size_t *regfit_curve_order(const regfit_curve *curve);

/* ---- Stream ---------------------------------------------------------------------------------- */

/* A summary of any number of rows, fold by fold, in memory that does not depend on that number.
 * Beyond rounding it does not depend on how the rows were split up or in what order they came. */
typedef struct regfit_stream regfit_stream;

/* Makes an empty stream. One fold is enough for fits without cross-validation. */
REGFIT_API regfit_status regfit_stream_new(regfit_context *ctx, size_t columns, size_t folds,
                                           regfit_stream **stream);
REGFIT_API void regfit_stream_free(regfit_stream *stream);

/* Adds the rows of a dataset, row i to fold fold_ids[i], and keeps no pointer to them. The ids run
 * from 0 to the fold count - 1, and may be NULL if there is one fold. The stream takes the first
 * column names that it sees, and refuses different ones later. */
REGFIT_API regfit_status regfit_stream_add(regfit_context *ctx, regfit_stream *stream,
                                           const regfit_dataset *block, const int64_t *fold_ids);

/* Writes fold ids for `count` rows numbered from `first_row`. An id depends only on the seed, the
 * fold count and the row's number, so workers need to share nothing else. Each aligned run of
 * fold count rows has one row in every fold. */
REGFIT_API regfit_status regfit_stream_assign_folds(regfit_context *ctx,
                                                    const regfit_stream *stream, uint64_t seed,
                                                    uint64_t first_row, size_t count,
                                                    int64_t *fold_ids);

/* Adds the rows of `other`, which must have the same columns and folds, and is left as it is. */
REGFIT_API regfit_status regfit_stream_merge(regfit_context *ctx, regfit_stream *stream,
                                             const regfit_stream *other);

/* The stream's shape. The row count is of rows with positive weight. */
REGFIT_API uint64_t regfit_stream_row_count(const regfit_stream *stream);
REGFIT_API size_t regfit_stream_column_count(const regfit_stream *stream);
REGFIT_API size_t regfit_stream_fold_count(const regfit_stream *stream);

/* Writes and reads a stream as versioned, checksummed bytes, in the manner of regfit_model_save.
 * The length depends only on the column count, the fold count and the names, never on the rows, so
 * it can serve as a fixed-size message. */
REGFIT_API regfit_status regfit_stream_save(regfit_context *ctx, const regfit_stream *stream,
                                            void *buffer, size_t capacity, size_t *size);
REGFIT_API regfit_status regfit_stream_load(regfit_context *ctx, const void *buffer, size_t size,
                                            regfit_stream **stream);

/* A dataset that holds a copy of the stream as it is now. It serves regfit_fit, regfit_fit_path,
 * regfit_fit_cv and regfit_cv_error, whose plan is then NULL and means the stream's folds. What
 * needs the rows themselves (another plan, new weights, polynomials, learning curves, prediction)
 * gives REGFIT_ERROR_UNSUPPORTED. */
REGFIT_API regfit_status regfit_dataset_new_stream(regfit_context *ctx, const regfit_stream *stream,
                                                   regfit_dataset **dataset);

#ifdef __cplusplus
}
#endif

#endif
