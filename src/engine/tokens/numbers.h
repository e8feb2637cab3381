/* Numbers of up to twenty digits, read with wide loads. */
#ifndef JT_ENGINE_TOKENS_NUMBERS_H
#define JT_ENGINE_TOKENS_NUMBERS_H

#include "base/assert.h"
#include "base/uint128.h"
#include "engine/tokens/any_number.h"
#include "number/binary.h"

/* A power of ten and a sign, to be applied to nineteen digits. Only plain_scale gives a proof. */
typedef struct decimal_scale {
    uint64_t power; /* its top 64 bits */
    uint64_t start; /* its JT_PRODUCT_EXPONENT, plus 1 for a minus */
    uint64_t proof; /* a word with any of these bits does not pass for an integer wrongly */
} decimal_scale;

/* For a decimal without an exponent. The places count from its first digit. */
JT_ALWAYS_INLINE decimal_scale plain_scale(size_t point, size_t end, size_t negative)
{
    decimal_scale scale = {jt_digits.power[point], jt_digits.exponent[point] + negative,
                           jt_digits.fraction_bits[point] | jt_digits.bits_if_short[end]};
    jt_forget(scale.start); /* or gcc keeps all the parts in registers, which the loop lacks */
    jt_forget(scale.proof);
    return scale;
}

JT_ALWAYS_INLINE decimal_scale scale_of_power(int64_t q, size_t negative)
{
    return (decimal_scale){.power = jt_powers_of_ten[q - JT_POWER_MIN].high,
                           .start = JT_PRODUCT_EXPONENT(jt_power_exponent(q)) + negative};
}

/*
 * For 3 or 4 decimal zeros. The product with the inverse of a power of five, modulo 2^64, is small
 * only for its multiples. For a % on a path this rare, gcc would use a slow division.
 */
JT_ALWAYS_INLINE bool ends_in_zeros(uint64_t digits, unsigned count)
{
    const uint64_t inverse_of_625 = 0xD288CE703AFB7E91, fives = count == 4 ? 625 : 125;
    return digits % (1u << count) == 0 &&
           digits * (inverse_of_625 * (625 / fives)) <= UINT64_MAX / fives;
}

/*
 * As jt_may_mislead, but it clears the whole numbers that are plainly exact: those with at most
 * fifteen significant digits, and those that have sixteen before the point and no more.
 */
JT_ALWAYS_INLINE bool word_may_mislead(uint64_t word, uint64_t digits)
{
    jt_witness("suspect double");
    const uint64_t bits = (word - JT_TAPE_DOUBLE) >> 1;
    const uint64_t one = 0x3FF0000000000000, ten_to_15 = 0x430C6BF526340000,
                   two_to_53 = 0x4340000000000000;
    if (bits - one <= ten_to_15 - one) {
        const uint64_t fraction = bits << ((bits >> JT_FRACTION_BITS) - JT_EXPONENT_BIAS + 12) % 64;
        if (fraction == 0)
            return !ends_in_zeros(digits, 4);
    } else if (bits - one < two_to_53 - one && ends_in_zeros(digits, 3)) {
        return false;
    }
    return jt_may_mislead(bits);
}

/*
 * digits times a power of ten, by the first step of Eisel-Lemire: one product with the power's top
 * 64 bits. False if one product cannot decide. `digits` is not 0. `*rounded_twice` is the
 * significand as it lies in `*word`.
 *
 * Shifted up to bit 63, the product is `fraction`: the double's 53 bits, and 11 to round away.
 *
 *     63                 11 10        0
 *     1xxxxxxxxxx ... xxxxx rrrrrrrrrrr       halfway is r = 10000000000
 *
 * Cutting the power short and dropping the product's low half each lose less than 1, and the shift
 * may double that. So the truth is from `fraction` to less than 4 above it, and both round alike
 * unless halfway lies between them: that is, unless r is one of the four values up to halfway.
 * Taking the lowest of those from r leaves 0 to 3 exactly then.
 */
