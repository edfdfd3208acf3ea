#include "report/describe.h"

#include "base/library.h"
#include "base/memory.h"
#include "report/values.h"

static void set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, json_string(text));
}

static void set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

/* Stores the value under the feature's name. A column may be called "x^2" beside the square of
 * x, and a model from another program may have no names, or names that JSON cannot hold. */
static void set_feature(json_t *object, const regfit_model *model, size_t feature, json_t *content)
{
    const char *given = regfit_model_feature_name(model, feature);
    json_t *valid = given ? json_string(given) : NULL;
    char *name = valid ? format_text("%s", given) : format_text("x%zu", feature);
    while (json_object_get(object, name)) {
        char *longer = format_text("%s (again)", name);
        free(name);
        name = longer;
    }
    json_object_set_new(object, name, content);
    free(name);
    json_decref(valid);
}

void describe_request(json_t *report, const options *given)
{
    set_text(report, "model", choice_word(METHODS, given->method));
    if (given->method != REGFIT_OLS)
        set_text(report, "lambda_scale", choice_word(LAMBDA_SCALES, given->lambda_scale));
    set_count(report, "degree", given->degree ? given->degree : 1);
}

static void describe_inference(json_t *report, const regfit_model *model)
{
    double sd = 0;
    double freedom = 0;
    double r_squared = 0;
    double adjusted = 0;
    if (regfit_model_goodness_of_fit(NULL, model, &sd, &freedom, &r_squared, &adjusted)
        != REGFIT_OK)
        return;
    json_t *inference = json_object();
    set_number(inference, "residual_sd", sd);
    set_number(inference, "degrees_of_freedom", freedom);
    set_number(inference, "r_squared", r_squared);
    set_number(inference, "adjusted_r_squared", adjusted);

    const size_t count = regfit_model_feature_count(model) + 1;
    double *errors = allocate(3 * count, sizeof *errors);
    double *t_values = errors + count;
    double *p_values = t_values + count;
    check(regfit_model_coefficient_tests(library(), model, errors, t_values, p_values));
    json_t *tests = json_object();
    for (size_t i = 0; i < count; i++) {
        json_t *test = json_pack("{so so so}", "standard_error", number_json(errors[i]), "t",
                                 number_json(t_values[i]), "p", number_json(p_values[i]));
        if (i == 0)
            json_object_set_new(inference, "intercept", test);
        else
            set_feature(tests, model, i - 1, test);
    }
    json_object_set_new(inference, "coefficients", tests);
    json_object_set_new(report, "inference", inference);
    free(errors);
}

void describe_model(json_t *report, const regfit_model *model)
{
    const regfit_method method = regfit_model_method(model);
    set_text(report, "model", choice_word(METHODS, (int)method));
    set_count(report, "rows", regfit_model_row_count(model));
    set_count(report, "degree", regfit_model_degree(model));
    set_number(report, "lambda", regfit_model_lambda(model));
    if (method == REGFIT_OLS)
        set_count(report, "rank", regfit_model_rank(model));
    else
        set_text(report, "lambda_scale",
                 choice_word(LAMBDA_SCALES, (int)regfit_model_lambda_scale(model)));
    if (method == REGFIT_ELASTIC_NET)
        set_number(report, "l1_ratio", regfit_model_l1_ratio(model));

    set_number(report, "intercept", regfit_model_intercept(model));
    json_t *coefficients = json_object();
    for (size_t j = 0; j < regfit_model_feature_count(model); j++)
        set_feature(coefficients, model, j, number_json(regfit_model_coefficients(model)[j]));
    json_object_set_new(report, "coefficients", coefficients);
    describe_inference(report, model);
}

void describe_error(json_t *report, const regfit_curve *curve, bool nested)
{
    const size_t chosen = regfit_curve_chosen(curve);
    set_number(report, "cv_error", regfit_curve_errors(curve)[chosen]);
    set_number(report, "cv_standard_error", regfit_curve_standard_errors(curve)[chosen]);
    json_object_set_new(report, "nested", json_boolean(nested));
}

