/* Saved models. The layout is in docs/formats.md. */
#include "core/limits.h"
#include "data/names_format.h"
#include "model/model.h"

#include <float.h>

static void write_fit(rf_writer *writer, const regfit_model *model)
{
    rf_write_integer(writer, model->method);
    rf_write_integer(writer, model->lambda_scale);
    rf_write_double(writer, model->lambda);
    rf_write_double(writer, model->l1_ratio);
    rf_write_double(writer, model->kkt_residual);
    rf_write_integer(writer, model->rows);
    rf_write_integer(writer, model->rank);
}

static void read_fit(rf_reader *reader, regfit_model *model)
{
    model->method = (regfit_method)rf_read_integer(reader, REGFIT_ELASTIC_NET, "method");
    model->lambda_scale =
        (regfit_lambda_scale)rf_read_integer(reader, REGFIT_SCALE_MEAN, "lambda scale");
    model->lambda = rf_read_double(reader, 0.0, INFINITY, "lambda");
    model->l1_ratio = rf_read_double(reader, 0.0, 1.0, "l1 ratio");
    model->kkt_residual = rf_read_double(reader, 0.0, DBL_MAX, "KKT residual");
    model->rows = rf_read_integer(reader, UINT64_MAX, "row count");
    model->rank = rf_read_integer(reader, RF_MAX_COLUMNS, "rank");
}

static void write_basis(rf_writer *writer, const rf_basis *basis)
{
    rf_write_integer(writer, basis->inputs);
    rf_write_integer(writer, basis->degree);
    rf_write_integer(writer, basis->interactions);
    rf_write_integer(writer, basis->scale != NULL);
    if (basis->scale) {
        rf_write_doubles(writer, basis->shift, basis->inputs);
        rf_write_doubles(writer, basis->scale, basis->inputs);
    }
}

static void read_shifts_and_scales(rf_call *call, rf_reader *reader, rf_basis *basis)
{
    if (!rf_reader_expect_words(reader, 2 * (uint64_t)basis->inputs, "input count"))
        return;
    basis->shift = RF_NEW(call, double, basis->inputs);
    basis->scale = RF_NEW(call, double, basis->inputs);
    rf_read_finite(reader, basis->shift, basis->inputs, "shifts");
    rf_read_finite(reader, basis->scale, basis->inputs, "scales");
    for (size_t j = 0; j < basis->inputs; j++) {
        int exponent = 0;
        rf_reader_expect(reader, frexp(basis->scale[j], &exponent) == 0.5, "scales");
    }
}

static regfit_status read_basis(rf_call *call, rf_reader *reader, rf_basis *basis)
{
    const size_t inputs = rf_read_integer(reader, RF_MAX_COLUMNS, "input count");
    const size_t degree = rf_read_integer(reader, RF_MAX_DEGREE, "degree");
    const bool interactions = rf_read_integer(reader, 1, "interactions flag");
    size_t features = 0;
    rf_reader_expect(reader, !rf_basis_count(NULL, inputs, degree, interactions, &features),
                     "feature count");
    rf_reader_expect_words(reader, features, "feature count");
    RF_TRY(rf_reader_status(call->ctx, reader));
    RF_TRY(rf_basis_new(call, inputs, degree, interactions, basis));
    if (rf_read_integer(reader, 1, "scale flag"))
        read_shifts_and_scales(call, reader, basis);
    return REGFIT_OK;
}

static void write_coefficients(rf_writer *writer, const regfit_model *model)
{
    rf_write_integer(writer, model->polynomial != NULL);
    rf_write_double(writer, model->intercept);
    rf_write_doubles(writer, model->coefficients, model->basis.features);
    for (size_t j = 0; model->polynomial && j <= model->basis.features; j++)
        rf_write_precise(writer, &model->polynomial[j].hi, &model->polynomial[j].lo, 1);
}

static void read_coefficients(rf_call *call, rf_reader *reader, regfit_model *model)
{
    const size_t features = model->basis.features;
    const bool has_polynomial = rf_read_integer(reader, 1, "polynomial flag");
    rf_reader_expect(reader, has_polynomial || !model->basis.scale, "polynomial flag");
    rf_reader_expect(reader, model->rank <= features, "rank");
    model->coefficients = rf_doubles(call, features);
    rf_read_finite(reader, &model->intercept, 1, "intercept");
    rf_read_finite(reader, model->coefficients, features, "coefficients");
    if (!has_polynomial
        || !rf_reader_expect_words(reader, 2 * ((uint64_t)features + 1), "polynomial"))
        return;
    model->polynomial = RF_NEW(call, rf_dd, features + 1);
    for (size_t j = 0; j <= features; j++)
        rf_read_precise(reader, &model->polynomial[j].hi, &model->polynomial[j].lo, 1,
                        "polynomial");
}

