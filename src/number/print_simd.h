/*
 * Numbers as text, for a *.simd.c file. The text is that of number/print.h, and each function may
 * store anything up to JT_NUMBER_ROOM bytes from `p`.
 *
 * A common double, from 2^-17 up to 2^47, is scaled by the power of ten that makes its ulp from 0.1
 * to 1 wide. That scaled ulp is exact in 64 bits. So one product with the significand gives a whole
 * part of 15 or 16 digits, and the exact rest. If an integer lies within half an ulp, it is the
 * only one, and the shortest decimal once its trailing zeros are gone. If none does, the nearest
 * tenth gives a 17th digit. One shuffle then puts the digits around the sign and the point.
 */
#ifndef JT_NUMBER_PRINT_SIMD_H
#define JT_NUMBER_PRINT_SIMD_H

#include "base/uint128.h"
#include "number/layouts.h"
#include "number/print.h"
#include "simd/simd.h"

/* ---- Sixteen digits, as bytes from 0 to 9 with the last digit first -------------------------- */

#ifdef JT_ISA_neon

typedef uint8x16_t digit_row;

JT_ALWAYS_INLINE digit_row digit_row_of(uint64_t value)
{
    const uint64_t upper = jt_digits_split(value / 100000000);
    const uint64_t lower = jt_digits_split(value % 100000000);
    return vrev64q_u8(vcombine_u8(vcreate_u8(lower), vcreate_u8(upper)));
}

JT_ALWAYS_INLINE uint64_t nonzero_digits(digit_row digits)
{
    return vec_bits(vtstq_u8(digits, digits));
}

/* Stores the digits that `shuffle` picks, laid over `text`, and returns them. */
JT_ALWAYS_INLINE digit_row store_picked(uint8_t *p, digit_row digits, const int8_t *shuffle,
                                        const void *text)
{
    const digit_row picked = vqtbl1q_u8(digits, vec_load((const uint8_t *)shuffle));
    vec_store(p, vec_or(picked, vec_load(text)));
    return picked;
}

JT_ALWAYS_INLINE digit_row with_17th_digit(digit_row digits, uint64_t digit)
{
    return vsetq_lane_u8((uint8_t)digit, digits, 8);
}

#else

typedef __m128i digit_row;

JT_ALWAYS_INLINE __m128i split_factor(size_t i)
{
    return _mm_loadu_si128((const void *)jt_double_constants.split[i]);
}

/* A step adds q * (2^n - d) to each lane, which leaves the rest below bit n and q above it. */
JT_ALWAYS_INLINE digit_row digit_row_of(uint64_t value)
{
    const uint64_t upper = value / 100000000;
    const __m128i eights = _mm_set_epi64x((int64_t)upper, (int64_t)(value - upper * 100000000));
    const __m128i by_10000 = _mm_srli_epi64(_mm_mul_epu32(eights, split_factor(0)), 40);
    const __m128i fours = _mm_add_epi64(eights, _mm_mul_epu32(by_10000, split_factor(1)));
    const __m128i by_100 = _mm_srli_epi16(_mm_mulhi_epu16(fours, split_factor(2)), 3);
    const __m128i twos = _mm_add_epi32(fours, _mm_mullo_epi32(by_100, split_factor(3)));
    const __m128i by_10 = _mm_mulhi_epu16(twos, split_factor(4));
    return _mm_add_epi16(twos, _mm_mullo_epi16(by_10, split_factor(5)));
}

JT_ALWAYS_INLINE uint64_t nonzero_digits(digit_row digits)
{
    return (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(digits, _mm_setzero_si128()));
}

JT_ALWAYS_INLINE digit_row store_picked(uint8_t *p, digit_row digits, const int8_t *shuffle,
                                        const void *text)
{
    const digit_row picked = _mm_shuffle_epi8(digits, _mm_loadu_si128((const void *)shuffle));
    _mm_storeu_si128((void *)p, _mm_or_si128(picked, _mm_loadu_si128(text)));
    return picked;
}

JT_ALWAYS_INLINE digit_row with_17th_digit(digit_row digits, uint64_t digit)
{
    return _mm_insert_epi8(digits, (char)digit, 8);
}

#endif

/* ---- Integers -------------------------------------------------------------------------------- */

/* From ten to sixteen digits, as times and most identifiers have, no branch asks how many. */
JT_ALWAYS_INLINE uint8_t *put_uint64(uint8_t *p, uint64_t value)
{
    const uint64_t seventeen_digits = 10000000000000000;
    if (value < JT_SHORT_INTEGER_LIMIT)
        return jt_put_short_integer(p, value);
    digit_row digits;
    size_t count = 16;
    if (value < seventeen_digits) {
        digits = digit_row_of(value);
        count = 64 - leading_zeros(nonzero_digits(digits));
    } else {
        p = jt_put_short_integer(p, value / seventeen_digits);
        digits = digit_row_of(value % seventeen_digits);
    }
    store_picked(p, digits, jt_double_constants.backwards + 16 - count, jt_double_constants.zeros);
    return p + count;
}

