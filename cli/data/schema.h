/* How the columns of a file become the inputs of a model. */
#ifndef CLI_DATA_SCHEMA_H
#define CLI_DATA_SCHEMA_H

#include <regfit.h>

#include "data/table.h"

/* A number is one input. Categories are an input each, named "column=category", which is 1 in
 * the rows of that category; the first has none if it is the baseline. */
typedef struct variable {
    name_list categories; /* empty for numbers */
    bool has_baseline;
    size_t first_input, input_count;
    size_t field; /* in the table being read, or NOT_FOUND if its inputs may be 0 */
} variable;

/* A zeroed schema is empty. */
typedef struct schema {
    name_list names;
    variable *variables;
    size_t capacity, input_count;
} schema;

/* Takes over the categories. */
void schema_add(schema *inputs, const char *name, name_list categories, bool has_baseline,
                size_t index);
void schema_free(schema *inputs);

/* Fails if two inputs would have one name. */
name_list schema_input_names(const schema *inputs);

json_t *schema_to_json(const schema *inputs);

/* `columns` came from schema_to_json. If it is NULL, the model's inputs are all numbers. */
schema schema_of_model(const regfit_model *model, const json_t *columns);

/* A new flag for each variable. One whose coefficients are all 0 is not needed: that is what
 * selecting is for. */
bool *schema_find_needed(const schema *inputs, const regfit_model *model);

/* Adds a field to the table for each variable that is needed, and fails with the names of those
 * that the file lacks. */
void schema_bind(schema *inputs, table *data, const bool *needed);

#endif
