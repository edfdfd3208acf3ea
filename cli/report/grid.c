#include "report/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { GUTTER = 2 };

void grid_take(grid *table, char *text)
{
    table->cells = reserve(table->cells, &table->capacity, table->count + 1, sizeof text);
    table->cells[table->count++] = text;
}

void grid_add(grid *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    grid_take(table, format_list(format, arguments));
    va_end(arguments);
}

void grid_add_number(grid *table, double number, int digits)
{
    if (isnan(number))
        grid_add(table, "%s", "");
    else
        grid_add(table, "%.*g", digits, number);
}

/* Spaces are held back until text follows them, so that no line ends in any. */
static void print_row(const grid *table, char *const *cells, const size_t *widths)
{
    size_t spaces = 0;
    for (size_t i = 0; table->alignments[i]; i++) {
        const size_t padding = widths[i] - text_width(cells[i]);
        const bool right = table->alignments[i] == 'r';
        spaces += GUTTER + (right ? padding : 0);
        if (*cells[i]) {
            printf("%*s", (int)spaces, "");
            text_print(stdout, cells[i]);
            spaces = 0;
        }
        spaces += right ? 0 : padding;
    }
    putchar('\n');
}

void grid_print(grid *table)
{
    const size_t columns = strlen(table->alignments);
    size_t *widths = allocate(columns, sizeof *widths);
    for (size_t i = 0; i < table->count; i++) {
        const size_t width = text_width(table->cells[i]);
        if (width > widths[i % columns])
            widths[i % columns] = width;
    }
    if (table->count > 0)
        putchar('\n');
    for (size_t i = 0; i < table->count; i += columns)
        print_row(table, table->cells + i, widths);
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i]);
    free(table->cells);
    free(widths);
}
