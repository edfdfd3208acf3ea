#include "report/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

double number_of(const json_t *number)
{
    return json_is_number(number) ? json_number_value(number) : NAN;
}

double number_at(const json_t *object, const char *key)
{
    return number_of(json_object_get(object, key));
}

size_t count_at(const json_t *object, const char *key)
{
    return (size_t)json_integer_value(json_object_get(object, key));
}

const char *text_at(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

double number_in(const json_t *object, const char *key, size_t index)
{
    return number_of(json_array_get(json_object_get(object, key), index));
}

json_t *number_json(double number)
{
    /* Adding 0 turns -0 into 0. */
    return isfinite(number) ? json_real(number + 0.0) : json_null();
}

void set_number(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, number_json(number));
}

void set_numbers(json_t *object, const char *key, const double *numbers, size_t count)
{
    if (!numbers)
        return;
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, number_json(numbers[i]));
    json_object_set_new(object, key, array);
}

static const char *find_title(const char *const titles[4][2], const char *key)
{
    for (size_t i = 0; i < 4; i++)
        if (strcmp(titles[i][0], key) == 0)
            return titles[i][1];
    return key;
}

const char *model_title(const json_t *report)
{
    static const char *const titles[4][2] = {
        {"ols", "OLS"}, {"ridge", "Ridge"}, {"lasso", "LASSO"}, {"elastic-net", "Elastic net"}};
    return find_title(titles, text_at(report, "model", ""));
}

const char *axis_title(const json_t *curve)
{
    static const char *const titles[4][2] = {{"lambda", "Lambda"},
                                             {"l1_ratio", "L1 ratio"},
                                             {"degree", "Degree"},
                                             {"training_rows", "Training rows"}};
    return find_title(titles, text_at(curve, "axis", ""));
}

const char *score_title(const json_t *selection)
{
    /* Not "CV error": a search's own error for its winner is too low. */
    static const char *const titles[4][2] = {
        {"cv", "Search score"}, {"cp", "Cp"}, {"aic", "AIC"}, {"bic", "BIC"}};
    return find_title(titles, text_at(selection, "criterion", ""));
}

char *step_title(const json_t *steps, size_t index)
{
    if (index == 0)
        return format_text("(start)");
    const json_t *step = json_array_get(steps, index);
    char *added = join_texts(json_object_get(step, "added"), "+");
    char *removed = join_texts(json_object_get(step, "removed"), "-");
    char *title = format_text("%s%s%s", added, *added && *removed ? ", " : "", removed);
    free(added);
    free(removed);
    return title;
}

char *join_texts(const json_t *texts, const char *sign)
{
    char *joined = format_text("%s", "");
    size_t size = 0;
    size_t capacity = 1;
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const char *text = json_string_value(json_array_get(texts, i));
        char *piece = format_text("%s%s%s", i ? ", " : "", sign, text ? text : "");
        const size_t length = strlen(piece);
        joined = reserve(joined, &capacity, size + length + 1, 1);
        memcpy(joined + size, piece, length + 1);
        size += length;
        free(piece);
    }
    return joined;
}
