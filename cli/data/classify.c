#include "data/classify.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "csv/notation.h"

/* More categories than this, most of them on one row each, are free text or names. */
enum { FEW_CATEGORIES = 20 };

#define CATEGORY_ADVICE "if the column holds categories, name it in --categorical"

static bool is_named_like_identifier(const char *name)
{
    char *folded = text_normalize(name, strlen(name), TEXT_FOLDED);
    const char *last_word = strrchr(folded, ' ');
    const bool named =
        strcmp(last_word ? last_word + 1 : folded, "id") == 0 || strcmp(folded, "unnamed: 0") == 0;
    free(folded);
    return named;
}

/* The first row of a column in which most texts are numbers with one unit, or 0. */
static uint64_t find_dressed_numbers(const field_survey *seen)
{
    const char *unit = NULL;
    uint64_t row = 0;
    size_t count = 0;
    for (size_t i = 0; i < seen->spellings.count; i++) {
        const char *after = unit_after_number(seen->spellings.texts[i]);
        if (after && !unit) {
            unit = after;
            row = seen->first_rows[i];
        }
        count += after && strcmp(after, unit) == 0;
    }
    return count > 1 && 2 * count > seen->spellings.count ? row : 0;
}

static _Noreturn void fail_not_number(const table *data, const field_survey *seen, size_t index,
                                      uint64_t row, const char *advice)
{
    const char *text = seen->spellings.texts[0];
    const bool other_mark =
        row == seen->first_text && cell_is_number_with_either_mark((cell){text, strlen(text)});
    if (other_mark)
        sheet_fail_at(&data->file, row, data->fields[index].column,
                      "is not a number in a file with decimal %ss; correct it, or set --decimal",
                      data->file.style.decimal == ',' ? "comma" : "point");
    sheet_fail_at(&data->file, row, data->fields[index].column, "is not a number; %s", advice);
}

static const char *classify_texts(const table *data, const field_survey *seen, size_t index,
                                  bool requested)
{
    const size_t column = data->fields[index].column;
    if (seen->numbers >= seen->texts)
        fail_not_number(data, seen, index, seen->first_text,
                        "correct it, or list it in --missing, or, " CATEGORY_ADVICE);
    const uint64_t dressed = find_dressed_numbers(seen);
    if (dressed)
        fail_not_number(data, seen, index, dressed,
                        "save the column as plain numbers, or, " CATEGORY_ADVICE);

    /* Some codes happen to be whole numbers, but a fraction is a measurement. */
    const bool is_identifier = !seen->repeats && !seen->has_fraction;
    if (is_identifier && requested)
        sheet_fail_at(&data->file, seen->first_text, column,
                      "and every other text in the column occur once, which predicts nothing");
    if (is_identifier)
        return "an identifier: a different text in each row";
    if (seen->numbers > 0)
        sheet_fail_at(&data->file, seen->first_number, column,
                      "is a number among texts such as \"%s\"; --ignore the column, list the text "
                      "in --missing, or, " CATEGORY_ADVICE,
                      seen->spellings.texts[0]);
    const size_t different = seen->spellings.count;
    if (!seen->too_many && different > FEW_CATEGORIES && 2 * different > seen->texts)
        sheet_fail_at(&data->file, seen->first_text, column,
                      "is one of %zu different texts in %zu rows; --ignore the column, or, "
                      "" CATEGORY_ADVICE,
                      different, seen->texts);
    return NULL;
}

const char *classify_input(const table *data, const survey *found, size_t index, bool requested)
{
    const field_survey *seen = &found->fields[index];
    const field *place = &data->fields[index];
    const char *name = table_field_name(data, index);
    if (seen->missing == found->rows)
        return "no values";
    if (!*name)
        return place->column == 0 ? "an identifier: row names" : "no name";
    sheet_find(&data->file, name); /* fails if the name is shared */

    if (seen->texts == 0) {
        const bool counts_rows = !seen->not_ascending && is_named_like_identifier(name);
        return counts_rows && !requested ? "an identifier: ascending whole numbers" : NULL;
    }
    if (seen->spellings.count == 1 && seen->numbers == 0)
        return "the same text in each row";
    const char *reason = place->as_text ? NULL : classify_texts(data, seen, index, requested);
    if (!reason && seen->too_many)
        sheet_fail_at(&data->file, seen->first_rows[MAX_CATEGORIES], place->column,
                      "is past the limit of %d categories; --ignore the column", MAX_CATEGORIES);
    return reason;
}

void require_numbers(const table *data, const survey *found, size_t index)
{
    const field_survey *seen = &found->fields[index];
    if (seen->texts > 0)
        fail_not_number(data, seen, index, seen->first_text,
                        index == data->target ? "the target must be one in every row"
                                              : "a weight must be one");
}

typedef struct category {
    char *shown, *plain, *folded;
    uint64_t row;
} category;

static int compare_categories(const void *left, const void *right)
{
    const category *a = left;
    const category *b = right;
    int order = strcmp(a->folded, b->folded);
    if (order == 0)
        order = strcmp(a->plain, b->plain);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

static category read_category(const table *data, size_t index, const char *text, uint64_t row)
{
    const size_t size = strlen(text);
    const category read = {text_normalize(text, size, TEXT_COMPOSED),
                           text_normalize(text, size, TEXT_PLAIN),
                           text_normalize(text, size, TEXT_FOLDED), row};
    if (!read.shown)
        sheet_fail_at(&data->file, row, data->fields[index].column,
                      "is not UTF-8 text: " ENCODING_ADVICE);
    return read;
}

/* "Male" and "male" are a slip, but "AA" and "Aa" are two genotypes. */
static void refuse_near_twins(const table *data, size_t index, const category *a, const category *b)
{
    if (data->fields[index].as_text || strcmp(a->folded, b->folded) != 0)
        return;
    const category *earlier = a->row < b->row ? a : b;
    sheet_fail_at(&data->file, earlier == a ? b->row : a->row, data->fields[index].column,
                  "differs from \"%s\" on line %zu only in case or punctuation; spell them alike, "
                  "or name the column in --categorical to keep both",
                  earlier->shown, source_line(&data->file.input, earlier->row));
}

name_list list_categories(const table *data, const survey *found, size_t index)
{
    const field_survey *seen = &found->fields[index];
    category *all = allocate(seen->spellings.count, sizeof *all);
    size_t count = 0;
    for (size_t i = 0; i < seen->spellings.count; i++)
        if (seen->first_rows[i])
            all[count++] =
                read_category(data, index, seen->spellings.texts[i], seen->first_rows[i]);
    qsort(all, count, sizeof *all, compare_categories);

    name_list categories = {0};
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && strcmp(all[i - 1].plain, all[i].plain) == 0)
            continue;
        if (i > 0)
            refuse_near_twins(data, index, &all[i - 1], &all[i]);
        names_append(&categories, all[i].shown);
    }
    for (size_t i = 0; i < count; i++) {
        free(all[i].shown);
        free(all[i].plain);
        free(all[i].folded);
    }
    free(all);
    return categories;
}
