/* From a spec to a problem, and from its solution to a model. */
#ifndef RF_MODEL_FIT_H
#define RF_MODEL_FIT_H

#include "model/model.h"
#include "model/spec.h"
#include "solvers/grid.h"

/* Checks the spec against the dataset, and the dataset, whose inputs the design then holds. */
regfit_status rf_prepare(rf_call *call, const regfit_spec *spec, const regfit_dataset *dataset,
                         rf_design *inputs);

/* The spec's problem at its highest degree. */
regfit_status rf_spec_problem(rf_call *call, const regfit_spec *spec, const rf_design *inputs,
                              rf_rows rows, rf_problem *problem);

/* Every lambda that the spec asks for: its grid, or the one that it fixes or implies. */
regfit_status rf_spec_lambdas(rf_call *call, const regfit_spec *spec, rf_problem *problem,
                              rf_lambdas *lambdas);

/* A lambda of the problem, on the scale that the spec reports. */
double rf_reported_lambda(const regfit_spec *spec, double lambda, double weight);

/* Writes the intercept and then a coefficient for each feature of the basis, for fit k: in the
 * basis's terms, and in the caller's. */
regfit_status rf_fit_coefficients(regfit_context *ctx, const rf_design *design, const rf_fits *fits,
                                  size_t k, rf_dd *in_basis, rf_dd *raw);

/* Fits one lambda. The model is in scratch, and may outlive the problem. */
regfit_status rf_fit_model(rf_call *call, const regfit_spec *spec, rf_problem *problem,
                           double lambda, regfit_model *model);

#endif
