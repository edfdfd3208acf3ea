#include "core/context.h"

#include "core/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define TEXT(token) #token
#define NUMBER(macro) TEXT(macro)

const char *regfit_version(void)
{
    return NUMBER(REGFIT_VERSION_MAJOR) "." NUMBER(REGFIT_VERSION_MINOR) "." NUMBER(
        REGFIT_VERSION_PATCH);
}

const char *regfit_status_message(regfit_status status)
{
    switch (status) {
    case REGFIT_OK:
        return "success";
    case REGFIT_ERROR_INVALID:
        return "invalid argument or data";
    case REGFIT_ERROR_MEMORY:
        return "out of memory";
    case REGFIT_ERROR_LIMIT:
        return "past a stated limit";
    case REGFIT_ERROR_NUMERICAL:
        return "the promised accuracy could not be reached";
    case REGFIT_ERROR_CANCELLED:
        return "cancelled";
    case REGFIT_ERROR_UNSUPPORTED:
        return "no valid answer for this model or data";
    case REGFIT_ERROR_FORMAT:
        return "truncated, damaged or newer saved bytes";
    }
    return "unknown status";
}

void rf_explain(regfit_context *ctx, const char *format, ...)
{
    if (!ctx)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(ctx->message, sizeof ctx->message, format, arguments);
    va_end(arguments);
}

regfit_status rf_check_enum(regfit_context *ctx, const char *name, int value, int last)
{
    if (value < 0 || value > last)
        return RF_INVALID(ctx, "%s is %d, but must be from 0 to %d", name, value, last);
    return REGFIT_OK;
}

const char *rf_non_finite_name(double value)
{
    return isnan(value) ? "NaN" : "infinite";
}

regfit_status regfit_context_new(regfit_context **context)
{
    RF_REQUIRE(NULL, context);
    *context = calloc(1, sizeof **context);
    return *context ? REGFIT_OK : REGFIT_ERROR_MEMORY;
}

void regfit_context_free(regfit_context *ctx)
{
    if (ctx)
        rf_scratch_trim(ctx, 0);
    free(ctx);
}

const char *regfit_context_message(const regfit_context *ctx)
{
    return ctx ? ctx->message : "";
}

regfit_status regfit_context_set_threads(regfit_context *ctx, size_t threads)
{
    RF_REQUIRE(NULL, ctx);
    ctx->threads = threads;
    return REGFIT_OK;
}

regfit_status regfit_context_set_progress(regfit_context *ctx, regfit_progress_fn progress,
                                          void *user)
{
    RF_REQUIRE(NULL, ctx);
    ctx->progress = progress;
    ctx->progress_user = user;
    return REGFIT_OK;
}

regfit_status regfit_context_set_allocator(regfit_context *ctx, regfit_allocate_fn allocate,
                                           regfit_release_fn release, void *user)
{
    RF_REQUIRE(NULL, ctx);
    if (!allocate != !release)
        return RF_INVALID(ctx, "allocate and release must both be set or both be NULL");
    rf_scratch_trim(ctx, 0);
    ctx->allocator = (rf_allocator){allocate, release, user};
    return REGFIT_OK;
}
