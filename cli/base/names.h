/* Finds a name in a list: as written, or else in another letter case or Unicode form. */
#ifndef CLI_BASE_NAMES_H
#define CLI_BASE_NAMES_H

#include "base/dictionary.h"

/* More than one name fits equally well. */
#define AMBIGUOUS (SIZE_MAX - 1)

/* A zeroed list is empty. */
typedef struct name_list {
    char **names;
    size_t count, capacity;
    json_t *positions[2]; /* by the name as written and by its folded form; -1 if shared */
} name_list;

/* Copies the name, which must be UTF-8. */
void names_append(name_list *list, const char *name);

/* A position, NOT_FOUND or AMBIGUOUS. */
size_t names_find(const name_list *list, const char *name);

/* The first names in quotes, for a message. A new string. */
char *names_quote(const name_list *list);

void names_free(name_list *list);

#endif
