/* The numbers or the literals of a window as a list, and their text eight at a time. */
#ifndef JT_ENGINE_WIDE_GATHER_H
#define JT_ENGINE_WIDE_GATHER_H

#include "engine/wide/window.h"

/* Lists the atoms that have a bit in `row`. The last is repeated, to fill its vector. */
JT_NOINLINE static size_t list_atoms(wide_window *w, const uint64_t *row)
{
    atom_list *const list = &w->list;
    const vec places = _mm512_cvtepu8_epi16(_mm512_castsi512_si256(byte_places()));
    const size_t words = row_words(w->taken_tokens);
    size_t count = 0, atoms = 0;
    for (size_t i = 0; i < words; i++) {
        /* 64 tokens have at most 32 atoms. */
        const uint64_t all = w->taken.atoms[i];
        const uint32_t wanted = (uint32_t)_pext_u64(row[i], all);
        const vec own_places = _mm512_add_epi16(places, _mm512_set1_epi16((short)atoms));
        const vec first = load_vec(w->pairs + atoms), second = load_vec(w->pairs + atoms + 16);
        store_vec(list->atoms + count, _mm512_mask_compress_epi16(own_places, wanted, own_places));
        store_vec(list->pairs + count, _mm512_mask_compress_epi32(first, (__mmask16)wanted, first));
        store_vec(list->pairs + count + count_bits(wanted & 0xFFFF),
                  _mm512_mask_compress_epi32(second, (__mmask16)(wanted >> 16), second));
        count += count_bits(wanted);
        atoms += count_bits(all);
    }
    jt_assert(count > 0);
    store_vec(list->pairs + count, vec_splat32(jt_load32(list->pairs + count - 1)));
    store_vec(list->atoms + count, _mm512_set1_epi16((short)list->atoms[count - 1]));
    return count;
}

/* Sixteen bytes of each of eight atoms, as two vectors with an element for each atom. */
typedef struct gathered {
    vec first, second;
} gathered;

JT_ALWAYS_INLINE __m128i load_sixteen(const wide_window *w, size_t at, bool near_end)
{
    if (!near_end)
        return _mm_loadu_si128((const void *)window_at(w, at));
    const size_t readable = w->readable - jt_min(at, w->readable);
    return _mm_maskz_loadu_epi8((__mmask16)first_bits(readable), window_at(w, at));
}

/* Every other atom, from the first. */
JT_ALWAYS_INLINE vec load_four(const wide_window *w, const atom_pair *pairs, size_t skip,
                               bool near_end)
{
    vec v = _mm512_castsi128_si512(load_sixteen(w, pairs[0].start + skip, near_end));
    v = _mm512_inserti32x4(v, load_sixteen(w, pairs[2].start + skip, near_end), 1);
    v = _mm512_inserti32x4(v, load_sixteen(w, pairs[4].start + skip, near_end), 2);
    return _mm512_inserti32x4(v, load_sixteen(w, pairs[6].start + skip, near_end), 3);
}

/*
 * From `skip` bytes into each atom, and on into whatever follows it. Plain loads, because the
 * gather instruction is slow on Zen, and on Intel's CPUs under some microcode.
 */
JT_ALWAYS_INLINE gathered gather_text(const wide_window *w, const atom_pair *pairs, size_t skip)
{
    vec even, odd;
    if (jt_likely(pairs[7].start + skip + 16 <= w->readable)) {
        even = load_four(w, pairs, skip, false);
        odd = load_four(w, pairs + 1, skip, false);
    } else {
        even = load_four(w, pairs, skip, true);
        odd = load_four(w, pairs + 1, skip, true);
    }
    return (gathered){_mm512_unpacklo_epi64(even, odd), _mm512_unpackhi_epi64(even, odd)};
}

JT_ALWAYS_INLINE void scatter_words(wide_window *w, const uint16_t atoms[8], const uint64_t *words)
{
    jt_forget(words); /* or gcc would take them from a register, with two shuffles each */
    FOR_EIGHT (i)
        w->slots[atoms[i]] = words[i];
}

/* The lengths of eight atoms that are not strings, in bits. */
JT_ALWAYS_INLINE vec bit_lengths(const atom_pair *pairs)
{
    return weigh_pairs(pairs, -8, 8);
}

/* In each element, the bits from `count` up. None if that is 64 or more. */
JT_ALWAYS_INLINE vec bits_from(vec count)
{
    return _mm512_sllv_epi64(~no_bits(), count);
}

#endif
