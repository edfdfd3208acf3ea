#include "base/dictionary.h"

#include <stdlib.h>

#include "base/memory.h"

size_t dictionary_find(const dictionary *words, const char *text)
{
    const json_t *number = json_object_get(words->numbers, text);
    return number ? (size_t)json_integer_value(number) : NOT_FOUND;
}

size_t dictionary_add(dictionary *words, const char *text)
{
    const size_t known = dictionary_find(words, text);
    if (known != NOT_FOUND)
        return known;
    if (!words->numbers)
        words->numbers = json_object();
    json_object_set_new_nocheck(words->numbers, text, json_integer((json_int_t)words->count));
    words->texts = reserve(words->texts, &words->capacity, words->count + 1, sizeof *words->texts);
    words->texts[words->count] = json_object_iter_key(json_object_iter_at(words->numbers, text));
    return words->count++;
}

void dictionary_free(dictionary *words)
{
    json_decref(words->numbers);
    free(words->texts);
    *words = (dictionary){0};
}
