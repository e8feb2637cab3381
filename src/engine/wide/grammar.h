/*
 * Step 3: the grammar, on rows with a bit for each token, and how much of the window to take.
 *
 * A key is a string before a colon. With that, every token that begins a child or ends a container
 * shows by itself whether that container is an object. These do, and make the row `of_object`:
 *
 *     a key, a comma before a key, and `}`
 *
 * So does the token before it, if that is an opener, or an atom: one after a colon is in an object.
 * The two must agree. That hands a container's kind on from its opener to its closer, except across
 * a child that has children. There the stack is needed, and lanes.h makes that one comparison.
 *
 * The window takes the tokens up to the last end of a value before the first fault. The end of the
 * list counts as a fault, and so may the two tokens before it, for want of what follows them. The
 * next window starts with those, and only a true fault stops that one too.
 */
#ifndef JT_ENGINE_WIDE_GRAMMAR_H
#define JT_ENGINE_WIDE_GRAMMAR_H

#include "engine/wide/window.h"

/* What a token asks of the next. */
typedef struct token_roles {
    vec completes; /* an atom or a closer: a comma, a colon or a closer must follow */
    vec openers, keys, colons;
    vec shows_kind;   /* an opener, or an atom that is a value */
    vec shows_object; /* of those */
} token_roles;

/* A window follows a value, or else starts with the root, as if that followed an array's comma. */
JT_ALWAYS_INLINE token_roles roles_before(const jt_pass *pass)
{
    const bool in_object = pass->builder->lanes[pass->place.depth].kind == JT_LANE_OBJECT;
    return (token_roles){
        .completes = splat64(0 - (uint64_t)(pass->place.expect == JT_EXPECT_SEPARATOR)),
        .shows_kind = ~no_bits(),
        .shows_object = splat64(0 - (uint64_t)in_object),
    };
}

JT_ALWAYS_INLINE void sort_kinds(wide_window *w, size_t words)
{
    enum { CURLY_BIT = '{' - '[', LETTER_BIT = 0x40 };
    kind_rows *const rows = &w->by_kind;
    for (size_t i = 0; i < words; i++) {
        const vec kinds = load_vec(w->kinds + 64 * i), folded = kinds | vec_splat(CURLY_BIT);
        rows->commas[i] = vec_equal(kinds, vec_splat(','));
        rows->colons[i] = vec_equal(kinds, vec_splat(':'));
        rows->strings[i] = vec_equal(kinds, vec_splat('"'));
        rows->openers[i] = vec_equal(folded, vec_splat('{'));
        rows->closers[i] = vec_equal(folded, vec_splat('}'));
        rows->curly[i] = _mm512_test_epi8_mask(kinds, vec_splat(CURLY_BIT));
        rows->letters[i] = _mm512_test_epi8_mask(kinds, vec_splat(LETTER_BIT));
    }
    /* After the list come strings without end, which are neither numbers nor literals. */
    uint64_t *const others[] = {rows->commas,  rows->colons, rows->openers,
                                rows->closers, rows->curly,  rows->letters};
#pragma GCC unroll 6
    for (size_t i = 0; i < JT_COUNT_OF(others); i++)
        store_vec(others[i] + words, no_bits());
    store_vec(rows->strings + words, ~no_bits());
}

