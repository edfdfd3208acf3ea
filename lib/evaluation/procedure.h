/* A whole procedure: its degree, then its features, then its l1 ratio and lambda. */
#ifndef RF_EVALUATION_PROCEDURE_H
#define RF_EVALUATION_PROCEDURE_H

#include "resampling/refits.h"

/* Either result may be NULL. */
regfit_status rf_fit_procedure(rf_call *call, const rf_procedure *procedure, rf_rows rows,
                               regfit_model *model, regfit_curve *curve);

/* Fits the procedure on each training set. */
rf_refitter rf_procedure_refitter(const rf_procedure *procedure);

#endif
