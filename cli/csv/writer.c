#include "csv/writer.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "csv/notation.h"
#include "csv/number.h"

static char *make_room(writer *out, size_t size)
{
    if (out->size + size > out->capacity)
        out->line = reserve(out->line, &out->capacity, out->size + size, 1);
    return out->line + out->size;
}

static bool looks_like_formula(cell text)
{
    double number = 0;
    return text.size > 1 && strchr("=+-@", text.text[0]) && !cell_number(text, '.', &number);
}

/* Semicolons and tabs too, because a spreadsheet may split the line at those. */
static bool needs_quotes(cell text)
{
    bool special = false;
    for (size_t i = 0; i < text.size; i++) {
        const unsigned char c = (unsigned char)text.text[i];
        special |= c < ' ' || c == '"' || c == ',' || c == ';';
    }
    return special;
}

void writer_add_text(writer *out, cell text)
{
    /* Every character may be a doubled quote; then two quotes, an apostrophe and a comma. */
    const size_t most = 2 * text.size + 4;
    char *at = make_room(out, most);
    if (looks_like_formula(text)) {
        /* The apostrophe goes where the opening quote of the text alone was. */
        out->size += 1 + csv_write(at + 1, most - 1, text.text, text.size);
        at[0] = '"';
        at[1] = '\'';
    } else if (needs_quotes(text)) {
        out->size += csv_write(at, most, text.text, text.size);
    } else {
        memcpy(at, text.text, text.size);
        out->size += text.size;
    }
    out->line[out->size++] = ',';
}

void writer_add_number(writer *out, double number)
{
    if (isnan(number)) {
        writer_add_text(out, (cell){"NA", 2});
        return;
    }
    out->size += number_format(number, make_room(out, NUMBER_SIZE));
    out->line[out->size++] = ',';
}

void writer_end_line(writer *out)
{
    out->line[out->size - 1] = '\n';
    fwrite(out->line, 1, out->size, out->file);
    out->size = 0;
}

void writer_free(writer *out)
{
    free(out->line);
}
