/* Choosing lambda and the l1 ratio. */
#ifndef RF_RESAMPLING_TUNING_H
#define RF_RESAMPLING_TUNING_H

#include "model/fit.h"
#include "resampling/cross_validation.h"

/* What stays the same while a procedure is fitted on one set of rows after another. */
typedef struct rf_procedure {
    const regfit_spec *spec;
    const rf_design *inputs;
    const regfit_plan *plan; /* the call's */
    /* For Cp, where searches are to be compared: the first one sets it, from 0. Otherwise NULL. */
    double *noise_variance;
} rf_procedure;

/* Makes the spec's choices of lambda and l1 ratio for a problem, and fits it. Either result may be
 * NULL. With nothing to choose the curve is the fit's error, which is computed only if wanted. */
regfit_status rf_tune(rf_call *call, const rf_procedure *procedure, rf_problem *problem,
                      regfit_model *model, regfit_curve *curve);

/* Puts curves side by side along an outer axis, each at its best point, and chooses one. */
regfit_curve rf_outer_curve(rf_call *call, regfit_axis axis, regfit_rule rule, regfit_curve *inner,
                            const double *positions, size_t count);

#endif
