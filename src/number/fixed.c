/* A fraction has at most 53 bits and 10^places at most 60, so their exact product decides. */
#include "base/uint128.h"
#include "number/binary.h"
#include "number/print.h"

uint8_t *jt_put_fixed(uint8_t *p, uint64_t bits, unsigned places)
{
    const uint64_t magnitude = bits & INT64_MAX, bits_of_1e16 = 0x4341C37937E08000;
    if (magnitude >= bits_of_1e16)
        return jt_put_double(p, bits);

    /* A double with over 127 bits after the point rounds to zero, as it does with 127. */
    const jt_binary v = jt_binary_of(magnitude);
    const unsigned point = v.exponent >= 0 ? 1 : (unsigned)jt_min((size_t)-v.exponent, 127);
    const uint64_t scaled = v.exponent >= 0 ? v.significand << (v.exponent + 1) : v.significand;
    uint64_t whole = point < 64 ? scaled >> point : 0;
    const uint64_t fraction = point < 64 ? scaled - (whole << point) : scaled;

    const uint64_t one = jt_small_powers_of_ten[places];
    const jt_uint128 product = jt_multiply(fraction, one);
    /* The last bit of `halves` is the first that is rounded away. The twos of a product add up. */
    const uint64_t halves = point > 1 ? jt_shift_right(product, point - 1).low : product.low;
    const bool is_tie = fraction && (unsigned)__builtin_ctzll(fraction) + places == point - 1;
    const uint64_t odd = (places > 0 ? halves / 2 : whole) & 1;
    uint64_t digits = halves / 2 + (is_tie ? odd : halves & 1);
    if (digits == one) {
        whole++;
        digits = 0;
    }

    *p = '-';
    p = jt_put_uint64(p + (bits >> 63), whole);
    if (places == 0)
        return p;
    /* A leading 1 keeps the zeros after the point, and the point takes its place. */
    uint8_t *const end = jt_put_uint64(p, one + digits);
    *p = '.';
    return end;
}
