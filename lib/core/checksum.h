#ifndef RF_CORE_CHECKSUM_H
#define RF_CORE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* XXH64 with seed 0. */
uint64_t rf_checksum(const unsigned char *bytes, size_t size);

/* Compilers make this one load. */
static inline uint64_t rf_little_endian_word(const unsigned char *b)
{
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24
           | (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48
           | (uint64_t)b[7] << 56;
}

#endif