JT_ALWAYS_INLINE bool round_product(uint64_t digits, decimal_scale scale, uint64_t *word,
                                    uint64_t *rounded_twice)
{
    enum {
        ROUNDED_AWAY = 0x7FF,
        HALFWAY = 0x400,
        MOST_ERROR = 3,
        LOWEST_IN_DOUBT = HALFWAY - MOST_ERROR
    };
    const uint64_t zeros = leading_zeros(digits);
    const uint64_t product = jt_multiply(digits << zeros, scale.power).high;
    const uint64_t one_more = leading_zeros(product);
    const uint64_t fraction = product << one_more;
    jt_assert(one_more <= 1);
    /* A tape word has the double's bits one place up, and the sign below them. */
    *rounded_twice = ((fraction >> 10) + 1) & ~(uint64_t)1;
    *word = scale.start - ((zeros + one_more) << 53) + *rounded_twice;
    return jt_likely(((fraction - LOWEST_IN_DOUBT) & (ROUNDED_AWAY & ~MOST_ERROR)) != 0);
}

/* For a plain_scale. False if one product cannot decide, or if the double may mislead. */
JT_ALWAYS_INLINE bool decimal_word(uint64_t digits, decimal_scale scale, uint64_t *word)
{
    uint64_t rounded_twice;
    if (jt_unlikely(!digits)) {
        *word = jt_double_word(0, scale.start & 1);
        return true;
    }
    if (!round_product(digits, scale, word, &rounded_twice))
        return false;
    /* Neither 1.0 nor a float that was printed as a double takes these branches. */
    const bool is_tie = (uint32_t)rounded_twice << (30 - JT_FLOAT_TIE_ZEROS) == (uint32_t)1 << 31;
    if (jt_unlikely(is_tie) || jt_unlikely(!(rounded_twice & scale.proof)))
        return !word_may_mislead(*word, digits);
    return true;
}

/*
 * The same for digits * 10^q, whose digits and point take `len` bytes. In scientific notation exact
 * whole numbers come mixed with all others, so the tests are joined into one that is seldom true.
 */
JT_ALWAYS_INLINE bool exponent_word(uint64_t digits, int64_t q, size_t len, size_t negative,
                                    uint64_t *word)
{
    enum { MOST_WHOLE_DIGITS = 15, EXPONENT_OF_2_TO_52 = JT_EXPONENT_BIAS + JT_FRACTION_BITS };
    uint64_t rounded_twice;
    if (jt_unlikely(!digits)) {
        *word = jt_double_word(0, negative);
        return true;
    }
    if (!round_product(digits, scale_of_power(q, negative), word, &rounded_twice))
        return false;
    /*
     * A whole double ends in as many zeros as it has bits of fraction, and a float tie in at least
     * JT_FLOAT_TIE_ZEROS. From 2^53 on the first count wraps, which leaves the second.
     */
    const size_t fraction_bits =
        EXPONENT_OF_2_TO_52 + (size_t)((JT_TAPE_DOUBLE >> 53) - (*word >> 53));
    const size_t suspect_zeros = jt_min(fraction_bits, JT_FLOAT_TIE_ZEROS);
    /* Neither misleads if the decimal, written out, would be short and have few places. */
    const bool is_harmless =
        (uint64_t)(MOST_WHOLE_DIGITS - 19 - q) < jt_digits.harmless_powers[len];
    const uint64_t zeros_and_one = lowest_bit(rounded_twice | (0 - (uint64_t)is_harmless));
    return jt_likely(zeros_and_one <= suspect_zeros) || !word_may_mislead(*word, digits);
}

/* Of up to eighteen digits. */
JT_ALWAYS_INLINE bool integer_word(const jt_pass *pass, uint64_t magnitude, uint64_t negative,
                                   uint64_t *word)
{
    const uint64_t value = (magnitude ^ (0 - negative)) + negative;
    /* For -0 the difference wraps, so it takes the other way. */
    if (jt_likely(magnitude - negative < JT_SMALL_INTEGER_LIMIT)) {
        *word = jt_digits.zero_word + value;
        return true;
    }
    if (!magnitude || pass->builder->arena.left < sizeof value) /* -0 is a double */
        return false;
    uint64_t *const record = jt_arena_take(&pass->builder->arena, sizeof value);
    pass->builder->record_bytes += sizeof value;
    *record = value;
    *word = jt_record_word(JT_TAPE_INT64, record);
    return true;
}

