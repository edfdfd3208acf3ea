#include "csv/records.h"

#include <string.h>

#include "base/memory.h"

/* Small enough to stay in a core's cache between reading and parsing. */
enum { CHUNK_SIZE = 1 << 18, MAX_CHUNK_SIZE = MAX_RECORD_MEGABYTES << 20 };

typedef struct extent {
    const char *end;
    bool quoted, bad_quotes;
} extent;

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_padding(char c, char delimiter)
{
    return (c == ' ' || c == '\t') && c != delimiter;
}

/* A quote inside a cell, as in 5" nail, is an ordinary character. */
static bool opens_cell(const char *record, const char *quote, char delimiter)
{
    while (quote > record && is_padding(quote[-1], delimiter))
        quote--;
    return quote == record || quote[-1] == delimiter;
}

/* The character after the closing quote, or NULL. */
static const char *past_quoted_cell(const char *quote, const char *end)
{
    do {
        quote = memchr(quote + 1, '"', (size_t)(end - quote - 1));
    } while (quote && *++quote == '"');
    return quote;
}

/* Threads need to know where records end before any of them is parsed. */
static extent measure_record(const chunk *text, const char *record)
{
    const char *const end = text->bytes + text->size;
    extent found = {0};
    const char *at = record;
    while ((at += strcspn(at, "\"\r\n")) < end && !is_line_end(*at)) {
        if (*at != '"' || !opens_cell(record, at, text->delimiter)) {
            at++;
            continue;
        }
        found.quoted = true;
        at = past_quoted_cell(at, end);
        if (!at)
            return (extent){.end = end, .quoted = true, .bad_quotes = true};
        while (is_padding(*at, text->delimiter))
            at++;
        found.bad_quotes |= at < end && *at != text->delimiter && !is_line_end(*at);
    }
    found.end = at;
    return found;
}

static size_t size_of_whole_records(const chunk *text)
{
    size_t size = text->size;
    if (!memchr(text->bytes, '"', size)) {
        while (size > 0 && !is_line_end(text->bytes[size - 1]))
            size--;
        return size;
    }
    const char *record = text->bytes;
    const char *end = NULL;
    while ((end = measure_record(text, record).end) < text->bytes + size)
        record = end + 1;
    return (size_t)(record - text->bytes);
}

bool chunk_read(chunk *text, const source *input, uint64_t offset, char delimiter)
{
    text->offset = offset;
    text->delimiter = delimiter;
    text->cut = false;
    for (size_t wanted = CHUNK_SIZE; wanted <= MAX_CHUNK_SIZE; wanted *= 2) {
        text->bytes = reserve(text->bytes, &text->capacity, wanted + 1, 1);
        text->size = source_read(input, offset, text->bytes, wanted);
        text->bytes[text->size] = '\0';
        if (offset + text->size == input->size)
            return text->size > 0;
        const size_t whole = size_of_whole_records(text);
        if (whole > 0) {
            text->size = whole;
            text->bytes[whole] = '\0';
            return true;
        }
    }
    text->cut = true;
    return true;
}

void chunk_free(chunk *text)
{
    free(text->bytes);
    *text = (chunk){0};
}

/* Fixed-width exports pad with NULs. */
static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\0' || is_line_end(c);
}

static bool is_no_break_space(const char *text)
{
    return text[0] == '\xC2' && text[1] == '\xA0';
}

static cell trim(const char *start, const char *end)
{
    while (start < end && (is_blank(*start) || (end - start > 1 && is_no_break_space(start))))
        start += is_blank(*start) ? 1 : 2;
    while (start < end && (is_blank(end[-1]) || (end - start > 1 && is_no_break_space(end - 2))))
        end -= is_blank(end[-1]) ? 1 : 2;
    return (cell){start, (size_t)(end - start)};
}

static inline void add_cell(records *reader, const char *start, const char *end)
{
    if (reader->count == reader->capacity)
        reader->cells = reserve(reader->cells, &reader->capacity, reader->count + 1, sizeof(cell));
    const bool bare = start < end && (signed char)*start > ' ' && (signed char)end[-1] > ' ';
    reader->cells[reader->count++] = bare ? (cell){start, (size_t)(end - start)} : trim(start, end);
}

static void add_unquoted_cell(void *bytes, size_t size, void *user)
{
    records *reader = user;
    char *copy = reader->unquoted + reader->unquoted_size;
    if (size > 0)
        memcpy(copy, bytes, size);
    reader->unquoted_size += size;
    add_cell(reader, copy, copy + size);
}

static const char *cell_end(const char *start, const char *end, char delimiter)
{
    const char *found = memchr(start, delimiter, (size_t)(end - start));
    return found ? found : end;
}

/* If the cell at `start` is quoted, adds it and returns where it ends. Otherwise NULL. */
static const char *add_quoted_cell(records *reader, const char *start, const char *end)
{
    const char delimiter = reader->text->delimiter;
    while (is_padding(*start, delimiter))
        start++;
    const char *closed = *start == '"' ? past_quoted_cell(start, end) : NULL;
    if (!closed)
        return NULL;
    const size_t size = (size_t)(closed - start);
    if (csv_parse(&reader->parser, start, size, add_unquoted_cell, NULL, reader) != size)
        fail("%s", csv_strerror(csv_error(&reader->parser)));
    csv_fini(&reader->parser, add_unquoted_cell, NULL, reader);
    return cell_end(closed, end, delimiter);
}

/* Only quoted cells go through libcsv. The others stay where they are, which is much faster. */
static void split(records *reader, const char *record, extent found)
{
    if (found.quoted) {
        reader->unquoted =
            reserve(reader->unquoted, &reader->unquoted_capacity, (size_t)(found.end - record), 1);
        reader->unquoted_size = 0;
    }
    for (const char *start = record; start <= found.end;) {
        const char *end = found.quoted ? add_quoted_cell(reader, start, found.end) : NULL;
        if (!end) {
            end = cell_end(start, found.end, reader->text->delimiter);
            add_cell(reader, start, end);
        }
        start = end + 1;
    }
}

static bool record_is_blank(const records *reader)
{
    for (size_t i = 0; i < reader->count; i++)
        if (reader->cells[i].size > 0)
            return false;
    /* A lone "" is how a file of one column writes a missing value. */
    return !(reader->count == 1 && reader->starts_quoted);
}

void records_open(records *reader, const chunk *text)
{
    *reader = (records){.text = text, .next = text->bytes};
    csv_init(&reader->parser, 0);
    csv_set_delim(&reader->parser, (unsigned char)text->delimiter);
    csv_set_blk_size(&reader->parser, 1 << 12);
}

bool records_next(records *reader)
{
    const chunk *text = reader->text;
    while (reader->next < text->bytes + text->size) {
        const char *record = reader->next;
        const extent found = measure_record(text, record);
        reader->next = found.end + 1;
        reader->count = 0;
        reader->offset = text->offset + (uint64_t)(record - text->bytes);
        reader->end_offset = text->offset + (uint64_t)(found.end - text->bytes);
        reader->starts_quoted = *record == '"';
        reader->bad_quotes = found.bad_quotes;
        split(reader, record, found);
        if (reader->bad_quotes || !record_is_blank(reader))
            return true;
    }
    return false;
}

void records_close(records *reader)
{
    csv_free(&reader->parser);
    free(reader->cells);
    free(reader->unquoted);
}
