/*
 * Step 1: from the window's bytes to rows of bits, a group of 512 bytes at a time. A window starts
 * between tokens, so nothing is carried into it.
 *
 *     text           {"a\n":12, "b":[]}
 *     in_string      .1111......11.....
 *     bare           .......11......11.
 *     token_starts   11....11.1.1..11.1
 *     ends           .1...1.1.1.1.1.1.1
 *     escaped        .....1............
 */
#ifndef JT_ENGINE_WIDE_SCAN_H
#define JT_ENGINE_WIDE_SCAN_H

#include "engine/wide/planes.h"

/* What one group tells the next. */
typedef struct scan_state {
    utf8_leads leads;
    vec escaping;        /* the backslashes that are not themselves escaped */
    vec bare;            /* the bytes of numbers and literals */
    unsigned in_string;  /* all ones or none */
    unsigned in_escaped; /* 1 if that string has had a backslash */
    unsigned non_ascii;  /* a bit for each such block: this group's above the last group's */
    vec faults;
} scan_state;

/* Spaces stand in for the bytes outside the window. */
JT_ALWAYS_INLINE void load_group(const wide_window *w, size_t at, vec blocks[8])
{
    enum { AHEAD = 4096 };
    const uint8_t *const p = window_at(w, at);
    if (jt_likely(at >= w->lead && at + GROUP_BYTES <= w->len)) {
        FOR_EIGHT (k) {
            blocks[k] = load_vec(p + 64 * k);
            __builtin_prefetch(any_address(p, AHEAD + 64 * k));
        }
        return;
    }
    uint64_t inside[8];
    const vec starts = _mm512_set_epi64(448, 384, 320, 256, 192, 128, 64, 0), all = ~no_bits();
    const vec first = _mm512_subs_epu16(splat64(at ? 0 : w->lead), starts);
    const vec end = _mm512_subs_epu16(splat64(w->len - at), starts);
    store_vec(inside, _mm512_sllv_epi64(all, first) & ~_mm512_sllv_epi64(all, end));
    FOR_EIGHT (k)
        blocks[k] =
            _mm512_mask_loadu_epi8(vec_splat(' '), mask_at(inside + k), any_address(p, 64 * k));
}

JT_ALWAYS_INLINE void classify_group(const wide_window *w, size_t at, scan_state *s,
                                     byte_classes *out)
{
    vec planes[8];
    load_group(w, at, planes);
    make_planes(planes);
    s->non_ascii = s->non_ascii >> 8 | nonzero_elements(planes[7]) << 8;
    if (s->non_ascii >> 7) /* the block before this group may have left a character unfinished */
        check_utf8_planes(planes, &s->leads, &s->faults);
    classify_planes(planes, out, &s->faults);
}

/*
 * The bytes that a backslash escapes, by the method of base/quotes.h in each block. That needs to
 * know whether the block's first byte is escaped. The guess is yes after any backslash, and each
 * round puts right at least the first block that it was wrong for.
 */
JT_ALWAYS_INLINE vec find_escaped_row(vec backslashes, scan_state *s)
{
    const vec even_places = vec_splat(0x55), first_place = splat64(1);
    vec escaped = row_later(backslashes, s->escaping, 1), escaping, guess;
    do {
        guess = escaped;
        const vec runs = backslashes & ~(guess & first_place);
        const vec even_starts = runs & ~_mm512_add_epi64(runs, runs) & even_places;
        const vec even_runs = runs & ~_mm512_add_epi64(runs, even_starts);
        escaping = runs & ~(even_runs ^ even_places);
        escaped = row_later(escaping, s->escaping, 1);
    } while (jt_unlikely(_mm512_test_epi64_mask(escaped ^ guess, first_place)));
    s->escaping = escaping;
    return escaped;
}

/* The prefix-xor of the quotes: within each block, and then flipped where the blocks before say. */
JT_ALWAYS_INLINE vec find_strings(vec quotes, scan_state *s)
{
    const vec all = ~no_bits();
    const vec within = _mm512_unpacklo_epi64(_mm512_clmulepi64_epi128(quotes, all, 0),
                                             _mm512_clmulepi64_epi128(quotes, all, 1));
    unsigned odd = _mm512_movepi64_mask(within);
    odd ^= odd << 1;
    odd ^= odd << 2;
    odd ^= odd << 4;
    const __mmask8 starts_in_string = (__mmask8)(odd << 1 ^ s->in_string);
    s->in_string ^= 0 - (odd >> 7 & 1);
    return _mm512_mask_xor_epi64(within, starts_in_string, within, all);
}

