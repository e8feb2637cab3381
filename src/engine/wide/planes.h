/*
 * 512 bytes as eight bit planes: plane k is a row with bit k of every byte. One instruction on
 * planes then asks a question of all 512 bytes, where a comparison asks it of 64.
 */
#ifndef JT_ENGINE_WIDE_PLANES_H
#define JT_ENGINE_WIDE_PLANES_H

#include "engine/wide/window.h"

/*
 * Element k of the result has bit k of the block's 64 bytes. An affine transform with the text as
 * its matrix transposes each square of 8 by 8 bits, but leaves the bits of each byte in reverse. A
 * second one turns them round, and a shuffle gathers the eight bytes of each plane.
 */
JT_ALWAYS_INLINE vec planes_of_block(vec bytes)
{
    const vec diagonal = splat64(0x8040201008040201);
    const vec every_eighth = _mm512_set_epi64(
        0x3F372F271F170F07, 0x3E362E261E160E06, 0x3D352D251D150D05, 0x3C342C241C140C04,
        0x3B332B231B130B03, 0x3A322A221A120A02, 0x3931292119110901, 0x3830282018100800);
    const vec reversed = _mm512_gf2p8affine_epi64_epi8(diagonal, bytes, 0);
    return _mm512_permutexvar_epi8(every_eighth,
                                   _mm512_gf2p8affine_epi64_epi8(reversed, diagonal, 0));
}

/* From eight blocks to their planes, in place. The rest is a transpose of 8 by 8 elements. */
JT_ALWAYS_INLINE void make_planes(vec v[8])
{
    enum { EVEN_QUARTERS = 0x88, ODD_QUARTERS = 0xDD };
    vec twos[8], fours[8];
    FOR_EIGHT (k)
        v[k] = planes_of_block(v[k]);
    FOR_EIGHT (k)
        twos[k] =
            k & 1 ? _mm512_unpackhi_epi64(v[k - 1], v[k]) : _mm512_unpacklo_epi64(v[k], v[k + 1]);
    FOR_EIGHT (k)
        fours[k] = k & 2 ? _mm512_shuffle_i64x2(twos[k - 2], twos[k], ODD_QUARTERS)
                         : _mm512_shuffle_i64x2(twos[k], twos[k + 2], EVEN_QUARTERS);
    FOR_EIGHT (k)
        v[k] = k & 4 ? _mm512_shuffle_i64x2(fours[k - 4], fours[k], ODD_QUARTERS)
                     : _mm512_shuffle_i64x2(fours[k], fours[k + 4], EVEN_QUARTERS);
}

/* Adds to `faults` the control bytes that are not whitespace, which no text may have. */
JT_ALWAYS_INLINE void classify_planes(const vec b[8], byte_classes *out, vec *faults)
{
    const vec controls = logic(b[7], b[6], b[5], ~X & ~Y & ~Z);
    const vec is_2x_or_3x = logic(b[7], b[6], b[5], ~X & ~Y & Z);
    const vec even_2x = logic(is_2x_or_3x, b[4], b[0], X & ~Y & ~Z);
    const vec space_or_quote = logic(even_2x, b[3], b[2], X & ~Y & ~Z); /* 20 22 */
    const vec ends_100 = logic(b[2], b[1], b[0], X & ~Y & ~Z);
    const vec ends_010 = logic(b[2], b[1], b[0], ~X & Y & ~Z);
    const vec ends_011_or_101 = logic(b[2], b[1], b[0], (X ^ Y) & Z);
    const vec commas = logic(even_2x, b[3], ends_100, X & Y & Z); /* 2C */

    const vec has_18 = logic(b[7], b[4], b[3], ~X & Y & Z);
    const vec colons = logic(is_2x_or_3x, has_18, ends_010, X & Y & Z); /* 3A */
    const vec has_58 = has_18 & b[6];
    const vec brackets = has_58 & ends_011_or_101; /* 5B 5D 7B 7D */
    const vec breaks = logic(controls, b[4], b[3], X & ~Y & Z) &
                       logic(b[1], b[0], ends_010, (~X & Y) | Z); /* 09 0D 0A */

    /*
     * An opener with a closer right after it counts as a bare word, and is checked like one. A pair
     * that lies across two blocks is missed here, and goes the way of any other container.
     */
    const vec before_closer = _mm512_srli_epi64(logic(has_58, ends_011_or_101, b[2], X & Y & Z), 1);
    const vec empty_openers = logic(before_closer, brackets, b[1], X & Y & Z);
    const vec empty_closers = _mm512_add_epi64(empty_openers, empty_openers);
    const vec other_brackets = logic(empty_closers, empty_openers, brackets, ~X & ~Y & Z);

    out->quotes = space_or_quote & b[1];
    out->backslashes = logic(has_58, b[5], ends_100, X & ~Y & Z); /* 5C */
    out->punctuation = logic(other_brackets, commas, colons, X | Y | Z);
    out->delimiters = logic(space_or_quote, b[1], breaks, (X & ~Y) | Z) | out->punctuation;
    out->breaks = breaks;
    out->empty_openers = empty_openers;
    *faults = logic(*faults, controls, breaks, X | (Y & ~Z));
}

/* The first bytes of characters in the group before. Only the last three bits of each count. */
typedef struct utf8_leads {
    vec of_two, of_three, of_four; /* bytes, or more */
    vec need_high, need_low;
} utf8_leads;

/*
 * Continuation bytes must stand exactly where a first byte calls for them, and C0, C1 and F5 to FF
 * nowhere. Four first bytes also limit the second. Call that high if it is from A0 up, or from 90
 * up in a character of four bytes: E0 and F0 need a high one, ED and F4 a low one.
 */
JT_ALWAYS_INLINE void check_utf8_planes(const vec b[8], utf8_leads *before, vec *faults)
{
    utf8_leads now;
    now.of_two = b[7] & b[6];
    now.of_three = logic(b[7], b[6], b[5], X & Y & Z);
    now.of_four = now.of_three & b[4];
    const vec lacks_0e = logic(b[3], b[2], b[1], ~X & ~Y & ~Z);
    const vec has_0c_lacks_02 = logic(b[3], b[2], b[1], X & Y & ~Z);
    const vec odd_ex = logic(now.of_three, b[4], b[0], X & ~Y & Z);
    const vec f4_to_f7 = now.of_four & b[2]; /* and FC to FF */
    now.need_high = logic(now.of_three, lacks_0e, b[0], X & Y & ~Z);
    now.need_low = logic(has_0c_lacks_02, odd_ex, f4_to_f7, (X & Y) | Z);

    const vec is_cx = logic(now.of_two, b[5], b[4], X & ~Y & ~Z);
    const vec f5_to_f7 = logic(f4_to_f7, b[1], b[0], X & (Y | Z));
    vec bad = logic(is_cx, lacks_0e, f5_to_f7, (X & Y) | Z);
    bad = logic(bad, now.of_four, b[3], X | (Y & Z));

    const vec called_for = logic(row_later(now.of_two, before->of_two, 1),
                                 row_later(now.of_three, before->of_three, 2),
                                 row_later(now.of_four, before->of_four, 3), X | Y | Z);
    const vec high = logic(row_later(now.of_four, before->of_four, 1), b[4], b[5], (X & Y) | Z);
    const vec bad_seconds =
        logic(high, row_later(now.need_low, before->need_low, 1),
              row_later(now.need_high, before->need_high, 1), (X & Y) | (~X & Z));
    bad = logic(bad, bad_seconds, logic(called_for, b[7], b[6], X ^ (Y & ~Z)), X | Y | Z);
    *faults |= bad;
    *before = now;
}

#endif