/* Checks the 512 tokens from word `i` on, writes their rows, and returns the faults. */
JT_ALWAYS_INLINE vec check_tokens(wide_window *w, size_t i, token_roles *before)
{
    kind_rows *const rows = &w->by_kind;
    const vec commas = load_vec(rows->commas + i), strings = load_vec(rows->strings + i);
    const vec closers = load_vec(rows->closers + i), curly = load_vec(rows->curly + i);
    token_roles now = {.openers = load_vec(rows->openers + i),
                       .colons = load_vec(rows->colons + i)};
    const vec brackets = now.openers | closers, atoms = ~(brackets | commas | now.colons);
    now.keys = strings & row_sooner(rows->colons + i, 1);
    const vec before_key = row_sooner(rows->strings + i, 1) & row_sooner(rows->colons + i, 2);
    const vec of_object = now.keys | (commas & before_key) | (closers & curly);

    const vec values = atoms & ~now.keys, after_colon = row_later(now.colons, before->colons, 1);
    now.completes = atoms | closers;
    now.shows_kind = now.openers | values;
    now.shows_object = (now.openers & curly) | (values & after_colon);

    const vec close_children = closers & ~row_later(now.openers, before->openers, 1);
    const vec misplaced =
        row_later(now.completes, before->completes, 1) ^ (commas | now.colons | close_children);
    const vec bad_members =
        (row_later(now.keys, before->keys, 1) ^ now.colons) | (now.keys & after_colon);
    const vec wrong_kind = row_later(now.shows_kind, before->shows_kind, 1) &
                           (row_later(now.shows_object, before->shows_object, 1) ^ of_object);
    *before = now;

    const vec letters = load_vec(rows->letters + i);
    store_vec(rows->value_ends + i, values | closers);
    store_vec(w->taken.atoms + i, atoms);
    store_vec(w->taken.numbers + i, atoms & ~(letters | strings));
    store_vec(w->taken.literals + i, atoms & letters);
    store_vec(w->taken.brackets + i, brackets);
    store_vec(w->taken.of_object + i, of_object);
    return misplaced | bad_members | wrong_kind;
}

/* The place of the first token that is out of place, or else some place past the list. */
JT_ALWAYS_INLINE size_t first_fault(wide_window *w, size_t words)
{
    token_roles before = roles_before(w->pass);
    for (size_t i = 0; i < words; i += 8) {
        const vec faults = check_tokens(w, i, &before);
        const unsigned faulty_words = nonzero_elements(faults);
        if (faulty_words) {
            uint64_t bits[8];
            store_vec(bits, faults);
            const size_t word = lowest_bit(faulty_words);
            return 64 * (i + word) + lowest_bit(bits[word]);
        }
    }
    return SIZE_MAX;
}

JT_ALWAYS_INLINE bool is_closer(uint8_t kind)
{
    return kind == ']' || kind == '}';
}

/* Sets taken_tokens, to `most` at most, and the rows `taken`. False if there is nothing to take. */
JT_NOINLINE static bool check_grammar(wide_window *w, size_t most)
{
    jt_assert(w->tokens > 0);
    sort_kinds(w, row_words(w->tokens));
    /* Only the token after an atom shows that the atom is complete, and not a key. */
    const size_t complete = w->tokens - !is_closer(w->kinds[w->tokens - 1]);
    const size_t limit = jt_min(first_fault(w, row_words(w->tokens)), jt_min(complete, most));
    if (limit == 0)
        return false;

    size_t last = (limit - 1) / 64;
    uint64_t ends = w->by_kind.value_ends[last] & first_bits(limit - 64 * last);
    while (!ends) {
        if (last == 0)
            return false;
        ends = w->by_kind.value_ends[--last];
    }
    const size_t in_last = 64 - leading_zeros(ends);
    w->taken_tokens = 64 * last + in_last;

    token_rows *const taken = &w->taken;
    taken->atoms[last] &= first_bits(in_last);
    taken->numbers[last] &= first_bits(in_last);
    taken->literals[last] &= first_bits(in_last);
    taken->brackets[last] &= first_bits(in_last);
    /* lanes.h reads a word further. A closer that ends the last word has no token after it here. */
    taken->brackets[last + 1] = 0;
    if (last % 8 == 7)
        taken->of_object[last + 1] = 0;

    uint64_t strings = 0, numbers = 0, literals = 0;
    size_t atoms = 0;
    for (size_t i = 0; i <= last; i++) {
        atoms += count_bits(taken->atoms[i]);
        strings |= taken->atoms[i] & w->by_kind.strings[i];
        numbers |= taken->numbers[i];
        literals |= taken->literals[i];
    }
    w->taken_atoms = atoms;
    w->has_strings = strings;
    w->has_numbers = numbers;
    w->has_literals = literals;
    return true;
}

#endif
