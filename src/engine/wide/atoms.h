/* Step 4: a slot for every atom, in the order of the text. One loop does each class of them. */
#ifndef JT_ENGINE_WIDE_ATOMS_H
#define JT_ENGINE_WIDE_ATOMS_H

#include "engine/wide/numbers.h"
#include "engine/wide/unescape.h"

JT_COLD static bool take_long_strings(wide_window *w)
{
    const jt_pass *const pass = w->pass;
    for (size_t i = 0; i < w->taken_atoms; i++) {
        const size_t quote = w->base + w->pairs[i].start;
        const size_t len = (size_t)w->pairs[i].end - w->pairs[i].start - 1;
        if (len >= JT_STRING_LENGTH_LIMIT && pass->text[quote] == '"' &&
            (w->slots[i] = jt_builder_string(pass->builder, pass->text, quote + 1, len)) ==
                JT_NO_WORD)
            return false;
    }
    return true;
}

/*
 * Takes every atom for a string without escapes; the others are overwritten afterwards. That word
 * is (start + 1) * 4096 + (end - start - 1), which is 4095 * start + end and a constant.
 */
JT_NOINLINE static bool take_strings(wide_window *w)
{
    const size_t count = w->taken_atoms;
    const vec bias = splat64(jt_string_word(w->base + 1, 0) - 1);
    vec distances = no_bits();
    store_vec(w->pairs + count, no_bits());
    for (size_t i = 0; i < count; i += 16) {
        for (size_t half = i; half < i + 16; half += 8) {
            const vec words = weigh_pairs(w->pairs + half, JT_STRING_LENGTH_LIMIT - 1, 1);
            store_vec(w->slots + half, _mm512_add_epi64(words, bias));
        }
        distances |= _mm512_madd_epi16(load_vec(w->pairs + i), vec_splat32(0x0001FFFF));
    }
    const vec too_far = vec_splat32(~(uint32_t)(JT_STRING_LENGTH_LIMIT - 1));
    return jt_likely(!nonzero_elements(distances & too_far)) || take_long_strings(w);
}

JT_NOINLINE static bool take_escaped_strings(wide_window *w)
{
    const uint8_t *const readable_end = window_at(w, w->readable);
    for (size_t i = 0; i < w->escaped_count && w->escaped_atoms[i] < w->taken_atoms; i++) {
        const size_t atom = w->escaped_atoms[i];
        const atom_pair pair = w->pairs[atom];
        w->slots[atom] =
            wide_escaped_word(w->pass, w->base + pair.start, w->base + pair.end, readable_end);
        if (w->slots[atom] == JT_NO_WORD)
            return false;
    }
    return true;
}

/* A flag may allow NaN and Infinity, which begin with letters too. */
JT_COLD static bool take_other_words(wide_window *w, size_t first, uint64_t missed)
{
    for (; missed; missed &= missed - 1) {
        const size_t i = first + lowest_bit(missed);
        const atom_pair pair = w->list.pairs[i];
        const jt_str text = {(const char *)window_at(w, pair.start), (size_t)pair.end - pair.start};
        if ((w->slots[w->list.atoms[i]] = non_finite_word(w->pass, text)) == JT_NO_WORD)
            return false;
    }
    return true;
}

/* Bits 3 to 5 of the first byte tell the five apart, and choose the text that it must have. */
JT_NOINLINE static bool take_literals(wide_window *w)
{
    static const struct {
        char text[8][8];
        uint64_t word[8];
    } literals = {{[3] = "[]", "false", "null", "true", "{}"},
                  {[3] = JT_TAPE_ARRAY, JT_TAPE_FALSE, JT_TAPE_NULL, JT_TAPE_TRUE, JT_TAPE_OBJECT}};
    const size_t count = list_atoms(w, w->taken.literals);
    for (size_t i = 0; i < count; i += 8) {
        const atom_pair *const pairs = w->list.pairs + i;
        const vec text = gather_text(w, pairs, 0).first & ~bits_from(bit_lengths(pairs));
        const vec which = _mm512_srli_epi64(text, 3);
        uint64_t words[8];
        store_vec(words, _mm512_permutexvar_epi64(which, load_vec(literals.word)));
        scatter_words(w, w->list.atoms + i, words);
        const unsigned missed =
            nonzero_elements(text ^ _mm512_permutexvar_epi64(which, load_vec(literals.text)));
        if (jt_unlikely(missed) && !take_other_words(w, i, missed & first_bits(count - i)))
            return false;
    }
    return true;
}

/* Puts a span after each word. It works from the back, since the slots grow in place. */
JT_NOINLINE static void add_spans(wide_window *w)
{
    const vec first_four = _mm512_set_epi64(11, 3, 10, 2, 9, 1, 8, 0);
    const vec last_four = _mm512_set_epi64(15, 7, 14, 6, 13, 5, 12, 4);
    const vec base = splat64(jt_span_word(w->base, 0));
    for (size_t i = jt_round_up(w->taken_atoms, 8); i > 0;) {
        i -= 8;
        const vec words = load_vec(w->slots + i);
        const vec starts = _mm512_slli_epi64(weigh_pairs(w->pairs + i, 1, 0), JT_SPAN_LENGTH_BITS);
        vec spans = _mm512_add_epi64(starts | weigh_pairs(w->pairs + i, -1, 1), base);
        /* A string's pair ends on its closing quote, not after it. */
        const __mmask8 strings = _mm512_cmplt_epu64_mask(words, splat64(JT_TAPE_NULL));
        spans = _mm512_mask_add_epi64(spans, strings, spans, splat64(1));
        store_vec(w->slots + 2 * i, _mm512_permutex2var_epi64(words, first_four, spans));
        store_vec(w->slots + 2 * i + 8, _mm512_permutex2var_epi64(words, last_four, spans));
    }
}

/* False if one is not what it seemed, or memory is lacking. */
JT_ALWAYS_INLINE bool take_atoms(wide_window *w)
{
    w->slow_atoms = 0;
    return (!w->has_strings || take_strings(w)) && (!w->escaped_count || take_escaped_strings(w)) &&
           (!w->has_numbers || take_numbers(w)) && (!w->has_literals || take_literals(w));
}

#endif
