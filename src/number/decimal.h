/*
 * Reading the text of a number.
 *
 * A decimal becomes the nearest double, ties to even, in integer arithmetic alone: neither the
 * locale nor the rounding mode has a say. Results are IEEE 754 bits without a sign. Overflow gives
 * infinity.
 */
#ifndef JT_NUMBER_DECIMAL_H
#define JT_NUMBER_DECIMAL_H

#include "base/compiler.h"
#include "jtape.h"

#define JT_INFINITY_BITS ((uint64_t)0x7FF << 52)
#define JT_NAN_BITS ((uint64_t)0xFFF << 51)

/* digits * 10^exponent, for any arguments. */
uint64_t jt_decimal_to_bits(uint64_t digits, int64_t exponent);

/* A valid JSON number of any length, without its sign. Linear time; reads only these bytes. */
uint64_t jt_decimal_text_to_bits(const uint8_t *text, size_t len);

/* ---- The words for NaN and the infinities that JT_ALLOW_NAN_INF accepts ---------------------- */

enum { JT_LONGEST_NOT_FINITE = sizeof "-nan(snan)" - 1 };

typedef struct jt_not_finite {
    size_t len;    /* of the longest start of the text that is also the start of such a word */
    jt_str name;   /* NaN, Infinity or -Infinity; {NULL, 0} unless those bytes are a whole word */
    uint64_t bits; /* of the double. A NaN has no sign */
} jt_not_finite;

/* Reads a sign or none, and then nan, inf, infinity, nan(ind) or nan(snan), in any case. */
jt_not_finite jt_read_not_finite(jt_str text);

/* ---- Whether a text is a number, as JSON spells one ------------------------------------------ */

/* Both move *p past what they take, and tell whether there was any. */

static inline bool jt_take_either(const char **p, const char *end, char one, char other)
{
    const bool found = *p < end && (**p == one || **p == other);
    *p += found;
    return found;
}

static inline bool jt_take_digits(const char **p, const char *end)
{
    const char *const start = *p;
    while (*p < end && **p >= '0' && **p <= '9')
        ++*p;
    return *p > start;
}

static inline bool jt_is_json_number(jt_str text)
{
    const char *p = text.ptr;
    const char *const end = p + text.len;
    jt_take_either(&p, end, '-', '-');
    if (!jt_take_either(&p, end, '0', '0') && !jt_take_digits(&p, end))
        return false;
    if (jt_take_either(&p, end, '.', '.') && !jt_take_digits(&p, end))
        return false;
    if (!jt_take_either(&p, end, 'e', 'E'))
        return p == end;
    jt_take_either(&p, end, '+', '-');
    return jt_take_digits(&p, end) && p == end;
}

/* ---- The digits of a valid JSON number, read eight at a time --------------------------------- */

enum { JT_DIGITS_IN_WORD = 19 }; /* any number of this many digits fits 64 bits */

#define JT_EIGHT_ZEROS UINT64_C(0x3030303030303030)

/* 10^0 to 10^19. */
extern const uint64_t jt_small_powers_of_ten[JT_DIGITS_IN_WORD + 1]
    __attribute__((visibility("hidden")));

/* The significant digits that are still to be read: those before the point, then those after. */
typedef struct jt_digit_reader {
    const uint8_t *whole, *fraction;
    size_t whole_len, fraction_len;
    const uint8_t *end; /* of the bytes that may be read */
    int64_t exponent;   /* the power of ten that the last digit stands for */
} jt_digit_reader;

static inline size_t jt_digits_left(const jt_digit_reader *digits)
{
    return digits->whole_len + digits->fraction_len;
}

static inline bool jt_all_zeros(const uint8_t *p, size_t len)
{
    return len == 0 || (p[0] == '0' && memcmp(p, p + 1, len - 1) == 0);
}

static inline bool jt_only_zeros_left(const jt_digit_reader *digits)
{
    return jt_all_zeros(digits->whole, digits->whole_len) &&
           jt_all_zeros(digits->fraction, digits->fraction_len);
}

/* Bytes from 0 to 9, the lowest the most significant. Joins them in twos, fours, then eight. */
static inline uint64_t jt_digits_join(uint64_t bytes)
{
    const uint64_t twos = (bytes * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    const uint64_t fours = (twos * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    return (fours * ((uint64_t)10000 << 32 | 1)) >> 32;
}

/* `value` with the `count` digits at `p` appended. */
JT_ALWAYS_INLINE uint64_t jt_digits_append(uint64_t value, const uint8_t *p, size_t count,
                                           const uint8_t *end)
{
    for (; count >= 8; count -= 8, p += 8)
        value = value * 100000000 + jt_digits_join(jt_load64(p) ^ JT_EIGHT_ZEROS);
    if (count > 2 && end - p >= 8)
        return value * jt_small_powers_of_ten[count] +
               jt_digits_join((jt_load64(p) ^ JT_EIGHT_ZEROS) << (64 - 8 * count));
    for (; count; count--)
        value = value * 10 + (*p++ & 15);
    return value;
}

/* Takes the next `count` digits, which must be there and be at most JT_DIGITS_IN_WORD. */
JT_ALWAYS_INLINE uint64_t jt_digits_take(jt_digit_reader *digits, size_t count)
{
    const size_t before = jt_min(count, digits->whole_len), after = count - before;
    uint64_t value = jt_digits_append(0, digits->whole, before, digits->end);
    value = jt_digits_append(value, digits->fraction, after, digits->end);
    digits->whole += before;
    digits->whole_len -= before;
    digits->fraction += after;
    digits->fraction_len -= after;
    return value;
}

#endif
