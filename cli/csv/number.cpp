#include "csv/number.h"

#include <charconv>
#include <cmath>
#include <fast_float/fast_float.h>

bool number_parse(const char *text, size_t size, char mark, double *value)
{
    const fast_float::parse_options options(fast_float::chars_format::general, mark);
    const auto result = fast_float::from_chars_advanced(text, text + size, *value, options);
    return result.ec != std::errc::invalid_argument && result.ptr == text + size
           && std::isfinite(*value);
}

size_t number_format(double value, char text[NUMBER_SIZE])
{
    char *end = std::to_chars(text, text + NUMBER_SIZE - 1, value).ptr;
    *end = '\0';
    return static_cast<size_t>(end - text);
}
