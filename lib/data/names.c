#include "data/names.h"

#include <string.h>

regfit_status rf_names_new(regfit_context *ctx, const char *const *strings, size_t count,
                           rf_names **names)
{
    size_t bytes = 0;
    for (size_t j = 0; j < count; j++) {
        if (!strings[j])
            return RF_INVALID(ctx, "names is NULL at column %zu", j);
        bytes += strlen(strings[j]) + 1;
    }
    rf_names *made = rf_handle_new(ctx, sizeof *made + count * sizeof(size_t) + bytes);
    RF_TRY(rf_handle_status(made));
    size_t *offsets = (size_t *)(made + 1);
    *made = (rf_names){count, 0, offsets, (char *)(offsets + count)};
    for (size_t j = 0; j < count; j++) {
        const size_t size = strlen(strings[j]) + 1;
        offsets[j] = made->bytes;
        memcpy(made->text + made->bytes, strings[j], size);
        made->bytes += size;
    }
    *names = made;
    return REGFIT_OK;
}

regfit_status rf_names_copy(regfit_context *ctx, const rf_names *names, rf_names **copy)
{
    const rf_member members[] = {RF_MEMBER(names, offsets, names->count),
                                 RF_MEMBER(names, text, names->bytes)};
    *copy = rf_handle_copy(ctx, names, sizeof *names, members, RF_COUNT(members));
    return rf_handle_status(*copy);
}

regfit_status rf_names_match(regfit_context *ctx, const rf_names *expected, const rf_names *given,
                             const char *owner)
{
    for (size_t j = 0; rf_name(expected, j) && rf_name(given, j); j++)
        if (strcmp(rf_name(expected, j), rf_name(given, j)) != 0)
            return RF_INVALID(ctx, "column %zu is named \"%.80s\", but the %s has \"%.80s\" there",
                              j, rf_name(given, j), owner, rf_name(expected, j));
    return REGFIT_OK;
}
