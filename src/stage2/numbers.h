/* The common numbers, inline: integers, and decimals of up to nineteen digits with no exponent. */
#ifndef JT_STAGE2_NUMBERS_H
#define JT_STAGE2_NUMBERS_H

#include "stage2/digits.h"
#include "stage2/reader.h"

/*
 * digits * 10^(point - 19), by the first step of Eisel-Lemire: one product with the power's top 64
 * bits. Once shifted, that is less than 4 below the truth, in a place 11 bits beneath the double's
 * last. So it rounds as the truth does, unless the halfway mark lies within those 4.
 */
JT_ALWAYS_INLINE bool decimal_word(uint64_t digits, size_t point, size_t negative, uint64_t *word)
{
    if (jt_unlikely(!digits)) {
        *word = jt_double_word(0, negative);
        return true;
    }
    const uint64_t zeros = leading_zeros(digits);
    const uint64_t product =
        (uint64_t)((jt_uint128)(digits << zeros) * jt_digits.power[point] >> 64);
    const uint64_t one_more = leading_zeros(product);
    const uint64_t fraction = product << one_more;
    const uint64_t rounded_twice = ((fraction >> 10) + 1) & ~(uint64_t)1;
    *word = jt_digits.exponent[point] - ((zeros + one_more) << 53) + rounded_twice + negative;
    return ((fraction - 0x3FD) & 0x7FC) != 0;
}

/* Of up to eighteen digits. */
JT_ALWAYS_INLINE bool integer_word(const reader *r, uint64_t magnitude, size_t negative,
                                   uint64_t *word)
{
    const uint64_t value = (magnitude ^ (0 - negative)) + negative;
    if (jt_likely(magnitude - negative < JT_SMALL_INTEGER_LIMIT)) {
        *word = jt_digits.zero_word + value;
        return true;
    }
    if (!magnitude || r->builder->arena.left < sizeof value) /* -0 is a double */
        return false;
    uint64_t *const record = jt_arena_take(&r->builder->arena, sizeof value);
    r->builder->record_bytes += sizeof value;
    *record = value;
    *word = jt_record_word(JT_TAPE_INT64, record);
    return true;
}

/* For the `len` bytes at `p`, which a non-digit follows. False leaves them to any_number.h. */
JT_ALWAYS_INLINE bool common_number_word(const reader *r, const uint8_t *p, size_t len,
                                         uint64_t *word)
{
    uint64_t others = non_digits(p);
    if (lowest_bit(others) == len) {
        if (jt_likely(len <= jt_digits.few_digits[*p])) {
            *word = jt_digits.zero_word + few_digits(p, len);
            return true;
        }
        return len <= jt_digits.most_digits[*p] && integer_word(r, many_digits(p, len), 0, word);
    }

    const size_t negative = *p == '-';
    p += negative;
    len -= negative;
    others >>= negative;
    const size_t point = lowest_bit(others);
    if (jt_unlikely(point - 1 >= jt_digits.most_digits[*p]))
        return false;
    if (jt_unlikely(p[point] != '.'))
        return point == len &&
               integer_word(r, len <= 8 ? few_digits(p, len) : many_digits(p, len), 1, word);
    if (jt_unlikely(lowest_bit(others & (others - 1)) != len || len > 20 || point == len - 1))
        return false;
    return decimal_word(nineteen_digits(p, point, len - 1), point, negative, word);
}

#endif
