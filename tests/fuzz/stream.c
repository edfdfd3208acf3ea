/* Any stream that loads must be safe to merge and fit, and must save as the bytes it came from. */
#include "envelope.h"

#include <string.h>

/* The moments may be ones that no rows could give. A fit may then fail, but not crash or hang. */
static void fit(regfit_context *ctx, const regfit_stream *stream, regfit_method method)
{
    regfit_dataset *dataset = NULL;
    regfit_spec *spec = NULL;
    regfit_model *model = NULL;
    REQUIRE(regfit_spec_new(ctx, method, &spec) == REGFIT_OK);
    (void)regfit_spec_set_automatic_grid(ctx, spec, 3, 0.1);
    (void)regfit_dataset_new_stream(ctx, stream, &dataset);
    (void)regfit_fit_cv(ctx, spec, dataset, NULL, &model, NULL);
    regfit_model_free(model);
    regfit_spec_free(spec);
    regfit_dataset_free(dataset);
}

regfit_status load_and_use(regfit_context *ctx, const unsigned char *bytes, size_t size)
{
    regfit_stream *stream = NULL, *twin = NULL;
    const regfit_status status = regfit_stream_load(ctx, bytes, size, &stream);
    REQUIRE((status == REGFIT_OK) == (stream != NULL));
    if (!stream)
        return status;

    unsigned char *saved = malloc(size);
    size_t saved_size = 0;
    REQUIRE(saved && !regfit_stream_save(ctx, stream, saved, size, &saved_size));
    REQUIRE(saved_size == size && memcmp(saved, bytes, size) == 0);
    free(saved);

    /* One method for each input keeps the run fast. The checksum's last byte is a fair die. */
    fit(ctx, stream, (regfit_method)(bytes[size - 1] % (REGFIT_ELASTIC_NET + 1)));
    REQUIRE(regfit_stream_load(ctx, bytes, size, &twin) == REGFIT_OK);
    (void)regfit_stream_merge(ctx, stream, twin);
    regfit_stream_free(twin);
    regfit_stream_free(stream);
    return status;
}
