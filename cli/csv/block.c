#include "csv/block.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "csv/notation.h"

/* As R, pandas, spreadsheets and databases write it. "Na" and "None" are real categories. */
static const char USUAL_MISSING[] = "NA,NaN,nan,NAN,N/A,n/a,#N/A,<NA>,NULL,null";

static bool is_listed(cell text, const char *list)
{
    for (;; list++) {
        const size_t size = strcspn(list, ",");
        if (size == text.size && memcmp(list, text.text, size) == 0)
            return true;
        list += size;
        if (!*list)
            return false;
    }
}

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

static value read_cell(block *rows, const dialect *style, cell text, bool as_text)
{
    value content = {.bits = VALUE_MISSING};
    /* The user's own markers may be numbers, such as -999. */
    if (text.size == 0 || (style->missing && is_listed(text, style->missing)))
        return content;
    if (!as_text && cell_number(text, style->decimal, &content.number))
        return content;
    if (!style->missing && strchr("Nn#<", text.text[0]) && is_listed(text, USUAL_MISSING))
        return (value){.bits = VALUE_MISSING};
    return keep_text(rows, text);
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

static void add_row(block *rows, const sheet *file, const field *fields, const records *reader)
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
        row[i] = read_cell(rows, &file->style, text, fields[i].as_text);
    }
    rows->offsets[rows->rows++] = reader->offset;
}

void block_parse(block *rows, const sheet *file, const field *fields, size_t width,
                 const chunk *text)
{
    rows->rows = 0;
    rows->text_size = 0;
    rows->width = width;
    records reader;
    records_open(&reader, text);
    while (records_next(&reader) && !(rows->problem = find_problem(file, &reader)))
        add_row(rows, file, fields, &reader);
    rows->problem_offset = reader.offset;
    records_close(&reader);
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
