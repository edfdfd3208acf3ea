#include "csv/notation.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "csv/number.h"

enum {
    LONGEST_NUMBER = 96,
    GROUP = 3,
    FULL_WIDTH_FIRST = 0xFF01,
    FULL_WIDTH_LAST = 0xFF5E,
};

/* NUL for a character that no number holds. */
static char plain_character(int32_t character)
{
    if (character >= FULL_WIDTH_FIRST && character <= FULL_WIDTH_LAST)
        return (char)(character - FULL_WIDTH_FIRST + '!');
    switch (character) {
    case 0x2212: /* minus sign */
    case 0x2013: /* en dash */
        return '-';
    case 0x00A0: /* no-break space */
    case 0x2009: /* thin space */
    case 0x202F: /* narrow no-break space */
        return ' ';
    case 0x2019: /* apostrophe */
        return '\'';
    default:
        return (char)(character < 0x80 ? character : 0);
    }
}

static bool copy_as_ascii(cell text, char plain[LONGEST_NUMBER])
{
    memcpy(plain, text.text, text.size);
    plain[text.size] = '\0';
    char *out = plain;
    for (const char *in = plain; in < plain + text.size;) {
        const char character = plain_character(text_next(&in));
        if (!character)
            return false;
        *out++ = character;
    }
    *out = '\0';
    return true;
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

/* Only groups of exactly three digits count, so that "1,5" never reads as 15. */
static void remove_thousands_marks(char *digits, char mark)
{
    const size_t leading = count_digits(digits);
    char *at = digits + leading;
    const char separator = *at;
    if (leading == 0 || leading > GROUP || *digits == '0' || separator == mark || !separator
        || !strchr(",. '", separator))
        return;
    while (*at == separator && count_digits(at + 1) == GROUP) {
        memmove(at, at + 1, strlen(at));
        at += GROUP;
    }
}

static bool may_start_number(char c)
{
    return isdigit((unsigned char)c) || c == '-' || c == '+' || (unsigned char)c >= 0x80;
}

bool cell_number(cell text, char mark, double *value)
{
    if (number_parse(text.text, text.size, mark, value))
        return true;
    char plain[LONGEST_NUMBER];
    if (text.size == 0 || text.size >= sizeof plain || !may_start_number(text.text[0])
        || !copy_as_ascii(text, plain))
        return false;
    char *number = plain + (plain[0] == '+' && plain[1] != '-');
    remove_thousands_marks(number + (*number == '-'), mark);
    return number_parse(number, strlen(number), mark, value);
}

bool cell_is_number_with_either_mark(cell text)
{
    double value = 0;
    return cell_number(text, '.', &value) || cell_number(text, ',', &value);
}

const char *unit_after_number(const char *text)
{
    while (*text && !isdigit((unsigned char)*text)) {
        const int32_t character = text_next(&text);
        const char plain = plain_character(character);
        if (!text_is_currency(character) && !(plain && strchr("(+- '", plain)))
            return NULL;
    }
    const char *end = text;
    for (const char *at = text; *at; at++)
        if (isdigit((unsigned char)*at))
            end = at + 1;
    if (!cell_is_number_with_either_mark((cell){text, (size_t)(end - text)}))
        return NULL;
    return end + strspn(end, ")- ");
}
