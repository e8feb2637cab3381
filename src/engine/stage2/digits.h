/* Digits to integers, many at a time. */
#ifndef JT_ENGINE_STAGE2_DIGITS_H
#define JT_ENGINE_STAGE2_DIGITS_H

#include "engine/stage2/digit_tables.h"
#include "simd/simd.h"

#if VEC_BYTES >= 32
#include <simde/x86/avx2.h>
#else
#include <simde/x86/sse4.1.h>
#endif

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

JT_ALWAYS_INLINE simde__m256i load32(const void *p)
{
    return simde_mm256_loadu_si256(p);
}

JT_ALWAYS_INLINE uint64_t non_digits(const uint8_t *p)
{
    const simde__m256i shifted = simde_mm256_add_epi8(load32(p), load32(jt_digits.past_nine));
    return (uint32_t)simde_mm256_movemask_epi8(
        simde_mm256_cmpgt_epi8(shifted, load32(jt_digits.highest_other)));
}

JT_ALWAYS_INLINE uint64_t nineteen_digits(const uint8_t *p, size_t point, size_t count)
{
    simde__m256i x = simde_mm256_blendv_epi8(load32(p), load32(p + 1),
                                             load32(jt_digits.zeros_then_ones + 32 - point));
    x = simde_mm256_subs_epu8(x, load32(jt_digits.zeros_then_ones + 32 - count));
    x = simde_mm256_madd_epi16(simde_mm256_maddubs_epi16(x, load32(jt_digits.pairs)),
                               load32(jt_digits.fours));
    x = simde_mm256_madd_epi16(simde_mm256_packus_epi32(x, x), load32(jt_digits.eights));
    const uint64_t eights = (uint64_t)simde_mm_cvtsi128_si64(simde_mm256_castsi256_si128(x));
    const uint32_t three = (uint32_t)simde_mm_cvtsi128_si32(simde_mm256_extracti128_si256(x, 1));
    return (uint32_t)eights * jt_digits.ten_to_eleven + (eights >> 32) * 1000 + three;
}

#else

JT_ALWAYS_INLINE simde__m128i load16(const void *p)
{
    return simde_mm_loadu_si128(p);
}

JT_ALWAYS_INLINE uint64_t non_digits(const uint8_t *p)
{
    const vec zero = vec_splat('0'), nine = vec_splat(9);
    const uint64_t digits = vec_bits(vec_at_most(vec_xor(vec_load(p), zero), nine)) |
                            vec_bits(vec_at_most(vec_xor(vec_load(p + 16), zero), nine)) << 16;
    return digits ^ 0xFFFFFFFF;
}

JT_ALWAYS_INLINE simde__m128i fours_of_half(const uint8_t *p, size_t point, size_t count,
                                            size_t half)
{
    const uint8_t *const masks = jt_digits.zeros_then_ones + 32 + 16 * half;
    simde__m128i x = simde_mm_blendv_epi8(load16(p + 16 * half), load16(p + 16 * half + 1),
                                          load16(masks - point));
    x = simde_mm_subs_epu8(x, load16(masks - count));
    x = simde_mm_maddubs_epi16(x, load16(jt_digits.pairs + 16 * half));
    return simde_mm_madd_epi16(x, load16(jt_digits.fours + 8 * half));
}

JT_ALWAYS_INLINE uint64_t nineteen_digits(const uint8_t *p, size_t point, size_t count)
{
    const simde__m128i fours = fours_of_half(p, point, count, 0);
    const uint64_t eights = (uint64_t)simde_mm_cvtsi128_si64(
        simde_mm_madd_epi16(simde_mm_packus_epi32(fours, fours), load16(jt_digits.eights)));
    const uint32_t three = (uint32_t)simde_mm_cvtsi128_si32(fours_of_half(p, point, count, 1));
    return (uint32_t)eights * jt_digits.ten_to_eleven + (eights >> 32) * 1000 + three;
}

#endif

#endif
