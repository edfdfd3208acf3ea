/* save_model diabetes.csv MODEL
 *
 * Fits a LASSO, saves it for predict.c, and prints its prediction for the first patient. */
#include "support/diabetes.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

/* The library makes the bytes and never touches a file. The first call only asks how many. */
static void save(regfit_context *ctx, const regfit_model *model, const char *path)
{
    size_t size = 0;
    CHECK(regfit_model_save(ctx, model, /* no metadata */ NULL, 0, NULL, 0, &size));
    void *bytes = malloc(size);
    expect(bytes, "there is memory for the saved model");
    CHECK(regfit_model_save(ctx, model, NULL, 0, bytes, size, &size));

    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file)) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    free(bytes);
}

int main(int argc, char **argv)
{
    expect(argc == 3, "the arguments are the paths of diabetes.csv and of the model to write");
    regfit_context *ctx = NULL;
    CHECK(regfit_context_new(&ctx));
    static diabetes table;
    regfit_dataset *data = read_diabetes(ctx, argv[1], &table);

    regfit_spec *spec = NULL;
    regfit_plan *plan = NULL;
    regfit_model *model = NULL;
    double prediction = 0;
    CHECK(regfit_spec_new(ctx, REGFIT_LASSO, &spec));
    CHECK(regfit_spec_set_standardize(ctx, spec, true));
    CHECK(regfit_plan_new_kfold(ctx, 10, /* seed */ 1, &plan));
    CHECK(regfit_fit_cv(ctx, spec, data, plan, &model, NULL));
    CHECK(regfit_model_predict_row(ctx, model, table.x, MEASURES, &prediction));
    save(ctx, model, argv[2]);
    printf("%.17g\n", prediction);

    regfit_model_free(model);
    regfit_plan_free(plan);
    regfit_spec_free(spec);
    regfit_dataset_free(data);
    regfit_context_free(ctx);
    return 0;
}
