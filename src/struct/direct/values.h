/*
 * Values that no table describes. One loop checks them: to pass over those that nothing wants, and
 * to make tape of those for a jt_value. The children of open containers then wait on a stack, and
 * move to the arena when their container closes.
 */
#ifndef JT_STRUCT_DIRECT_VALUES_H
#define JT_STRUCT_DIRECT_VALUES_H

#include "struct/direct/state.h"

/* A decoder's tape has spans. */
enum { SLOT_WORDS = 2, FIRST_STACK_WORDS = 128 };

JT_ALWAYS_INLINE bool opens_container(uint8_t byte)
{
    return (byte | 0x20) == '{'; /* which differs from '[' in that bit alone */
}

static DIRECT_INLINE uint8_t *skip_scalar(direct *d, uint8_t *p)
{
    jt_str text;
    uint64_t word;
    if (*p == '"')
        return read_string(&d->lex, p, false, &text);
    if (*p <= '9')
        return past_number(&d->lex, p, others_from(&d->lex, p, 0));
    const size_t len = literal_length(p, &word);
    return jt_likely(len) ? p + len : NULL;
}

/* False if the span does not fit its word, which only a parse can deal with. */
JT_ALWAYS_INLINE bool set_span(const direct *d, uint64_t *slot, const uint8_t *p,
                               const uint8_t *end)
{
    slot[1] = jt_span_word((size_t)(p - d->lex.copy), (size_t)(end - p));
    return jt_likely(jt_span_fits((size_t)(p - d->lex.copy), (size_t)(end - p)));
}

static DIRECT_INLINE uint8_t *tape_string(direct *d, uint8_t *p, uint64_t *slot)
{
    jt_str text;
    uint8_t *const end = read_string(&d->lex, p, true, &text);
    if (jt_likely(lies_in_text(text, p) && text.len < JT_STRING_LENGTH_LIMIT)) {
        slot[0] = jt_string_word((size_t)(p + 1 - d->lex.copy), text.len);
    } else {
        jt_str *const record = end ? jt_arena_allocate(d->lex.arena, sizeof *record) : NULL;
        if (!record)
            return NULL;
        *record = text;
        slot[0] = jt_record_word(JT_TAPE_STRING_RECORD, record);
    }
    return set_span(d, slot, p, end) ? end : NULL;
}

/* Such a number may need a record, so an engine parses it. */
JT_NOINLINE static uint8_t *tape_unusual_number(direct *d, uint8_t *p, uint64_t *word)
{
    uint8_t *const end = past_any_number(&d->lex, p);
    const uint8_t *const copy = d->lex.copy;
    const uint64_t *const slot =
        end ? jt_doc_add_value(d->job->doc, (size_t)(p - copy), (size_t)(end - copy)) : NULL;
    *word = slot ? *slot : 0;
    return slot ? end : NULL;
}

static DIRECT_INLINE uint8_t *tape_scalar(direct *d, uint8_t *p, uint64_t *slot)
{
    if (*p == '"')
        return tape_string(d, p, slot);
    uint8_t *end;
    if (*p > '9') {
        const size_t len = literal_length(p, slot);
        end = jt_likely(len) ? p + len : NULL;
    } else if (jt_unlikely(!(end = read_usual_number(&d->lex, p, slot)))) {
        end = tape_unusual_number(d, p, slot);
    }
    return end && set_span(d, slot, p, end) ? end : NULL;
}

JT_NOINLINE static bool grow_value_stack(direct *d, size_t used)
{
    const size_t room = jt_max(2 * d->stack_room, FIRST_STACK_WORDS);
    uint64_t *const words = jt_arena_allocate(d->lex.arena, room * sizeof *words);
    if (!words)
        return false;
    if (used)
        memcpy(words, d->stack, used * sizeof *words);
    d->stack = words;
    d->stack_room = room;
    return true;
}

