/* A whole procedure: its degree, then its features, then its l1 ratio and lambda. */
#ifndef RF_EVALUATION_PROCEDURE_H
#define RF_EVALUATION_PROCEDURE_H

#include "resampling/refits.h"

/* Fits the procedure on each training set. */
rf_refitter rf_procedure_refitter(const rf_procedure *procedure);

#endif
