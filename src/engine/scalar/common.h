/*
 * The commonest tokens, read at a pointer and without a call. Each function gives the token's end,
 * or NULL to leave it to its reader in scanner.h, which takes every form and words every fault.
 */
#ifndef JT_ENGINE_SCALAR_COMMON_H
#define JT_ENGINE_SCALAR_COMMON_H

#include "engine/scalar/scanner.h"
#include "number/decimal.h"
#include "number/misleading.h"

enum { JT_PLAIN_BYTE = 1, JT_SPACE_BYTE = 2 };

/* A plain byte is one of ASCII that stands for itself in a string. */
extern const uint8_t jt_byte_kinds[256] __attribute__((visibility("hidden")));

/* RISC-V may take a word at an odd address a byte at a time, and need not have a count of zeros. */
#ifdef __riscv
enum { JT_SCANS_WORDS = false };
#else
enum { JT_SCANS_WORDS = true };
#endif

/* Past the bytes of this kind. One look at the text's end serves eight of them. */
JT_ALWAYS_INLINE const uint8_t *jt_pass_bytes(const uint8_t *p, const uint8_t *end, unsigned kind)
{
    for (; !JT_SCANS_WORDS && jt_likely(end - p >= 8); p += 8) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++)
            if (!(jt_byte_kinds[p[i]] & kind))
                return p + i;
    }
    while (p < end && jt_byte_kinds[*p] & kind)
        p++;
    return p;
}

#define JT_EACH_BYTE (SIZE_MAX / 255)

JT_ALWAYS_INLINE size_t jt_load_word(const uint8_t *p)
{
    return (size_t)(sizeof(size_t) == 8 ? jt_load64(p) : jt_load32(p));
}

/* The place of the first byte that is not 0. There is one. */
JT_ALWAYS_INLINE size_t jt_first_byte_set(size_t word)
{
    return (size_t)(sizeof word == 8 ? __builtin_ctzll(word) : __builtin_ctz((unsigned)word)) / 8;
}

/*
 * The xor brings the quote down among the control characters, as 0x20, and lifts the space above
 * it. A byte that is not plain has or gets its top bit, and a borrow reaches only the bytes after
 * it.
 */
JT_ALWAYS_INLINE const uint8_t *jt_pass_plain(const uint8_t *p, const uint8_t *end)
{
    for (; JT_SCANS_WORDS && jt_likely((size_t)(end - p) >= sizeof(size_t)); p += sizeof(size_t)) {
        const size_t x = jt_load_word(p);
        const size_t stops = (x | ((x ^ 2 * JT_EACH_BYTE) - 0x21 * JT_EACH_BYTE) |
                              ((x ^ '\\' * JT_EACH_BYTE) - JT_EACH_BYTE)) &
                             0x80 * JT_EACH_BYTE;
        if (stops)
            return p + jt_first_byte_set(stops);
    }
    return jt_pass_bytes(p, end, JT_PLAIN_BYTE);
}

/* Most whitespace is one byte, and then perhaps a run of spaces. */
JT_ALWAYS_INLINE const uint8_t *jt_pass_whitespace(const uint8_t *p, const uint8_t *end)
{
    while (JT_SCANS_WORDS && jt_likely((size_t)(end - p) > 2 * sizeof(size_t))) {
        if (!(jt_byte_kinds[*p] & JT_SPACE_BYTE))
            return p;
        if (*++p > ' ')
            return p;
        size_t others = jt_load_word(p) ^ ' ' * JT_EACH_BYTE;
        while (!others && (size_t)(end - p) >= 2 * sizeof(size_t))
            others = jt_load_word(p += sizeof(size_t)) ^ ' ' * JT_EACH_BYTE;
        if (jt_likely(others) && *(p += jt_first_byte_set(others)) > ' ')
            return p;
    }
    return jt_pass_bytes(p, end, JT_SPACE_BYTE);
}

