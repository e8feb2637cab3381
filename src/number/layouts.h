/* The tables of number/print_simd.h, which says how they are used. */
#ifndef JT_NUMBER_LAYOUTS_H
#define JT_NUMBER_LAYOUTS_H

#include "number/binary.h"

/* The common doubles are those from 2^-17 up to 2^47. They are scaled by 10^1 to 10^20. */
enum { JT_COMMON_FIELD = JT_EXPONENT_BIAS - 17, JT_COMMON_EXPONENTS = 64, JT_COMMON_SCALES = 21 };

/* Where a double's digits go in its text, and that text with a zero for each of them. */
typedef struct jt_double_layout {
    _Alignas(32) int8_t shuffle[32]; /* -1 where no digit goes */
    char text[32];
} jt_double_layout;

/* Constants are here too, since a load costs less than the way in which gcc would build them. */
typedef struct jt_double_tables {
    _Alignas(32) uint64_t split[6][4]; /* to divide by 10,000, 100 and 10, and to part the rests */

    /* By four times the scale, plus 2 if it is negative, plus 1 if the first digit is not 0. */
    jt_double_layout layouts[4 * JT_COMMON_SCALES];
    uint32_t kept[4 * JT_COMMON_SCALES]; /* the bit of the digit after the point, even a zero */

    /* By the exponent. */
    uint64_t scaled_ulp[JT_COMMON_EXPONENTS]; /* in units of 2^-64 */
    uint8_t first_layout[JT_COMMON_EXPONENTS];

    uint64_t zeros[2];
    int8_t backwards[32]; /* from place 16 - n, a shuffle that reverses n bytes */
    uint64_t hidden_bit, twentieth, sixteen_digits;
} jt_double_tables;

extern JT_OPAQUE_CONST jt_double_tables jt_double_constants __attribute__((visibility("hidden")));

/* clang-format off */
#define JT_IN_LANES(value, ones) {(value) * (ones), (value) * (ones), (value) * (ones), (value) * (ones)}
#define JT_DOUBLE_FACTORS                                                                          \
    .split = {JT_IN_LANES(109951163, UINT64_C(1)), JT_IN_LANES(0x100000000 - 10000, 1),                      \
              JT_IN_LANES(5243, 0x1000100010001), JT_IN_LANES(0x10000u - 100, 0x100000001u),       \
              JT_IN_LANES(6554, 0x1000100010001), JT_IN_LANES(0x100 - 10, 0x1000100010001)},       \
    .zeros = {0x3030303030303030, 0x3030303030303030},                                             \
    .backwards = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0},                           \
    .hidden_bit = JT_HIDDEN_BIT, .twentieth = UINT64_MAX / 20, .sixteen_digits = 1000000000000000
/* clang-format on */

#endif