/* Closes the container at `slot`, whose span word holds its start. `words` of children follow. */
static DIRECT_INLINE bool tape_container(direct *d, uint64_t *slot, size_t words,
                                         const uint8_t *end)
{
    const uint64_t tag = end[-1] == '}' ? JT_TAPE_OBJECT : JT_TAPE_ARRAY;
    const size_t count = end[-1] == '}' ? words / (2 * SLOT_WORDS) : words / SLOT_WORDS;
    const bool is_run = count >= JT_TAPE_RUN;
    uint64_t *const children =
        jt_arena_allocate(d->lex.arena, words * sizeof *slot + (is_run ? sizeof(jt_tape_run) : 0));
    if (jt_unlikely(!children))
        return false;
    jt_call_memcpy(children, slot + SLOT_WORDS, words * sizeof *slot);
    if (is_run)
        memcpy(children + words, &(jt_tape_run){count, children}, sizeof(jt_tape_run));
    slot[0] =
        jt_container_word(tag, is_run ? children + words : children, is_run ? JT_TAPE_RUN : count);
    return set_span(d, slot, d->lex.copy + slot[1], end);
}

/* A container that is open in the value at hand. */
typedef struct value_level {
    size_t slot; /* its own, in d->stack */
    uint8_t closer, first_key;
} value_level;

/* Checks an array or an object. If it `tapes`, its slot ends up at the start of d->stack. */
JT_ALWAYS_INLINE uint8_t *pass_container(direct *d, uint8_t *p, bool tapes)
{
    value_level levels[DIRECT_DEPTH], *level = levels; /* the first that is not open */
    const value_level *const last =
        levels + jt_min(d->max_depth - (size_t)(d->top - d->frames), DIRECT_DEPTH);
    size_t used = 0;
    if (tapes && !d->stack && !grow_value_stack(d, 0))
        return NULL;
    for (;;) { /* `p` is at a value, and there is room for its slot */
        bool has_child = false;
        if (opens_container(*p)) {
            if (jt_unlikely(level == last))
                return NULL;
            /* ']' and '}' lie two past their openers. */
            *level++ = (value_level){used, (uint8_t)(*p + 2), (uint8_t)d->key_count};
            if (tapes)
                d->stack[used + 1] = (size_t)(p - d->lex.copy);
            p = past_space(p + 1);
            has_child = *p != level[-1].closer;
        } else if (jt_unlikely(
                       !(p = tapes ? tape_scalar(d, p, d->stack + used) : skip_scalar(d, p)))) {
            return NULL;
        }
        used += SLOT_WORDS;
        while (!has_child) {
            if (*p == ',' || *(p = past_space(p)) == ',') {
                p = past_space(p + 1);
                break;
            }
            if (jt_unlikely(*p++ != (--level)->closer))
                return NULL;
            if (tapes &&
                !tape_container(d, d->stack + level->slot, used - level->slot - SLOT_WORDS, p))
                return NULL;
            used = level->slot + SLOT_WORDS;
            d->key_count = level->first_key;
            if (level == levels)
                return p;
        }
        if (tapes && jt_unlikely(used + 2 * SLOT_WORDS > d->stack_room) &&
            !grow_value_stack(d, used))
            return NULL;
        if (level[-1].closer == '}') {
            jt_str key = {NULL, 0};
            p = tapes ? tape_string(d, p, d->stack + used) : read_string(&d->lex, p, false, &key);
            if (jt_unlikely(!p))
                return NULL;
            if (jt_unlikely(d->rejects_duplicates) &&
                !note_unknown_key(d, level[-1].first_key,
                                  tapes ? jt_tape_string(d->job->doc, d->stack[used]) : key))
                return NULL;
            used += SLOT_WORDS;
            if (jt_unlikely(!(p = past_colon(p))))
                return NULL;
        }
    }
}

JT_NOINLINE static uint8_t *skip_container(direct *d, uint8_t *p)
{
    return pass_container(d, p, false);
}

static DIRECT_INLINE uint8_t *skip_any_value(direct *d, uint8_t *p)
{
    return *p != '"' && opens_container(*p) ? skip_container(d, p) : skip_scalar(d, p);
}

JT_NOINLINE static uint8_t *tape_any_value(direct *d, uint8_t *p, jt_value *out)
{
    uint64_t *const slot = jt_arena_allocate(d->lex.arena, SLOT_WORDS * sizeof *slot);
    if (jt_unlikely(!slot))
        return NULL;
    *out = jt_value_at(d->job->doc, slot);
    if (d->top == d->frames) /* it is the whole text, which matters to JT_WRITE_KEEP_TEXT */
        d->job->doc->root = slot;
    if (!opens_container(*p))
        return tape_scalar(d, p, slot);
    p = pass_container(d, p, true);
    if (p)
        memcpy(slot, d->stack, SLOT_WORDS * sizeof *slot);
    return p;
}

#endif
