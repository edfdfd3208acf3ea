#include "data/survey.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"

/* In fewer rows, one may be the sum of the others by chance. */
enum { FEWEST_ROWS_FOR_UNLABELLED_TOTALS = 8 };

/* A spreadsheet exports rounded cells, but summed the exact ones. */
static const double TOTAL_TOLERANCE = 1e-3;

typedef struct surveyor {
    survey found;
    uint64_t last_row;
} surveyor;

static void count_number(field_survey *seen, double number, uint64_t row)
{
    if (seen->numbers++ == 0)
        seen->first_number = row;
    seen->has_fraction = seen->has_fraction || number != floor(number);
    if (!seen->not_ascending)
        seen->not_ascending = seen->has_fraction || (seen->numbers > 1 && number <= seen->last);
    seen->sum += number;
    seen->last = number;
}

static void count_text(field_survey *seen, const char *text, uint64_t row)
{
    if (seen->texts++ == 0)
        seen->first_text = row;
    const size_t known = seen->spellings.count;
    if (seen->too_many)
        return;
    if (dictionary_add(&seen->spellings, text) < known) {
        seen->repeats = true;
        return;
    }
    seen->first_rows =
        reserve(seen->first_rows, &seen->first_row_capacity, known + 1, sizeof(uint64_t));
    seen->first_rows[known] = row;
    seen->too_many = known == MAX_CATEGORIES;
}

static void survey_block(void *user, const block *rows, const chunk *text)
{
    (void)text;
    surveyor *pass = user;
    const value *content = rows->values;
    for (size_t row = 0; row < rows->rows; row++) {
        const uint64_t offset = pass->last_row = rows->offsets[row];
        for (size_t i = 0; i < rows->width; i++, content++) {
            field_survey *seen = &pass->found.fields[i];
            if (value_is_number(*content)) {
                count_number(seen, content->number, offset);
                continue;
            }
            seen->last = NAN;
            if (value_is_missing(*content))
                seen->missing++;
            else
                count_text(seen, value_text(rows, *content), offset);
        }
    }
    pass->found.rows += rows->rows;
}

static bool is_labelled_total(const sheet *file, uint64_t row)
{
    char start[64] = "";
    source_read(&file->input, row, start, sizeof start - 1);
    const char *label = start + strspn(start, "\" \t,;|");
    return !strncasecmp(label, "total", 5) || !strncasecmp(label, "grand total", 11)
           || !strncasecmp(label, "sum", 3);
}

static void refuse_totals(const table *data, const surveyor *pass)
{
    size_t numbers = 0;
    size_t totals = 0;
    for (size_t i = 0; i < data->width; i++) {
        const field_survey *seen = &pass->found.fields[i];
        if (seen->numbers < 3 || isnan(seen->last) || seen->sum == 0)
            continue;
        numbers++;
        totals += fabs(seen->sum - 2 * seen->last) <= TOTAL_TOLERANCE * fabs(seen->last);
    }
    const bool all_totals =
        totals == numbers && totals > 1 && pass->found.rows >= FEWEST_ROWS_FOR_UNLABELLED_TOTALS;
    if (all_totals || (totals > 0 && is_labelled_total(&data->file, pass->last_row)))
        fail("%s: line %zu holds the totals of the rows above it; remove it", data->file.input.name,
             source_line(&data->file.input, pass->last_row));
}

survey survey_take(table *data)
{
    surveyor pass = {
        .found = {.fields = allocate(data->width, sizeof(field_survey)), .width = data->width}};
    table_pass(data, survey_block, &pass);
    if (pass.found.rows == 0)
        fail("%s has no rows below its header", data->file.input.name);
    refuse_totals(data, &pass);
    return pass.found;
}

void survey_free(survey *found)
{
    for (size_t i = 0; i < found->width; i++) {
        dictionary_free(&found->fields[i].spellings);
        free(found->fields[i].first_rows);
    }
    free(found->fields);
}
