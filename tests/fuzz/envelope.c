#include "envelope.h"

#include "core/checksum.h"

#include <string.h>

/* From docs/formats.md. */
enum { WORD_BYTES = 8, LENGTH_AT = 16, ENVELOPE_BYTES = 32 };

static void put_word(unsigned char *place, uint64_t word)
{
    for (int k = 0; k < WORD_BYTES; k++)
        place[k] = (unsigned char)(word >> 8 * k);
}

static void try_bytes(regfit_context *ctx, const unsigned char *bytes, size_t size)
{
    const regfit_status status = load_and_use(ctx, bytes, size);
    REQUIRE(status == REGFIT_OK || (status == REGFIT_ERROR_FORMAT && *regfit_context_message(ctx)));
}

/* Nearly every mutation breaks the checksum, so each is tried again with the envelope made right.
 */
static void try_resealed(const unsigned char *bytes, size_t size)
{
    regfit_context *ctx = NULL;
    unsigned char *sealed = malloc(size);
    REQUIRE(sealed && regfit_context_new(&ctx) == REGFIT_OK);
    memcpy(sealed, bytes, size);
    put_word(sealed + LENGTH_AT, size);
    put_word(sealed + size - WORD_BYTES, rf_checksum(sealed, size - WORD_BYTES));
    try_bytes(ctx, sealed, size);
    REQUIRE(!strstr(regfit_context_message(ctx), "checksum"));
    regfit_context_free(ctx);
    free(sealed);
}

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size);
int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size)
{
    regfit_context *ctx = NULL;
    REQUIRE(regfit_context_new(&ctx) == REGFIT_OK);
    try_bytes(ctx, bytes, size);
    regfit_context_free(ctx);
    if (size >= ENVELOPE_BYTES)
        try_resealed(bytes, size);
    return 0;
}
