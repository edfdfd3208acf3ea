/* Calls into the library that must succeed. Their handles last until the test is over. */
#ifndef TESTS_CALLS_H
#define TESTS_CALLS_H

#include "harness.h"

#include <regfit.h>
#include <stdbool.h>

/* The context of the running test. */
regfit_context *context(void);

/* Says what the test is working on, for the messages of failures. */
void set_scene(const char *description);
const char *scene(void);

#define OK(call) expect_success(call, #call)
void expect_success(regfit_status status, const char *call);

/* The call must fail with this status, and with a message that holds `words` in any letter case.
 * In `words`, "a&b" asks for both, and "a|b" for either. */
#define REFUSED(status, call, words) expect_refusal(call, status, words, #call)
#define INVALID(call, words) REFUSED(REGFIT_ERROR_INVALID, call, words)
#define UNSUPPORTED(call, words) REFUSED(REGFIT_ERROR_UNSUPPORTED, call, words)
void expect_refusal(regfit_status status, regfit_status expected, const char *words,
                    const char *call);

regfit_dataset *keep_dataset(regfit_dataset *handle);
regfit_plan *keep_plan(regfit_plan *handle);
regfit_spec *keep_spec(regfit_spec *handle);
regfit_model *keep_model(regfit_model *handle);
regfit_path *keep_path(regfit_path *handle);
regfit_curve *keep_curve(regfit_curve *handle);
regfit_stream *keep_stream(regfit_stream *handle);

typedef struct tuned {
    const regfit_model *model;
    const regfit_curve *curve;
} tuned;

regfit_spec *new_spec(regfit_method method);
regfit_stream *new_stream(size_t columns, size_t folds);
const regfit_plan *new_kfold(size_t folds, uint64_t seed);
const regfit_model *fit(const regfit_spec *spec, const regfit_dataset *dataset);
const regfit_path *fit_path(const regfit_spec *spec, const regfit_dataset *dataset);
tuned fit_cv(const regfit_spec *spec, const regfit_dataset *dataset, const regfit_plan *plan);
const regfit_curve *cv_error(const regfit_spec *spec, const regfit_dataset *dataset,
                             const regfit_plan *plan);
double *predict(const regfit_model *model, const regfit_dataset *dataset, size_t rows);

#endif
