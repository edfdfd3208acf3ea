#include "commands/jobs.h"

#include "base/library.h"
#include "base/memory.h"
#include "commands/spec.h"
#include "report/describe.h"
#include "report/values.h"

enum { LEARNING_SIZES = 12 };

static regfit_status validate(regfit_spec *spec, const training *set, regfit_curve **error)
{
    check(regfit_spec_set_inference(library(), spec, false));
    return regfit_cv_error(library(), spec, set->dataset, set->splitting.plan, error);
}

static regfit_model *fit(regfit_spec *spec, const training *set, json_t *report)
{
    regfit_model *model = NULL;
    check(regfit_fit(library(), spec, set->dataset, &model));
    describe_model(report, model);
    if (!set->splitting.description)
        return model;

    library_show_progress("Validating");
    regfit_curve *error = NULL;
    if (validate(spec, set, &error) == REGFIT_OK)
        describe_error(report, error, false);
    else
        note("the fit has no cross-validated error: %s", regfit_context_message(library()));
    regfit_curve_free(error);
    return model;
}

static void add_nested_error(regfit_spec *spec, const training *set, json_t *report)
{
    library_show_progress("Nested validation");
    regfit_curve *error = NULL;
    check(validate(spec, set, &error));
    describe_error(report, error, true);
    if (json_object_get(report, "selection"))
        describe_frequencies(report, error, &set->inputs);
    regfit_curve_free(error);
}

static regfit_model *choose(regfit_spec *spec, const options *given, const training *set,
                            json_t *report)
{
    regfit_model *model = NULL;
    regfit_curve *curve = NULL;
    check(regfit_fit_cv(library(), spec, set->dataset, set->splitting.plan, &model, &curve));
    describe_model(report, model);
    const regfit_axis axis = regfit_curve_axis(curve);
    if (given->command == COMMAND_SELECT) {
        describe_selection(report, curve, &set->inputs, given);
    } else if (axis != REGFIT_AXIS_NONE) {
        describe_curve(report, curve);
        json_object_set_new(report, "rule", json_string(given->one_se ? "one-se" : "minimum"));
    }
    if (given->command == COMMAND_SELECT || given->nested)
        add_nested_error(spec, set, report);
    else
        describe_error(report, curve, false);
    if (regfit_curve_at_edge(curve))
        note("the lowest error is at an end of the values tried, so try further with --%s",
             axis == REGFIT_AXIS_DEGREE
                     && regfit_curve_minimum(curve) + 1 == regfit_curve_point_count(curve)
                 ? "degree"
                 : "lambda");
    regfit_curve_free(curve);
    return model;
}

/* At the lowest point of a model's curve, which --one-se does not choose. */
static double at_lowest(const json_t *entry, const char *own_key, const char *curve_key)
{
    const json_t *curve = json_object_get(entry, "curve");
    return curve && !json_is_true(json_object_get(entry, "nested"))
               ? number_in(curve, curve_key, count_at(curve, "minimum"))
               : number_at(entry, own_key);
}

/* On a tie the earlier model, which is the simpler one, wins. */
static size_t find_best(const json_t *comparison, regfit_model *const *models, bool one_se)
{
    double errors[METHOD_COUNT] = {0};
    size_t best = 0;
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        errors[m] = at_lowest(json_array_get(comparison, m), "cv_error", "errors");
        best = errors[m] < errors[best] ? m : best;
    }
    const double limit =
        errors[best]
        + at_lowest(json_array_get(comparison, best), "cv_standard_error", "standard_errors");
    for (size_t m = 0; one_se && m < METHOD_COUNT; m++)
        if (errors[m] <= limit && regfit_model_rank(models[m]) < regfit_model_rank(models[best]))
            best = m;
    return best;
}

static regfit_model *compare(const options *given, const training *set, json_t *report)
{
    regfit_model *models[METHOD_COUNT];
    json_t *comparison = json_array();
    for (size_t m = 0; m < METHOD_COUNT; m++) {
        library_show_progress(METHODS[m].word);
        regfit_spec *spec = spec_build(given, set, (regfit_method)METHODS[m].value);
        json_t *entry = json_object();
        models[m] = choose(spec, given, set, entry);
        regfit_spec_free(spec);
        json_array_append_new(comparison, entry);
    }
    const size_t best = find_best(comparison, models, given->one_se);
    for (size_t m = 0; m < METHOD_COUNT; m++)
        if (m != best)
            regfit_model_free(models[m]);
    json_object_update(report, json_array_get(comparison, best));
    json_object_set_new(report, "comparison", comparison);
    return models[best];
}

static void trace_learning(const regfit_spec *spec, const options *given, const training *set,
                           json_t *report)
{
    regfit_curve *curve = NULL;
    check(regfit_learning_curve(library(), spec, set->dataset, set->splitting.plan, NULL,
                                LEARNING_SIZES, given->trials, given->seed, &curve));
    describe_curve(report, curve);
    json_object_set_new(report, "trials", json_integer((json_int_t)given->trials));
    if (given->lambdas.count == 1)
        json_object_set_new(report, "lambda", json_real(given->lambdas.items[0]));
    regfit_curve_free(curve);
}

/* Only a model names its features, so one is fitted where that is least work. */
static void trace_path(regfit_spec *spec, const training *set, json_t *report)
{
    regfit_path *path = NULL;
    regfit_model *first = NULL;
    check(regfit_fit_path(library(), spec, set->dataset, &path));
    check(regfit_spec_set_lambda(library(), spec, regfit_path_lambdas(path)[0]));
    check(regfit_fit(library(), spec, set->dataset, &first));
    describe_path(report, path, first);
    regfit_model_free(first);
    regfit_path_free(path);
}

regfit_model *job_run(const options *given, const training *set, json_t *report)
{
    if (set->splitting.description)
        json_object_set_new(report, "plan", json_string(set->splitting.description));
    if (given->method == UNSET)
        return compare(given, set, report);

    describe_request(report, given);
    regfit_spec *spec = spec_build(given, set, (regfit_method)given->method);
    regfit_model *model = NULL;
    if (given->command == COMMAND_FIT)
        model = fit(spec, set, report);
    else if (given->command == COMMAND_LEARNING)
        trace_learning(spec, given, set, report);
    else if (given->command == COMMAND_PATH)
        trace_path(spec, set, report);
    else
        model = choose(spec, given, set, report);
    regfit_spec_free(spec);
    return model;
}
