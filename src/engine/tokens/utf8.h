/*
 * Checking UTF-8 by table lookup, after Keiser and Lemire. Nearly every fault shows in two
 * neighbouring bytes. Each kind has a bit; three nibbles of the pair each look up the kinds that
 * they could be part of, and a kind that all three allow has occurred.
 */
#ifndef JT_ENGINE_TOKENS_UTF8_H
#define JT_ENGINE_TOKENS_UTF8_H

#include "simd/simd.h"

enum {
    UNFINISHED = 0x01,        /* C0..FF, then no continuation */
    UNSTARTED = 0x02,         /* ASCII, then a continuation */
    OVERLONG_2 = 0x04,        /* C0..C1, then 80..BF */
    OVERLONG_3 = 0x08,        /* E0, then 80..9F */
    SURROGATE = 0x10,         /* ED, then A0..BF */
    BAD_FOUR_LOW = 0x20,      /* F0 or F5..FF, then 80..8F */
    BAD_FOUR_HIGH = 0x40,     /* F4..FF, then 90..BF */
    TWO_CONTINUATIONS = 0x80, /* right exactly in the third and fourth bytes of a character */

    ANY_LOW_NIBBLE = UNFINISHED | UNSTARTED | TWO_CONTINUATIONS,
    PAST_F4 = ANY_LOW_NIBBLE | BAD_FOUR_LOW | BAD_FOUR_HIGH,
    CONTINUATION = UNSTARTED | OVERLONG_2 | TWO_CONTINUATIONS
};

typedef struct utf8_tables {
    _Alignas(16) uint8_t first_high[16];
    uint8_t first_low[16], second_high[16];
    uint8_t nibble[16], third[16], fourth[16], top_bit[16];
} utf8_tables;

#define SIXTEEN(b)                                                                                 \
    {                                                                                              \
        b, b, b, b, b, b, b, b, b, b, b, b, b, b, b, b                                             \
    }

/* clang-format off */
static const utf8_tables tables = {
    .first_high = {
        UNSTARTED, UNSTARTED, UNSTARTED, UNSTARTED, UNSTARTED, UNSTARTED, UNSTARTED, UNSTARTED,
        TWO_CONTINUATIONS, TWO_CONTINUATIONS, TWO_CONTINUATIONS, TWO_CONTINUATIONS,
        [0xC] = UNFINISHED | OVERLONG_2,
        [0xD] = UNFINISHED,
        [0xE] = UNFINISHED | OVERLONG_3 | SURROGATE,
        [0xF] = UNFINISHED | BAD_FOUR_LOW | BAD_FOUR_HIGH},
    .first_low = {
        [0x0] = ANY_LOW_NIBBLE | OVERLONG_2 | OVERLONG_3 | BAD_FOUR_LOW,
        [0x1] = ANY_LOW_NIBBLE | OVERLONG_2, ANY_LOW_NIBBLE, ANY_LOW_NIBBLE,
        [0x4] = ANY_LOW_NIBBLE | BAD_FOUR_HIGH,
        [0x5] = PAST_F4, PAST_F4, PAST_F4, PAST_F4, PAST_F4, PAST_F4, PAST_F4, PAST_F4,
        [0xD] = PAST_F4 | SURROGATE, PAST_F4, PAST_F4},
    .second_high = {
        UNFINISHED, UNFINISHED, UNFINISHED, UNFINISHED,
        UNFINISHED, UNFINISHED, UNFINISHED, UNFINISHED,
        [0x8] = CONTINUATION | OVERLONG_3 | BAD_FOUR_LOW,
        [0x9] = CONTINUATION | OVERLONG_3 | BAD_FOUR_HIGH,
        [0xA] = CONTINUATION | SURROGATE | BAD_FOUR_HIGH,
        [0xB] = CONTINUATION | SURROGATE | BAD_FOUR_HIGH,
        UNFINISHED, UNFINISHED, UNFINISHED, UNFINISHED},
    .nibble = SIXTEEN(0x0F), .third = SIXTEEN(0xE0 - 0x80), .fourth = SIXTEEN(0xF0 - 0x80),
    .top_bit = SIXTEEN(TWO_CONTINUATIONS)};
/* clang-format on */

/* Not zero in each byte of `v` that cannot follow the bytes before it. */
JT_ALWAYS_INLINE vec utf8_faults(vec v, vec before)
{
    const utf8_tables *t = &tables;
    __asm__ volatile(""
                     : "+r"(t)); /* loads are cheaper than what gcc would do: spill, or rebuild */
    const vec nibble = vec_table(t->nibble);
    const vec first = vec_earlier(v, before, 1);
    const vec kinds = vec_and(
        vec_and(vec_lookup(vec_table(t->first_high), vec_and(vec_shift_nibble(first), nibble)),
                vec_lookup(vec_table(t->first_low), vec_and(first, nibble))),
        vec_lookup(vec_table(t->second_high), vec_and(vec_shift_nibble(v), nibble)));

    /* The top bit survives where E0..FF stands two places back, or F0..FF three. */
    const vec third_or_fourth = vec_or(vec_minus(vec_earlier(v, before, 2), vec_table(t->third)),
                                       vec_minus(vec_earlier(v, before, 3), vec_table(t->fourth)));
    return vec_xor(kinds, vec_and(third_or_fourth, vec_table(t->top_bit)));
}

#endif
