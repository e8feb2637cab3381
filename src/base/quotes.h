/*
 * The arithmetic that finds the strings in 64 bytes, from a bit for each backslash and quote.
 * In the rows below the first byte is on the left.
 */
#ifndef JT_BASE_QUOTES_H
#define JT_BASE_QUOTES_H

#include "base/compiler.h"

/*
 * The bytes that a backslash escapes. In a run of backslashes every other one escapes, from the
 * first. Adding a run's first bit to it clears the run, which picks out those that start even:
 *
 *     text        \\\"x\\"
 *     runs        111..11.
 *     even_runs   111.....
 *     escaping    1.1..1..
 *
 * `carry` is 1 if the block's first byte is escaped, and is updated for the next block. `runs` has
 * the block's backslashes but for such a first byte.
 */
JT_ALWAYS_INLINE uint64_t jt_find_escaped(uint64_t runs, uint64_t *carry)
{
    const uint64_t even_places = 0x5555555555555555;
    const uint64_t even_starts = runs & ~(runs << 1) & even_places;
    const uint64_t even_runs = runs & ~(runs + even_starts);
    const uint64_t escaping = runs & ~(even_runs ^ even_places);
    const uint64_t escaped = escaping << 1 | *carry;
    *carry = escaping >> 63;
    return escaped;
}

/* Bit i becomes the xor of bits 0 to i, without a carry-less product. */
JT_ALWAYS_INLINE uint64_t jt_prefix_xor(uint64_t bits)
{
#pragma GCC unroll 6
    for (unsigned shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

#endif
