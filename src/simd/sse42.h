/* Primitives for SSE4.2 with carry-less multiplication: Westmere, Bulldozer and later. */
#ifndef JT_SIMD_SSE42_H
#define JT_SIMD_SSE42_H

#include "simd/x86.h"

#define VEC_BYTES 16
typedef __m128i vec;
typedef __m128i match;

JT_ALWAYS_INLINE vec vec_load(const uint8_t *p)
{
    return _mm_loadu_si128((const void *)p);
}

JT_ALWAYS_INLINE void vec_store(uint8_t *p, vec v)
{
    _mm_storeu_si128((void *)p, v);
}

JT_ALWAYS_INLINE vec vec_splat(uint8_t byte)
{
    return _mm_set1_epi8((int8_t)byte);
}

JT_ALWAYS_INLINE vec vec_splat32(uint32_t four_bytes)
{
    return _mm_set1_epi32((int32_t)four_bytes);
}

/* Sixteen bytes, made ready for vec_lookup. */
JT_ALWAYS_INLINE vec vec_table(const uint8_t entries[16])
{
    return vec_load(entries);
}

/* The table's entry for each byte's low nibble; 0 for a byte from 0x80 up. */
JT_ALWAYS_INLINE vec vec_lookup(vec table, vec bytes)
{
    return _mm_shuffle_epi8(table, bytes);
}

JT_ALWAYS_INLINE vec vec_and(vec a, vec b)
{
    return _mm_and_si128(a, b);
}

JT_ALWAYS_INLINE vec vec_or(vec a, vec b)
{
    return _mm_or_si128(a, b);
}

JT_ALWAYS_INLINE vec vec_xor(vec a, vec b)
{
    return _mm_xor_si128(a, b);
}

/* a - b, but never below 0. */
JT_ALWAYS_INLINE vec vec_minus(vec a, vec b)
{
    return _mm_subs_epu8(a, b);
}

/* Each byte's high nibble in its low one, with anything above it. */
JT_ALWAYS_INLINE vec vec_shift_nibble(vec v)
{
    return _mm_srli_epi16(v, 4);
}

/* For each byte of `v`, the one that stands 1, 2 or 3 places earlier in `before` and `v` joined. */
#define vec_earlier(v, before, places) _mm_alignr_epi8(v, before, 16 - (places))

JT_ALWAYS_INLINE match vec_equal(vec a, vec b)
{
    return _mm_cmpeq_epi8(a, b);
}

/* As signed bytes: so those from 0x80 up are below all others. */
JT_ALWAYS_INLINE match vec_below_signed(vec a, vec b)
{
    return _mm_cmpgt_epi8(b, a);
}

JT_ALWAYS_INLINE match match_or(match a, match b)
{
    return vec_or(a, b);
}

JT_ALWAYS_INLINE match vec_at_most(vec a, vec b)
{
    return vec_equal(_mm_min_epu8(a, b), a);
}

/* A bit for each byte of one vec. */
JT_ALWAYS_INLINE uint64_t vec_bits(match m)
{
    return (uint32_t)_mm_movemask_epi8(m);
}

/* Not 0 if a byte is from 0x80 up. */
JT_ALWAYS_INLINE uint64_t vec_high_bits(vec v)
{
    return vec_bits(v);
}

/* Only where a vec has 16 bytes. */
JT_ALWAYS_INLINE uint64_t two_vec_bits(match low, match high)
{
    return vec_bits(low) | vec_bits(high) << 16;
}

JT_ALWAYS_INLINE uint64_t block_bits(const match m[BLOCK_VECS])
{
    return vec_bits(m[0]) | vec_bits(m[1]) << 16 | vec_bits(m[2]) << 32 | vec_bits(m[3]) << 48;
}

#endif
