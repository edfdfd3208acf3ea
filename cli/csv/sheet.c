#include "csv/sheet.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "csv/layout.h"

enum { SHOWN_WIDTH = 40 };

static _Noreturn void fail_not_text(const sheet *file, uint64_t offset)
{
    fail("%s: line %zu is not UTF-8 text: " ENCODING_ADVICE ", or save a workbook as CSV",
         file->input.name, source_line(&file->input, offset));
}

static const char *past_line(const char *text)
{
    text += strcspn(text, "\r\n");
    text += *text == '\r';
    return text + (*text == '\n');
}

/* Steps over a byte order mark, the lines to skip, and the "sep=;" line that Excel understands. */
static uint64_t skip_preamble(sheet *file)
{
    chunk text = {0};
    chunk_read(&text, &file->input, 0, ',');
    const char *at = text.bytes;
    if (strncmp(at, "\xEF\xBB\xBF", 3) == 0)
        at += 3;
    if (strlen(text.bytes) < text.size && !*past_line(at))
        fail_not_text(file, 0);
    for (size_t line = 0; line < file->style.skip && *at; line++)
        at = past_line(at);
    if (file->style.skip > 0 && !*at)
        fail("%s: no header within reach after --skip %zu", file->input.name, file->style.skip);
    if (strncmp(at, "sep=", 4) == 0 && strcspn(at, "\r\n") == 5) {
        if (!file->style.delimiter)
            file->style.delimiter = at[4];
        at = past_line(at);
    }
    const uint64_t offset = (uint64_t)(at - text.bytes);
    chunk_free(&text);
    return offset;
}

static void read_header(sheet *file, const layout *found)
{
    chunk text = {0};
    records reader;
    chunk_read(&text, &file->input, found->header, found->delimiter);
    records_open(&reader, &text);
    records_next(&reader);
    if (found->has_row_names)
        names_append(&file->header, "");
    for (size_t i = 0; i < reader.count; i++) {
        char *name = text_normalize(reader.cells[i].text, reader.cells[i].size, TEXT_COMPOSED);
        if (!name)
            fail_not_text(file, found->header);
        const bool commented = i == 0 && !reader.starts_quoted && strncmp(name, "# ", 2) == 0;
        names_append(&file->header, commented ? name + 2 : name);
        free(name);
    }
    if (reader.bad_quotes || text.cut)
        fail("%s: line %zu: a quote in the header is not closed, or text follows it",
             file->input.name, source_line(&file->input, found->header));
    file->first_row = reader.end_offset;
    records_close(&reader);
    chunk_free(&text);
}

/* Rows may all lack the header's last cells, if those have no names. */
static size_t accepted_row_cells(const name_list *header, size_t usual)
{
    for (size_t column = usual; column < header->count; column++)
        if (*header->names[column])
            return header->count;
    return usual;
}

sheet sheet_open(const char *path, dialect style, const char *expected)
{
    sheet file = {.input = source_open(path, style.encoding), .style = style};
    const uint64_t start = skip_preamble(&file);
    layout found;
    if (!layout_find(&file.input, start, file.style.delimiter, expected, &found))
        fail("%s is empty", file.input.name);
    file.style.delimiter = found.delimiter;
    read_header(&file, &found);
    file.row_cells = accepted_row_cells(&file.header, found.row_cells);
    if (found.rows_above > 0)
        note("%s: the header is on line %zu; what is above it is skipped", file.input.name,
             source_line(&file.input, found.header));
    return file;
}

void sheet_close(sheet *file)
{
    names_free(&file->header);
    source_close(&file->input);
}

size_t sheet_find(const sheet *file, const char *name)
{
    const size_t column = names_find(&file->header, name);
    if (column == AMBIGUOUS)
        fail("%s: more than one column is named \"%s\"; rename one", file->input.name, name);
    return column;
}

void sheet_fail_absent(const sheet *file, const char *names)
{
    fail("%s has no column %s; its header has %s", file->input.name, names,
         names_quote(&file->header));
}

void sheet_fail_at(const sheet *file, uint64_t row, size_t column, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = format_list(format, arguments);
    va_end(arguments);

    chunk text = {0};
    records reader;
    chunk_read(&text, &file->input, row, file->style.delimiter);
    records_open(&reader, &text);
    const cell found =
        records_next(&reader) && column < reader.count ? reader.cells[column] : (cell){"", 0};
    fail("%s: line %zu, column \"%s\": \"%s\" %s", file->input.name, source_line(&file->input, row),
         file->header.names[column],
         text_shorten(format_text("%.*s", (int)found.size, found.text), SHOWN_WIDTH), cause);
}
