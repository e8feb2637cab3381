/* Numbers of any form, read within their own bytes. */
#ifndef JT_ENGINE_TOKENS_ANY_NUMBER_H
#define JT_ENGINE_TOKENS_ANY_NUMBER_H

#include "base/assert.h"
#include "base/str.h"
#include "engine/pass.h"
#include "engine/tokens/digits.h"
#include "number/decimal.h"
#include "number/misleading.h"

#define SIGN_BIT ((uint64_t)1 << 63)

/* Appends the digits at `p` to `value`, which may wrap, and returns their end. */
JT_ALWAYS_INLINE const uint8_t *take_digits(const uint8_t *p, const uint8_t *end, uint64_t *value)
{
    for (; end - p >= 8; p += 8) {
        /* Digits become 0 to 9. Any other byte has its top bit set, or gets it from the sum. */
        const uint64_t each_byte = 0x0101010101010101, x = jt_load64(p) ^ '0' * each_byte;
        if (((x + (0x80 - 10) * each_byte) | x) & 0x80 * each_byte)
            break;
        *value = *value * 100000000 + eight_digits(x);
    }
    for (; p < end && (uint8_t)(*p - '0') <= 9; p++)
        *value = *value * 10 + (uint8_t)(*p - '0');
    return p;
}

static inline uint64_t non_finite_word(const jt_pass *pass, jt_str text)
{
    const jt_not_finite found = jt_read_not_finite(text);
    if (!(pass->flags & JT_ALLOW_NAN_INF) || !found.name.ptr || found.len != text.len)
        return JT_NO_WORD;
    return jt_builder_big_number(pass->builder, JT_TAPE_BIG_DOUBLE, found.name, found.bits, true);
}

static inline bool fits_64_bits(const uint8_t *digits, size_t count, uint64_t wrapped,
                                bool negative)
{
    if (negative)
        return count <= 19 && wrapped <= SIGN_BIT;
    return count <= 19 || (count == 20 && memcmp(digits, "18446744073709551615", 20) <= 0);
}

/* Takes the rest of a number, from the 'e'. Sets `exact` to false if it is too long to add up. */
static inline bool take_exponent(const uint8_t *p, const uint8_t *end, int64_t *exponent,
                                 bool *exact)
{
    if ((*p++ | 0x20) != 'e' || p == end)
        return false;
    const bool negative = *p == '-';
    p += negative || *p == '+';
    uint64_t value = 0;
    if (p == end || take_digits(p, end, &value) != end)
        return false;
    if (end - p > 8)
        *exact = false;
    else
        *exponent += negative ? -(int64_t)value : (int64_t)value;
    return true;
}

/* JT_NO_WORD unless all of `text`, which is not empty, is a number. */
static inline uint64_t any_number_word(const jt_pass *pass, jt_str text)
{
    jt_witness("general number");
    const bool negative = text.ptr[0] == '-';
    const uint8_t *const first = (const uint8_t *)text.ptr + negative;
    const uint8_t *const end = (const uint8_t *)text.ptr + text.len;
    uint64_t digits = 0;
    const uint8_t *p = take_digits(first, end, &digits);
    size_t count = (size_t)(p - first);
    if (count == 0)
        return non_finite_word(pass, text);
    if (count > 1 && *first == '0')
        return JT_NO_WORD;

    const bool integer = p == end;
    if (integer && fits_64_bits(first, count, digits, negative))
        return negative && !digits ? jt_double_word(0, true)
                                   : jt_builder_integer(pass->builder, digits, negative);

    int64_t exponent = 0;
    if (!integer && *p == '.') {
        const uint8_t *const fraction = ++p;
        if (*first == '0') /* leading zeros take no room among the nineteen */
            for (count = 0; p < end && *p == '0';)
                p++;
        const uint8_t *const significant = p;
        p = take_digits(p, end, &digits);
        if (p == fraction)
            return JT_NO_WORD;
        count += (size_t)(p - significant);
        exponent = fraction - p;
    }
    bool exact = count <= 19;
    if (p < end && !take_exponent(p, end, &exponent, &exact))
        return JT_NO_WORD;

    const uint64_t bits = exact ? jt_decimal_to_bits(digits, exponent)
                                : jt_decimal_text_to_bits(first, (size_t)(end - first));
    if (!integer && bits != JT_INFINITY_BITS) {
        const bool misleads =
            jt_unlikely(jt_may_mislead(bits)) &&
            (exact ? jt_decimal_misleads(bits, digits, exponent)
                   : jt_decimal_text_misleads(bits, first, (size_t)(end - first)));
        return misleads ? jt_builder_misleading(pass->builder, text, bits)
                        : jt_double_word(bits, negative);
    }
    return jt_builder_big_number(pass->builder, integer ? JT_TAPE_BIG_INTEGER : JT_TAPE_BIG_DOUBLE,
                                 text, negative ? bits | SIGN_BIT : bits, bits != JT_INFINITY_BITS);
}

#endif
