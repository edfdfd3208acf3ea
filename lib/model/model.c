#include "model/model.h"

#include "core/limits.h"

#include <stdio.h>

/* "^100*" and the final NUL. */
enum { LONGEST_SUFFIX = 6 };

static size_t name_size(const rf_names *names, size_t index)
{
    return (index + 1 < names->count ? names->offsets[index + 1] : names->bytes)
           - names->offsets[index];
}

/* Writes a name like "age^2*dose", and returns its size. Without `text`, returns enough room. */
static size_t write_name(const regfit_model *model, size_t feature, char *text)
{
    size_t factors[RF_MAX_DEGREE], count = 0, size = 0;
    for (size_t f = feature; f != RF_ROOT; f = rf_basis_monomial(&model->basis, f).parent)
        factors[count++] = rf_basis_monomial(&model->basis, f).input;
    while (count > 0) {
        const size_t input = factors[count - 1];
        const char *name = rf_name(&model->input_names, input);
        const size_t room = name_size(&model->input_names, input) + LONGEST_SUFFIX;
        int power = 0;
        for (; count > 0 && factors[count - 1] == input; count--)
            power++;
        if (!text)
            size += room;
        else if (power > 1)
            size += (size_t)snprintf(text + size, room, "%s^%d%s", name, power, count ? "*" : "");
        else
            size += (size_t)snprintf(text + size, room, "%s%s", name, count ? "*" : "");
    }
    return size + 1;
}

static regfit_status name_features(rf_call *call, regfit_model *model)
{
    const size_t features = model->basis.features;
    size_t room = 0;
    for (size_t j = 0; j < features && room <= RF_MAX_NAME_BYTES; j++)
        room += write_name(model, j, NULL);
    if (room > RF_MAX_NAME_BYTES)
        return RF_FAIL(call->ctx, REGFIT_ERROR_LIMIT,
                       "the names of the features are past the limit of %d bytes",
                       RF_MAX_NAME_BYTES);
    rf_names names = {features, 0, RF_NEW(call, size_t, features), RF_NEW(call, char, room)};
    for (size_t j = 0; j < features; j++) {
        names.offsets[j] = names.bytes;
        names.bytes += write_name(model, j, names.text + names.bytes);
    }
    model->feature_names = names;
    return REGFIT_OK;
}

regfit_status rf_model_publish(rf_call *call, const regfit_model *built, regfit_model **model)
{
    regfit_model named = *built;
    const regfit_model *m = &named;
    named.feature_names = (rf_names){0};
    if (built->basis.degree > 1 && built->input_names.text)
        RF_TRY(name_features(call, &named));
    const rf_member members[] = {RF_MEMBER(m, basis.monomials, m->basis.features),
                                 RF_MEMBER(m, basis.shift, m->basis.inputs),
                                 RF_MEMBER(m, basis.scale, m->basis.inputs),
                                 RF_MEMBER(m, input_names.offsets, m->input_names.count),
                                 RF_MEMBER(m, input_names.text, m->input_names.bytes),
                                 RF_MEMBER(m, feature_names.offsets, m->feature_names.count),
                                 RF_MEMBER(m, feature_names.text, m->feature_names.bytes),
                                 RF_MEMBER(m, coefficients, m->basis.features),
                                 RF_MEMBER(m, polynomial, m->basis.features + 1),
                                 RF_MEMBER(m, metadata, m->metadata_size),
                                 RF_INFERENCE_MEMBERS(m)};
    *model = rf_handle_copy(call->ctx, m, sizeof *m, members, RF_COUNT(members));
    return rf_handle_status(*model);
}

void regfit_model_free(regfit_model *model)
{
    rf_handle_free(model);
}

regfit_method regfit_model_method(const regfit_model *model)
{
    return model ? model->method : REGFIT_OLS;
}

double regfit_model_lambda(const regfit_model *model)
{
    return model ? model->lambda : NAN;
}

regfit_lambda_scale regfit_model_lambda_scale(const regfit_model *model)
{
    return model ? model->lambda_scale : REGFIT_SCALE_SUM;
}

double regfit_model_l1_ratio(const regfit_model *model)
{
    return model ? model->l1_ratio : NAN;
}

size_t regfit_model_degree(const regfit_model *model)
{
    return model ? model->basis.degree : 0;
}

uint64_t regfit_model_row_count(const regfit_model *model)
{
    return model ? model->rows : 0;
}

size_t regfit_model_input_count(const regfit_model *model)
{
    return model ? model->basis.inputs : 0;
}

size_t regfit_model_feature_count(const regfit_model *model)
{
    return model ? model->basis.features : 0;
}

double regfit_model_intercept(const regfit_model *model)
{
    return model ? model->intercept : NAN;
}

const double *regfit_model_coefficients(const regfit_model *model)
{
    return model ? model->coefficients : NULL;
}

size_t regfit_model_rank(const regfit_model *model)
{
    return model ? model->rank : 0;
}

double regfit_model_kkt_residual(const regfit_model *model)
{
    return model ? model->kkt_residual : NAN;
}

const void *regfit_model_metadata(const regfit_model *model)
{
    return model ? model->metadata : NULL;
}

size_t regfit_model_metadata_size(const regfit_model *model)
{
    return model ? model->metadata_size : 0;
}

const char *regfit_model_input_name(const regfit_model *model, size_t input)
{
    return model ? rf_name(&model->input_names, input) : NULL;
}

const char *regfit_model_feature_name(const regfit_model *model, size_t feature)
{
    return model && feature < model->basis.features ? rf_name(
               model->basis.degree > 1 ? &model->feature_names : &model->input_names, feature)
                                                    : NULL;
}

size_t regfit_model_exponent(const regfit_model *model, size_t feature, size_t input)
{
    return model && feature < model->basis.features
               ? rf_basis_exponent(&model->basis, feature, input)
               : 0;
}