JT_ALWAYS_INLINE uint8_t *put_int64(uint8_t *p, int64_t value)
{
    *p = '-';
    return put_uint64(p + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

/* ---- Doubles --------------------------------------------------------------------------------- */

#if VEC_BYTES >= 32

/* The lower half of `digits` is a digit_row, and the upper half that row with_17th_digit. */
JT_ALWAYS_INLINE uint8_t *put_both_halves(uint8_t *p, __m256i digits, size_t which)
{
    const jt_double_layout *const layout = &jt_double_constants.layouts[which];
    digits = _mm256_shuffle_epi8(digits, _mm256_loadu_si256((const void *)layout->shuffle));
    _mm256_storeu_si256((void *)p,
                        _mm256_or_si256(digits, _mm256_loadu_si256((const void *)layout->text)));
    const uint32_t nonzero =
        (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(digits, _mm256_setzero_si256()));
    return p + 64 - leading_zeros(nonzero | jt_double_constants.kept[which]);
}

JT_ALWAYS_INLINE uint8_t *put_laid_out(uint8_t *p, digit_row digits, uint64_t last, size_t which)
{
    return put_both_halves(p, _mm256_set_m128i(with_17th_digit(digits, last), digits), which);
}

/* In a large function, gcc passes the two halves of a product through the stack. */
JT_ALWAYS_INLINE uint64_t wide_product(uint64_t a, uint64_t b, uint64_t *high)
{
    uint64_t low, upper;
    __asm__("mulx %3, %0, %1" : "=r"(low), "=r"(upper) : "d"(a), "r"(b));
    *high = upper;
    return low;
}

#else

JT_ALWAYS_INLINE uint8_t *put_laid_out(uint8_t *p, digit_row digits, uint64_t last, size_t which)
{
    const jt_double_layout *const layout = &jt_double_constants.layouts[which];
    const digit_row first = store_picked(p, digits, layout->shuffle, layout->text);
    const digit_row second = store_picked(p + 16, with_17th_digit(digits, last),
                                          layout->shuffle + 16, layout->text + 16);
    const uint64_t nonzero = nonzero_digits(first) | nonzero_digits(second) << 16;
    return p + 64 - leading_zeros(nonzero | jt_double_constants.kept[which]);
}

JT_ALWAYS_INLINE uint64_t wide_product(uint64_t a, uint64_t b, uint64_t *high)
{
    *high = jt_multiply(a, b).high;
    return a * b;
}

#endif

JT_ALWAYS_INLINE uint64_t common_exponent(uint64_t bits)
{
    return (bits << 1 >> (JT_FRACTION_BITS + 1)) - JT_COMMON_FIELD;
}

/* Never true of NaN or an infinity. */
JT_ALWAYS_INLINE bool is_common_double(uint64_t bits)
{
    return common_exponent(bits) < JT_COMMON_EXPONENTS;
}

JT_ALWAYS_INLINE uint8_t *put_common_double(uint8_t *p, uint64_t bits)
{
    const jt_double_tables *const t = &jt_double_constants;
    const uint64_t exponent = common_exponent(bits), ulp = t->scaled_ulp[exponent];
    uint64_t whole, top, last;
    const uint64_t rest = wide_product(bits % JT_HIDDEN_BIT | t->hidden_bit, ulp, &whole);

    /* `top` is the fraction of the interval's upper end. Neither end is ever an integer. */
    whole += __builtin_add_overflow(rest, ulp / 2, &top);
    /* The only ties are a quarter and three quarters, which go to the even digits 2 and 8. */
    wide_product(rest + t->twentieth + (rest >> 63), 10, &last);
    last &= 0 - (uint64_t)(ulp < top);

    const size_t which =
        t->first_layout[exponent] + 2 * (size_t)(bits >> 63) + (whole >= t->sixteen_digits);
    return put_laid_out(p, digit_row_of(whole), last, which);
}

/* The double is finite. */
JT_ALWAYS_INLINE uint8_t *put_double(uint8_t *p, uint64_t bits)
{
    return jt_likely(is_common_double(bits)) ? put_common_double(p, bits) : jt_put_double(p, bits);
}

/* ---- Many doubles: doubles.simd.c ------------------------------------------------------------ */

/*
 * Each double and then a comma. Needs JT_DOUBLE_LENGTH + 1 bytes for each, and JT_NUMBER_ROOM more.
 * `values` need not be aligned. NULL if one is not finite.
 */
uint8_t *JT_SIMD_NAME(jt_put_doubles)(uint8_t *p, const void *values, size_t count);

#if VEC_BYTES >= 32

enum { DOUBLE_BATCH = 64 };

/* The arguments of put_both_halves, for each double of a batch. */
typedef struct spelled_doubles {
    __m256i digits[DOUBLE_BATCH];
    uint64_t which[DOUBLE_BATCH];
} spelled_doubles;

/*
 * `count` is a multiple of 4, up to DOUBLE_BATCH. Returns a bit for each that it could not spell,
 * being neither common nor zero. Leaves no trace in the floating-point state.
 */
uint64_t JT_SIMD_NAME(jt_spell_doubles)(spelled_doubles *out, const void *values, size_t count);

#endif

#endif
