/* Primitives for AVX2 with BMI2: Haswell, Zen and later. sse42.h says what each does. */
#ifndef JT_SIMD_AVX2_H
#define JT_SIMD_AVX2_H

#include "simd/x86.h"

#define VEC_BYTES 32
typedef __m256i vec;
typedef __m256i match;

JT_ALWAYS_INLINE vec vec_load(const uint8_t *p)
{
    return _mm256_loadu_si256((const void *)p);
}

JT_ALWAYS_INLINE void vec_store(uint8_t *p, vec v)
{
    _mm256_storeu_si256((void *)p, v);
}

JT_ALWAYS_INLINE vec vec_splat(uint8_t byte)
{
    return _mm256_set1_epi8((int8_t)byte);
}

JT_ALWAYS_INLINE vec vec_splat32(uint32_t four_bytes)
{
    return _mm256_set1_epi32((int32_t)four_bytes);
}

JT_ALWAYS_INLINE vec vec_table(const uint8_t entries[16])
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)entries));
}

JT_ALWAYS_INLINE vec vec_lookup(vec table, vec bytes)
{
    return _mm256_shuffle_epi8(table, bytes);
}

JT_ALWAYS_INLINE vec vec_and(vec a, vec b)
{
    return _mm256_and_si256(a, b);
}

JT_ALWAYS_INLINE vec vec_or(vec a, vec b)
{
    return _mm256_or_si256(a, b);
}

JT_ALWAYS_INLINE vec vec_xor(vec a, vec b)
{
    return _mm256_xor_si256(a, b);
}

JT_ALWAYS_INLINE vec vec_minus(vec a, vec b)
{
    return _mm256_subs_epu8(a, b);
}

JT_ALWAYS_INLINE vec vec_shift_nibble(vec v)
{
    return _mm256_srli_epi16(v, 4);
}

#define vec_earlier(v, before, places)                                                             \
    _mm256_alignr_epi8(v, _mm256_permute2x128_si256(before, v, 0x21), 16 - (places))

JT_ALWAYS_INLINE match vec_equal(vec a, vec b)
{
    return _mm256_cmpeq_epi8(a, b);
}

JT_ALWAYS_INLINE match vec_below_signed(vec a, vec b)
{
    return _mm256_cmpgt_epi8(b, a);
}

JT_ALWAYS_INLINE match match_or(match a, match b)
{
    return vec_or(a, b);
}

JT_ALWAYS_INLINE match vec_at_most(vec a, vec b)
{
    return vec_equal(_mm256_min_epu8(a, b), a);
}

JT_ALWAYS_INLINE uint64_t vec_bits(match m)
{
    return (uint32_t)_mm256_movemask_epi8(m);
}

JT_ALWAYS_INLINE uint64_t vec_high_bits(vec v)
{
    return vec_bits(v);
}

JT_ALWAYS_INLINE uint64_t block_bits(const match m[BLOCK_VECS])
{
    return vec_bits(m[0]) | vec_bits(m[1]) << 32;
}

#endif
