#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/memory.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD, ESCAPE_SIZE = 16 };

static void squeeze_spaces(char *text, const char *spaces)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (!strchr(spaces, *in))
            *out++ = *in;
        else if (out > text && out[-1] != ' ')
            *out++ = ' ';
    }
    if (out > text && out[-1] == ' ')
        out--;
    *out = '\0';
}

char *text_normalize(const char *text, size_t size, text_form form)
{
    unsigned options = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    if (form != TEXT_COMPOSED)
        options |= UTF8PROC_COMPAT | UTF8PROC_IGNORE;
    if (form == TEXT_FOLDED)
        options |= UTF8PROC_CASEFOLD;

    utf8proc_uint8_t *mapped = NULL;
    if (memchr(text, '\0', size)
        || utf8proc_map((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)size, &mapped, options)
               < 0)
        return NULL;

    char *result = (char *)mapped;
    if (form != TEXT_COMPOSED)
        squeeze_spaces(result, form == TEXT_FOLDED ? " \t\r\n_" : " \t\r\n");
    const size_t length = strlen(result);
    if (form == TEXT_FOLDED && length > 1 && result[length - 1] == '.')
        result[length - 1] = '\0';
    return result;
}

int32_t text_next(const char **text)
{
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)*text,
                                                   (utf8proc_ssize_t)strnlen(*text, 4), &character);
    *text += size > 0 ? size : 1;
    return size > 0 ? character : REPLACEMENT_CHARACTER;
}

bool text_is_currency(int32_t character)
{
    return utf8proc_category(character) == UTF8PROC_CATEGORY_SC;
}

/* Writes the form in which a character is shown, and returns its width. */
static size_t show(int32_t character, char shown[ESCAPE_SIZE])
{
    /* XML has no way to write U+FFFE and U+FFFF. */
    if (utf8proc_category(character) == UTF8PROC_CATEGORY_CC || (character | 1) == 0xFFFF) {
        const char *name = character == '\n' ? "\\n" : character == '\t' ? "\\t" : NULL;
        return (size_t)(name ? snprintf(shown, ESCAPE_SIZE, "%s", name)
                             : snprintf(shown, ESCAPE_SIZE, "\\x%02x", (unsigned)character));
    }
    shown[utf8proc_encode_char(character, (utf8proc_uint8_t *)shown)] = '\0';
    return (size_t)utf8proc_charwidth(character);
}

void text_print(FILE *file, const char *text)
{
    char shown[ESCAPE_SIZE];
    while (*text) {
        show(text_next(&text), shown);
        fputs(shown, file);
    }
}

size_t text_width(const char *text)
{
    char shown[ESCAPE_SIZE];
    size_t width = 0;
    while (*text)
        width += show(text_next(&text), shown);
    return width;
}

char *text_shorten(const char *text, size_t width)
{
    if (text_width(text) <= width)
        return format_text("%s", text);
    char shown[ESCAPE_SIZE];
    const char *end = text;
    size_t used = 0;
    for (const char *next = text; (used += show(text_next(&next), shown)) < width;)
        end = next;
    return format_text("%.*s…", (int)(end - text), text);
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
