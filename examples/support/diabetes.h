/* The diabetes data of Efron, Hastie, Johnstone and Tibshirani; see ../README.md. */
#ifndef EXAMPLES_DIABETES_H
#define EXAMPLES_DIABETES_H

#include <regfit.h>

enum { PATIENTS = 442, MEASURES = 10 };

extern const char *const MEASURE_NAMES[MEASURES];

typedef struct diabetes {
    double x[PATIENTS * MEASURES]; /* one patient after another */
    double y[PATIENTS];
} diabetes;

/* Reads diabetes.csv into `table`, or exits. The dataset that is returned borrows the table. */
regfit_dataset *read_diabetes(regfit_context *ctx, const char *path, diabetes *table);

#endif
