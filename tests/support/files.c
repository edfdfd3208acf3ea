#include "files.h"

#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 17 };

char *read_text(const char *path)
{
    FILE *file = fopen(path, "r");
    EXPECT(file, "cannot open %s", path);
    char *text = test_allocate(LARGEST_FILE, 1);
    const size_t size = fread(text, 1, LARGEST_FILE, file);
    (void)fclose(file);
    EXPECT(size > 0 && size < LARGEST_FILE, "%s is empty or too large", path);
    return text;
}

static size_t occurrences(const char *text, const char *end, char wanted)
{
    size_t count = 0;
    for (; text < end; text++)
        count += *text == wanted;
    return count;
}

static void read_numbers(const char *text, double *numbers, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        text += strspn(text, "[,\" \n");
        char *end = NULL;
        numbers[k] = strtod(text, &end);
        EXPECT(end != text || strncmp(text, "null", 4) == 0, "no number at %.20s", text);
        text = end;
    }
}

table read_table(const char *path)
{
    const char *text = read_text(path);
    while (*text == '#')
        text += strcspn(text, "\n") + 1;
    const char *body = text + strcspn(text, "\n");
    const table file = {
        test_format(",%.*s,", (int)(body - text), text),
        new_problem(occurrences(body + 1, body + strlen(body), '\n'),
                    occurrences(text, body, ',') + 1),
    };
    read_numbers(body, file.cells.x, file.cells.rows * file.cells.columns);
    return file;
}

double *table_column(const table *file, const char *name)
{
    const char *place = strstr(file->header, test_format(",%s,", name));
    if (!place)
        return NULL;
    const size_t column = occurrences(file->header, place, ',');
    return take_columns(&file->cells, &column, 1).x;
}

problem table_problem(const table *file, size_t first, size_t count, const char *y)
{
    size_t *columns = test_allocate(count, sizeof *columns);
    for (size_t j = 0; j < count; j++)
        columns[j] = first + j;
    problem data = take_columns(&file->cells, columns, count);
    data.y = table_column(file, y);
    EXPECT(data.y, "no column %s in %s", y, file->header);
    return data;
}

const char *json_value(const char *text, const char *key)
{
    const char *label = test_format("\"%s\": ", key);
    const char *place = strstr(text, label);
    return place ? place + strlen(label) : NULL;
}

static const char *required_value(const char *text, const char *key)
{
    const char *value = json_value(text, key);
    EXPECT(value, "no key %s", key);
    return value;
}

const char *json_string(const char *text, const char *key)
{
    const char *value = required_value(text, key) + 1;
    return test_format("%.*s", (int)strcspn(value, "\""), value);
}

bool json_is(const char *text, const char *key, const char *literal)
{
    const char *value = required_value(text, key);
    return strncmp(value + (*value == '"'), literal, strlen(literal)) == 0;
}

double *json_numbers(const char *text, const char *key, size_t *count)
{
    const char *value = required_value(text, key);
    *count = *value == '[' ? occurrences(value, value + strcspn(value, "]"), ',') + 1 : 1;
    double *numbers = test_allocate(*count, sizeof *numbers);
    read_numbers(value, numbers, *count);
    return numbers;
}

double json_number(const char *text, const char *key)
{
    size_t count = 0;
    return json_numbers(text, key, &count)[0];
}

problem diabetes(void)
{
    const table file = read_table(source_path("examples/diabetes.csv"));
    return table_problem(&file, 0, 10, "progression");
}

const double *diabetes_reference(const char *analysis, const char *quantity)
{
    size_t count = 0;
    return json_numbers(read_text(source_path("tests/support/diabetes.json")),
                        test_format("%s %s", analysis, quantity), &count);
}
