/* Saved bytes, which last until the test is over. */
#ifndef TESTS_FORMATS_SAVED_H
#define TESTS_FORMATS_SAVED_H

#include "support/calls.h"

typedef struct saved {
    unsigned char *bytes;
    size_t size;
} saved;

/* The committed files. None may ever change: a new version gets new ones. */
enum { PLAIN, NAMED, POLYNOMIAL, INFERENCE, MODEL_FILES, STREAM = MODEL_FILES, SAVED_FILES };
saved saved_file(int which);

/* In a block of exactly this size, so that a sanitizer sees any read past it. */
saved resized(saved from, size_t size);

saved save_model(const regfit_model *model, const void *metadata, size_t metadata_size);
saved save_stream(const regfit_stream *stream);
regfit_model *load_model(saved from);
regfit_stream *load_stream(saved from);

void expect_same_bytes(saved actual, saved expected);

#endif
