#include "data/batch.h"

#include <string.h>

#include "base/library.h"
#include "base/memory.h"

enum { WORKING_VALUES = 1 << 19, FEWEST_WORKING_ROWS = 1024 };

static void require_number(const table *data, const block *rows, size_t row, size_t index)
{
    const value content = rows->values[row * rows->width + index];
    if (!value_is_number(content) && !value_is_missing(content))
        sheet_fail_at(&data->file, rows->offsets[row], data->fields[index].column,
                      "is not a number");
}

static bool lacks(const value *values, size_t index)
{
    return index != NOT_FOUND && value_is_missing(values[index]);
}

/* Judges by the target, weight and split alone. */
static row_state examine_outcome(const table *data, const block *rows, size_t row)
{
    const value *values = rows->values + row * rows->width;
    if (data->target != NOT_FOUND)
        require_number(data, rows, row, data->target);
    const double weight = data->weight == NOT_FOUND ? 1 : values[data->weight].number;
    if (data->weight != NOT_FOUND)
        require_number(data, rows, row, data->weight);
    if (weight < 0)
        sheet_fail_at(&data->file, rows->offsets[row], data->fields[data->weight].column,
                      "is negative, which a weight cannot be");
    if (lacks(values, data->target) || lacks(values, data->weight) || lacks(values, data->split))
        return ROW_INCOMPLETE;
    return weight == 0 ? ROW_WEIGHTLESS : ROW_USABLE;
}

row_state row_examine(const schema *inputs, const table *data, const block *rows, size_t row)
{
    const row_state state = examine_outcome(data, rows, row);
    for (size_t i = 0; i < inputs->names.count; i++)
        if (lacks(rows->values + row * rows->width, inputs->variables[i].field))
            return ROW_INCOMPLETE;
    return state;
}

batch batch_new(const schema *inputs, const table *data, size_t capacity)
{
    return (batch){
        .inputs = inputs,
        .data = data,
        .capacity = capacity,
        .x = resize(NULL, capacity, inputs->input_count * sizeof(double)),
        .y = data->target == NOT_FOUND ? NULL : resize(NULL, capacity, sizeof(double)),
        .weights = data->weight == NOT_FOUND ? NULL : resize(NULL, capacity, sizeof(double)),
    };
}

void batch_free(batch *numbers)
{
    free(numbers->x);
    free(numbers->y);
    free(numbers->weights);
    *numbers = (batch){0};
}

size_t batch_working_size(const schema *inputs)
{
    return FEWEST_WORKING_ROWS + WORKING_VALUES / (inputs->input_count + 2);
}

static bool encode_category(const batch *numbers, const variable *column, const block *rows,
                            size_t row, double *x)
{
    const char *text = value_text(rows, rows->values[row * rows->width + column->field]);
    const size_t category = names_find(&column->categories, text);
    if (category >= column->categories.count) {
        if (numbers->allow_unseen)
            return false;
        const table *data = numbers->data;
        sheet_fail_at(&data->file, rows->offsets[row], data->fields[column->field].column,
                      "is not among the categories that the model was fitted on, %s%s",
                      names_quote(&column->categories),
                      data->target == NOT_FOUND ? "; --allow-unseen predicts NA for it" : "");
    }
    if (category > 0 || !column->has_baseline)
        x[column->first_input + category - column->has_baseline] = 1;
    return true;
}

row_state batch_add(batch *numbers, const block *rows, size_t row)
{
    const schema *inputs = numbers->inputs;
    const row_state state = row_examine(inputs, numbers->data, rows, row);
    if (state != ROW_USABLE)
        return state;

    const value *values = rows->values + row * rows->width;
    double *x = numbers->x + numbers->rows * inputs->input_count;
    memset(x, 0, inputs->input_count * sizeof *x);
    for (size_t i = 0; i < inputs->names.count; i++) {
        const variable *column = &inputs->variables[i];
        if (column->field == NOT_FOUND)
            continue;
        if (column->categories.count == 0) {
            require_number(numbers->data, rows, row, column->field);
            x[column->first_input] = values[column->field].number;
        } else if (!encode_category(numbers, column, rows, row, x)) {
            return ROW_UNSEEN;
        }
    }
    if (numbers->y)
        numbers->y[numbers->rows] = values[numbers->data->target].number;
    if (numbers->weights)
        numbers->weights[numbers->rows] = values[numbers->data->weight].number;
    numbers->rows++;
    return ROW_USABLE;
}

regfit_dataset *batch_dataset(const batch *numbers, const name_list *names)
{
    const size_t columns = numbers->inputs->input_count;
    regfit_dataset *dataset = NULL;
    check(regfit_dataset_new(library(), numbers->rows, columns, numbers->x, (ptrdiff_t)columns, 1,
                             numbers->y, &dataset));
    check(regfit_dataset_set_weights(library(), dataset, numbers->weights));
    if (names)
        check(regfit_dataset_set_names(library(), dataset, (const char *const *)names->names));
    return dataset;
}