/*
 * Adding a string's backslashes to its run of bits carries a 1 out to its closing quote. The sum is
 * 512 bits wide: the carries between blocks are themselves a sum, of a bit for each block.
 */
JT_ALWAYS_INLINE vec find_escaped_strings(vec in_string, vec backslashes, scan_state *s)
{
    const vec all = ~no_bits(), sum = _mm512_add_epi64(in_string, backslashes & in_string);
    const unsigned overflows = _mm512_cmplt_epu64_mask(sum, in_string);
    const unsigned passes_on = _mm512_cmpeq_epi64_mask(sum, all);
    const unsigned carries = (overflows * 2 + s->in_escaped + passes_on) ^ passes_on;
    s->in_escaped = carries >> 8;
    return _mm512_mask_sub_epi64(sum, (__mmask8)carries, sum, all) & ~in_string;
}

/* Adds to the list those of a group's `blocks` that have a bit in `row`. Returns their count. */
JT_ALWAYS_INLINE size_t list_blocks(uint32_t *list, vec blocks, vec row)
{
    const unsigned wanted = nonzero_elements(row);
    const vec packed = _mm512_mask_compress_epi32(blocks, (__mmask16)wanted, blocks);
    _mm256_storeu_si256((void *)list, _mm512_castsi512_si256(packed));
    return count_bits(wanted);
}

/* The rows of the group at offset `at`, once its strings are known. */
JT_ALWAYS_INLINE void mark_tokens(wide_window *w, size_t at, const byte_classes *c, vec quotes,
                                  vec in_string, scan_state *s)
{
    const vec bare = logic(in_string, quotes, c->delimiters, ~X & ~Y & ~Z);
    const vec after_bare = row_later(bare, s->bare, 1);
    s->bare = bare;
    s->faults = logic(s->faults, c->breaks, in_string, X | (Y & Z));
    /* A quote there would be the end of two atoms, in one bit. */
    s->faults = logic(s->faults, quotes, after_bare, X | (Y & Z));

    const vec ends = logic(quotes, bare, after_bare, X | (Y ^ Z));
    const vec others = logic(in_string, quotes, c->punctuation, (X & Y) | (~X & Z));
    const vec starts = logic(others, bare, after_bare, X | (Y & ~Z));
    store_vec(w->token_starts + at / 64, starts);
    store_vec(w->by_byte.plain + at / 64, starts & ~c->empty_openers);
    store_vec(w->by_byte.ends + at / 64, ends);
    w->by_byte.busy_blocks[at / GROUP_BYTES] = (uint8_t)nonzero_elements(starts | ends);
}

/* False at a fault: bad UTF-8, a control byte, or a quote right after a bare word. */
JT_NOINLINE static bool scan_bytes(wide_window *w)
{
    byte_rows *const rows = &w->by_byte;
    const uint8_t *const copy = w->copy;
    scan_state s = {0};
    size_t escaped_count = 0;
    vec blocks = _mm512_set_epi32(0, 0, 0, 0, 0, 0, 0, 0, 7, 6, 5, 4, 3, 2, 1, 0);

    /* Two loops, so that each has the registers to itself, and neither waits for the other. */
    for (size_t at = 0; at < w->len;) {
        const size_t end = jt_min(w->len, at + (size_t)GROUPS_AT_ONCE * GROUP_BYTES);
        byte_classes *c = w->classes;
        for (size_t group = at; group < end; group += GROUP_BYTES)
            classify_group(w, group, &s, c++);

        for (c = w->classes; at < end; at += GROUP_BYTES, c++) {
            if (copy) /* half of the lines; list_block prefetches the others */
                for (size_t line = 0; line < GROUP_BYTES; line += 128)
                    prefetch_to_second_level(copy, at + line);
            /* A string that ended the last group with a backslash has `in_escaped` set. */
            vec quotes = c->quotes, in_string;
            if (nonzero_elements(c->backslashes) | s.in_escaped) {
                quotes &= ~find_escaped_row(c->backslashes, &s);
                in_string = find_strings(quotes, &s);
                const vec escaped = find_escaped_strings(in_string, c->backslashes, &s);
                store_vec(rows->escaped + at / 64, escaped);
                escaped_count += list_blocks(rows->escaped_blocks + escaped_count, blocks, escaped);
            } else {
                in_string = find_strings(quotes, &s);
            }
            mark_tokens(w, at, c, quotes, in_string, &s);
            blocks = _mm512_add_epi32(blocks, vec_splat32(8));
        }
    }
    rows->escaped_count = escaped_count;
    return !nonzero_elements(s.faults);
}

#endif
