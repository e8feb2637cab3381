#include "engine/tokens/digit_tables.h"

#define TIMES_8(byte) byte, byte, byte, byte, byte, byte, byte, byte
#define TIMES_32(byte) TIMES_8(byte), TIMES_8(byte), TIMES_8(byte), TIMES_8(byte)

/* X(d) for each divisor d = 10^-q, from one digit before the point to eighteen. */
#define EACH_DIVISOR(X)                                                                            \
    X(1000000000000000000), X(100000000000000000), X(10000000000000000), X(1000000000000000),      \
        X(100000000000000), X(10000000000000), X(1000000000000), X(100000000000), X(10000000000),  \
        X(1000000000), X(100000000), X(10000000), X(1000000), X(100000), X(10000), X(1000),        \
        X(100), X(10)

/* 1/d lies between 2^-BITS(d) and twice that. */
#define BITS(d) (64 - __builtin_clzll(d))
#define POWER(d) (uint64_t)(((jt_uint128)1 << (63 + BITS(d))) / (d))

#define EXPONENT(d) JT_PRODUCT_EXPONENT(-BITS(d))

/* With the point at the place for divisor d, a number is below 10^19 / d. A tape word has a sign in
 * bit 0. */
#define FRACTION(d) (((UINT64_C(1) << 54) - 1) >> BITS(10000000000000000000u / (d)) & ~UINT64_C(1))

JT_OPAQUE_CONST jt_digit_tables jt_digits = {
    .zeros_then_ones = {TIMES_32('0'), TIMES_32(0xFF)},
    .pairs = {10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 1},
    .fours = {100, 1, 100, 1, 100, 1, 100, 1, 10, 1},
    .eights = {10000, 1, 10000, 1, 0, 0, 0, 0, 1},
    .past_nine = {TIMES_32(0x80 - '0')},
    .highest_other = {TIMES_32(0x80 + 9)},
    .queued_pairs = {0,  1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1,
                     10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1},
    .divisor = {{1e15, 1e14, 1e13, 1e12, 1e11, 1e10, 1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1,
                 1e0},
                {-1e15, -1e14, -1e13, -1e12, -1e11, -1e10, -1e9, -1e8, -1e7, -1e6, -1e5, -1e4, -1e3,
                 -1e2, -1e1, -1e0}},
    .swar_masks = {0x0F0F0F0F0F0F0F0F, 0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF},
    .swar_factors = {1 + (10 << 8), 1 + (100 << 16), 1 + ((uint64_t)10000 << 32)},
    .ten_to_eleven = 100000000000,
    .zero_word = JT_TAPE_ZERO,
    .power = {0, EACH_DIVISOR(POWER)},
    .exponent = {0, EACH_DIVISOR(EXPONENT)},
    .fraction_bits = {0, EACH_DIVISOR(FRACTION)},
    .bits_if_short = {TIMES_8(UINT64_MAX), TIMES_8(UINT64_MAX), UINT64_MAX},
    .few_digits = {['0'] = 1, 8, TIMES_8(8)},
    .most_digits = {['0'] = 1, 18, TIMES_8(18)},
    .whole_digits = {['0'] = 1, 14, TIMES_8(14)},
    .in_number = {['+'] = 1, ['-'] = 1, ['.'] = 1, ['0'] = 1, 1, TIMES_8(1), ['E'] = 1, ['e'] = 1},
    .is_minus = {['-'] = 1},
    .is_sign = {['-'] = 1, ['+'] = 1},
};
