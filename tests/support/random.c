#include "random.h"

#include "harness.h"

#include <math.h>

/* SplitMix64. */
uint64_t random_bits(generator *random)
{
    random->state += 0x9e3779b97f4a7c15U;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

double random_uniform(generator *random, double low, double high)
{
    return low + (high - low) * (double)(random_bits(random) >> 11U) * 0x1p-53;
}

/* Marsaglia's polar method. */
double random_normal(generator *random)
{
    for (;;) {
        const double u = random_uniform(random, -1, 1);
        const double v = random_uniform(random, -1, 1);
        const double radius = u * u + v * v;
        if (radius > 0 && radius < 1)
            return u * sqrt(-2 * log(radius) / radius);
    }
}

bool random_chance(generator *random, double probability)
{
    return random_uniform(random, 0, 1) < probability;
}

size_t random_between(generator *random, size_t low, size_t high)
{
    return low + (size_t)(random_bits(random) % (high - low + 1));
}

size_t *random_permutation(generator *random, size_t count)
{
    size_t *order = test_allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        const size_t place = random_between(random, 0, i);
        order[i] = order[place];
        order[place] = i;
    }
    return order;
}