/*
 * Adds the exponent that fills the `len` bytes at `p` to `*q`. False if it is none, has more than
 * three digits, or might not leave a normal double. `others` is non_digits(p), as far as needed.
 */
JT_ALWAYS_INLINE bool add_exponent(const uint8_t *p, size_t len, uint64_t others, int64_t *q)
{
    enum { LEAST_NORMAL_POWER = -307, MOST_FINITE_POWER = 308, MOST_DIGITS = 19 };
    const size_t first = 1 + (size_t)jt_digits.is_sign[p[1]], count = len - first;
    if ((*p | 0x20) != 'e' || count - 1 >= 3 || lowest_bit(others >> first) != count)
        return false;
    /* The number's last four bytes, with all but these digits cleared, joined in twos and then
     * fours. */
    const uint32_t bytes = jt_load32(p + len - 4) & jt_digits.last_digits[count];
    const int64_t value = ((bytes * (10 << 8 | 1) >> 8 & 0x00FF00FF) * (100 << 16 | 1)) >> 16;
    *q += value * (1 - 2 * (int64_t)jt_digits.is_minus[p[1]]);
    return *q >= LEAST_NORMAL_POWER && *q <= MOST_FINITE_POWER - MOST_DIGITS;
}

/* For the `len` bytes at `start`, which a non-digit follows. False if they are not that common. */
JT_ALWAYS_INLINE bool common_number_word(const jt_pass *pass, const uint8_t *start, size_t len,
                                         uint64_t *word)
{
    const uint8_t *p = start;
    uint64_t others = non_digits(p);
    /* Only digits. The tables allow a single one after a 0, and none after what is no digit. */
    if (lowest_bit(others) == len) {
        if (jt_likely(len <= jt_digits.few_digits[*p])) {
            *word = jt_digits.zero_word + few_digits(p, len);
            return true;
        }
        return len <= jt_digits.most_digits[*p] && integer_word(pass, many_digits(p, len), 0, word);
    }

    const size_t negative = jt_digits.is_minus[*p];
    p += negative;
    len -= negative;
    others >>= negative;
    const size_t point = lowest_bit(others);
    if (jt_unlikely(point - 1 >= jt_digits.most_digits[*p]))
        return false;
    if (jt_unlikely(p[point] != '.'))
        return point == len &&
               integer_word(pass, len <= 8 ? few_digits(p, len) : many_digits(p, len), 1, word);
    /* The fraction ends at the second non-digit. It needs a digit, and all may be nineteen. */
    const size_t end = lowest_bit(others & (others - 1));
    if (jt_unlikely(end > 20 || point == end - 1))
        return false;
    if (jt_likely(end == len)) {
        const decimal_scale scale = plain_scale(point, end, negative);
        return decimal_word(nineteen_digits(p, point, end - 1), scale, word);
    }

    int64_t q = (int64_t)point - 19;
    jt_forget(p);
    if (!add_exponent(p + end, len - end, others >> end, &q))
        return false;
    const uint64_t digits = nineteen_digits(p, point, end - 1);
    return exponent_word(digits, q, end, jt_digits.is_minus[*start], word);
}

/* Nineteen or twenty digits, such as a hash or a time in nanoseconds, that fit a uint64_t. */
JT_ALWAYS_INLINE bool wide_integer(const uint8_t *p, size_t len, uint64_t *value)
{
    if (len - 19 > 1 || lowest_bit(non_digits(p)) != len || *p == '0')
        return false;
    const uint64_t leading = (uint64_t)(*p - '0') * (len - 19);
    return leading <= 1 && !__builtin_add_overflow(many_digits(p + len - 19, 19),
                                                   leading * 10000000000000000000u, value);
}

/* For the `len` bytes at `p`, where 33 may be read. JT_NO_WORD if they are no number. */
JT_NOINLINE static uint64_t rarer_number_word(const jt_pass *pass, const uint8_t *p, size_t len)
{
    uint64_t word;
    if (wide_integer(p, len, &word))
        return jt_builder_integer(pass->builder, word, false);
    return (ptrdiff_t)len > 0 ? any_number_word(pass, (jt_str){(const char *)p, len}) : JT_NO_WORD;
}

#endif
