/* Any model that loads must be safe to use, and must save as the bytes that it came from. */
#include "envelope.h"

#include <string.h>

/* A model of degree 0 can claim any number of inputs in a few bytes. */
enum { MOST_USED = 256 };

static void read_names(const regfit_model *model, size_t size)
{
    for (size_t j = 0; j < regfit_model_input_count(model); j++) {
        const char *name = regfit_model_input_name(model, j);
        REQUIRE(!name || strlen(name) < size);
    }
    for (size_t j = 0; j < regfit_model_feature_count(model); j++) {
        const char *name = regfit_model_feature_name(model, j);
        REQUIRE(!name || strlen(name) < (regfit_model_degree(model) + 1) * size);
        REQUIRE(regfit_model_exponent(model, j, 0) <= regfit_model_degree(model));
    }
}

/* These may refuse a model, as long as they do it with a status. */
static void predict_and_infer(regfit_context *ctx, const regfit_model *model)
{
    static double first[(MOST_USED + 1) * (MOST_USED + 1)], second[MOST_USED + 1];
    const size_t inputs = regfit_model_input_count(model);
    double row[MOST_USED];
    for (size_t j = 0; j < inputs; j++)
        row[j] = 0.5 + (double)j;
    regfit_dataset *dataset = NULL;
    (void)regfit_dataset_new(ctx, 1, inputs, row, 0, 1, row, &dataset);

    (void)regfit_model_predict_row(ctx, model, row, inputs, first);
    (void)regfit_model_predict(ctx, model, dataset, first);
    (void)regfit_model_coefficient_tests(ctx, model, first, NULL, second);
    (void)regfit_model_coefficient_intervals(ctx, model, 0.95, first, second);
    (void)regfit_model_covariance(ctx, model, first);
    (void)regfit_model_goodness_of_fit(ctx, model, first, first + 1, first + 2, first + 3);
    (void)regfit_model_leverage(ctx, model, dataset, first);
    (void)regfit_model_predict_intervals(ctx, model, dataset, REGFIT_INTERVAL_PREDICTION, 0.95,
                                         first, second);
    regfit_dataset_free(dataset);
}

regfit_status load_and_use(regfit_context *ctx, const unsigned char *bytes, size_t size)
{
    regfit_model *model = NULL;
    const regfit_status status = regfit_model_load(ctx, bytes, size, &model);
    REQUIRE((status == REGFIT_OK) == (model != NULL));
    if (!model)
        return status;

    unsigned char *saved = malloc(size);
    size_t saved_size = 0;
    REQUIRE(saved && !regfit_model_save(ctx, model, NULL, 0, saved, size, &saved_size));
    REQUIRE(saved_size == size && memcmp(saved, bytes, size) == 0);
    free(saved);

    if (regfit_model_input_count(model) <= MOST_USED
        && regfit_model_feature_count(model) <= MOST_USED) {
        read_names(model, size);
        predict_and_infer(ctx, model);
    }
    regfit_model_free(model);
    return status;
}
