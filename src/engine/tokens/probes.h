/* Looking at the 32 bytes from a place. Each answer has a bit for a byte. */
#ifndef JT_ENGINE_TOKENS_PROBES_H
#define JT_ENGINE_TOKENS_PROBES_H

#include "base/assert.h"
#include "engine/tokens/digits.h"
#include "engine/tokens/tables.h"

enum { PROBE_BYTES = 32 };

/*
 * probe_equal:       where the bytes at `p` and at `q` are the same
 * probe_odd_bytes:   backslashes, control characters, and bytes from 0x80 up
 * probe_whitespace:  a byte is that if it finds itself in a table, by its low nibble
 */
#if VEC_BYTES >= 32

JT_ALWAYS_INLINE uint64_t probe_bits(__m256i matches)
{
    return (uint32_t)_mm256_movemask_epi8(matches);
}

JT_ALWAYS_INLINE uint64_t probe_equal(const uint8_t *p, const uint8_t *q)
{
    return probe_bits(_mm256_cmpeq_epi8(load32(p), load32(q)));
}

JT_ALWAYS_INLINE uint64_t probe_odd_bytes(const uint8_t *p)
{
    return probe_bits(_mm256_or_si256(_mm256_cmpeq_epi8(load32(p), load32(jt_bytes.backslash)),
                                      _mm256_cmpgt_epi8(load32(jt_bytes.space), load32(p))));
}

JT_ALWAYS_INLINE uint64_t probe_whitespace(const uint8_t *p)
{
    return probe_bits(
        _mm256_cmpeq_epi8(_mm256_shuffle_epi8(load32(jt_bytes.whitespace), load32(p)), load32(p)));
}

#else

JT_ALWAYS_INLINE uint64_t probe_equal(const uint8_t *p, const uint8_t *q)
{
    return two_vec_bits(vec_equal(vec_load(p), vec_load(q)),
                        vec_equal(vec_load(p + 16), vec_load(q + 16)));
}

JT_ALWAYS_INLINE match odd_bytes(vec v)
{
    return match_or(vec_equal(v, vec_load(jt_bytes.backslash)),
                    vec_below_signed(v, vec_load(jt_bytes.space)));
}

JT_ALWAYS_INLINE uint64_t probe_odd_bytes(const uint8_t *p)
{
    return two_vec_bits(odd_bytes(vec_load(p)), odd_bytes(vec_load(p + 16)));
}

JT_ALWAYS_INLINE uint64_t probe_whitespace(const uint8_t *p)
{
    const vec table = vec_load(jt_bytes.whitespace), low = vec_load(p), high = vec_load(p + 16);
    return two_vec_bits(vec_equal(vec_lookup(table, low), low),
                        vec_equal(vec_lookup(table, high), high));
}

#endif

JT_ALWAYS_INLINE uint64_t probe_quotes(const uint8_t *p)
{
    return probe_equal(p, jt_bytes.quote);
}

/*
 * Where the first quote and the first odd byte are, in one probe or in two. If there is none, the
 * place is from PROBE_BYTES to 64 for one probe, and 63 or 64 for two; and the same for both.
 */
typedef struct string_look {
    size_t quote, odd;
} string_look;

#ifdef HAS_NEON64

/*
 * The place of the first odd byte in two or four vectors. Each such byte becomes its distance from
 * their end, and the greatest wins. That has few instructions and a long latency, for which only a
 * branch waits.
 */
JT_ALWAYS_INLINE size_t first_odd_byte(const uint8_t *p, size_t bytes)
{
    const uint8_t *const distances = jt_bytes.countdown + 64 - bytes;
    vec greatest = vec_and(odd_bytes(vec_load(p)), vec_load(distances));
#pragma GCC unroll 3
    for (size_t i = VEC_BYTES; i < bytes; i += VEC_BYTES)
        greatest = vmaxq_u8(greatest, vec_and(odd_bytes(vec_load(p + i)), vec_load(distances + i)));
    return bytes - vmaxvq_u8(greatest);
}

/* All that follows a string waits for its quote, so that takes the shortest way out of a vector. */
JT_ALWAYS_INLINE string_look look_once(const uint8_t *p)
{
    jt_witness("quote by nibbles");
    const vec quote = vec_load(jt_bytes.quote);
    const uint64_t low = vec_nibbles(vec_equal(vec_load(p), quote));
    const uint64_t high = vec_nibbles(vec_equal(vec_load(p + 16), quote));
    /* Without a quote in `low` its count is 64. A branch on that could not be predicted. */
    const uint64_t nibbles = lowest_bit(low) + (lowest_bit(high) & (0 - (uint64_t)!low));
    return (string_look){nibbles / 4, first_odd_byte(p, PROBE_BYTES)};
}

JT_ALWAYS_INLINE string_look look_twice(const uint8_t *p)
{
    return (string_look){lowest_bit(block_equal(block_load(p), vec_load(jt_bytes.quote))),
                         first_odd_byte(p, 2 * PROBE_BYTES)};
}

#else

JT_ALWAYS_INLINE string_look look_once(const uint8_t *p)
{
    return (string_look){lowest_bit(probe_quotes(p)), lowest_bit(probe_odd_bytes(p))};
}

JT_ALWAYS_INLINE string_look look_twice(const uint8_t *p)
{
    return (string_look){lowest_bit(probe_quotes(p) | probe_quotes(p + 32) << 32),
                         lowest_bit(probe_odd_bytes(p) | probe_odd_bytes(p + 32) << 32)};
}

#endif

/* For memcpy, gcc would use vectors of 16 bytes with every instruction set. */
JT_ALWAYS_INLINE void copy_probe(uint8_t *to, const uint8_t *from)
{
#if VEC_BYTES >= 32
    _mm256_storeu_si256((void *)to, load32(from));
#else
    memcpy(to, from, PROBE_BYTES);
#endif
}

/* From 0 to PROBE_BYTES. */
JT_ALWAYS_INLINE size_t count_whitespace(const uint8_t *p)
{
    return lowest_bit(~probe_whitespace(p));
}

#endif
