/* Numbers of up to twenty digits, read with wide loads. */
#ifndef JT_ENGINE_STAGE2_NUMBERS_H
#define JT_ENGINE_STAGE2_NUMBERS_H

#include "base/assert.h"
#include "engine/stage2/any_number.h"
#include "number/powers.h"

/*
 * digits times a power of ten, by the first step of Eisel-Lemire: one product with the power's top
 * 64 bits. The sign is read from the number's `start`. False if one product cannot decide.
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
JT_ALWAYS_INLINE bool decimal_word(uint64_t digits, uint64_t power, uint64_t exponent,
                                   const uint8_t *start, uint64_t *word)
{
    enum {
        ROUNDED_AWAY = 0x7FF,
        HALFWAY = 0x400,
        MOST_ERROR = 3,
        LOWEST_IN_DOUBT = HALFWAY - MOST_ERROR
    };
    if (jt_unlikely(!digits)) {
        *word = jt_double_word(0, jt_digits.is_minus[*start]);
        return true;
    }
    const uint64_t zeros = leading_zeros(digits);
    const uint64_t product = (uint64_t)((jt_uint128)(digits << zeros) * power >> 64);
    const uint64_t one_more = leading_zeros(product);
    const uint64_t fraction = product << one_more;
    jt_assert(one_more <= 1);
    /* A tape word has the double's bits one place up, and the sign below them. */
    const uint64_t rounded_twice = ((fraction >> 10) + 1) & ~(uint64_t)1;
    jt_forget(start);
    *word = exponent - ((zeros + one_more) << 53) + rounded_twice + jt_digits.is_minus[*start];
    return ((fraction - LOWEST_IN_DOUBT) & (ROUNDED_AWAY & ~MOST_ERROR)) != 0;
}

/* Of up to eighteen digits. */
JT_ALWAYS_INLINE bool integer_word(const jt_pass *pass, uint64_t magnitude, size_t negative,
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
 * three digits, or might not leave a normal double.
 */
JT_ALWAYS_INLINE bool add_exponent(const uint8_t *p, size_t len, int64_t *q)
{
    enum { LEAST_NORMAL_POWER = -307, MOST_FINITE_POWER = 308, MOST_DIGITS = 19 };
    const uint64_t minus = jt_digits.is_minus[p[1]];
    const size_t first = 1 + (size_t)jt_digits.is_sign[p[1]], count = len - first;
    if ((*p | 0x20) != 'e' || count - 1 >= 3 || lowest_bit(non_digits(p + first)) != count)
        return false;
    *q += (int64_t)((few_digits(p + first, count) ^ (0 - minus)) + minus);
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
    if (jt_likely(end == len))
        return decimal_word(nineteen_digits(p, point, end - 1), jt_digits.power[point],
                            jt_digits.exponent[point], start, word);

    int64_t q = (int64_t)point - 19;
    jt_forget(p);
    return add_exponent(p + end, len - end, &q) &&
           decimal_word(nineteen_digits(p, point, end - 1), jt_powers_of_ten[q - JT_POWER_MIN].high,
                        JT_PRODUCT_EXPONENT(jt_power_exponent(q)), start, word);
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
