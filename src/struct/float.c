#include "number/binary.h"
/*
 * Between float and double, for JT_AS_FLOAT. It works on the bits, since a cast would round as the
 * caller's rounding mode says, and would round a second time what was rounded to a double.
 */
#include "struct/convert.h"

#include "base/uint128.h"
#include "document/numbers.h"
#include "number/decimal.h"

enum { FRACTION_BITS = 23, LOWEST_EXPONENT = -149 /* of the last bit of a subnormal */ };

#define HIDDEN_BIT ((uint32_t)1 << FRACTION_BITS)
#define INFINITY_BITS ((uint64_t)0xFF << FRACTION_BITS)
#define SIGN_BIT ((uint32_t)1 << 31)

typedef struct rounded {
    uint64_t bits;  /* of a float; INFINITY_BITS or more after an overflow */
    uint64_t below; /* the same, rounded down */
    bool was_tie;
} rounded;

/* `bits` are those of a finite double without its sign. */
static rounded round_to_float(uint64_t bits)
{
    const jt_binary v = jt_binary_of(bits);
    const int64_t normal = v.exponent + JT_FRACTION_BITS - FRACTION_BITS;
    const int64_t exponent = normal < LOWEST_EXPONENT ? LOWEST_EXPONENT : normal;
    const int64_t dropped = exponent - v.exponent;
    if (dropped >= 64)
        return (rounded){0, 0, false};
    const uint64_t half = (uint64_t)1 << (dropped - 1);
    const uint64_t kept = v.significand >> dropped, rest = v.significand & (2 * half - 1);
    /* The hidden bit, and a carry out of it, each add one to the exponent's field. */
    const uint64_t field = (uint64_t)(exponent - LOWEST_EXPONENT) << FRACTION_BITS;
    return (rounded){field + kept + (rest + kept % 2 > half), field + kept, rest == half};
}

bool jt_float_is_tie(double value)
{
    return jt_is_finite(value) && round_to_float(jt_bits_of(value) & INT64_MAX).was_tie;
}

/* Rounding twice errs only where the first rounding lands on a tie of the second. */
static uint64_t round_once(uint64_t bits, jt_str digits)
{
    const rounded twice = round_to_float(bits);
    if (!twice.was_tie || !digits.ptr || twice.below >= INFINITY_BITS)
        return twice.bits;
    const jt_order order = jt_compare_with_float_tie(digits, bits);
    return order == JT_EQUAL ? twice.bits : twice.below + (order == JT_GREATER);
}

bool jt_float_narrow(double value, jt_str digits, float *out)
{
    if (!jt_is_finite(value)) {
        *out = (float)value;
        return true;
    }
    const uint64_t magnitude = round_once(jt_bits_of(value) & INT64_MAX, digits);
    if (magnitude >= INFINITY_BITS)
        return false;
    const uint32_t bits = (uint32_t)magnitude | (jt_bits_of(value) >> 63 ? SIGN_BIT : 0);
    memcpy(out, &bits, sizeof bits);
    return true;
}

/* digits * 10^exponent */
typedef struct float_decimal {
    uint64_t digits;
    int64_t exponent;
} float_decimal;

/* The first 10 or 11 digits of a float above zero. The last may be one too low. */
static float_decimal leading_digits(uint32_t bits)
{
    const uint32_t field = bits >> FRACTION_BITS;
    const uint64_t significand = field ? bits % HIDDEN_BIT + HIDDEN_BIT : bits;
    const int64_t exponent = LOWEST_EXPONENT + (int64_t)(field ? field - 1 : 0);
    const int64_t top_bit = exponent + 63 - __builtin_clzll(significand);
    const int64_t scale = 9 - ((top_bit * 1233) >> 12); /* 1233 / 2^12 is about log10(2) */
    const jt_uint128 scaled = jt_multiply(jt_powers_of_ten[scale - JT_POWER_MIN].high, significand);
    const unsigned dropped = (unsigned)(63 - jt_power_exponent(scale) - exponent);
    return (float_decimal){jt_shift_right(scaled, dropped).low, -scale};
}

/* A tie does not count: a reader that rounds once, straight to a float, might go the other way. */
static bool reads_back(float_decimal d, uint32_t bits, uint64_t *wide)
{
    const uint64_t candidate = jt_decimal_to_bits(d.digits, d.exponent);
    const rounded back = round_to_float(candidate);
    if (back.bits != bits || back.was_tie)
        return false;
    *wide = candidate;
    return true;
}

/* Drops one digit after another, for as long as rounding up or down gives the float again. */
static uint64_t shortest_for_float(uint32_t bits)
{
    const float_decimal all = leading_digits(bits);
    uint64_t wide = jt_decimal_to_bits(all.digits, all.exponent);
    int64_t exponent = all.exponent + 1;
    for (uint64_t unit = 10; unit <= all.digits; unit *= 10, exponent++) {
        const uint64_t below = all.digits / unit;
        const bool up = all.digits % unit >= unit / 2;
        if (!reads_back((float_decimal){below + up, exponent}, bits, &wide) &&
            !reads_back((float_decimal){below + !up, exponent}, bits, &wide))
            break;
    }
    return wide;
}

double jt_float_widen(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint32_t magnitude = bits & ~SIGN_BIT;
    const uint64_t wide =
        (magnitude ? shortest_for_float(magnitude) : 0) | (uint64_t)(bits & SIGN_BIT) << 32;
    double result;
    memcpy(&result, &wide, sizeof result);
    return result;
}
