/* SplitMix64. Seeded folds are part of the interface, so nothing here may ever change. */
#ifndef RF_CORE_RANDOM_H
#define RF_CORE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct rf_random {
    uint64_t state;
} rf_random;

static inline uint64_t rf_random_next(rf_random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* One of many unrelated sequences from the same seed. */
static inline rf_random rf_random_new(uint64_t seed, uint64_t sequence)
{
    rf_random random = {seed};
    random.state = rf_random_next(&random) ^ sequence;
    random.state = rf_random_next(&random);
    return random;
}

/* From 0 to bound - 1. For bounds up to the row limit the bias is under 2^-24. */
static inline size_t rf_random_below(rf_random *random, size_t bound)
{
    return (size_t)(rf_random_next(random) % bound);
}

/* Fills `labels` with 0, 1, .., kinds - 1, 0, 1, .. in a random order. */
static inline void rf_random_deal(rf_random *random, size_t kinds, size_t count, size_t *labels)
{
    for (size_t i = 0, label = 0; i < count; i++, label = label + 1 < kinds ? label + 1 : 0) {
        const size_t other = rf_random_below(random, i + 1);
        labels[i] = label;
        labels[i] = labels[other];
        labels[other] = label;
    }
}

#endif
