/* Numbers distinct texts from 0, in the order that they come. A zeroed dictionary is empty. */
#ifndef CLI_BASE_DICTIONARY_H
#define CLI_BASE_DICTIONARY_H

#include <jansson.h>
#include <stddef.h>
#include <stdint.h>

#define NOT_FOUND SIZE_MAX

typedef struct dictionary {
    json_t *numbers;
    const char **texts;
    size_t count, capacity;
} dictionary;

size_t dictionary_find(const dictionary *words, const char *text);

/* The text's number, which is the old count if it is new. */
size_t dictionary_add(dictionary *words, const char *text);

void dictionary_free(dictionary *words);

#endif
