#include "engine/tokens/byte_tables.h"

#define TWICE(...) __VA_ARGS__, __VA_ARGS__
#define EIGHT(...) TWICE(TWICE(TWICE(__VA_ARGS__)))
#define NONE 0x80 /* a shuffle gives 0 for it */

JT_OPAQUE_CONST jt_byte_tables jt_bytes = {
    .quote = {EIGHT(EIGHT('"'))},
    .backslash = {EIGHT(EIGHT('\\'))},
    .space = {EIGHT(EIGHT(' '))},
    .last_control = {EIGHT(EIGHT(0x1F))},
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

    .escaped = {['"'] = '"',
                ['\\'] = '\\',
                ['/'] = '/',
                ['b'] = '\b',
                ['f'] = '\f',
                ['n'] = '\n',
                ['r'] = '\r',
                ['t'] = '\t'},
};
