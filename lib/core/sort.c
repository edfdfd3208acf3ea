#include "core/sort.h"

#include <stdlib.h>

static int descending(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left < right) - (left > right);
}

void rf_sort_descending(double *values, size_t count)
{
    qsort(values, count, sizeof *values, descending);
}
