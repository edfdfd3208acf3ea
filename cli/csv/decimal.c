#include "csv/decimal.h"

#include <string.h>

#include "base/memory.h"
#include "csv/notation.h"

/* Enough that one mistyped cell is outvoted, and so is named as the mistake. */
enum { ENOUGH_VOTES = 200 };

typedef struct votes {
    size_t point, comma;
} votes;

typedef struct evidence {
    votes read, unread; /* from the fields, and from the other columns */
    bool in_doubt;
    uint64_t doubtful_row;
    size_t doubtful_column;
} evidence;

/* A number votes for the only mark under which it can be read. */
static void weigh_cell(evidence *seen, const records *reader, size_t column, bool is_read)
{
    const cell text = reader->cells[column];
    const bool has_comma = memchr(text.text, ',', text.size) != NULL;
    if (!has_comma && !memchr(text.text, '.', text.size))
        return;
    double number = 0;
    const bool point = cell_number(text, '.', &number);
    const bool comma = cell_number(text, ',', &number);
    votes *count = is_read ? &seen->read : &seen->unread;
    count->point += point && !comma;
    count->comma += comma && !point;

    /* Semicolons come from places where 1.234 is a thousand and more. Elsewhere it is not. */
    const bool doubtful = point && comma && (has_comma || reader->text->delimiter == ';');
    if (doubtful && is_read && !seen->in_doubt) {
        seen->in_doubt = true;
        seen->doubtful_row = reader->offset;
        seen->doubtful_column = column;
    }
}

static void weigh_chunk(evidence *seen, const sheet *file, const chunk *text, const bool *is_read)
{
    if (!memchr(text->bytes, '.', text->size)
        && !memchr(text->bytes, text->delimiter == ',' ? '"' : ',', text->size))
        return;
    records reader;
    records_open(&reader, text);
    while (seen->read.point + seen->read.comma < ENOUGH_VOTES && records_next(&reader))
        for (size_t column = 0; column < reader.count && column < file->header.count; column++)
            weigh_cell(seen, &reader, column, is_read[column]);
    records_close(&reader);
}

char decimal_mark_find(const sheet *file, const field *fields, size_t width)
{
    bool *is_read = allocate(file->header.count, sizeof *is_read);
    for (size_t i = 0; i < width; i++)
        is_read[fields[i].column] = !fields[i].as_text;

    evidence seen = {0};
    chunk text = {0};
    for (uint64_t offset = file->first_row;
         seen.read.point + seen.read.comma == 0
         && chunk_read(&text, &file->input, offset, file->style.delimiter);
         offset += text.size)
        weigh_chunk(&seen, file, &text, is_read);
    chunk_free(&text);
    free(is_read);

    votes count = seen.read;
    if (count.point + count.comma == 0 && seen.in_doubt)
        count = seen.unread;
    if (count.point + count.comma == 0 && seen.in_doubt)
        sheet_fail_at(file, seen.doubtful_row, seen.doubtful_column,
                      "may have decimals or thousands; say --decimal point or --decimal comma");
    return count.comma > count.point ? ',' : '.';
}
