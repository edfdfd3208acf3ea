#include "data/table.h"

#include "base/memory.h"
#include "base/progress.h"
#include "csv/decimal.h"

typedef struct keeper {
    table *data;
    block_visitor visit;
    void *user;
} keeper;

table table_open(const char *path, dialect style, const char *expected_name, size_t threads)
{
    return (table){.file = sheet_open(path, style, expected_name),
                   .target = NOT_FOUND,
                   .weight = NOT_FOUND,
                   .split = NOT_FOUND,
                   .threads = threads};
}

void table_close(table *data)
{
    table_forget(data);
    free(data->fields);
    sheet_close(&data->file);
}

size_t table_add_field(table *data, size_t column, bool as_text)
{
    data->fields = reserve(data->fields, &data->field_capacity, data->width + 1, sizeof(field));
    data->fields[data->width] = (field){column, as_text};
    return data->width++;
}

const char *table_field_name(const table *data, size_t index)
{
    return data->file.header.names[data->fields[index].column];
}

void table_forget(table *data)
{
    for (size_t i = 0; i < data->kept_count; i++)
        block_free(&data->kept[i]);
    free(data->kept);
    data->kept = NULL;
    data->kept_count = data->kept_capacity = data->kept_size = data->memory = 0;
    data->all_kept = false;
}

static void visit_and_keep(void *user, const block *rows, const chunk *text)
{
    const keeper *pass = user;
    table *data = pass->data;
    pass->visit(pass->user, rows, text);
    data->kept_size += block_size(rows);
    if (data->kept_size >= data->memory) {
        table_forget(data);
        return;
    }
    data->kept = reserve(data->kept, &data->kept_capacity, data->kept_count + 1, sizeof(block));
    data->kept[data->kept_count++] = block_copy(rows);
}

static void read_file(table *data, block_visitor visit, void *user)
{
    if (!data->file.style.decimal)
        data->file.style.decimal = decimal_mark_find(&data->file, data->fields, data->width);
    const scan job = {&data->file, data->fields, data->width, data->threads};
    keeper pass = {data, visit, user};
    progress_begin("Reading");
    scan_run(&job, visit_and_keep, &pass);
    progress_end();
    data->all_kept = data->memory > 0;
}

void table_pass(table *data, block_visitor visit, void *user)
{
    if (!data->all_kept) {
        read_file(data, visit, user);
        return;
    }
    for (size_t i = 0; i < data->kept_count; i++)
        visit(user, &data->kept[i], NULL);
}

void table_last_pass(table *data, block_visitor visit, void *user)
{
    const bool from_memory = data->all_kept;
    for (size_t i = 0; i < data->kept_count; i++) {
        visit(user, &data->kept[i], NULL);
        block_free(&data->kept[i]);
    }
    table_forget(data);
    if (!from_memory)
        read_file(data, visit, user);
}