/* Of ASCII, without an escape, and short enough for its word. */
JT_ALWAYS_INLINE const uint8_t *jt_common_string(const uint8_t *text, const uint8_t *quote,
                                                 const uint8_t *end, uint64_t *word)
{
    const uint8_t *const stop = jt_pass_plain(quote + 1, end);
    const size_t offset = (size_t)(quote + 1 - text), len = (size_t)(stop - quote - 1);
    if (jt_unlikely(stop == end || *stop != '"' || len >= JT_STRING_LENGTH_LIMIT ||
                    offset >= JT_OFFSET_LIMIT))
        return NULL;
    *word = jt_string_word(offset, len);
    return stop + 1;
}

/*
 * Appends the digits at `p` to *value, which may wrap, and gives their end. It stops at `last`,
 * which may be read. With 32 bits, those that are sure to fit are added up apart.
 */
JT_ALWAYS_INLINE const uint8_t *jt_add_up_digits(const uint8_t *p, const uint8_t *last,
                                                 uint64_t *value)
{
    if (sizeof(size_t) == 4 && *value == 0) {
        uint32_t low = 0;
        for (unsigned digit; (digit = (unsigned)(*p - '0')) <= 9 && p < last && low < 400000000;
             p++)
            low = low * 10 + digit;
        *value = low;
    }
    for (unsigned digit; (digit = (unsigned)(*p - '0')) <= 9 && p < last; p++)
        *value = *value * 10 + digit;
    return p;
}

/* The same for a fraction, which is often long: four digits at a time, joined in twos and then
 * whole. */
JT_ALWAYS_INLINE const uint8_t *jt_add_up_fraction(const uint8_t *p, const uint8_t *last,
                                                   uint64_t *value)
{
    for (; JT_SCANS_WORDS && last - p >= 4; p += 4) {
        const uint32_t x = jt_load32(p) ^ 0x30303030;
        if ((x | (x + 0x76767676)) & 0x80808080)
            break;
        const uint32_t twos = (x * 10 + (x >> 8)) & 0x00FF00FF;
        *value = *value * 10000 + (twos * (100 << 16 | 1) >> 16);
    }
    return jt_add_up_digits(p, last, value);
}

/* Of at most nineteen digits, without an exponent, and not at the very end of the text. */
JT_ALWAYS_INLINE const uint8_t *jt_common_number(jt_builder *b, const uint8_t *start,
                                                 const uint8_t *end, uint64_t *word)
{
    const bool negative = *start == '-';
    const uint8_t *const first = start + negative, *const last = end - 1;
    uint64_t digits = 0;
    const uint8_t *const point = first < end ? jt_add_up_digits(first, last, &digits) : first;
    if (jt_unlikely(point == first || point == last || (*first == '0' && point > first + 1)))
        return NULL;
    if (*point != '.') {
        if (jt_unlikely(point - first >= JT_DIGITS_IN_WORD || (*point | 0x20) == 'e' ||
                        (negative && !digits)))
            return NULL;
        *word = digits < JT_SMALL_INTEGER_LIMIT ? JT_TAPE_ZERO + (negative ? 0 - digits : digits)
                                                : jt_builder_integer(b, digits, negative);
        return point;
    }
    const uint8_t *const stop = jt_add_up_fraction(point + 1, last, &digits);
    if (jt_unlikely(stop == point + 1 || stop == last || stop - first > JT_DIGITS_IN_WORD + 1 ||
                    (*stop | 0x20) == 'e'))
        return NULL;
    const uint64_t bits = jt_decimal_to_bits(digits, point + 1 - stop);
    if (stop - first > JT_FEWEST_MISLEADING_PLACES &&
        jt_decimal_misleads(bits, digits, point + 1 - stop))
        return NULL;
    *word = jt_double_word(bits, negative);
    return stop;
}

JT_ALWAYS_INLINE const uint8_t *jt_common_word(const uint8_t *p, const uint8_t *end, uint64_t *word)
{
    if (end - p < 5)
        return NULL;
    const uint32_t four = jt_load32(p);
    if (four == jt_load32("fals") && p[4] == 'e') {
        *word = JT_TAPE_FALSE;
        return p + 5;
    }
    *word = *p == 't' ? JT_TAPE_TRUE : JT_TAPE_NULL;
    return four == jt_load32("true") || four == jt_load32("null") ? p + 4 : NULL;
}

#endif
