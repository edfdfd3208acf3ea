#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void die(const regfit_context *ctx)
{
    fprintf(stderr, "regfit: %s\n", regfit_context_message(ctx));
    exit(EXIT_FAILURE);
}

/* The top 53 bits of Knuth's 64-bit linear congruential generator. */
double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-52 - 1;
}

/* Marsaglia's polar method. */
double gaussian(uint64_t *state)
{
    for (;;) {
        const double u = uniform(state);
        const double v = uniform(state);
        const double square = u * u + v * v;
        if (square > 0 && square < 1)
            return u * sqrt(-2 * log(square) / square);
    }
}
