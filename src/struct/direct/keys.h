/*
 * Finding a member's step, in the first of three ways that works: the guess that the field before
 * it holds, which takes in all from the comma to the value; a shortcut from the key's first bytes;
 * or the table's index.
 */
#ifndef JT_STRUCT_DIRECT_KEYS_H
#define JT_STRUCT_DIRECT_KEYS_H

#include "struct/direct/members.h"

/*
 * A guess has had its last allowed miss: the bytes from `gap` to `end` led to `step` instead. If it
 * was right often enough it stays, and otherwise those replace it. If new guesses keep failing, it
 * backs off and matches nothing for a while: where keys come in any order, a guess that is always
 * wrong costs less than one that is sometimes right.
 */
JT_NOINLINE static void review_guess(jt_guess *guess, const uint8_t *gap, const uint8_t *end,
                                     const jt_plan_step *step)
{
    enum { ALLOWED_MISSES = 16, MOST_FAILURES = 3, BACK_OFF_MISSES = 1024 };
    const size_t len = (size_t)(end - gap);
    const bool stays = guess->hits >= ALLOWED_MISSES * 3 / 4;
    guess->hits = 0;
    guess->misses_left = ALLOWED_MISSES;
    guess->failures = stays ? 0 : (uint8_t)(guess->failures + 1);
    if (stays)
        return;
    if (guess->failures > MOST_FAILURES || len > JT_LABEL_BYTES) {
        guess->gap.needed = UINT64_MAX;
        guess->misses_left = guess->failures > MOST_FAILURES ? BACK_OFF_MISSES : ALLOWED_MISSES;
        guess->failures = guess->failures > MOST_FAILURES ? MOST_FAILURES - 1 : guess->failures;
        return;
    }
    memcpy(guess->gap.bytes, gap, JT_LABEL_BYTES);
    guess->gap.needed = ~(UINT64_MAX << len);
    guess->gap.len = len;
    guess->step = step;
}

static DIRECT_INLINE const jt_plan_step *step_for_key(const jt_layout *layout, jt_str key)
{
    size_t found = jt_names_find(&layout->table->keys, key);
    if (!found && layout->case_table && (found = jt_names_find(&layout->case_table->keys, key)))
        found += layout->table->count;
    return found ? &layout->steps[found - 1] : NULL;
}

/*
 * A key that may be a case's has come before the tag. Looks ahead for that, from the key's value at
 * `p`. Should the tag stand twice, its second time is declined like that of any field.
 */
JT_NOINLINE static bool look_ahead_for_tag(direct *d, uint8_t *p)
{
    for (;;) {
        jt_str key;
        size_t value;
        if (!(p = skip_any_value(d, p)) || *(p = past_space(p)) != ',' ||
            !(p = read_string(&d->lex, past_space(p + 1), false, &key)) || !(p = past_colon(p)))
            return false;
        const jt_plan_step *const step = step_for_key(d->top->layout, key);
        if (step && step->form == JT_FORM_UNION_)
            return store_enum(d, step, p, NULL, &value) && choose_case(d, value);
    }
}

/* For JT_KEEP_OTHER_KEYS, from the key at `p` to the end of its value. */
JT_NOINLINE static uint8_t *keep_other_member(direct *d, uint8_t *p)
{
    enum { FIRST_OTHERS = 4 };
    direct_frame *const n = d->top;
    if (n->count == n->capacity && !grow_frame_items(d, n, sizeof(jt_other), FIRST_OTHERS))
        return NULL;
    jt_other *const other = (jt_other *)(void *)n->items + n->count++;
    if (!(p = store_str(d, p, (char *)&other->key)) || !(p = past_colon(p)))
        return NULL;
    return tape_any_value(d, p, &other->value);
}

/*
 * For the key at `start`, in the innermost object, whose layout it may change to a case. Sets *step
 * and returns the start of the value. If no field has the key, *step is NULL, and it returns the
 * end.
 */
JT_NOINLINE static uint8_t *look_up_key(direct *d, uint8_t *start, const jt_plan_step **step)
{
    for (const direct_frame *const n = d->top;;) {
        jt_str key;
        uint8_t *p = read_string(&d->lex, start, false, &key);
        if (jt_unlikely(!p || !(p = past_colon(p)) || !n->layout->allows_direct))
            return NULL;
        if ((*step = step_for_key(n->layout, key)))
            return p;
        if (!n->layout->cases) {
            if (n->layout->strict ||
                (d->rejects_duplicates && !note_unknown_key(d, n->outer_keys, key)))
                return NULL;
            return n->layout->others_field ? keep_other_member(d, start) : skip_any_value(d, p);
        }
        if (!look_ahead_for_tag(d, p))
            return NULL;
    }
}

/* Whether the key at `p` is none of the layout's, if it is plain and has `":` after it. */
static DIRECT_INLINE bool is_surely_unknown(const jt_layout *layout, const uint8_t *p)
{
    const size_t i = jt_shortcut_of(p, layout->shortcut_factor);
    return layout->shortcuts[i] == layout->none ||
           (!(layout->needs_lookup >> i & 1) && !starts_with_label(p, &layout->shortcuts[i]->key));
}

/*
 * From a key that is surely unknown, passes that member and those like it that follow. Returns the
 * end of the last one's value, or `p` itself if the first needs a lookup after all.
 */
JT_NOINLINE static uint8_t *skip_unknown_members(direct *d, const jt_layout *layout, uint8_t *p)
{
    for (uint8_t *key = p; jt_likely(*key == '"');) {
        const uint64_t stops = bits_from(d->lex.stops, (uintptr_t)key + 1);
        const size_t len = lowest_bit(stops);
        if (jt_unlikely(!stops || jt_load16(key + 1 + len) != ('"' | ':' << 8)))
            break;
        p = key + len + 3;
        /* The key's look at the maps often reaches to the end of a string or a number too. */
        const uint64_t rest = stops >> len >> 3;
        if (*p == '"' && jt_likely(rest && p[1 + lowest_bit(rest)] == '"'))
            p += 2 + lowest_bit(rest);
        else if (*p >= '-' && *p <= '9')
            p = past_number(&d->lex, p, others_from(&d->lex, key + 1, 0) >> len >> 2);
        else
            p = skip_any_value(d, past_space(p));
        if (jt_unlikely(!p) || *p != ',' || !is_surely_unknown(layout, key = past_space(p + 1)))
            break;
    }
    return p;
}

#endif
