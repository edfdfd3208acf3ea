#include "data/columns.h"

#include <string.h>

#include "base/memory.h"

static void mark_name(const name_list *names, const char *name, const char *place, bool *marks)
{
    const size_t position = names_find(names, name);
    if (position < names->count) {
        marks[position] = true;
        return;
    }
    /* A name that several columns share marks them all, so that they can be ignored. */
    bool found = false;
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->names[i], name) == 0)
            found = marks[i] = true;
    if (!found)
        fail("%s has %s column \"%s\"; it has %s", place,
             position == AMBIGUOUS ? "more than one" : "no", name, names_quote(names));
}

bool *columns_mark(const name_list *names, const column_arguments *arguments, const char *place)
{
    bool *marks = allocate(names->count, sizeof *marks);
    for (size_t i = 0; i < arguments->count; i++) {
        /* A name may itself hold commas. */
        const char *commas = names_find(names, arguments->items[i]) == NOT_FOUND ? "," : "";
        char *list = format_text("%s", arguments->items[i]);
        char *rest = list;
        while (rest)
            mark_name(names, strsep(&rest, commas), place, marks);
        free(list);
    }
    return marks;
}

static size_t find_special(const sheet *file, const char *name, bool *taken)
{
    if (!name)
        return NOT_FOUND;
    const size_t column = sheet_find(file, name);
    if (column == NOT_FOUND)
        sheet_fail_absent(file, format_text("\"%s\"", name));
    if (taken[column])
        fail("the column \"%s\" cannot have two roles", name);
    taken[column] = true;
    return column;
}

static size_t add_special(table *data, size_t column, bool as_text)
{
    return column == NOT_FOUND ? NOT_FOUND : table_add_field(data, column, as_text);
}

size_t columns_choose(table *data, const options *given)
{
    const sheet *file = &data->file;
    bool *taken = allocate(file->header.count, sizeof *taken);
    const size_t target = find_special(file, given->target, taken);
    const size_t weight = find_special(file, given->weight, taken);
    const size_t split =
        find_special(file, given->group ? given->group : given->fold_column, taken);

    bool *used = columns_mark(&file->header, &given->use, file->input.name);
    bool *ignored = columns_mark(&file->header, &given->ignore, file->input.name);
    bool *categorical = columns_mark(&file->header, &given->categorical, file->input.name);
    if (used[target] || categorical[target])
        fail("the target \"%s\" cannot also be a column to fit on", given->target);
    for (size_t column = 0; column < file->header.count; column++)
        if (!ignored[column] && (given->use.count ? used[column] : !taken[column]))
            table_add_field(data, column, categorical[column]);
    const size_t candidates = data->width;

    data->target = add_special(data, target, false);
    data->weight = add_special(data, weight, false);
    data->split = add_special(data, split, true);
    free(taken);
    free(used);
    free(ignored);
    free(categorical);
    return candidates;
}
