#include "engine/tokens/tables.h"

#define TWICE(...) __VA_ARGS__, __VA_ARGS__
#define EIGHT(...) TWICE(TWICE(TWICE(__VA_ARGS__)))
#define TIMES_32(byte) TWICE(TWICE(EIGHT(byte)))

/* X(d) for each divisor d = 10^-q, from one digit before the point to eighteen. */
#define EACH_DIVISOR(X)                                                                            \
    X(1000000000000000000), X(100000000000000000), X(10000000000000000), X(1000000000000000),      \
        X(100000000000000), X(10000000000000), X(1000000000000), X(100000000000), X(10000000000),  \
        X(1000000000), X(100000000), X(10000000), X(1000000), X(100000), X(10000), X(1000),        \
        X(100), X(10)

/* 1/d lies between 2^-BITS(d) and twice that. */
#define BITS(d) (64 - __builtin_clzll(d))

/*
 * 2^(63 + BITS(d)) / d, as a long division in three steps that each fit 64 bits. The twos of d are
 * taken out first, which leaves a divisor below 2^42.
 */
#define FIVES(d) ((uint64_t)(d) >> __builtin_ctzll(d))
#define REST_1(d) ((UINT64_C(1) << (BITS(FIVES(d)) + 21)) % FIVES(d) << 21)
#define REST_2(d) (REST_1(d) % FIVES(d) << 21)
#define POWER(d)                                                                                   \
    ((UINT64_C(1) << (BITS(FIVES(d)) + 21)) / FIVES(d) << 42 | REST_1(d) / FIVES(d) << 21 |        \
     REST_2(d) / FIVES(d))

#define EXPONENT(d) JT_PRODUCT_EXPONENT(-BITS(d))

/* With the point at the place for divisor d, a number is below 10^19 / d. A tape word has a sign in
 * bit 0. */
#define FRACTION(d) (((UINT64_C(1) << 54) - 1) >> BITS(10000000000000000000u / (d)) & ~UINT64_C(1))

JT_OPAQUE_CONST jt_digit_tables jt_digits = {
    .zeros_then_ones = {TIMES_32('0'), TIMES_32(0xFF)},
    .pairs = {10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 1},
    .fours = {100, 1, 100, 1, 100, 1, 100, 1, 10, 1},
    .eights = {10000, 1, 10000, 1, 0, 0, 0, 0, 1},
    .ones_then_zeros = {TWICE(EIGHT(0xFF)), TWICE(EIGHT('0'))},
    .past_nine = {TIMES_32(0x80 - '0')},
    .highest_other = {TIMES_32(0x80 + 9)},
    .queued_pairs = {0,  1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1,
                     10, 1, 10, 1, 10, 1, 10, 1, 10, 1, 10, 1},
    .divisor = {{1e15, 1e14, 1e13, 1e12, 1e11, 1e10, 1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1,
                 1e0},
                {-1e15, -1e14, -1e13, -1e12, -1e11, -1e10, -1e9, -1e8, -1e7, -1e6, -1e5, -1e4, -1e3,
                 -1e2, -1e1, -1e0}},
#ifdef __aarch64__
#define FROM(i, point) (uint8_t)((i) - ((i) <= (point))) /* a shuffle gives 0 for 0xFF */
#define FOUR_FROM(i, point)                                                                        \
    FROM(i, point), FROM((i) + 1, point), FROM((i) + 2, point), FROM((i) + 3, point)
#define ROW(point)                                                                                 \
    {                                                                                              \
        FOUR_FROM(0, point), FOUR_FROM(4, point), FOUR_FROM(8, point), FOUR_FROM(12, point)        \
    }
#define ROWS(point) ROW(point), ROW((point) + 1), ROW((point) + 2), ROW((point) + 3)
    .inverse = {{1e-15, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3,
                 1e-2, 1e-1, 1e0},
                {-1e-15, -1e-14, -1e-13, -1e-12, -1e-11, -1e-10, -1e-9, -1e-8, -1e-7, -1e-6, -1e-5,
                 -1e-4, -1e-3, -1e-2, -1e-1, -1e0}},
    .without_point = {ROWS(0), ROWS(4), ROWS(8), ROWS(12)},
#endif
    .swar_masks = {0x0F0F0F0F0F0F0F0F, 0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF},
    .swar_factors = {1 + (10 << 8), 1 + (100 << 16), 1 + ((uint64_t)10000 << 32)},
    .ten_to_eleven = 100000000000,
    .zero_word = JT_TAPE_ZERO,
    .power = {0, EACH_DIVISOR(POWER)},
    .exponent = {0, EACH_DIVISOR(EXPONENT)},
    .fraction_bits = {0, EACH_DIVISOR(FRACTION)},
    .bits_if_short = {EIGHT(UINT64_MAX), EIGHT(UINT64_MAX), UINT64_MAX},
    .harmless_powers = {[3] = 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13},
    .last_digits = {0, 0x0F000000, 0x0F0F0000, 0x0F0F0F00},
    .few_digits = {['0'] = 1, 8, EIGHT(8)},
    .most_digits = {['0'] = 1, 18, EIGHT(18)},
    .whole_digits = {['0'] = 1, 14, EIGHT(14)},
    .in_number = {['+'] = 1, ['-'] = 1, ['.'] = 1, ['0'] = 1, 1, EIGHT(1), ['E'] = 1, ['e'] = 1},
    .is_minus = {['-'] = 1},
    .is_sign = {['-'] = 1, ['+'] = 1},
};

