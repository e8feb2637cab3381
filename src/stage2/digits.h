/* Digits to integers, many at a time. */
#ifndef JT_STAGE2_DIGITS_H
#define JT_STAGE2_DIGITS_H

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
    x = (x & 0x0F0F0F0F0F0F0F0F) * (1 + (10 << 8)) >> 8;
    x = (x & 0x00FF00FF00FF00FF) * (1 + (100 << 16)) >> 16;
    return (x & 0x0000FFFF0000FFFF) * (1 + ((uint64_t)10000 << 32)) >> 32;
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

#define TIMES_8(byte) byte, byte, byte, byte, byte, byte, byte, byte
#define TIMES_32(byte) TIMES_8(byte), TIMES_8(byte), TIMES_8(byte), TIMES_8(byte)

/* The 32 bytes from place 32 - n are n times '0', and then 0xFF. */
static const _Alignas(64) uint8_t zeros_then_ones[64] = {TIMES_32('0'), TIMES_32(0xFF)};

/* How digits join into pairs, fours and eights. From place 16 on, only three digits count. */
typedef struct digit_weights {
    _Alignas(32) int8_t pairs[32];
    int16_t fours[16];
    int16_t eights[16];
    uint8_t past_nine[32]; /* with these two, a signed comparison tells digits from the rest */
    uint8_t highest_other[32];
} digit_weights;

static const digit_weights weights = {
    {10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 1},
    {100, 1, 100, 1, 100, 1, 100, 1, 10, 1},
    {10000, 1, 10000, 1, 0, 0, 0, 0, 1},
    {TIMES_32(0x80 - '0')},
    {TIMES_32(0x80 + 9)},
};

/* Hidden from the optimiser, which would build the uniform rows anew for every number. */
JT_ALWAYS_INLINE const digit_weights *load_weights(void)
{
    const digit_weights *w = &weights;
    __asm__("" : "+r"(w));
    return w;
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

JT_ALWAYS_INLINE uint64_t non_digits(const uint8_t *p, const digit_weights *w)
{
    const simde__m256i shifted = simde_mm256_add_epi8(load32(p), load32(w->past_nine));
    return (uint32_t)simde_mm256_movemask_epi8(
        simde_mm256_cmpgt_epi8(shifted, load32(w->highest_other)));
}

JT_ALWAYS_INLINE uint64_t nineteen_digits(const uint8_t *p, size_t point, size_t count,
                                          const digit_weights *w)
{
    simde__m256i x =
        simde_mm256_blendv_epi8(load32(p), load32(p + 1), load32(zeros_then_ones + 32 - point));
    x = simde_mm256_subs_epu8(x, load32(zeros_then_ones + 32 - count));
    x = simde_mm256_madd_epi16(simde_mm256_maddubs_epi16(x, load32(w->pairs)), load32(w->fours));
    x = simde_mm256_madd_epi16(simde_mm256_packus_epi32(x, x), load32(w->eights));
    const uint64_t eights = (uint64_t)simde_mm_cvtsi128_si64(simde_mm256_castsi256_si128(x));
    const uint32_t three = (uint32_t)simde_mm_cvtsi128_si32(simde_mm256_extracti128_si256(x, 1));
    return (uint32_t)eights * (uint64_t)100000000000 + (eights >> 32) * 1000 + three;
}

#else

JT_ALWAYS_INLINE simde__m128i load16(const void *p)
{
    return simde_mm_loadu_si128(p);
}

JT_ALWAYS_INLINE uint64_t non_digits(const uint8_t *p, const digit_weights *w)
{
    (void)w;
    const vec zero = vec_splat('0'), nine = vec_splat(9);
    const uint64_t digits = vec_bits(vec_at_most(vec_xor(vec_load(p), zero), nine)) |
                            vec_bits(vec_at_most(vec_xor(vec_load(p + 16), zero), nine)) << 16;
    return digits ^ 0xFFFFFFFF;
}

JT_ALWAYS_INLINE simde__m128i fours_of_half(const uint8_t *p, size_t point, size_t count,
                                            const digit_weights *w, size_t half)
{
    const uint8_t *const masks = zeros_then_ones + 32 + 16 * half;
    simde__m128i x = simde_mm_blendv_epi8(load16(p + 16 * half), load16(p + 16 * half + 1),
                                          load16(masks - point));
    x = simde_mm_subs_epu8(x, load16(masks - count));
    x = simde_mm_maddubs_epi16(x, load16(w->pairs + 16 * half));
    return simde_mm_madd_epi16(x, load16(w->fours + 8 * half));
}

JT_ALWAYS_INLINE uint64_t nineteen_digits(const uint8_t *p, size_t point, size_t count,
                                          const digit_weights *w)
{
    const simde__m128i fours = fours_of_half(p, point, count, w, 0);
    const uint64_t eights = (uint64_t)simde_mm_cvtsi128_si64(
        simde_mm_madd_epi16(simde_mm_packus_epi32(fours, fours), load16(w->eights)));
    const uint32_t three = (uint32_t)simde_mm_cvtsi128_si32(fours_of_half(p, point, count, w, 1));
    return (uint32_t)eights * (uint64_t)100000000000 + (eights >> 32) * 1000 + three;
}

#endif

#endif
