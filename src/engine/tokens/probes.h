/* Looking at the 32 bytes from a place. Each answer has a bit for a byte. */
#ifndef JT_ENGINE_TOKENS_PROBES_H
#define JT_ENGINE_TOKENS_PROBES_H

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
