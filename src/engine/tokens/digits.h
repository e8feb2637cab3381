/* Digits to integers, many at a time. */
#ifndef JT_ENGINE_TOKENS_DIGITS_H
#define JT_ENGINE_TOKENS_DIGITS_H

#include "engine/tokens/tables.h"
#include "simd/simd.h"

/*
 * Eight digits, the first in the lowest byte, of which only the low nibbles count. Each product
 * joins neighbours: digits into pairs, pairs into fours, fours into the whole.
 */
JT_ALWAYS_INLINE uint64_t eight_digits(uint64_t x)
{
    x = (x & jt_digits.swar_masks[0]) * jt_digits.swar_factors[0] >> 8;
    x = (x & jt_digits.swar_masks[1]) * jt_digits.swar_factors[1] >> 16;
    return (x & jt_digits.swar_masks[2]) * jt_digits.swar_factors[2] >> 32;
}

/* One to eight digits. Reads eight bytes; the shift drops the surplus and brings in zeros. */
JT_ALWAYS_INLINE uint64_t few_digits(const uint8_t *p, size_t count)
{
    return eight_digits(jt_load64(p) << ((0 - 8 * count) & 63));
}

/* Nine to nineteen digits. */
JT_ALWAYS_INLINE uint64_t many_digits(const uint8_t *p, size_t count)
{
    const uint64_t last = eight_digits(jt_load64(p + count - 8));
    if (count <= 16)
        return few_digits(p, count - 8) * 100000000 + last;
    const uint64_t middle = eight_digits(jt_load64(p + count - 16));
    return (few_digits(p, count - 16) * 100000000 + middle) * 100000000 + last;
}

/* Hides an offset into a table, so that gcc does not spend a register on each address. */
JT_ALWAYS_INLINE ptrdiff_t negated(size_t place)
{
    ptrdiff_t minus = -(ptrdiff_t)place;
    jt_forget(minus);
    return minus;
}

#ifndef JT_ISA_neon
JT_ALWAYS_INLINE __m128i load16(const void *p)
{
    return _mm_loadu_si128(p);
}
#endif

/*
 * non_digits: a bit for each of the 32 bytes at `p` that is not a digit.
 *
 * nineteen_digits: the `count` digits of a decimal, with zeros after them to make nineteen. Two
 * loads a byte apart are blended at the point, which drops it. Reads 33 bytes.
 *
 *     p        12.375,
 *     p + 1    2.375,
 *     digits   1237500000000000000
 */
#if VEC_BYTES >= 32

JT_ALWAYS_INLINE __m256i load32(const void *p)
{
    return _mm256_loadu_si256(p);
}

/* Takes `b` where the mask has its top bit. With the intrinsic, gcc adds a needless comparison. */
JT_ALWAYS_INLINE __m256i blend32(__m256i a, __m256i b, __m256i mask)
{
    __m256i blended;
    __asm__("vpblendvb %3, %2, %1, %0" : "=x"(blended) : "x"(a), "xm"(b), "x"(mask));
    return blended;
}

JT_ALWAYS_INLINE uint64_t non_digits(const uint8_t *p)
{
    const __m256i shifted = _mm256_add_epi8(load32(p), load32(jt_digits.past_nine));
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_cmpgt_epi8(shifted, load32(jt_digits.highest_other)));
}

JT_ALWAYS_INLINE uint64_t nineteen_digits(const uint8_t *p, size_t point, size_t count)
{
    const ptrdiff_t minus_point = negated(point), minus_end = negated(count + 1);
    __m256i x =
        blend32(load32(p), load32(p + 1), load32(jt_digits.zeros_then_ones + 32 + minus_point));
    x = _mm256_subs_epu8(x, load32(jt_digits.zeros_then_ones + 33 + minus_end));
    x = _mm256_madd_epi16(_mm256_maddubs_epi16(x, load32(jt_digits.pairs)),
                          load32(jt_digits.fours));
    x = _mm256_madd_epi16(_mm256_packus_epi32(x, x), load32(jt_digits.eights));
    const uint64_t eights = (uint64_t)_mm_cvtsi128_si64(_mm256_castsi256_si128(x));
    const uint32_t three = (uint32_t)_mm_cvtsi128_si32(_mm256_extracti128_si256(x, 1));
    return (uint32_t)eights * jt_digits.ten_to_eleven + (eights >> 32) * 1000 + three;
}

