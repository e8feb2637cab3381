/* Backslashes, as arithmetic on a block's bits. In the rows below the first byte is on the left. */
#ifndef JT_ENGINE_TOKENS_ESCAPES_H
#define JT_ENGINE_TOKENS_ESCAPES_H

#include "base/quotes.h"
#include "simd/simd.h"

/* The bytes that a backslash escapes. base/quotes.h says how, and what `carry` is. */
JT_ALWAYS_INLINE uint64_t find_escaped(uint64_t backslashes, uint64_t *carry)
{
    return jt_find_escaped(and_not(backslashes, *carry), carry);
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
