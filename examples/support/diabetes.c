#include "diabetes.h"

#include "support.h"

#include <stdio.h>
#include <stdlib.h>

const char *const MEASURE_NAMES[MEASURES] = {"age", "sex", "bmi", "bp", "s1",
                                             "s2",  "s3",  "s4",  "s5", "s6"};

static double read_number(char **cursor)
{
    const char *start = *cursor;
    const double value = strtod(start, cursor);
    expect(*cursor != start, "each row of the diabetes data has 11 numbers");
    *cursor += **cursor == ',';
    return value;
}

regfit_dataset *read_diabetes(regfit_context *ctx, const char *path, diabetes *table)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    char line[256];
    expect(fgets(line, sizeof line, file), "the diabetes data have a header");
    for (size_t i = 0; i < PATIENTS; i++) {
        expect(fgets(line, sizeof line, file), "the diabetes data have 442 rows");
        char *cursor = line;
        for (size_t j = 0; j < MEASURES; j++)
            table->x[i * MEASURES + j] = read_number(&cursor);
        table->y[i] = read_number(&cursor);
    }
    fclose(file);

    regfit_dataset *data = NULL;
    CHECK(regfit_dataset_new(ctx, PATIENTS, MEASURES, table->x, MEASURES, 1, table->y, &data));
    CHECK(regfit_dataset_set_names(ctx, data, MEASURE_NAMES));
    return data;
}
