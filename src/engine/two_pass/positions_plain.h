/* Positions by taking a block's bits one at a time. */
#ifndef JT_ENGINE_TWO_PASS_POSITIONS_PLAIN_H
#define JT_ENGINE_TWO_PASS_POSITIONS_PLAIN_H

#include "simd/simd.h"

/* Volatile, or the compiler gathers the entries in a register first, which is slower. */
JT_ALWAYS_INLINE uint64_t write_four(volatile uint16_t *out, uint64_t bits, size_t base)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        out[i] = (uint16_t)(base + lowest_bit(bits));
        bits &= bits - 1;
    }
    return bits;
}

/* Writing eight entries for a block, needed or not, is cheaper than a branch for each. */
JT_ALWAYS_INLINE uint16_t *write_bit_by_bit(uint16_t *out, const uint64_t *masks, size_t blocks,
                                            size_t base)
{
    for (const uint64_t *mask = masks; mask < masks + blocks; mask++, base += 64) {
        uint64_t bits = *mask;
        if (!bits)
            continue;
        uint16_t *const end = out + (unsigned)__builtin_popcountll(bits);
        bits = write_four(out + 4, write_four(out, bits, base), base);
        for (out += 8; jt_unlikely(out < end); out += 4)
            bits = write_four(out, bits, base);
        out = end;
    }
    return out;
}

#endif
