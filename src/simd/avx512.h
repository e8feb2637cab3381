/* Primitives for AVX-512 with VBMI2: Ice Lake, Zen 4 and later. sse42.h says what each does. */
#ifndef JT_SIMD_AVX512_H
#define JT_SIMD_AVX512_H

#include "simd/x86.h"

#define VEC_BYTES 64
typedef __m512i vec;
typedef __mmask64 match;

JT_ALWAYS_INLINE vec vec_load(const uint8_t *p)
{
    return _mm512_loadu_si512((const void *)p);
}

JT_ALWAYS_INLINE void vec_store(uint8_t *p, vec v)
{
    _mm512_storeu_si512((void *)p, v);
}

JT_ALWAYS_INLINE vec vec_splat(uint8_t byte)
{
    return _mm512_set1_epi8((char)byte);
}

JT_ALWAYS_INLINE vec vec_splat32(uint32_t four_bytes)
{
    return _mm512_set1_epi32((int32_t)four_bytes);
}

JT_ALWAYS_INLINE vec vec_table(const uint8_t entries[16])
{
    return _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)entries));
}

JT_ALWAYS_INLINE vec vec_lookup(vec table, vec bytes)
{
    return _mm512_shuffle_epi8(table, bytes);
}

JT_ALWAYS_INLINE vec vec_and(vec a, vec b)
{
    return _mm512_and_si512(a, b);
}

JT_ALWAYS_INLINE vec vec_or(vec a, vec b)
{
    return _mm512_or_si512(a, b);
}

JT_ALWAYS_INLINE vec vec_xor(vec a, vec b)
{
    return _mm512_xor_si512(a, b);
}

JT_ALWAYS_INLINE vec vec_minus(vec a, vec b)
{
    return _mm512_subs_epu8(a, b);
}

JT_ALWAYS_INLINE vec vec_shift_nibble(vec v)
{
    return _mm512_srli_epi16(v, 4);
}

#define vec_earlier(v, before, places)                                                             \
    _mm512_alignr_epi8(v, _mm512_alignr_epi64(v, before, 6), 16 - (places))

JT_ALWAYS_INLINE match vec_equal(vec a, vec b)
{
    return _mm512_cmpeq_epi8_mask(a, b);
}

JT_ALWAYS_INLINE match vec_below_signed(vec a, vec b)
{
    return _mm512_cmplt_epi8_mask(a, b);
}

JT_ALWAYS_INLINE match match_or(match a, match b)
{
    return a | b;
}

JT_ALWAYS_INLINE match vec_at_most(vec a, vec b)
{
    return _mm512_cmple_epu8_mask(a, b);
}

JT_ALWAYS_INLINE uint64_t vec_bits(match m)
{
    return m;
}

JT_ALWAYS_INLINE uint64_t vec_high_bits(vec v)
{
    return _mm512_movepi8_mask(v);
}

JT_ALWAYS_INLINE uint64_t block_bits(const match m[BLOCK_VECS])
{
    return m[0];
}

#endif
