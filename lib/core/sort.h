#ifndef RF_CORE_SORT_H
#define RF_CORE_SORT_H

#include <stddef.h>

/* None of the values may be NaN. */
void rf_sort_descending(double *values, size_t count);

#endif
