#include "moments.h"

#include <math.h>

moments moments_of(const double *values, size_t step, const problem *data, bool centred)
{
    size_t first = 0;
    while (first + 1 < data->rows && weight_of(data, first) == 0)
        first++;
    const long double origin = centred ? values[first * step] : 0;
    long double weight = 0;
    long double offset = 0;
    for (size_t i = 0; i < data->rows; i++) {
        weight += weight_of(data, i);
        offset += weight_of(data, i) * (values[i * step] - origin);
    }
    offset = centred ? offset / weight : 0;
    long double squares = 0;
    for (size_t i = 0; i < data->rows; i++) {
        const long double deviation = values[i * step] - origin - offset;
        squares += weight_of(data, i) * deviation * deviation;
    }
    moments result = {origin + offset, sqrtl(squares / weight), 1};
    if (result.spread > 0 || result.mean != 0)
        result.size = result.spread > 0 ? result.spread : fabsl(result.mean);
    return result;
}
