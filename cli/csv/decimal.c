#include "csv/decimal.h"

#include <string.h>

#include "base/memory.h"
#include "csv/notation.h"

/* Enough that one mistyped cell is outvoted, and so is named as the mistake. */
enum { ENOUGH_ROWS = 200 };

/* This many of each kind in a column are a pattern, not chance. */
enum { PATTERN = 5 };

/* A number votes for the only mark under which it can be read. */
typedef struct votes {
    size_t point, comma;
} votes;

typedef struct column_evidence {
    bool is_read;
    votes count;
    size_t whole;    /* numbers from 1 to 999 with no mark */
    size_t doubtful; /* numbers that both marks can read */
    uint64_t first_doubtful;
    char doubtful_mark;
} column_evidence;

static bool is_small_whole_number(cell text)
{
    double number = 0;
    return text.size <= 3 && cell_number(text, '.', &number) && number >= 1;
}

static void weigh_cell(column_evidence *seen, cell text, const records *reader)
{
    const bool has_comma = memchr(text.text, ',', text.size) != NULL;
    if (!has_comma && !memchr(text.text, '.', text.size)) {
        seen->whole += seen->whole < PATTERN && is_small_whole_number(text);
        return;
    }
    double number = 0;
    const bool point = cell_number(text, '.', &number);
    const bool comma = cell_number(text, ',', &number);
    seen->count.point += point && !comma;
    seen->count.comma += comma && !point;

    /* Semicolons come from places where 1.234 is a thousand and more. Elsewhere it is not. */
    if (point && comma && (has_comma || reader->text->delimiter == ';') && seen->doubtful++ == 0) {
        seen->first_doubtful = reader->offset;
        seen->doubtful_mark = has_comma ? ',' : '.';
    }
}

static votes add_votes(const column_evidence *seen, size_t columns, bool is_read)
{
    votes total = {0};
    for (size_t i = 0; i < columns; i++) {
        total.point += seen[i].is_read == is_read ? seen[i].count.point : 0;
        total.comma += seen[i].is_read == is_read ? seen[i].count.comma : 0;
    }
    return total;
}

static bool any(votes count)
{
    return count.point + count.comma > 0;
}

/* Returns whether a column that is read has voted. */
static bool weigh_chunk(column_evidence *seen, size_t columns, const chunk *text)
{
    if (!memchr(text->bytes, '.', text->size)
        && !memchr(text->bytes, text->delimiter == ',' ? '"' : ',', text->size))
        return false;
    bool voted = false;
    records reader;
    records_open(&reader, text);
    for (size_t rows = 0; (!voted || rows < ENOUGH_ROWS) && records_next(&reader); rows++)
        for (size_t i = 0; i < reader.count && i < columns; i++) {
            weigh_cell(&seen[i], reader.cells[i], &reader);
            voted = voted || (seen[i].is_read && any(seen[i].count));
        }
    records_close(&reader);
    return voted;
}

/* A column such as 293, 3.449, 396, 1.624 looks like thousands whatever the other columns do. */
static bool contradicts(const column_evidence *seen, char mark)
{
    return seen->doubtful_mark == mark && !any(seen->count) && seen->doubtful >= PATTERN
           && seen->whole >= PATTERN;
}

char decimal_mark_find(const sheet *file, const field *fields, size_t width)
{
    const size_t columns = file->header.count;
    column_evidence *seen = allocate(columns, sizeof *seen);
    for (size_t i = 0; i < width; i++)
        seen[fields[i].column].is_read = !fields[i].as_text;

    chunk text = {0};
    uint64_t offset = file->first_row;
    while (chunk_read(&text, &file->input, offset, file->style.delimiter)
           && !weigh_chunk(seen, columns, &text))
        offset += text.size;
    chunk_free(&text);

    votes count = add_votes(seen, columns, true);
    bool in_doubt = false;
    for (size_t i = 0; i < columns; i++)
        in_doubt = in_doubt || (seen[i].is_read && seen[i].doubtful > 0);
    if (in_doubt && !any(count))
        count = add_votes(seen, columns, false);
    const char mark = count.comma > count.point ? ',' : '.';

    for (size_t i = 0; i < columns; i++)
        if (seen[i].is_read && seen[i].doubtful > 0 && (!any(count) || contradicts(&seen[i], mark)))
            sheet_fail_at(file, seen[i].first_doubtful, i,
                          "may have decimals or thousands; say --decimal point or --decimal comma");
    free(seen);
    return mark;
}
