/* Step 5: a list of the window's brackets, and a lane for each depth that they reach. */
#ifndef JT_ENGINE_WIDE_BRACKETS_H
#define JT_ENGINE_WIDE_BRACKETS_H

#include "engine/wide/window.h"

/*
 * A bracket's code is its byte, plus THEN_OBJECT if the token after it takes its container for an
 * object. A code of 0 ends the list.
 */
enum { OPENER_CODE = 0x02, CLOSER_CODE = 0x04, CURLY_CODE = 0x20, THEN_OBJECT = 0x80 };

/*
 * Returns their count. It also packs the kinds, in place, down to those that change the depth or
 * count towards it: the brackets and the empty containers. `nesting` gets the count of those.
 */
JT_ALWAYS_INLINE size_t list_brackets(wide_window *w, size_t *nesting)
{
    bracket_list *const list = &w->brackets;
    const token_rows *const taken = &w->taken;
    const vec places = byte_places();
    const size_t words = row_words(w->taken_tokens);
    size_t count = 0, atoms = 0, nested = 0;
    for (size_t i = 0; i < words; i++) {
        const uint64_t brackets = taken->brackets[i], own_atoms = taken->atoms[i];
        const size_t own_count = count_bits(brackets);
        /* Its place among the brackets and atoms, less its place among the brackets. */
        const vec among_both = pack_bytes(_pext_u64(brackets, brackets | own_atoms), places);
        store_widened(list->atoms_before + count, _mm512_sub_epi8(among_both, places), own_count,
                      _mm512_set1_epi16((short)atoms));

        const vec kinds = load_vec(w->kinds + 64 * i);
        const uint64_t then_object = taken->of_object[i] >> 1 | taken->of_object[i + 1] << 63;
        const vec codes = _mm512_mask_add_epi8(kinds, then_object, kinds, vec_splat(THEN_OBJECT));
        store_vec(list->codes + count, pack_bytes(mask_at(taken->brackets + i), codes));
        count += own_count;
        atoms += count_bits(own_atoms);

        const uint64_t nests = brackets | (vec_equal(kinds, vec_splat(EMPTY_KIND)) & own_atoms);
        store_vec(w->kinds + nested, pack_bytes(nests, kinds));
        nested += count_bits(nests);
    }
    list->atoms_before[count] = (uint16_t)atoms;
    list->codes[count] = list->codes[count + 1] = 0;
    *nesting = nested;
    return count;
}

/* Each byte becomes the sum of itself and all before it. */
JT_ALWAYS_INLINE vec prefix_sums(vec v)
{
#pragma GCC unroll 6
    for (unsigned step = 1; step < 64; step *= 2) {
        const vec earlier = _mm512_sub_epi8(byte_places(), vec_splat((uint8_t)step));
        v = _mm512_add_epi8(v, _mm512_maskz_permutexvar_epi8(UINT64_MAX << step, earlier, v));
    }
    return v;
}

/*
 * Readies exactly the lanes that the window's containers need, the empty ones too. So lanes.h need
 * not look at the depth, and a segment learns how deep it goes. False past max_depth.
 */
JT_ALWAYS_INLINE bool ready_lanes(wide_window *w, size_t count)
{
    /* By the low four bits of a kind. */
    static const uint8_t changes[16] = {['[' & 15] = 1, [']' & 15] = 0xFF};
    static const uint8_t peaks[16] = {[EMPTY_KIND & 15] = 1};
    jt_builder *const b = w->pass->builder;
    /* How many levels there are below the present one. It grows with every closer. */
    size_t room = (size_t)(b->deepest - b->lanes) - w->pass->place.depth;
    for (size_t i = 0; i < count; i += 64) {
        const vec kinds = _mm512_maskz_mov_epi8(first_bits(count - i), load_vec(w->kinds + i));
        const vec change = vec_lookup(vec_table(changes), kinds);
        const vec depths =
            _mm512_add_epi8(prefix_sums(change), vec_lookup(vec_table(peaks), kinds));
        for (; vec_below_signed(vec_splat((uint8_t)jt_min(room, INT8_MAX)), depths); room++)
            if ((size_t)(b->deepest - b->lanes) >= b->max_depth || !jt_builder_deepen(b))
                return false;
        room += 2 * count_bits(vec_high_bits(change));
        room -= count_bits(_mm512_test_epi8_mask(change, change));
    }
    return true;
}

/* False if they go too deep, or memory is lacking. */
JT_NOINLINE static bool prepare_brackets(wide_window *w, size_t *count)
{
    size_t nesting;
    *count = list_brackets(w, &nesting);
    return ready_lanes(w, nesting);
}

/* For spans. Spreads each block's bits of the brackets' row over the first bytes of its tokens. */
JT_NOINLINE static void list_bracket_offsets(wide_window *w)
{
    uint16_t *out = w->bracket_offsets;
    for (size_t at = 0, token = 0; token < w->taken_tokens; at++) {
        const uint64_t *const row = w->taken.brackets + token / 64;
        __extension__ const uint64_t share =
            (uint64_t)(((unsigned __int128)row[1] << 64 | row[0]) >> token % 64);
        const uint64_t brackets = _pdep_u64(share, w->token_starts[at]);
        store_widened(out, pack_bytes(brackets, byte_places()), count_bits(brackets),
                      _mm512_set1_epi16((short)(64 * at)));
        out += count_bits(brackets);
        token += count_bits(w->token_starts[at]);
    }
}

#endif
