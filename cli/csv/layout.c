#include "csv/layout.h"

#include <string.h>

#include "base/text.h"
#include "csv/notation.h"

enum { SAMPLE_RECORDS = 100 };

/* On a tie the first wins. Commas come last, because they also turn up in numbers and names. */
static const char DELIMITERS[] = "\t;|,";

typedef struct outline {
    uint64_t offset;
    size_t cells, filled;
    bool has_number, has_expected, starts_quoted;
} outline;

typedef struct sample {
    outline rows[SAMPLE_RECORDS];
    size_t count;
} sample;

static bool folds_to(cell text, const char *folded_name)
{
    char *folded = text_normalize(text.text, text.size, TEXT_FOLDED);
    /* NumPy writes its header as a comment. */
    const char *name = folded && strncmp(folded, "# ", 2) == 0 ? folded + 2 : folded;
    const bool same = folded && (!strcmp(folded, folded_name) || !strcmp(name, folded_name));
    free(folded);
    return same;
}

static outline outline_record(const records *reader, const char *expected)
{
    outline row = {
        .offset = reader->offset, .cells = reader->count, .starts_quoted = reader->starts_quoted};
    for (size_t i = 0; i < reader->count; i++) {
        const cell text = reader->cells[i];
        row.filled += text.size > 0;
        row.has_number = row.has_number || cell_is_number_with_either_mark(text);
        /* Normal forms change a name's length, but not this much. */
        if (expected && text.size <= 4 * strlen(expected) + 16)
            row.has_expected = row.has_expected || folds_to(text, expected);
    }
    return row;
}

static void take_sample(const source *input, uint64_t start, char delimiter, const char *expected,
                        sample *first)
{
    chunk text = {0};
    first->count = 0;
    /* One chunk may hold no more than the header of a wide file. */
    while (first->count < 4 && chunk_read(&text, input, start, delimiter)) {
        records reader;
        records_open(&reader, &text);
        while (first->count < SAMPLE_RECORDS && records_next(&reader))
            first->rows[first->count++] = outline_record(&reader, expected);
        records_close(&reader);
        start += text.size;
    }
    chunk_free(&text);
}

static size_t count_rows_with(const sample *first, size_t from, size_t cells)
{
    size_t count = 0;
    for (size_t i = from; i < first->count; i++)
        count += first->rows[i].cells == cells;
    return count;
}

static size_t usual_cells(const sample *first, size_t from)
{
    size_t usual = first->rows[first->count - 1].cells;
    for (size_t i = from; i < first->count; i++)
        if (count_rows_with(first, from, first->rows[i].cells)
            > count_rows_with(first, from, usual))
            usual = first->rows[i].cells;
    return usual;
}

/* The fullest row with the expected name, above the first full row of numbers. That row can
 * itself be the header, with years for names, if only a title is above it. */
static size_t find_header(const sample *first)
{
    const size_t usual = usual_cells(first, 0);
    size_t header = 0;
    for (size_t i = 0; i < first->count; i++) {
        const outline *best = &first->rows[header];
        const outline *row = &first->rows[i];
        const bool is_data = row->has_number && row->cells == usual && 2 * row->filled > usual;
        const bool better = row->has_expected == best->has_expected ? row->filled > best->filled
                                                                    : row->has_expected;
        if (better && (!is_data || 2 * best->filled <= row->filled))
            header = i;
        if (is_data)
            break;
    }
    return header;
}

static layout describe(const sample *first, char delimiter, size_t header)
{
    layout found = {.delimiter = delimiter,
                    .header = first->rows[header].offset,
                    .rows_above = header,
                    .row_cells = usual_cells(first, header + 1)};
    bool last_cell_used = false;
    found.has_row_names = found.row_cells == first->rows[header].cells + 1;
    for (size_t i = header + 1; i < first->count; i++) {
        found.has_row_names = found.has_row_names && first->rows[i].starts_quoted;
        last_cell_used = last_cell_used || first->rows[i].filled == found.row_cells;
    }
    found.has_row_names = found.has_row_names && last_cell_used;
    return found;
}

/* Finding the expected name counts most, then having columns, then how many rows agree. */
static double plausibility(const sample *first, size_t header)
{
    const outline *names = &first->rows[header];
    const size_t agreeing = count_rows_with(first, header, names->cells);
    return (names->has_expected ? 4 : 0) + (names->cells > 1 ? 2 : 0)
           + (double)agreeing / (double)(first->count - header);
}

bool layout_find(const source *input, uint64_t start, char delimiter, const char *expected,
                 layout *found)
{
    char *folded = expected ? text_normalize(expected, strlen(expected), TEXT_FOLDED) : NULL;
    const char given[] = {delimiter, '\0'};
    double best = -1;
    for (const char *candidate = delimiter ? given : DELIMITERS; *candidate; candidate++) {
        sample first;
        take_sample(input, start, *candidate, folded, &first);
        if (first.count == 0)
            continue;
        const size_t header = find_header(&first);
        const double score = plausibility(&first, header);
        if (score > best) {
            best = score;
            *found = describe(&first, *candidate, header);
        }
    }
    free(folded);
    return best >= 0;
}
