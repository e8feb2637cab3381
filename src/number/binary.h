/* Numbers in binary: the parts of an IEEE 754 double, and the powers of ten that scale one. */
#ifndef JT_NUMBER_BINARY_H
#define JT_NUMBER_BINARY_H

#include "base/compiler.h"

enum { JT_FRACTION_BITS = 52, JT_EXPONENT_BIAS = 1023, JT_EXPONENT_FIELD_MAX = 2046 };

#define JT_HIDDEN_BIT ((uint64_t)1 << JT_FRACTION_BITS)

/*
 * The tests below read a double's bits. Comparisons would not do: a program built with -ffast-math
 * has the CPU take every subnormal for zero, and lets the compiler assume that there is no NaN.
 */
static inline uint64_t jt_bits_of(double value)
{
    uint64_t bits = jt_load_native64(&value);
    jt_forget(bits);
    return bits;
}

static inline bool jt_is_finite(double value)
{
    return (jt_bits_of(value) & INT64_MAX) >> JT_FRACTION_BITS <= JT_EXPONENT_FIELD_MAX;
}

static inline bool jt_is_nan(double value)
{
    return !jt_is_finite(value) && jt_bits_of(value) % JT_HIDDEN_BIT != 0;
}

/* Whether it is finite, and has no fraction. */
static inline bool jt_is_whole(double value)
{
    const uint64_t magnitude = jt_bits_of(value) & INT64_MAX;
    const uint64_t field = magnitude >> JT_FRACTION_BITS;
    if (field < JT_EXPONENT_BIAS)
        return magnitude == 0;
    const uint64_t whole_bits = field - JT_EXPONENT_BIAS; /* of the 52 that are stored */
    return field <= JT_EXPONENT_FIELD_MAX &&
           (whole_bits >= JT_FRACTION_BITS || (magnitude << whole_bits) % JT_HIDDEN_BIT == 0);
}

/* significand * 2^exponent */
typedef struct jt_binary {
    uint64_t significand;
    int64_t exponent;
} jt_binary;

/* `bits` is finite and has no sign. */
static inline jt_binary jt_binary_of(uint64_t bits)
{
    const int64_t field = (int64_t)(bits >> JT_FRACTION_BITS);
    if (jt_unlikely(field == 0))
        return (jt_binary){bits, 1 - JT_EXPONENT_BIAS - JT_FRACTION_BITS};
    return (jt_binary){(bits & (JT_HIDDEN_BIT - 1)) | JT_HIDDEN_BIT,
                       field - JT_EXPONENT_BIAS - JT_FRACTION_BITS};
}

/* ---- powers.c: powers of ten as 128-bit binary fractions ------------------------------------- */

enum { JT_POWER_MIN = -343, JT_POWER_MAX = 324 };

/* The first 128 bits of 10^q, rounded down: the top bit of `high` is set. */
typedef struct jt_power {
    uint64_t high, low;
} jt_power;

/* Entry q - JT_POWER_MIN is for 10^q. */
extern const jt_power jt_powers_of_ten[JT_POWER_MAX - JT_POWER_MIN + 1]
    __attribute__((visibility("hidden")));

/* floor(log2(10^q)) for q in the table's range. 217706 / 2^16 is log2(10), closely enough. */
static inline int64_t jt_power_exponent(int64_t q)
{
    return (q * 217706) >> 16;
}

#endif