static void write_inference(rf_writer *writer, const rf_inference *inference, size_t features)
{
    rf_write_integer(writer, inference->state);
    if (inference->state != RF_INFERENCE_KEPT)
        return;
    rf_write_integer(writer, inference->has_intercept);
    rf_write_integer(writer, inference->inverse.lo != NULL);
    rf_write_double(writer, inference->weight);
    rf_write_double(writer, inference->explained);
    rf_write_double(writer, inference->residual);
    rf_write_precise(writer, inference->mean.hi, inference->mean.lo, features);
    for (size_t j = 0; j < features; j++) {
        const rf_vec row = rf_row(inference->inverse, j);
        rf_write_integer(writer, inference->is_dependent[j]);
        if (inference->is_dependent[j])
            rf_write_double(writer, inference->slack[j]);
        rf_write_precise(writer, row.hi, row.lo, features);
    }
}

static void read_inference(rf_call *call, rf_reader *reader, rf_inference *inference,
                           size_t features)
{
    inference->state =
        (rf_inference_state)rf_read_integer(reader, RF_INFERENCE_SELECTED, "inference state");
    if (inference->state != RF_INFERENCE_KEPT)
        return;
    inference->has_intercept = rf_read_integer(reader, 1, "intercept flag");
    const bool precise = rf_read_integer(reader, 1, "precision flag");
    inference->weight = rf_read_double(reader, DBL_MIN, DBL_MAX, "weight");
    inference->explained = rf_read_double(reader, 0.0, DBL_MAX, "explained sum of squares");
    inference->residual = rf_read_double(reader, 0.0, DBL_MAX, "residual sum of squares");
    rf_reader_expect(reader, features <= RF_MAX_GRAM, "feature count");
    if (!rf_reader_expect_words(reader, (uint64_t)features * features * (precise ? 2 : 1),
                                "inverse"))
        return;
    rf_inference_allocate(call, inference, features, precise);
    rf_read_precise(reader, inference->mean.hi, inference->mean.lo, features, "means");
    for (size_t j = 0; j < features; j++) {
        const rf_vec row = rf_row(inference->inverse, j);
        inference->is_dependent[j] = rf_read_integer(reader, 1, "dependence flag");
        if (inference->is_dependent[j])
            inference->slack[j] = rf_read_double(reader, 0.0, DBL_MAX, "slack");
        else
            inference->rank++;
        rf_read_precise(reader, row.hi, row.lo, features, "inverse");
        rf_reader_expect(reader, row.hi[j] > 0.0, "inverse");
    }
}

static void write_model(rf_writer *writer, const void *object)
{
    const regfit_model *model = object;
    write_fit(writer, model);
    write_basis(writer, &model->basis);
    write_coefficients(writer, model);
    write_inference(writer, &model->inference, model->basis.features);
    rf_write_names(writer, &model->input_names);
    rf_write_block(writer, model->metadata, model->metadata_size);
}

regfit_status regfit_model_save(regfit_context *ctx, const regfit_model *model,
                                const void *metadata, size_t metadata_size, void *buffer,
                                size_t capacity, size_t *size)
{
    RF_REQUIRE(ctx, model);
    if (metadata_size > 0)
        RF_REQUIRE(ctx, metadata);
    if (metadata_size > PTRDIFF_MAX / 2)
        return RF_INVALID(ctx, "metadata_size is %zu, which overflows", metadata_size);
    regfit_model saved = *model;
    if (metadata) {
        saved.metadata = (unsigned char *)metadata;
        saved.metadata_size = metadata_size;
    }
    return rf_save(ctx, RF_SAVED_MODEL, write_model, &saved, buffer, capacity, size);
}

static regfit_status load(rf_call *call, const void *buffer, size_t size, regfit_model **model)
{
    rf_reader reader;
    regfit_model built = {0};
    RF_TRY(rf_reader_open(call->ctx, RF_SAVED_MODEL, buffer, size, &reader));
    read_fit(&reader, &built);
    RF_TRY(read_basis(call, &reader, &built.basis));
    read_coefficients(call, &reader, &built);
    read_inference(call, &reader, &built.inference, built.basis.features);
    built.input_names = rf_read_names(call, &reader, built.basis.inputs);
    built.metadata = (unsigned char *)rf_read_block(&reader, &built.metadata_size, "metadata");
    RF_TRY(rf_reader_close(call->ctx, &reader));
    return rf_model_publish(call, &built, model);
}

regfit_status regfit_model_load(regfit_context *ctx, const void *buffer, size_t size,
                                regfit_model **model)
{
    RF_REQUIRE_RESULT(ctx, model);
    RF_RETURN_CALL(ctx, load(call, buffer, size, model));
}
