/* The library against the oracle. */
#ifndef TESTS_VERDICT_H
#define TESTS_VERDICT_H

#include "compare.h"

/* These put a trial to the library and to the oracle, and compare everything. They return false,
 * having tested nothing, if it has no one right answer. */
bool check_fit(const trial *question);
bool check_cv_error(oracle judge, const trial *question);
bool check_fit_cv(oracle judge, const trial *question);

/* Draws trials from the seed until one has an answer to check. */
void check_seed(int seed, bool (*attempt)(generator *random, int seed));

#define SEEDED_TEST(name, attempt) \
    START_TEST(name)               \
    {                              \
        check_seed(_i, attempt);   \
    }                              \
    END_TEST

#endif
