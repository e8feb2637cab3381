/*
 * The nearest double is all that most numbers need. It misleads where it differs from the number,
 * and a reader would go on from there to a wrong value:
 *
 *   - it is whole and below 2^53, so the number would pass for an integer: 0.99999999999999999;
 *   - it is a float tie, halfway between two floats, so rounding it again may pick the wrong one.
 *
 * The tape keeps the text of such a number. All `bits` here are a double's, without the sign.
 *
 * The engines rely on two bounds, which follow from how near a decimal can come to a double that it
 * is not. The first case takes at least 16 significant digits. The second takes those too, or else
 * at least 13 digits after the point, or an exponent.
 */
#ifndef JT_NUMBER_MISLEADING_H
#define JT_NUMBER_MISLEADING_H

#include "base/uint128.h"
#include "number/binary.h"
#include "number/decimal.h"

/* A tie between normal floats ends in a one, and then this many zeros. */
enum { JT_FLOAT_TIE_ZEROS = 28, JT_FEWEST_MISLEADING_PLACES = 13 };

/* Whether the double is of one of those two kinds, or is zero. */
static inline bool jt_may_mislead(uint64_t bits)
{
    enum { LEAST_NORMAL_FLOAT = -126, MOST_FLOAT = 127, SUBNORMAL_FLOAT_TIE = -150 };
    const int64_t highest_bit = (int64_t)(bits >> JT_FRACTION_BITS) - JT_EXPONENT_BIAS;
    const int zeros = __builtin_ctzll(bits | JT_HIDDEN_BIT);
    const int64_t lowest_bit = highest_bit - JT_FRACTION_BITS + zeros;
    if (highest_bit < LEAST_NORMAL_FLOAT)
        return lowest_bit == SUBNORMAL_FLOAT_TIE || bits == 0;
    return (zeros == JT_FLOAT_TIE_ZEROS && highest_bit <= MOST_FLOAT) ||
           (lowest_bit >= 0 && highest_bit <= JT_FRACTION_BITS);
}

/*
 * For digits * 10^exponent, which rounds to `bits`. The two are too close to differ by a power of
 * two, so they are equal if their odd factors are. No exact value of either kind needs a power of
 * five past the table.
 */
static inline bool jt_decimal_misleads(uint64_t bits, uint64_t digits, int64_t exponent)
{
    if (jt_likely(!jt_may_mislead(bits)) || digits == 0)
        return false;
    const uint64_t count = exponent < 0 ? 0 - (uint64_t)exponent : (uint64_t)exponent;
    if (bits == 0 || count > JT_DIGITS_IN_WORD)
        return true;
    const uint64_t significand = bits % JT_HIDDEN_BIT + JT_HIDDEN_BIT;
    const uint64_t binary = significand >> __builtin_ctzll(significand);
    const uint64_t decimal = digits >> __builtin_ctzll(digits);
    const uint64_t fives = jt_small_powers_of_ten[count] >> count;
    const jt_uint128 scaled = jt_multiply(exponent < 0 ? binary : decimal, fives);
    return scaled.high || scaled.low != (exponent < 0 ? decimal : binary);
}

/*
 * The same for a valid JSON number of any length, without its sign. A tie that is spelled exactly
 * in over 19 significant digits counts too: to keep its text is cheaper than to tell.
 */
bool jt_decimal_text_misleads(uint64_t bits, const uint8_t *text, size_t len);

#endif
