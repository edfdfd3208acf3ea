#include "plot/axis.h"

#include <math.h>

enum { WANTED_TICKS = 8, FEWEST_DIGITS = 6 };

static const double MARGIN = 0.04;

/* A narrower range, relative to its values, is rounding error and is drawn as one value. */
static const double NARROWEST = 1e-12;

axis axis_empty(void)
{
    return (axis){.low = INFINITY, .high = -INFINITY, .digits = FEWEST_DIGITS};
}

void axis_include(axis *range, double value)
{
    if (!isfinite(value))
        return;
    range->low = fmin(range->low, value);
    range->high = fmax(range->high, value);
}

static void add_tick(axis *range, double value)
{
    if (value >= range->low && value <= range->high && range->tick_count < MOST_TICKS)
        range->ticks[range->tick_count++] = value + 0.0;
}

static void place_even_ticks(axis *range)
{
    const double rough = range->high / WANTED_TICKS - range->low / WANTED_TICKS;
    const double power = pow(10, floor(log10(rough)));
    const double multiple = rough <= power       ? 1
                            : rough <= 2 * power ? 2
                            : rough <= 5 * power ? 5
                                                 : 10;
    const double step = range->whole ? fmax(1, power * multiple) : power * multiple;
    for (int i = 0; i <= WANTED_TICKS; i++)
        add_tick(range, (ceil(range->low / step) + i) * step);
    const double largest = fmax(fabs(range->low), fabs(range->high));
    range->digits = (int)fmin(fmax(FEWEST_DIGITS, ceil(log10(largest / step)) + 1), 17);
}

static void place_decade_ticks(axis *range)
{
    const int first = (int)floor(log10(range->low));
    const int last = (int)floor(log10(range->high));
    const int stride = 1 + (last - first) / (WANTED_TICKS + 2);
    for (int exponent = first; exponent <= last; exponent++) {
        if (exponent % stride == 0)
            add_tick(range, pow(10, exponent));
        if (last - first < 3) {
            add_tick(range, 2 * pow(10, exponent));
            add_tick(range, 5 * pow(10, exponent));
        }
    }
}

void axis_finish(axis *range)
{
    if (range->low > range->high)
        range->low = range->high = 0;
    range->logarithmic = range->logarithmic && range->low > 0 && range->high > 5 * range->low;
    if (range->logarithmic) {
        const double factor = exp(MARGIN * (log(range->high) - log(range->low)));
        axis_include(range, fmax(range->low / factor, nextafter(0, 1)));
        axis_include(range, range->high * factor);
        place_decade_ticks(range);
        return;
    }
    double margin = MARGIN * range->high - MARGIN * range->low;
    if (margin <= NARROWEST * fabs(range->high))
        margin = range->high == 0 ? 1 : fabs(range->high) / 10;
    axis_include(range, range->low - margin);
    axis_include(range, range->high + margin);
    place_even_ticks(range);
}

double axis_fraction(const axis *range, double value)
{
    const double fraction =
        range->logarithmic ? (log(value) - log(range->low)) / (log(range->high) - log(range->low))
                           : (value - range->low) / (range->high - range->low);
    return fmin(fmax(fraction, 0), 1);
}