#else

JT_ALWAYS_INLINE uint64_t non_digits(const uint8_t *p)
{
    const vec zero = vec_splat('0'), nine = vec_splat(9);
#ifdef JT_ISA_neon
    return two_vec_bits(vcgtq_u8(vec_xor(vec_load(p), zero), nine),
                        vcgtq_u8(vec_xor(vec_load(p + 16), zero), nine));
#else
    const uint64_t digits = two_vec_bits(vec_at_most(vec_xor(vec_load(p), zero), nine),
                                         vec_at_most(vec_xor(vec_load(p + 16), zero), nine));
    return digits ^ 0xFFFFFFFF;
#endif
}

#ifdef JT_ISA_neon

JT_ALWAYS_INLINE uint32x4_t fours_of_half(const uint8_t *p, size_t point, size_t count, size_t half)
{
    const uint8_t *const masks = jt_digits.zeros_then_ones + 32 + 16 * half;
    const match past_point = vec_equal(vec_load(masks - point), vec_splat(0xFF));
    vec x = vbslq_u8(past_point, vec_load(p + 16 * half + 1), vec_load(p + 16 * half));
    x = vec_minus(x, vec_load(masks - count));
    x = vmulq_u8(x, vreinterpretq_u8_s8(vld1q_s8(jt_digits.pairs + 16 * half)));
    return vpaddlq_u16(
        vmulq_u16(vpaddlq_u8(x), vreinterpretq_u16_s16(vld1q_s16(jt_digits.fours + 8 * half))));
}

JT_ALWAYS_INLINE uint64_t nineteen_digits(const uint8_t *p, size_t point, size_t count)
{
    const uint16x4_t factors = vreinterpret_u16_s16(vld1_s16(jt_digits.eights));
    const uint64x2_t eights =
        vpaddlq_u32(vmull_u16(vmovn_u32(fours_of_half(p, point, count, 0)), factors));
    const uint32_t three = vgetq_lane_u32(fours_of_half(p, point, count, 1), 0);
    return vgetq_lane_u64(eights, 0) * jt_digits.ten_to_eleven + vgetq_lane_u64(eights, 1) * 1000 +
           three;
}

#else

JT_ALWAYS_INLINE __m128i fours_of_half(const uint8_t *p, ptrdiff_t minus_point, ptrdiff_t minus_end,
                                       size_t half)
{
    const uint8_t *const masks = jt_digits.zeros_then_ones + 32 + 16 * half;
    __m128i x = _mm_blendv_epi8(load16(p + 16 * half), load16(p + 16 * half + 1),
                                load16(masks + minus_point));
    x = _mm_subs_epu8(x, load16(masks + 1 + minus_end));
    x = _mm_maddubs_epi16(x, load16(jt_digits.pairs + 16 * half));
    return _mm_madd_epi16(x, load16(jt_digits.fours + 8 * half));
}

JT_ALWAYS_INLINE uint64_t nineteen_digits(const uint8_t *p, size_t point, size_t count)
{
    const ptrdiff_t minus_point = negated(point), minus_end = negated(count + 1);
    const __m128i fours = fours_of_half(p, minus_point, minus_end, 0);
    const uint64_t eights =
        low_half(_mm_madd_epi16(_mm_packus_epi32(fours, fours), load16(jt_digits.eights)));
    const uint32_t three = (uint32_t)_mm_cvtsi128_si32(fours_of_half(p, minus_point, minus_end, 1));
    return (uint32_t)eights * jt_digits.ten_to_eleven + (eights >> 32) * 1000 + three;
}

#endif
#endif

#endif
