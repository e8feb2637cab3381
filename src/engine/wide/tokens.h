/* Step 2: from rows of bits to lists, with a kind for each token and a pair for each atom. */
#ifndef JT_ENGINE_WIDE_TOKENS_H
#define JT_ENGINE_WIDE_TOKENS_H

#include "engine/wide/window.h"

/* A string's place among the atoms is half the number of ends before its closing quote. */
JT_ALWAYS_INLINE void list_escaped_atoms(wide_window *w)
{
    const byte_rows *const rows = &w->by_byte;
    uint16_t *out = w->escaped_atoms;
    for (size_t i = 0; i < rows->escaped_count; i++) {
        const size_t at = rows->escaped_blocks[i].start / 64;
        if (at >= w->blocks)
            break;
        uint64_t quotes = rows->escaped[at];
        do {
            const size_t ends = count_bits(rows->ends[at] & (quotes - 1) & ~quotes);
            *out++ = (uint16_t)((rows->ends_before[at] + ends) / 2);
        } while (jt_unlikely(quotes &= quotes - 1));
    }
    w->escaped_count = (size_t)(out - w->escaped_atoms);
}

/* Takes blocks until it has `most` tokens, or as many ends. The last atom may lack its end. */
JT_NOINLINE static void list_tokens(wide_window *w, size_t most)
{
    byte_rows *const rows = &w->by_byte;
    const uint8_t *const bytes = w->bytes;
    uint16_t *const offsets = &w->pairs->start;
    const vec places = byte_places(), empty = vec_splat(EMPTY_KIND);
    const atom_pair *busy = rows->busy_blocks, *const last = busy + rows->busy_count;
    size_t tokens = 0, ends = 0, at = 0;
    for (; busy < last && jt_likely(tokens < most) && jt_likely(ends < most); busy++) {
        at = busy->start / 64;
        /* Only the first bytes of tokens are read, so this never leaves the text. */
        const vec firsts = _mm512_mask_loadu_epi8(empty, mask_at(rows->plain + at),
                                                  any_address(bytes, busy->start));
        store_vec(w->kinds + tokens, pack_bytes(mask_at(w->token_starts + at), firsts));
        tokens += count_bits(w->token_starts[at]);

        const size_t count = count_bits(rows->ends[at]);
        store_widened(offsets + ends, pack_bytes(mask_at(rows->ends + at), places), count,
                      vec_splat32(jt_load32(busy)));
        rows->ends_before[at] = (uint16_t)ends;
        ends += count;
    }
    store_vec(w->kinds + tokens, no_bits());
    w->tokens = tokens;
    w->blocks = at + 1;
    list_escaped_atoms(w);
}

/* Its offset in the window. Quick for one near the end. */
JT_ALWAYS_INLINE size_t token_offset(const wide_window *w, size_t token)
{
    return place_from_end(w->token_starts, w->blocks, w->tokens - 1 - token);
}

#endif
