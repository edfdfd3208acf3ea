/* What the fuzzers share. envelope.c has libFuzzer's entry point, and each fuzzer defines
 * load_and_use. */
#ifndef TESTS_FUZZ_ENVELOPE_H
#define TESTS_FUZZ_ENVELOPE_H

#include <regfit.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 \
                 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

/* Returns the status of loading the bytes, having used whatever they held. */
regfit_status load_and_use(regfit_context *ctx, const unsigned char *bytes, size_t size);

#endif
