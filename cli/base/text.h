/* Users' text: comparing it as a person would, and showing it without letting it act. */
#ifndef CLI_BASE_TEXT_H
#define CLI_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef enum text_form {
    TEXT_COMPOSED, /* as it looks: accents are joined to their letters */
    TEXT_PLAIN,    /* also no full-width forms, invisible characters or runs of spaces */
    TEXT_FOLDED    /* also lower case, with a space for an underscore, and no final period */
} text_form;

/* A new string, or NULL if the text is not UTF-8. */
char *text_normalize(const char *text, size_t size, text_form form);

/* Reads one character and steps past it. A byte that is not UTF-8 reads as U+FFFD. */
int32_t text_next(const char **text);

bool text_is_currency(int32_t character);

/* Prints with control characters as escapes such as \n. */
void text_print(FILE *file, const char *text);

/* The terminal columns that text_print takes. */
size_t text_width(const char *text);

/* A new string of at most `width` columns, which ends in an ellipsis if it was cut. */
char *text_shorten(const char *text, size_t width);

/* The ending of a regular plural. */
const char *plural(size_t count);

#endif
