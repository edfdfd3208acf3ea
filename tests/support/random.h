/* Seeded random numbers for tests, apart from the library's own. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Any value is a good seed: generator random = {seed}. */
typedef struct generator {
    uint64_t state;
} generator;

uint64_t random_bits(generator *random);
double random_uniform(generator *random, double low, double high);
double random_normal(generator *random);
bool random_chance(generator *random, double probability);

/* Both ends are included. */
size_t random_between(generator *random, size_t low, size_t high);

/* 0 to count - 1 in a random order. The array lasts until the test is over. */
size_t *random_permutation(generator *random, size_t count);

#endif
