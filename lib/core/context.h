#ifndef RF_CORE_CONTEXT_H
#define RF_CORE_CONTEXT_H

#include "regfit.h"

#include <stdbool.h>

enum { RF_MESSAGE_SIZE = 320 };

/* Both functions are NULL for malloc and free. */
typedef struct rf_allocator {
    regfit_allocate_fn allocate;
    regfit_release_fn release;
    void *user;
} rf_allocator;

struct regfit_context {
    char message[RF_MESSAGE_SIZE];
    size_t threads;
    regfit_progress_fn progress;
    void *progress_user;
    rf_allocator allocator;
    struct rf_chunk *chunks; /* all scratch memory, in use or spare */
};

/* Two statuses never leave the library. They ask for the same work to be done again, more
 * carefully: see rf_problem_escalate. */
#define RF_IMPRECISE ((regfit_status)100)
#define RF_OUT_OF_RANGE ((regfit_status)101)

#define RF_TRY(expression)                         \
    do {                                           \
        const regfit_status tried_ = (expression); \
        if (tried_ != REGFIT_OK)                   \
            return tried_;                         \
    } while (0)

/* Leaves a message in the context, if there is one. */
void rf_explain(regfit_context *ctx, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define RF_FAIL(ctx, status, ...) (rf_explain(ctx, __VA_ARGS__), status)
#define RF_INVALID(ctx, ...) RF_FAIL(ctx, REGFIT_ERROR_INVALID, __VA_ARGS__)

#define RF_REQUIRE(ctx, pointer)                         \
    do {                                                 \
        if (!(pointer))                                  \
            return RF_INVALID(ctx, #pointer " is NULL"); \
    } while (0)

/* For a result handle, which is NULL from here on unless the call succeeds. */
#define RF_REQUIRE_RESULT(ctx, result) \
    do {                               \
        RF_REQUIRE(ctx, result);       \
        *(result) = NULL;              \
    } while (0)

/* Fails unless `value` is one of an enum whose last member is `last`. */
regfit_status rf_check_enum(regfit_context *ctx, const char *name, int value, int last);

/* "NaN" or "infinite", for messages. */
const char *rf_non_finite_name(double value);

static inline size_t rf_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t rf_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Unlike fmin and fmax these are inlined, and do not hide a NaN in `b`. */
static inline double rf_smaller(double a, double b)
{
    return a < b ? a : b;
}

static inline double rf_larger(double a, double b)
{
    return a > b ? a : b;
}

#endif
