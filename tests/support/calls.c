#define _GNU_SOURCE /* strcasestr */
#include "calls.h"

#include <stdio.h>
#include <string.h>

static regfit_context *shared_context;
static char scene_text[512];

static void free_context(void *unused)
{
    (void)unused;
    regfit_context_free(shared_context);
    shared_context = NULL;
}

regfit_context *context(void)
{
    if (!shared_context) {
        EXPECT(regfit_context_new(&shared_context) == REGFIT_OK, "no context");
        release_later(free_context, NULL);
    }
    return shared_context;
}

void set_scene(const char *description)
{
    (void)snprintf(scene_text, sizeof scene_text, "[%s]", description);
}

const char *scene(void)
{
    return scene_text;
}

void expect_success(regfit_status status, const char *call)
{
    EXPECT(status == REGFIT_OK, "%s failed with status %d: %s %s", call, status,
           regfit_context_message(context()), scene());
}

static bool holds_words(const char *message, const char *words)
{
    bool all = true;
    bool any = false;
    for (const char *word = words;; word++) {
        const size_t length = strcspn(word, "&|");
        any = any || strcasestr(message, test_format("%.*s", (int)length, word));
        word += length;
        if (*word != '|') {
            all = all && any;
            any = false;
        }
        if (!*word)
            return all;
    }
}

void expect_refusal(regfit_status status, regfit_status expected, const char *words,
                    const char *call)
{
    const char *message = regfit_context_message(context());
    EXPECT(status == expected, "%s gave status %d, not %d: %s %s", call, status, expected,
           status ? message : "", scene());
    EXPECT(holds_words(message, words), "%s said \"%s\", which lacks \"%s\" %s", call, message,
           words, scene());
}

#define DEFINE_KEEP(noun)                                           \
    static void free_##noun(void *handle)                           \
    {                                                               \
        regfit_##noun##_free(handle);                               \
    }                                                               \
    regfit_##noun *keep_##noun(regfit_##noun *handle)               \
    {                                                               \
        EXPECT(handle, "a call succeeded without giving a " #noun); \
        return release_later(free_##noun, handle);                  \
    }

DEFINE_KEEP(dataset)
DEFINE_KEEP(plan)
DEFINE_KEEP(spec)
DEFINE_KEEP(model)
DEFINE_KEEP(path)
DEFINE_KEEP(curve)
DEFINE_KEEP(stream)

regfit_spec *new_spec(regfit_method method)
{
    regfit_spec *spec = NULL;
    OK(regfit_spec_new(context(), method, &spec));
    return keep_spec(spec);
}

regfit_stream *new_stream(size_t columns, size_t folds)
{
    regfit_stream *stream = NULL;
    OK(regfit_stream_new(context(), columns, folds, &stream));
    return keep_stream(stream);
}

const regfit_plan *new_kfold(size_t folds, uint64_t seed)
{
    regfit_plan *plan = NULL;
    OK(regfit_plan_new_kfold(context(), folds, seed, &plan));
    return keep_plan(plan);
}

const regfit_model *fit(const regfit_spec *spec, const regfit_dataset *dataset)
{
    regfit_model *model = NULL;
    OK(regfit_fit(context(), spec, dataset, &model));
    return keep_model(model);
}

const regfit_path *fit_path(const regfit_spec *spec, const regfit_dataset *dataset)
{
    regfit_path *path = NULL;
    OK(regfit_fit_path(context(), spec, dataset, &path));
    return keep_path(path);
}

tuned fit_cv(const regfit_spec *spec, const regfit_dataset *dataset, const regfit_plan *plan)
{
    regfit_model *model = NULL;
    regfit_curve *curve = NULL;
    OK(regfit_fit_cv(context(), spec, dataset, plan, &model, &curve));
    return (tuned){keep_model(model), keep_curve(curve)};
}

const regfit_curve *cv_error(const regfit_spec *spec, const regfit_dataset *dataset,
                             const regfit_plan *plan)
{
    regfit_curve *curve = NULL;
    OK(regfit_cv_error(context(), spec, dataset, plan, &curve));
    return keep_curve(curve);
}

double *predict(const regfit_model *model, const regfit_dataset *dataset, size_t rows)
{
    double *predictions = test_allocate(rows, sizeof *predictions);
    OK(regfit_model_predict(context(), model, dataset, predictions));
    return predictions;
}
