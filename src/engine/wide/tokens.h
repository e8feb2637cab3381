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
        const size_t at = rows->escaped_blocks[i];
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

/*
 * The offset of each block, in both halves of 32 bits. It is a table because a broadcast from
 * memory leaves the CPU's shuffle port free.
 */
#define OFFSETS_1(n) (64u * 0x10001u * (n))
#define OFFSETS_4(n) OFFSETS_1(n), OFFSETS_1((n) + 1), OFFSETS_1((n) + 2), OFFSETS_1((n) + 3)
#define OFFSETS_16(n) OFFSETS_4(n), OFFSETS_4((n) + 4), OFFSETS_4((n) + 8), OFFSETS_4((n) + 12)
#define OFFSETS_64(n)                                                                              \
    OFFSETS_16(n), OFFSETS_16((n) + 16), OFFSETS_16((n) + 32), OFFSETS_16((n) + 48)
static const uint32_t block_offsets[] = {OFFSETS_64(0), OFFSETS_64(64), OFFSETS_64(128),
                                         OFFSETS_64(192)};
_Static_assert(JT_COUNT_OF(block_offsets) >= MOST_BLOCKS, "a block lacks its offset");

/* How many of each a window has so far. */
typedef struct list_lengths {
    size_t tokens, ends;
} list_lengths;

/* Block `at` of the window's `bytes`. It also asks for that block of `wanted_soon`. */
JT_ALWAYS_INLINE void list_block(wide_window *w, size_t at, const uint8_t *bytes,
                                 const uint8_t *wanted_soon, list_lengths *n)
{
    byte_rows *const rows = &w->by_byte;
    const uint8_t *const text = any_address(bytes, 64 * at);
    prefetch_to_second_level(wanted_soon, 64 * at);
    /* Only the first bytes of tokens are read, so this never leaves the text. */
    const vec firsts =
        _mm512_mask_loadu_epi8(vec_splat(EMPTY_KIND), mask_at(&rows->plain[at]), text);
    store_vec(w->kinds + n->tokens, pack_bytes(mask_at(&w->token_starts[at]), firsts));
    n->tokens += count_bits(w->token_starts[at]);

    size_t count = count_bits(rows->ends[at]);
    jt_forget(count); /* or gcc keeps it as 32 bits and as 64 */
    store_widened(w->offsets + n->ends, pack_bytes(mask_at(&rows->ends[at]), byte_places()), count,
                  vec_splat32(block_offsets[at]));
    rows->ends_before[at] = (uint16_t)n->ends;
    n->ends += count;
}

/* Takes groups until it has `most` tokens, or as many ends. The last atom may lack its end. */
JT_NOINLINE static void list_tokens(wide_window *w, size_t most)
{
    const uint8_t *const bytes = w->bytes;
    /* The later steps read no new memory, so prefetch what is needed after them. */
    const uint8_t *const wanted_soon = w->copy ? w->copy : any_address(bytes, MOST_BYTES);
    const size_t blocks = row_words(w->len);
    list_lengths n = {0, 0};
    size_t at = 0;
    for (; at < blocks && n.tokens < most && n.ends < most; at += 8) {
        enum { NEARLY_ALL = 6 };
        uint64_t busy = w->by_byte.busy_blocks[at / 8];
        if (count_bits(busy) >= NEARLY_ALL) {
            FOR_EIGHT (k)
                list_block(w, at + k, bytes, wanted_soon, &n);
        } else {
            for (; busy; busy &= busy - 1)
                list_block(w, at + lowest_bit(busy), bytes, wanted_soon, &n);
        }
    }
    store_vec(w->kinds + n.tokens, no_bits());
    w->tokens = n.tokens;
    w->blocks = at;
    list_escaped_atoms(w);
}

/* Its offset in the window. Quick for one near the end. */
JT_ALWAYS_INLINE size_t token_offset(const wide_window *w, size_t token)
{
    return place_from_end(w->token_starts, w->blocks, w->tokens - 1 - token);
}

#endif
