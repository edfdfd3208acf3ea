/* What the examples share so that each can keep to its point. None of it is part of libregfit. */
#ifndef EXAMPLES_SUPPORT_H
#define EXAMPLES_SUPPORT_H

#include <regfit.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* If a call fails, prints the message in the `ctx` that is in scope, and exits. */
#define CHECK(call) ((call) == REGFIT_OK ? (void)0 : die(ctx))
_Noreturn void die(const regfit_context *ctx);

/* Exits, and says so, unless the claim that an example makes holds. */
static inline void expect(bool holds, const char *claim)
{
    if (holds)
        return;
    fprintf(stderr, "expected that %s\n", claim);
    exit(EXIT_FAILURE);
}

/* Random numbers that are the same on every run: uniform on [-1, 1), and standard normal. */
double uniform(uint64_t *state);
double gaussian(uint64_t *state);

#endif
