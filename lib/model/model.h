#ifndef RF_MODEL_MODEL_H
#define RF_MODEL_MODEL_H

#include "data/design.h"
#include "data/names.h"
#include "model/inference.h"

/* A model is built in scratch, and becomes a handle by rf_model_publish. */
struct regfit_model {
    regfit_method method;
    regfit_lambda_scale lambda_scale;
    double lambda, l1_ratio, kkt_residual;
    uint64_t rows;
    size_t rank;
    rf_basis basis;
    rf_names input_names;
    rf_names feature_names; /* only if they are not the inputs' */

    double intercept, *coefficients; /* as the caller sees them */
    /* The constant and the coefficients in the basis's own terms. Predictions use these where the
     * rounded ones would cancel, and always if the basis has a scale. Otherwise NULL. */
    rf_dd *polynomial;

    rf_inference inference;
    unsigned char *metadata;
    size_t metadata_size;
};

/* Derives the feature names, and copies everything into one block. */
regfit_status rf_model_publish(rf_call *call, const regfit_model *built, regfit_model **model);

/* Fails unless the dataset has rows, and the model's inputs for columns. */
regfit_status rf_model_check_dataset(regfit_context *ctx, const regfit_model *model,
                                     const regfit_dataset *dataset);

/* Predicts for some rows of a checked design of the model's inputs. */
regfit_status rf_model_predict(rf_call *call, const regfit_model *model, const rf_design *design,
                               rf_rows rows, double *predictions);

#endif
