#include <string.h>

#include "base/library.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/text.h"
#include "commands/commands.h"
#include "commands/saved.h"
#include "csv/notation.h"
#include "csv/writer.h"
#include "data/batch.h"
#include "report/values.h"

typedef enum content { CONTENT_UNKNOWN, CONTENT_NUMBERS, CONTENT_CATEGORIES } content;

typedef struct predictor {
    const regfit_model *model;
    content *contents; /* of each column of the file */
    batch numbers;     /* one row */
    writer out;
    size_t incomplete, unseen;
} predictor;

static void bind_by_position(schema *inputs, table *data)
{
    const name_list *header = &data->file.header;
    if (header->count != inputs->input_count)
        fail("the model's %zu inputs have no names, so %s must have just that many columns, in "
             "their order, but it has %zu",
             inputs->input_count, data->file.input.name, header->count);
    if (cell_is_number_with_either_mark((cell){header->names[0], strlen(header->names[0])}))
        fail("%s starts with a row of numbers; add a header", data->file.input.name);
    for (size_t i = 0; i < inputs->input_count; i++)
        inputs->variables[i].field = table_add_field(data, i, false);
}

static table open_inputs(const options *given, const saved_model *saved, schema *inputs)
{
    const regfit_model *model = saved->model;
    dialect style = given->style;
    style.missing = style.missing ? style.missing : text_at(saved->metadata, "missing", NULL);
    const bool named = regfit_model_input_name(model, 0) != NULL;
    bool *needed = schema_find_needed(inputs, model);
    const char *expected = NULL;
    for (size_t i = 0; named && !expected && i < inputs->names.count; i++)
        expected = needed[i] ? inputs->names.names[i] : NULL;
    table data = table_open(given->file, style, expected, given->threads);
    if (named)
        schema_bind(inputs, &data, needed);
    else
        bind_by_position(inputs, &data);
    free(needed);
    return data;
}

static void check_block(void *user, const block *rows, const chunk *text)
{
    (void)text;
    predictor *job = user;
    for (size_t row = 0; row < rows->rows; row++) {
        job->numbers.rows = 0;
        const row_state state = batch_add(&job->numbers, rows, row);
        job->incomplete += state == ROW_INCOMPLETE;
        job->unseen += state == ROW_UNSEEN;
    }
}

static void write_header(writer *out, const name_list *header, const char *target)
{
    for (size_t i = 0; i < header->count; i++)
        writer_add_text(out, (cell){header->names[i], strlen(header->names[i])});
    char *name = target ? format_text("predicted_%s", target) : format_text("prediction");
    while (names_find(header, name) != NOT_FOUND) {
        char *longer = format_text("%s_new", name);
        free(name);
        name = longer;
    }
    writer_add_text(out, (cell){name, strlen(name)});
    writer_end_line(out);
    free(name);
}

static content *find_contents(const name_list *header, const schema *inputs, const char *target)
{
    content *contents = allocate(header->count, sizeof *contents);
    for (size_t i = 0; i < inputs->names.count; i++) {
        const char *name = inputs->names.names[i];
        /* Inputs with no names are the file's columns in order. */
        const size_t column = *name ? names_find(header, name) : i;
        if (column < header->count)
            contents[column] =
                inputs->variables[i].categories.count ? CONTENT_CATEGORIES : CONTENT_NUMBERS;
    }
    const size_t target_column = target ? names_find(header, target) : NOT_FOUND;
    if (target_column < header->count)
        contents[target_column] = CONTENT_NUMBERS;
    return contents;
}

/* The output has decimal points, so numbers that had decimal commas are written anew. Points alone
 * set off thousands only in a column of numbers: elsewhere they may be in a version or an address.
 */
static bool needs_rewriting(cell text, content kind)
{
    return kind != CONTENT_CATEGORIES
           && (memchr(text.text, ',', text.size)
               || (kind == CONTENT_NUMBERS && memchr(text.text, '.', text.size)));
}

static void echo_row(writer *out, const sheet *file, const content *contents, const records *reader)
{
    for (size_t i = 0; i < file->header.count; i++) {
        const cell text = i < reader->count ? reader->cells[i] : (cell){"", 0};
        double number = 0;
        if (file->style.decimal == ',' && needs_rewriting(text, contents[i])
            && cell_number(text, ',', &number))
            writer_add_number(out, number);
        else
            writer_add_text(out, text);
    }
}

static void predict_block(void *user, const block *rows, const chunk *text)
{
    predictor *job = user;
    batch *numbers = &job->numbers;
    records reader;
    records_open(&reader, text);
    for (size_t row = 0; row < rows->rows && records_next(&reader); row++) {
        double prediction = NAN;
        numbers->rows = 0;
        if (batch_add(numbers, rows, row) == ROW_USABLE)
            check(regfit_model_predict_row(library(), job->model, numbers->x,
                                           numbers->inputs->input_count, &prediction));
        echo_row(&job->out, &numbers->data->file, job->contents, &reader);
        writer_add_number(&job->out, prediction);
        writer_end_line(&job->out);
    }
    records_close(&reader);
}

void run_predict(const options *given)
{
    saved_model saved = saved_read(given->model_file);
    schema inputs = schema_of_model(saved.model, json_object_get(saved.metadata, "columns"));
    table data = open_inputs(given, &saved, &inputs);
    const char *target = text_at(json_object_get(saved.metadata, "report"), "target", NULL);
    predictor job = {.model = saved.model,
                     .contents = find_contents(&data.file.header, &inputs, target),
                     .numbers = batch_new(&inputs, &data, 1),
                     .out.file = given->output ? output_open(given->output) : stdout};
    job.numbers.allow_unseen = given->allow_unseen;

    /* Nothing is written until the whole file is known to be good. */
    table_pass(&data, check_block, &job);
    write_header(&job.out, &data.file.header, target);
    table_last_pass(&data, predict_block, &job);
    output_commit_all();
    if (job.incomplete)
        note("NA for %zu row%s with a missing value", job.incomplete, plural(job.incomplete));
    if (job.unseen)
        note("NA for %zu row%s with an unseen category", job.unseen, plural(job.unseen));

    free(job.contents);
    writer_free(&job.out);
    batch_free(&job.numbers);
    table_close(&data);
    schema_free(&inputs);
    saved_free(&saved);
}
