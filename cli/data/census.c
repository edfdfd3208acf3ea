#include "data/census.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "data/batch.h"
#include "data/classify.h"
#include "data/columns.h"

typedef struct counter {
    census *counted;
    const table *data;
    survey *found;
    schema candidates; /* the usable columns, before their categories are known */
    bool wants_groups;
    size_t group_capacity, incomplete, weightless;
} counter;

static void leave_out(json_t *account, const table *data, size_t index, const char *reason)
{
    json_array_append_new(json_object_get(account, "columns_left_out"),
                          json_pack("{ss sI ss}", "name", table_field_name(data, index), "position",
                                    (json_int_t)data->fields[index].column + 1, "reason", reason));
}

static void classify_fields(counter *pass, size_t count, bool requested)
{
    const table *data = pass->data;
    require_numbers(data, pass->found, data->target);
    if (data->weight != NOT_FOUND)
        require_numbers(data, pass->found, data->weight);
    for (size_t i = 0; i < count; i++) {
        const field_survey *seen = &pass->found->fields[i];
        const char *name = table_field_name(data, i);
        const char *reason = classify_input(data, pass->found, i, requested);
        /* A column with neither name nor values is only a delimiter at the end of each line. */
        if (reason && (*name || seen->missing < pass->found->rows))
            leave_out(pass->counted->account, data, i, reason);
        if (reason)
            continue;
        schema_add(&pass->candidates, name, (name_list){0}, false, i);
    }
}

/* Records the missing values in the fields that a row needs, and returns whether there are any. */
static bool count_missing(const counter *pass)
{
    json_t *missing = json_object_get(pass->counted->account, "missing_by_column");
    const size_t count = pass->candidates.names.count;
    const size_t specials[] = {pass->data->target, pass->data->weight, pass->data->split};
    for (size_t i = 0; i < count + COUNT_OF(specials); i++) {
        const size_t index = i < count ? pass->candidates.variables[i].field : specials[i - count];
        if (index != NOT_FOUND && pass->found->fields[index].missing > 0)
            json_object_set_new(missing, table_field_name(pass->data, index),
                                json_integer((json_int_t)pass->found->fields[index].missing));
    }
    return json_object_size(missing) > 0;
}

char *census_label(const char *text)
{
    size_t size = strlen(text);
    const size_t whole = strspn(text, "-0123456789");
    if (whole > 0 && whole < size && strchr(".,", text[whole])
        && strcmp(text + whole + 1, "0") == 0)
        size = whole;
    char *folded = text_normalize(text, size, TEXT_FOLDED);
    return folded ? folded : format_text("%s", text);
}

static void count_usable_row(counter *pass, const block *rows, size_t row)
{
    census *counted = pass->counted;
    const value *values = rows->values + row * rows->width;
    for (size_t i = 0; i < pass->candidates.names.count; i++) {
        const size_t index = pass->candidates.variables[i].field;
        if (value_is_number(values[index]))
            continue;
        field_survey *seen = &pass->found->fields[index];
        const size_t spelling = dictionary_find(&seen->spellings, value_text(rows, values[index]));
        if (spelling != NOT_FOUND && !seen->first_rows[spelling])
            seen->first_rows[spelling] = rows->offsets[row];
    }
    if (pass->data->split != NOT_FOUND) {
        char *key = census_label(value_text(rows, values[pass->data->split]));
        const size_t label = dictionary_add(&counted->labels, key);
        free(key);
        if (pass->wants_groups) {
            counted->group_ids = reserve(counted->group_ids, &pass->group_capacity,
                                         counted->rows + 1, sizeof(int64_t));
            counted->group_ids[counted->rows] = (int64_t)label;
        }
    }
    counted->rows++;
}

static void count_block(void *user, const block *rows, const chunk *text)
{
    (void)text;
    counter *pass = user;
    for (size_t row = 0; row < rows->rows; row++) {
        const row_state state = row_examine(&pass->candidates, pass->data, rows, row);
        pass->incomplete += state == ROW_INCOMPLETE;
        pass->weightless += state == ROW_WEIGHTLESS;
        if (state == ROW_USABLE)
            count_usable_row(pass, rows, row);
    }
}

/* A category that only rows left out have must not look to predict like one that was fitted. */
static void count_rows(counter *pass, table *data)
{
    for (size_t i = 0; i < data->width; i++) {
        const field_survey *seen = &pass->found->fields[i];
        if (seen->first_rows)
            memset(seen->first_rows, 0, seen->spellings.count * sizeof *seen->first_rows);
    }
    table_pass(data, count_block, pass);
    if (pass->counted->rows == 0)
        fail("%s: every row has %s; missing by column: %s", data->file.input.name,
             pass->weightless ? "a missing value or weight 0" : "a missing value",
             json_dumps(json_object_get(pass->counted->account, "missing_by_column"), 0));
}

static void list_inputs(const counter *pass, const options *given)
{
    /* Without an intercept, the first column of categories stands in for it. A selection may leave
     * that one out, so there they all do. */
    bool has_level = !given->no_intercept;
    for (size_t i = 0; i < pass->candidates.names.count; i++) {
        const size_t index = pass->candidates.variables[i].field;
        name_list categories = list_categories(pass->data, pass->found, index);
        const bool is_categorical = categories.count > 0;
        if (categories.count == 1 && has_level)
            leave_out(pass->counted->account, pass->data, index, "the same text in each row used");
        schema_add(&pass->counted->inputs, pass->candidates.names.names[i], categories,
                   is_categorical && has_level, index);
        has_level = has_level || (is_categorical && given->command != COMMAND_SELECT);
    }
}

census census_take(table *data, const options *given)
{
    const size_t candidates = columns_choose(data, given);
    survey found = survey_take(data);
    census counted = {.account =
                          json_pack("{sI si si s{} s[]}", "rows_in_file", (json_int_t)found.rows,
                                    "rows_with_missing", 0, "rows_with_zero_weight", 0,
                                    "missing_by_column", "columns_left_out")};
    counter pass = {
        .counted = &counted, .data = data, .found = &found, .wants_groups = given->group != NULL};
    classify_fields(&pass, candidates, given->use.count > 0);

    if (count_missing(&pass) || data->weight != NOT_FOUND || data->split != NOT_FOUND)
        count_rows(&pass, data);
    else
        counted.rows = found.rows;
    json_object_set_new(counted.account, "rows_with_missing",
                        json_integer((json_int_t)pass.incomplete));
    json_object_set_new(counted.account, "rows_with_zero_weight",
                        json_integer((json_int_t)pass.weightless));

    list_inputs(&pass, given);
    if (counted.inputs.input_count == 0)
        fail("%s has no column to fit on besides the target; its header has %s",
             data->file.input.name, names_quote(&data->file.header));
    schema_free(&pass.candidates);
    survey_free(&found);
    return counted;
}

void census_free(census *counted)
{
    dictionary_free(&counted->labels);
    free(counted->group_ids);
}
