#include "csv/block.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "csv/markers.h"
#include "csv/notation.h"

static value keep_text(block *rows, cell text)
{
    const size_t start = rows->text_size;
    rows->text_size += text.size + 1;
    rows->texts = reserve(rows->texts, &rows->text_capacity, rows->text_size, 1);
    char *copy = rows->texts + start;
    for (size_t i = 0; i < text.size; i++)
        copy[i] = (char)(text.text[i] ? text.text[i] : ' ');
    copy[text.size] = '\0';
    return (value){.bits = VALUE_MISSING + 1 + start};
}

static value read_cell(block *rows, const sheet *file, const markers *missing, cell text,
                       bool as_text)
{
    value content = {0};
    const bool is_number =
        !as_text && text.size > 0 && cell_number(text, file->style.decimal, &content.number);
    if (is_number ? markers_have_number(missing, content.number) : markers_have_text(missing, text))
        return (value){.bits = VALUE_MISSING};
    return is_number ? content : keep_text(rows, text);
}

static char *find_problem(const sheet *file, const records *reader)
{
    if (reader->bad_quotes)
        return format_text("a quote is not closed, or text follows it");
    if (reader->text->cut)
        return format_text("the row is longer than the limit of %d MB", MAX_RECORD_MEGABYTES);

    const size_t columns = file->header.count;
    bool fits = reader->count == columns || reader->count == file->row_cells;
    for (size_t i = columns; i < reader->count; i++)
        fits = fits && reader->cells[i].size == 0;
    if (fits)
        return NULL;
    return format_text(
        "the row has %zu cell%s, but the header has %zu%s", reader->count, plural(reader->count),
        columns, reader->count > columns ? "; a cell that holds the delimiter needs quotes" : "");
}

static void add_row(block *rows, const sheet *file, const markers *missing, const field *fields,
                    const records *reader)
{
    if (rows->rows == rows->row_capacity) {
        rows->offsets =
            reserve(rows->offsets, &rows->row_capacity, rows->rows + 1, sizeof(uint64_t));
        rows->values = resize(rows->values, rows->row_capacity, rows->width * sizeof(value));
    }
    value *row = rows->values + rows->rows * rows->width;
    for (size_t i = 0; i < rows->width; i++) {
        const size_t column = fields[i].column;
        const cell text = column < reader->count ? reader->cells[column] : (cell){"", 0};
        row[i] = read_cell(rows, file, missing, text, fields[i].as_text);
    }
    rows->offsets[rows->rows++] = reader->offset;
}

void block_parse(block *rows, const sheet *file, const field *fields, size_t width,
                 const chunk *text)
{
    rows->rows = 0;
    rows->text_size = 0;
    rows->width = width;
    markers missing = markers_new(file->style.missing);
    records reader;
    records_open(&reader, text);
    while (records_next(&reader) && !(rows->problem = find_problem(file, &reader)))
        add_row(rows, file, &missing, fields, &reader);
    rows->problem_offset = reader.offset;
    records_close(&reader);
    markers_free(&missing);
}

static void *duplicate(const void *items, size_t count, size_t size)
{
    return count ? memcpy(resize(NULL, count, size), items, count * size) : NULL;
}

block block_copy(const block *rows)
{
    return (block){
        .rows = rows->rows,
        .width = rows->width,
        .values = duplicate(rows->values, rows->rows * rows->width, sizeof(value)),
        .offsets = duplicate(rows->offsets, rows->rows, sizeof(uint64_t)),
        .texts = duplicate(rows->texts, rows->text_size, 1),
        .text_size = rows->text_size,
    };
}

size_t block_size(const block *rows)
{
    return rows->rows * (rows->width * sizeof(value) + sizeof(uint64_t)) + rows->text_size;
}

void block_free(block *rows)
{
    free(rows->values);
    free(rows->offsets);
    free(rows->texts);
    free(rows->problem);
    *rows = (block){0};
}
