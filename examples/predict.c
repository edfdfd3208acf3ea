/* predict MODEL VALUE...
 *
 * Loads a model that was saved by a C program, the regfit command or Python, and predicts from one
 * value for each of its inputs. */
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

static regfit_model *load(regfit_context *ctx, const char *path)
{
    FILE *file = fopen(path, "rb");
    const long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size < 0 || fseek(file, 0, SEEK_SET)) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    void *bytes = malloc((size_t)size);
    expect(bytes, "there is memory for the saved model");
    const size_t size_read = fread(bytes, 1, (size_t)size, file);
    fclose(file);

    /* Truncated or damaged bytes are refused here. The model does not need them afterwards. */
    regfit_model *model = NULL;
    CHECK(regfit_model_load(ctx, bytes, size_read, &model));
    free(bytes);
    return model;
}

static double parse_number(const char *text)
{
    char *end = NULL;
    const double value = strtod(text, &end);
    if (end == text || *end) {
        fprintf(stderr, "\"%s\" is not a number\n", text);
        exit(EXIT_FAILURE);
    }
    return value;
}

int main(int argc, char **argv)
{
    expect(argc > 2, "the arguments are a saved model and a value for each of its inputs");
    regfit_context *ctx = NULL;
    CHECK(regfit_context_new(&ctx));
    regfit_model *model = load(ctx, argv[1]);

    const size_t count = (size_t)argc - 2;
    double *inputs = calloc(count, sizeof *inputs);
    expect(inputs, "there is memory for the inputs");
    for (size_t j = 0; j < count; j++)
        inputs[j] = parse_number(argv[j + 2]);

    /* This call allocates nothing, so it can sit in a control loop. */
    double prediction = 0;
    CHECK(regfit_model_predict_row(ctx, model, inputs, count, &prediction));
    printf("%.17g\n", prediction);

    free(inputs);
    regfit_model_free(model);
    regfit_context_free(ctx);
    return 0;
}
