/* Yann Collet's XXH64. It needs no table and no special instruction, and keeps up with memory. */
#include "core/checksum.h"

#define PRIME_1 UINT64_C(0x9e3779b185ebca87)
#define PRIME_2 UINT64_C(0xc2b2ae3d27d4eb4f)
#define PRIME_3 UINT64_C(0x165667b19e3779f9)
#define PRIME_4 UINT64_C(0x85ebca77c2b2ae63)
#define PRIME_5 UINT64_C(0x27d4eb2f165667c5)

enum { LANES = 4, STRIPE = 8 * LANES };

static uint64_t rotate(uint64_t bits, int by)
{
    return bits << by | bits >> (64 - by);
}

static uint64_t mix(uint64_t lane, uint64_t word)
{
    return rotate(lane + word * PRIME_2, 31) * PRIME_1;
}

static uint64_t hash_stripes(const unsigned char *bytes, size_t stripes)
{
    uint64_t lanes[LANES] = {PRIME_1 + PRIME_2, PRIME_2, 0, -PRIME_1};
    for (size_t s = 0; s < stripes; s++)
        for (size_t k = 0; k < LANES; k++)
            lanes[k] = mix(lanes[k], rf_little_endian_word(bytes + s * STRIPE + 8 * k));
    uint64_t hash =
        rotate(lanes[0], 1) + rotate(lanes[1], 7) + rotate(lanes[2], 12) + rotate(lanes[3], 18);
    for (size_t k = 0; k < LANES; k++)
        hash = (hash ^ mix(0, lanes[k])) * PRIME_1 + PRIME_4;
    return hash;
}

uint64_t rf_checksum(const unsigned char *bytes, size_t size)
{
    uint64_t hash = (size < STRIPE ? PRIME_5 : hash_stripes(bytes, size / STRIPE)) + size;
    size_t at = size - size % STRIPE;
    for (; at + 8 <= size; at += 8)
        hash = rotate(hash ^ mix(0, rf_little_endian_word(bytes + at)), 27) * PRIME_1 + PRIME_4;
    if (at + 4 <= size) {
        uint64_t half = 0;
        for (int shift = 0; shift < 32; shift += 8)
            half |= (uint64_t)bytes[at++] << shift;
        hash = rotate(hash ^ half * PRIME_1, 23) * PRIME_2 + PRIME_3;
    }
    for (; at < size; at++)
        hash = rotate(hash ^ bytes[at] * PRIME_5, 11) * PRIME_1;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}
