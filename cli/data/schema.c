#include "data/schema.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

void schema_add(schema *inputs, const char *name, name_list categories, bool has_baseline,
                size_t index)
{
    const size_t count = inputs->names.count;
    const size_t input_count = categories.count ? categories.count - has_baseline : 1;
    inputs->variables = reserve(inputs->variables, &inputs->capacity, count + 1, sizeof(variable));
    inputs->variables[count] =
        (variable){categories, has_baseline, inputs->input_count, input_count, index};
    inputs->input_count += input_count;
    names_append(&inputs->names, name);
}

void schema_free(schema *inputs)
{
    for (size_t i = 0; i < inputs->names.count; i++)
        names_free(&inputs->variables[i].categories);
    free(inputs->variables);
    names_free(&inputs->names);
    *inputs = (schema){0};
}

name_list schema_input_names(const schema *inputs)
{
    name_list names = {0};
    for (size_t i = 0; i < inputs->names.count; i++) {
        const variable *column = &inputs->variables[i];
        for (size_t k = 0; k < column->input_count; k++) {
            char *name = column->categories.count
                             ? format_text("%s=%s", inputs->names.names[i],
                                           column->categories.names[k + column->has_baseline])
                             : format_text("%s", inputs->names.names[i]);
            names_append(&names, name);
            if (names_find(&names, name) == AMBIGUOUS)
                fail("\"%s\" would name both a category and another input; rename a column", name);
            free(name);
        }
    }
    return names;
}

json_t *schema_to_json(const schema *inputs)
{
    json_t *columns = json_array();
    for (size_t i = 0; i < inputs->names.count; i++) {
        const variable *column = &inputs->variables[i];
        json_t *entry = json_pack("{ss}", "name", inputs->names.names[i]);
        json_array_append_new(columns, entry);
        if (column->categories.count == 0)
            continue;
        json_t *categories = json_array();
        for (size_t k = 0; k < column->categories.count; k++)
            json_array_append_new(categories, json_string(column->categories.names[k]));
        json_object_set_new(entry, "categories", categories);
        json_object_set_new(entry, "baseline", json_boolean(column->has_baseline));
    }
    return columns;
}

static _Noreturn void fail_inconsistent(void)
{
    fail("the saved model's list of columns does not describe its inputs");
}

static void add_saved_column(schema *inputs, const json_t *entry)
{
    const char *name = json_string_value(json_object_get(entry, "name"));
    const json_t *saved = json_object_get(entry, "categories");
    name_list categories = {0};
    for (size_t k = 0; k < json_array_size(saved); k++) {
        const char *category = json_string_value(json_array_get(saved, k));
        if (!category)
            fail_inconsistent();
        names_append(&categories, category);
    }
    if (!name)
        fail_inconsistent();
    schema_add(inputs, name, categories, json_is_true(json_object_get(entry, "baseline")),
               NOT_FOUND);
}

static void add_plain_input(schema *inputs, const char *name)
{
    char *composed = name ? text_normalize(name, strlen(name), TEXT_COMPOSED) : NULL;
    if (name && !composed)
        fail("the model's input name \"%s\" is not UTF-8 text", name);
    schema_add(inputs, composed ? composed : "", (name_list){0}, false, NOT_FOUND);
    free(composed);
}

schema schema_of_model(const regfit_model *model, const json_t *columns)
{
    schema inputs = {0};
    for (size_t i = 0; i < json_array_size(columns); i++)
        add_saved_column(&inputs, json_array_get(columns, i));
    for (size_t i = 0; !columns && i < regfit_model_input_count(model); i++)
        add_plain_input(&inputs, regfit_model_input_name(model, i));
    if (inputs.input_count != regfit_model_input_count(model))
        fail_inconsistent();
    return inputs;
}

bool *schema_find_needed(const schema *inputs, const regfit_model *model)
{
    const double *coefficients = regfit_model_coefficients(model);
    const size_t features = regfit_model_feature_count(model);
    const bool linear = regfit_model_degree(model) == 1;
    bool *needed = allocate(inputs->names.count, sizeof *needed);
    for (size_t i = 0; i < inputs->names.count; i++) {
        const variable *column = &inputs->variables[i];
        for (size_t k = column->first_input; k < column->first_input + column->input_count; k++)
            for (size_t j = linear ? k : 0; j < (linear ? k + 1 : features) && !needed[i]; j++)
                needed[i] = coefficients[j] != 0 && regfit_model_exponent(model, j, k) > 0;
    }
    return needed;
}

/* A column that is only another spelling of "a" is no match if the model also has an "A". */
static size_t find_variable(const schema *inputs, const sheet *file, size_t index)
{
    const size_t column = sheet_find(file, inputs->names.names[index]);
    if (column == NOT_FOUND || names_find(&inputs->names, file->header.names[column]) != index)
        return NOT_FOUND;
    return column;
}

void schema_bind(schema *inputs, table *data, const bool *needed)
{
    name_list absent = {0};
    for (size_t i = 0; i < inputs->names.count; i++) {
        variable *wanted = &inputs->variables[i];
        wanted->field = NOT_FOUND;
        if (!needed[i])
            continue;
        const size_t column = find_variable(inputs, &data->file, i);
        if (column == NOT_FOUND)
            names_append(&absent, inputs->names.names[i]);
        else
            wanted->field = table_add_field(data, column, wanted->categories.count > 0);
    }
    if (absent.count > 0)
        sheet_fail_absent(&data->file, names_quote(&absent));
}
