/*
 * The constants for numbers and strings. Out of the optimiser's sight they become memory operands;
 * in it, gcc builds each anew for every token, in registers that the loop needs.
 */
#ifndef JT_ENGINE_TOKENS_TABLES_H
#define JT_ENGINE_TOKENS_TABLES_H

#include "tape/word.h"

/*
 * The exponent that a product with a power from 2^e to 2^(e+1) starts from, in its place in a tape
 * word. It is one short of the bias, because the fraction's leading bit will add one.
 */
#define JT_PRODUCT_EXPONENT(e) (((uint64_t)((e) + 1022 + 64) + (JT_TAPE_DOUBLE >> 53)) << 53)

typedef struct jt_digit_tables {
    /* The 32 bytes from place 32 - n are n times '0', and then 0xFF. */
    _Alignas(64) uint8_t zeros_then_ones[64];

    /* How digits join into pairs, fours and eights. From place 16 on, only three digits count. */
    int8_t pairs[32];
    int16_t fours[16];
    int16_t eights[16];

    /* The 16 bytes from place n are 0xFF, and then n times '0'. */
    uint8_t ones_then_zeros[32];

    /* Add the first, and a signed comparison with the second tells digits from the rest. */
    uint8_t past_nine[32];
    uint8_t highest_other[32];

    /* For tokens/decimals.h. Its first digit counts as 0, and so do all from place 24 on. */
    int8_t queued_pairs[32];
    double divisor[2][16]; /* by the sign, and the place of the point */
#ifdef __aarch64__
    double inverse[2][16];         /* of each divisor */
    uint8_t without_point[16][16]; /* by that place: a shuffle that moves all before it up by one */
#endif

    uint64_t swar_masks[3], swar_factors[3];
    uint64_t ten_to_eleven;
    uint64_t zero_word;

    /*
     * For n digits before the point, and q = n - 19: the top 64 bits of 10^q, and its
     * JT_PRODUCT_EXPONENT.
     */
    uint64_t power[19];
    uint64_t exponent[19];

    /*
     * A decimal cannot pass for an integer if its word has one of these bits. By the digits before
     * its point, they are bits that are sure to stand for a fraction. By its length without the
     * sign, they are all bits if it is too short for that (number/misleading.h).
     */
    uint64_t fraction_bits[19];
    uint64_t bits_if_short[21];

    /*
     * By that same length: for how many places of the point, from after the fifteenth digit
     * leftwards, a decimal with an exponent would be too short to mislead if it were written out.
     */
    uint64_t harmless_powers[21];
    uint32_t last_digits[4]; /* the values of so many digits, at the end of four bytes */

    /* The most digits before the point, by the first of them: for a short integer, and at all. */
    uint8_t few_digits[256];
    uint8_t most_digits[256];
    uint8_t whole_digits[256]; /* and in the shape engine and the lexer */

    uint8_t in_number[256]; /* 1 for each byte that can be part of one */

    /*
     * 1 for a minus, and for either sign. A comparison would write only a register's low byte on
     * x86, and so wait for all the work on the last number that used that register.
     */
    uint8_t is_minus[256];
    uint8_t is_sign[256];
} jt_digit_tables;

extern JT_OPAQUE_CONST jt_digit_tables jt_digits __attribute__((visibility("hidden")));

/* The first eight bytes of a text that starts with null, true or false, under `mask`. */
typedef struct jt_literal {
    uint64_t spelling, mask, word, len;
} jt_literal;

typedef struct jt_byte_tables {
    /* One byte, repeated. */
    _Alignas(64) uint8_t quote[64];
    uint8_t backslash[64], space[64], last_control[64];
    uint8_t letter_u[64], bit_one[64], past_flipped_quote[64];
    uint8_t lowers_digits[64], lowered_nine[64]; /* an xor makes digits the lowest signed bytes */

    jt_literal literals[4]; /* by bits 3 and 4 of the first byte */

    uint8_t whitespace[32]; /* each such byte at the place of its low nibble, in both halves */

    /* For unicode_escapes.h, which explains them. */
    uint8_t pick_two[32], pack_twos[32], pack_threes[32];
    uint32_t escape_start[8], zero[8], lower_case[8], letter_a[8], nine[8], five[8], ten[8];
    uint32_t join_nibbles[8], join_bytes[8];
    uint32_t last_of_one[8], last_of_two[8], surrogates[8];
    uint32_t marks_of_two[8], marks_of_three[8], second_six[8], third_six[8];

#ifdef __aarch64__
    uint8_t countdown[64];  /* from 64 to 1 */
    uint8_t hex_digits[64]; /* from '0' on: 0x80 plus the value of a hex digit, or else 0 */
#endif

    uint8_t escaped[256]; /* what the byte after a backslash stands for, or 0 */
} jt_byte_tables;

extern JT_OPAQUE_CONST jt_byte_tables jt_bytes __attribute__((visibility("hidden")));

#endif
