/* Backslashes, as arithmetic on a block's bits. In the rows below the first byte is on the left. */
#ifndef JT_ENGINE_STAGE1_ESCAPES_H
#define JT_ENGINE_STAGE1_ESCAPES_H

#include "simd/simd.h"

/*
 * The bytes that a backslash escapes. In a run of backslashes every other one escapes, from the
 * first. Adding a run's first bit to it clears the run, which picks out those that start even:
 *
 *     text        \\\"x\\"
 *     runs        111..11.
 *     even_runs   111.....
 *     escaping    1.1..1..
 *
 * `carry` is 1 if the block's first byte is escaped, and is updated for the next block.
 */
JT_ALWAYS_INLINE uint64_t find_escaped(uint64_t backslashes, uint64_t *carry)
{
    const uint64_t even_places = 0x5555555555555555;
    const uint64_t runs = and_not(backslashes, *carry);
    const uint64_t even_starts = runs & ~(runs << 1) & even_places;
    const uint64_t even_runs = runs & ~(runs + even_starts);
    const uint64_t escaping = runs & ~(even_runs ^ even_places);
    const uint64_t escaped = escaping << 1 | *carry;
    *carry = escaping >> 63;
    return escaped;
}

/*
 * Each string's first backslash. A bit added at a string's start ripples along it, and comes to
 * rest on the first gap:
 *
 *     text     "ab\n\t" "c"
 *     plain    111.1.1..11.
 *     starts   1........1..
 *     sum      ...11.1....1
 *
 * `rippled_out` tells whether the block ends in a string that has had no backslash yet.
 */
JT_ALWAYS_INLINE uint64_t find_first_backslashes(uint64_t backslashes, uint64_t in_string,
                                                 uint64_t starts, bool *rippled_out)
{
    uint64_t sum;
    *rippled_out = __builtin_add_overflow(and_not(in_string, backslashes), starts, &sum);
    return sum & backslashes;
}

#endif
