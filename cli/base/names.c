#include "base/names.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { AS_WRITTEN, FOLDED };
enum { MOST_QUOTED = 24, QUOTED_WIDTH = 40 };

static void record_position(json_t **positions, const char *key, size_t position)
{
    if (!*positions)
        *positions = json_object();
    const json_int_t value = json_object_get(*positions, key) ? -1 : (json_int_t)position;
    json_object_set_new(*positions, key, json_integer(value));
}

void names_append(name_list *list, const char *name)
{
    char *folded = text_normalize(name, strlen(name), TEXT_FOLDED);
    record_position(&list->positions[AS_WRITTEN], name, list->count);
    record_position(&list->positions[FOLDED], folded, list->count);
    free(folded);
    list->names = reserve(list->names, &list->capacity, list->count + 1, sizeof *list->names);
    list->names[list->count++] = format_text("%s", name);
}

size_t names_find(const name_list *list, const char *name)
{
    const json_t *position = json_object_get(list->positions[AS_WRITTEN], name);
    if (!position) {
        char *folded = text_normalize(name, strlen(name), TEXT_FOLDED);
        position = json_object_get(list->positions[FOLDED], folded);
        free(folded);
    }
    if (!position)
        return NOT_FOUND;
    return json_integer_value(position) < 0 ? AMBIGUOUS : (size_t)json_integer_value(position);
}

char *names_quote(const name_list *list)
{
    char *quoted = format_text("%s", "");
    for (size_t i = 0; i < list->count && i <= MOST_QUOTED; i++) {
        char *name = text_shorten(list->names[i], QUOTED_WIDTH);
        char *longer = i < MOST_QUOTED ? format_text("%s%s\"%s\"", quoted, i ? ", " : "", name)
                                       : format_text("%s and %zu more", quoted, list->count - i);
        free(name);
        free(quoted);
        quoted = longer;
    }
    return quoted;
}

void names_free(name_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->names[i]);
    free(list->names);
    json_decref(list->positions[AS_WRITTEN]);
    json_decref(list->positions[FOLDED]);
    *list = (name_list){0};
}
