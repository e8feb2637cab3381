/* The common numbers, inline: integers, and decimals of up to nineteen digits with no exponent. */
#ifndef JT_STAGE2_NUMBERS_H
#define JT_STAGE2_NUMBERS_H

#include "number/powers.h"
#include "stage2/digits.h"
#include "tape/builder.h"

/*
 * digits * 10^(point - 19), by the first step of Eisel-Lemire: one product with the power's top 64
 * bits. Once shifted, that is less than 4 below the truth, in a place 11 bits beneath the double's
 * last. So it rounds as the truth does, unless the halfway mark lies within those 4.
 */
JT_ALWAYS_INLINE bool decimal_word(uint64_t digits, size_t point, bool negative, uint64_t *word)
{
    if (jt_unlikely(!digits)) {
        *word = jt_double_word(0, negative);
        return true;
    }
    const int64_t q = (int64_t)point - 19;
    const uint64_t zeros = (uint64_t)__builtin_clzll(digits);
    const uint64_t product =
        (uint64_t)((jt_uint128)(digits << zeros) * jt_powers_of_ten[q - JT_POWER_MIN].high >> 64);
    const uint64_t one_more = (uint64_t)__builtin_clzll(product);
    const uint64_t fraction = product << one_more;
    if (jt_unlikely(((fraction - 0x3FD) & 0x7FC) == 0))
        return false;
    /* The fraction's leading bit adds one to the exponent, and so may its rounding. */
    const uint64_t exponent = (uint64_t)jt_power_exponent(q) + 1022 + 64 - zeros - one_more;
    *word = jt_double_word((exponent << 52) + (((fraction >> 10) + 1) >> 1), negative);
    return true;
}

/* For the `len` bytes at `p`, which a non-digit follows. False leaves them to any_number.h. */
JT_ALWAYS_INLINE bool common_number_word(jt_builder *b, const uint8_t *p, size_t len,
                                         uint64_t *word)
{
    /* The most digits before the point, by the first of them. */
    static const uint8_t most_digits[256] = {['0'] = 1, 18, 18, 18, 18, 18, 18, 18, 18, 18};
    const digit_weights *const w = load_weights();
    const bool negative = *p == '-';
    p += negative;
    len -= negative;
    const uint64_t others = non_digits(p, w);
    const size_t point = lowest_bit(others);
    if (jt_unlikely(point > most_digits[*p] || !point))
        return false;

    if (point == len) {
        const uint64_t value = len <= 8 ? few_digits(p, len) : many_digits(p, len);
        if (jt_unlikely(value - negative >= JT_SMALL_INTEGER_LIMIT))
            return value && (*word = jt_builder_integer(b, value, negative)) != JT_NO_WORD;
        *word = JT_TAPE_ZERO + ((value ^ (0 - (uint64_t)negative)) + negative);
        return true;
    }
    if (jt_unlikely(p[point] != '.' || lowest_bit(others & (others - 1)) != len || len > 20 ||
                    point + 1 == len))
        return false;
    return decimal_word(nineteen_digits(p, point, len - 1, w), point, negative, word);
}

#endif
