/* SipHash-1-3: one round for each word of the key, and three at the end. */
#include "base/str.h"

static inline uint64_t rotate(uint64_t x, unsigned bits)
{
    return x << bits | x >> (64 - bits);
}

static inline void mix(uint64_t v[4])
{
    v[0] += v[1];
    v[2] += v[3];
    v[1] = rotate(v[1], 13) ^ v[0];
    v[3] = rotate(v[3], 16) ^ v[2];
    v[0] = rotate(v[0], 32) + v[3];
    v[2] += v[1];
    v[1] = rotate(v[1], 17) ^ v[2];
    v[3] = rotate(v[3], 21) ^ v[0];
    v[2] = rotate(v[2], 32);
}

static inline void absorb(uint64_t v[4], uint64_t word)
{
    v[3] ^= word;
    mix(v);
    v[0] ^= word;
}

uint64_t jt_hash(jt_hash_seed seed, jt_str key)
{
    uint64_t v[4] = {seed.k0 ^ 0x736F6D6570736575, seed.k1 ^ 0x646F72616E646F6D,
                     seed.k0 ^ 0x6C7967656E657261, seed.k1 ^ 0x7465646279746573};
    size_t at = 0;
    for (; key.len - at >= 8; at += 8)
        absorb(v, jt_load64(key.ptr + at));
    uint64_t last = (uint64_t)key.len << 56;
    for (unsigned shift = 0; at < key.len; shift += 8)
        last |= (uint64_t)(uint8_t)key.ptr[at++] << shift;
    absorb(v, last);
    v[2] ^= 0xFF;
    mix(v);
    mix(v);
    mix(v);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}
