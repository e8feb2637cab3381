/*
 * Which bytes of a text lie in strings, 64 at a time, for code that looks ahead of the parser.
 * In the rows below the first byte is on the left.
 */
#ifndef JT_BASE_QUOTES_H
#define JT_BASE_QUOTES_H

#include "simd/baseline.h"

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

/* What holds of the next block's first byte. Each is 1 or 0. */
typedef struct jt_quote_scan {
    uint64_t in_string;
    uint64_t escaped;
} jt_quote_scan;

/*
 * A bit for each byte of the next block from a string's opening quote up to its closing one:
 *
 *     text      ["a\"b",""]
 *     result    .11111..1..
 *
 * A backslash escapes outside strings too, where no valid text has one.
 */
JT_ALWAYS_INLINE uint64_t jt_scan_strings(jt_quote_scan *scan, const uint8_t bytes[64])
{
    const uint64_t runs = jt_find_bytes(bytes, '\\') & ~scan->escaped;
    const uint64_t quotes = jt_find_bytes(bytes, '"') & ~jt_find_escaped(runs, &scan->escaped);
    const uint64_t in_string = jt_prefix_xor(quotes) ^ (0 - scan->in_string);
    scan->in_string = in_string >> 63;
    return in_string;
}

#endif
