#ifndef RF_DATA_NAMES_H
#define RF_DATA_NAMES_H

#include "core/handle.h"

/* Strings laid end to end, each with its NUL. `text` is NULL where there are no names. */
typedef struct rf_names {
    size_t count, bytes;
    size_t *offsets;
    char *text;
} rf_names;

static inline const char *rf_name(const rf_names *names, size_t index)
{
    return names && names->text && index < names->count ? names->text + names->offsets[index]
                                                        : NULL;
}

/* Both make a handle. */
regfit_status rf_names_new(regfit_context *ctx, const char *const *strings, size_t count,
                           rf_names **names);
regfit_status rf_names_copy(regfit_context *ctx, const rf_names *names, rf_names **copy);

/* Fails if both sides have names and they differ. `owner` says whose the expected ones are. */
regfit_status rf_names_match(regfit_context *ctx, const rf_names *expected, const rf_names *given,
                             const char *owner);

#endif