#define NONE 0x80 /* a shuffle gives 0 for it */
#define FOUR(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

JT_OPAQUE_CONST jt_byte_tables jt_bytes = {
    .quote = {EIGHT(EIGHT('"'))},
    .backslash = {EIGHT(EIGHT('\\'))},
    .space = {EIGHT(EIGHT(' '))},
    .last_control = {EIGHT(EIGHT(0x1F))},
    .letter_u = {EIGHT(EIGHT('u'))},
    .bit_one = {EIGHT(EIGHT(2))},
    .past_flipped_quote = {EIGHT(EIGHT(('"' ^ 2) + 1))},
    .lowers_digits = {EIGHT(EIGHT('0' ^ 0x80))},
    .lowered_nine = {EIGHT(EIGHT(0x80 + 9))},
    .literals = {{FOUR('f', 'a', 'l', 's') | (uint64_t)'e' << 32, 0xFFFFFFFFFF, JT_TAPE_FALSE, 5},
                 {FOUR('n', 'u', 'l', 'l'), 0xFFFFFFFF, JT_TAPE_NULL, 4},
                 {FOUR('t', 'r', 'u', 'e'), 0xFFFFFFFF, JT_TAPE_TRUE, 4},
                 {.spelling = 1}},
    .whitespace = {TWICE(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0)},

    .pick_two = {TWICE(2, 3, 4, 5, 8, 9, 10, 11, 0, 1, NONE, NONE, 6, 7, NONE, NONE)},
    .pack_twos = {TWICE(0, 1, 4, 5, 8, 9, 12, 13, EIGHT(NONE))},
    .pack_threes = {TWICE(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, TWICE(TWICE(NONE)))},
    .escape_start = {EIGHT('\\' | 'u' << 8)},
    .zero = {EIGHT(0x01010101 * '0')},
    .lower_case = {EIGHT(0x20202020)},
    .letter_a = {EIGHT(0x01010101 * 'a')},
    .nine = {EIGHT(0x09090909)},
    .five = {EIGHT(0x05050505)},
    .ten = {EIGHT(0x0A0A0A0A)},
    .join_nibbles = {EIGHT(0x01100110)},
    .join_bytes = {EIGHT(0x00010100)},
    .last_of_one = {EIGHT(0x7F)},
    .last_of_two = {EIGHT(0x7FF)},
    .surrogates = {EIGHT(0xD800 >> 11)},
    .marks_of_two = {EIGHT(0x80C0)},
    .marks_of_three = {EIGHT(0x8080E0)},
    .second_six = {EIGHT(0x3F00)},
    .third_six = {EIGHT(0x3F0000)},

#ifdef __aarch64__
#define DOWN_FROM(n) (n), (n)-1, (n)-2, (n)-3, (n)-4, (n)-5, (n)-6, (n)-7
#define HEX_LETTERS 0x8A, 0x8B, 0x8C, 0x8D, 0x8E, 0x8F
    .countdown = {DOWN_FROM(64), DOWN_FROM(56), DOWN_FROM(48), DOWN_FROM(40), DOWN_FROM(32),
                  DOWN_FROM(24), DOWN_FROM(16), DOWN_FROM(8)},
    .hex_digits = {0x80, 0x81, 0x82, 0x83, 0x84, 0x85, 0x86, 0x87, 0x88, 0x89,
                   ['A' - '0'] = HEX_LETTERS, ['a' - '0'] = HEX_LETTERS},
#endif

    .escaped = {['"'] = '"',
                ['\\'] = '\\',
                ['/'] = '/',
                ['b'] = '\b',
                ['f'] = '\f',
                ['n'] = '\n',
                ['r'] = '\r',
                ['t'] = '\t'},
};
