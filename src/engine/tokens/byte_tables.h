/* The constants for strings and whitespace, kept from the optimiser like those in digit_tables.h.
 */
#ifndef JT_ENGINE_TOKENS_BYTE_TABLES_H
#define JT_ENGINE_TOKENS_BYTE_TABLES_H

#include "base/compiler.h"

typedef struct jt_byte_tables {
    /* One byte, repeated. */
    _Alignas(64) uint8_t quote[64];
    uint8_t backslash[64], space[64], last_control[64];

    uint8_t whitespace[32]; /* each such byte at the place of its low nibble, in both halves */

    /* For unicode_escapes.h, which explains them. */
    uint8_t pick_two[32], pack_twos[32], pack_threes[32];
    uint32_t escape_start[8], zero[8], lower_case[8], letter_a[8], nine[8], five[8], ten[8];
    uint32_t join_nibbles[8], join_bytes[8];
    uint32_t last_of_one[8], last_of_two[8], surrogates[8];
    uint32_t marks_of_two[8], marks_of_three[8], second_six[8], third_six[8];

    uint8_t escaped[256]; /* what the byte after a backslash stands for, or 0 */
} jt_byte_tables;

extern JT_OPAQUE_CONST jt_byte_tables jt_bytes __attribute__((visibility("hidden")));

#endif