void describe_curve(json_t *report, const regfit_curve *curve)
{
    static const char *const axes[] = {[REGFIT_AXIS_LAMBDA] = "lambda",
                                       [REGFIT_AXIS_L1_RATIO] = "l1_ratio",
                                       [REGFIT_AXIS_DEGREE] = "degree",
                                       [REGFIT_AXIS_TRAINING_SIZE] = "training_rows"};
    const regfit_axis axis = regfit_curve_axis(curve);
    const size_t count = regfit_curve_point_count(curve);
    json_t *points = json_pack("{ss}", "axis", axes[axis]);
    set_numbers(points, "positions", regfit_curve_positions(curve), count);
    set_numbers(points, "errors", regfit_curve_errors(curve), count);
    set_numbers(points, "standard_errors", regfit_curve_standard_errors(curve), count);
    set_numbers(points, "training_errors", regfit_curve_training_errors(curve), count);
    set_numbers(points, "training_standard_errors", regfit_curve_training_standard_errors(curve),
                count);
    if (axis != REGFIT_AXIS_TRAINING_SIZE) {
        set_count(points, "chosen", regfit_curve_chosen(curve));
        set_count(points, "minimum", regfit_curve_minimum(curve));
    }
    json_object_set_new(report, "curve", points);
}

void describe_path(json_t *report, const regfit_path *path, const regfit_model *model)
{
    const size_t count = regfit_path_point_count(path);
    const size_t features = regfit_path_feature_count(path);
    json_t *points = json_object();
    set_numbers(points, "lambdas", regfit_path_lambdas(path), count);
    set_numbers(points, "training_errors", regfit_path_training_errors(path), count);
    set_numbers(points, "degrees_of_freedom", regfit_path_degrees_of_freedom(path), count);
    set_numbers(points, "intercepts", regfit_path_intercepts(path), count);

    /* Most of a wide LASSO path is zeros, which can all be one object. */
    json_t *zero = json_real(0);
    json_t *coefficients = json_object();
    const double *all = regfit_path_coefficients(path);
    for (size_t j = 0; j < features; j++) {
        json_t *series = json_array();
        for (size_t k = 0; k < count; k++) {
            const double coefficient = all[k * features + j];
            json_array_append_new(series,
                                  coefficient == 0 ? json_incref(zero) : number_json(coefficient));
        }
        set_feature(coefficients, model, j, series);
    }
    json_decref(zero);
    json_object_set_new(points, "coefficients", coefficients);
    json_object_set_new(report, "path", points);
    if (regfit_model_method(model) == REGFIT_ELASTIC_NET)
        set_number(report, "l1_ratio", regfit_model_l1_ratio(model));
}

/* The names of the columns that are in one subset and not in the other, which may be NULL. */
static json_t *columns_gained(const schema *inputs, const unsigned char *in,
                              const unsigned char *not_in)
{
    json_t *names = json_array();
    for (size_t i = 0; in && i < inputs->names.count; i++) {
        const size_t feature = inputs->variables[i].first_input;
        if (inputs->variables[i].input_count > 0 && in[feature] && !(not_in && not_in[feature]))
            json_array_append_new(names, json_string(inputs->names.names[i]));
    }
    return names;
}

void describe_selection(json_t *report, const regfit_curve *trace, const schema *inputs,
                        const options *given)
{
    const double *standard_errors = regfit_curve_standard_errors(trace);
    const unsigned char *before = NULL;
    size_t size = 0;
    json_t *steps = json_array();
    for (size_t k = 0; k < regfit_curve_point_count(trace); k++) {
        const unsigned char *subset = regfit_curve_subset(trace, k);
        json_t *added = columns_gained(inputs, subset, before);
        json_t *removed = columns_gained(inputs, before, subset);
        size += json_array_size(added) - json_array_size(removed);
        json_t *step =
            json_pack("{sI so so}", "size", (json_int_t)size, "added", added, "removed", removed);
        set_number(step, "score", regfit_curve_errors(trace)[k]);
        if (standard_errors)
            set_number(step, "standard_error", standard_errors[k]);
        json_array_append_new(steps, step);
        before = subset;
    }
    const size_t chosen = regfit_curve_chosen(trace);
    json_object_set_new(report, "selection",
                        json_pack("{ss ss so sI so}", "direction",
                                  choice_word(SEARCHES, given->search), "criterion",
                                  choice_word(CRITERIA, given->criterion), "selected",
                                  columns_gained(inputs, regfit_curve_subset(trace, chosen), NULL),
                                  "chosen", (json_int_t)chosen, "steps", steps));
}

void describe_frequencies(json_t *report, const regfit_curve *error, const schema *inputs)
{
    const double *frequencies = regfit_curve_feature_frequencies(error);
    json_t *by_column = json_object();
    for (size_t i = 0; frequencies && i < inputs->names.count; i++) {
        const variable *column = &inputs->variables[i];
        double most = 0;
        for (size_t k = 0; k < column->input_count; k++)
            most = fmax(most, frequencies[column->first_input + k]);
        set_number(by_column, inputs->names.names[i], most);
    }
    json_object_set_new(json_object_get(report, "selection"), "frequencies", by_column);
}
