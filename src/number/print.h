/* Numbers as text, in integer arithmetic alone. */
#ifndef JT_NUMBER_PRINT_H
#define JT_NUMBER_PRINT_H

#include "base/compiler.h"
#include "number/decimal.h"

enum {
    JT_NUMBER_ROOM = 32,  /* a function here may store anything up to this many bytes from `p` */
    JT_DOUBLE_LENGTH = 25 /* the longest text of a double, such as -0.0000012345678901234567 */
};

/* Compiles to a store or two. Returns the end of the text, where it leaves a NUL. */
JT_ALWAYS_INLINE uint8_t *jt_put_literal(uint8_t *p, const char *literal)
{
    memcpy(p, literal, strlen(literal) + 1);
    return p + strlen(literal);
}

/*
 * Writes the fewest digits that read back as the finite double with these bits, and of those the
 * nearest. Returns the end of the text. number/print_simd.h has a faster way for most doubles.
 */
uint8_t *jt_put_double(uint8_t *p, uint64_t bits);

enum { JT_MOST_PLACES = 18, JT_FIXED_ROOM = 48 };

/*
 * The finite double rounded to `places` digits after the point, and from a tie to an even digit.
 * From 1e16 up it is jt_put_double. May store anything up to JT_FIXED_ROOM bytes from `p`.
 */
uint8_t *jt_put_fixed(uint8_t *p, uint64_t bits, unsigned places);

/* ---- Integers -------------------------------------------------------------------------------- */

/* A number below 10^8 as eight bytes from 0 to 9. Splits it in two, in four, then in eight. */
static inline uint64_t jt_digits_split(uint64_t value)
{
    /*
     * The factors divide by 10,000, 100 and 10, exactly for what each lane can hold. A step then
     * leaves the quotient in the lower half of the lane, and the remainder in the upper.
     */
    const uint64_t by_10000 = value * 109951163 >> 40;
    const uint64_t fours = value * 0x100000000 - by_10000 * (10000 * 0x100000000 - 1);
    const uint64_t by_100 = fours * 5243 >> 19 & 0x0000007F0000007F;
    const uint64_t twos = (fours << 16) - by_100 * ((100 << 16) - 1);
    const uint64_t by_10 = twos * 103 >> 10 & 0x000F000F000F000F;
    return (twos << 8) - by_10 * ((10 << 8) - 1);
}

/* Stores eight bytes from 0 to 9 as digits. */
static inline void jt_store_digits(uint8_t *p, uint64_t digits)
{
    jt_store64(p, digits | JT_EIGHT_ZEROS);
}

/* The text of each number below 1000. */
typedef struct jt_digit_triples {
    uint32_t shortest[1000]; /* its length is the fourth byte */
    uint32_t padded[1000];   /* three digits */
} jt_digit_triples;

extern const jt_digit_triples jt_three_digits __attribute__((visibility("hidden")));

#define JT_SHORT_INTEGER_LIMIT 1000000000u

JT_ALWAYS_INLINE uint8_t *jt_put_under_1000(uint8_t *p, uint64_t value)
{
    const uint32_t digits = jt_three_digits.shortest[value];
    jt_store32(p, digits);
    return p + (digits >> 24);
}

/* `value` is below JT_SHORT_INTEGER_LIMIT, up to which the factors divide exactly. */
JT_ALWAYS_INLINE uint8_t *jt_put_short_integer(uint8_t *p, uint64_t value)
{
    if (value < 1000)
        return jt_put_under_1000(p, value);
    const uint64_t thousands = value * 274877907 >> 38;
    if (value < 1000000) {
        p = jt_put_under_1000(p, thousands);
    } else {
        const uint64_t millions = value * 1125899907 >> 50;
        p = jt_put_under_1000(p, millions) + 3;
        jt_store32(p - 3, jt_three_digits.padded[thousands - millions * 1000]);
    }
    jt_store32(p, jt_three_digits.padded[value - thousands * 1000]);
    return p + 3;
}

/* Both return the end of the text, and may store anything up to 24 bytes from `p`. */
JT_ALWAYS_INLINE uint8_t *jt_put_uint64(uint8_t *p, uint64_t value)
{
    const uint64_t eight = 100000000;
    if (value < JT_SHORT_INTEGER_LIMIT)
        return jt_put_short_integer(p, value);
    const uint64_t upper = value / eight;
    if (upper < JT_SHORT_INTEGER_LIMIT) {
        p = jt_put_short_integer(p, upper);
    } else {
        p = jt_put_short_integer(p, upper / eight);
        jt_store_digits(p, jt_digits_split(upper % eight));
        p += 8;
    }
    jt_store_digits(p, jt_digits_split(value % eight));
    return p + 8;
}

JT_ALWAYS_INLINE uint8_t *jt_put_int64(uint8_t *p, int64_t value)
{
    *p = '-';
    return jt_put_uint64(p + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

#endif
