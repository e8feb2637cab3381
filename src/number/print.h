/* Numbers as text, in integer arithmetic alone. */
#ifndef JT_NUMBER_PRINT_H
#define JT_NUMBER_PRINT_H

#include "base/compiler.h"
#include "number/decimal.h"

/* Compiles to a store or two. Returns the end of the text, where it leaves a NUL. */
JT_ALWAYS_INLINE uint8_t *jt_put_literal(uint8_t *p, const char *literal)
{
    memcpy(p, literal, strlen(literal) + 1);
    return p + strlen(literal);
}

/*
 * Writes the fewest digits that read back as the finite double with these bits, and of those the
 * nearest. Returns the end of the text, and may store anything up to 32 bytes from `p`.
 */
uint8_t *jt_put_double(uint8_t *p, uint64_t bits);

/* ---- Integers, eight digits at a time -------------------------------------------------------- */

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
    digits |= JT_EIGHT_ZEROS;
    memcpy(p, &digits, sizeof digits);
}

/* The two digits of a number below 100, as text. */
static inline uint32_t jt_digit_pair(uint64_t value)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    return jt_load16(pairs + 2 * value);
}

/* `value` is below 10^8. */
JT_ALWAYS_INLINE uint8_t *jt_put_short_integer(uint8_t *p, uint64_t value)
{
    if (value < 10) {
        *p = (uint8_t)('0' + value);
        return p + 1;
    }
    if (value < 10000) {
        const uint32_t pairs =
            jt_digit_pair((uint32_t)value / 100) | jt_digit_pair((uint32_t)value % 100) << 16;
        const unsigned len = 2u + (value >= 100) + (value >= 1000);
        const uint32_t text = pairs >> 8 * (4 - len);
        memcpy(p, &text, sizeof text);
        return p + len;
    }
    const uint64_t digits = jt_digits_split(value);
    const unsigned zeros = (unsigned)__builtin_ctzll(digits) / 8;
    jt_store_digits(p, digits >> 8 * zeros);
    return p + 8 - zeros;
}

/* Both return the end of the text, and may store anything up to 24 bytes from `p`. */
JT_ALWAYS_INLINE uint8_t *jt_put_uint64(uint8_t *p, uint64_t value)
{
    const uint64_t eight = 100000000;
    if (value < eight)
        return jt_put_short_integer(p, value);
    const uint64_t upper = value / eight;
    if (upper < eight) {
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
