/* The state of the direct route, and how it passes over values that no field wants. */
#ifndef JT_STRUCT_DIRECT_STATE_H
#define JT_STRUCT_DIRECT_STATE_H

#include "struct/decoder.h"
#include "struct/direct/tokens.h"

/* It declines deeper nesting, and under JT_REJECT_DUPLICATES more unknown keys in open objects. */
enum { DIRECT_DEPTH = 64, DIRECT_UNKNOWN_KEYS = 128 };

/* An open container that is being stored. */
typedef struct nest {
    char *base; /* the struct that it fills, or that has its field */

    /* An object for a struct. */
    jt_layout *layout;            /* NULL for the other kind */
    jt_guess *guess;              /* at its next field */
    uint64_t seen[JT_MASK_WORDS]; /* its fields so far */
    size_t outer_keys;            /* the unknown keys of the objects around it */

    /* An array, a list or a map. */
    const jt_plan_step *step;
    char *items;
    size_t count, capacity;
    const uint8_t *room_end; /* the arena's `next` just after `items` were taken from it */
} nest;

typedef struct direct {
    jt_direct_job *job;
    lexer lex;
    uint8_t *copy;    /* of the text */
    size_t allowance; /* bytes of items that may still be made; past that it declines */
    size_t max_depth;
    bool ends_strings; /* their closing quotes in the copy become NULs */
    bool rejects_duplicates;

    nest *top;     /* the innermost open one; `nests` itself stands for none */
    nest *deepest; /* the last that may be opened */
    nest nests[1 + DIRECT_DEPTH];

    size_t key_count;
    uint64_t key_hashes[DIRECT_UNKNOWN_KEYS];
} direct;

static DIRECT_INLINE bool keep_in_journal(direct *d, char *place, size_t size)
{
    return jt_journal_keep(&d->job->journal, d->lex.arena, place, size);
}

/* False unless the key is sure to differ from those of its object, which start at `first`. */
static inline bool note_unknown_key(direct *d, size_t first, jt_str key)
{
    const uint64_t hash = jt_name_hash(jt_name_print_of(key));
    for (size_t i = first; i < d->key_count; i++)
        if (d->key_hashes[i] == hash)
            return false;
    if (d->key_count == DIRECT_UNKNOWN_KEYS)
        return false;
    d->key_hashes[d->key_count++] = hash;
    return true;
}

static DIRECT_INLINE uint8_t *skip_scalar(direct *d, uint8_t *p)
{
    jt_str text;
    bool truth;
    if (*p == '"')
        return read_passing_string(&d->lex, p, &text);
    if (*p <= '9')
        return past_number(p);
    return spells_null(p) ? p + 4 : read_truth(p, &truth);
}

static DIRECT_INLINE bool opens_container(uint8_t byte)
{
    return (byte | 0x20) == '{'; /* which differs from '[' in that bit alone */
}

/* Checks an array or an object inside the innermost nest, and changes nothing. */
JT_NOINLINE static uint8_t *skip_container(direct *d, uint8_t *p)
{
    const size_t room = jt_min(d->max_depth - (size_t)(d->top - d->nests), DIRECT_DEPTH);
    uint8_t closers[DIRECT_DEPTH], first_keys[DIRECT_DEPTH];
    size_t depth = 0;
    for (;;) { /* `p` is at a value */
        bool has_child = false;
        if (depth == 0 || opens_container(*p)) {
            if (depth == room)
                return NULL;
            first_keys[depth] = (uint8_t)d->key_count;
            closers[depth++] = (uint8_t)(*p + 2); /* ']' and '}' lie that far past their openers */
            p = past_space(p + 1);
            has_child = *p != closers[depth - 1];
        } else if (!(p = skip_scalar(d, p))) {
            return NULL;
        }
        while (!has_child) {
            p = past_space(p);
            has_child = *p == ',';
            if (has_child) {
                p = past_space(p + 1);
                break;
            }
            if (*p++ != closers[--depth])
                return NULL;
            d->key_count = first_keys[depth];
            if (depth == 0)
                return p;
        }
        if (closers[depth - 1] == '}') {
            jt_str key;
            p = read_passing_string(&d->lex, p, &key);
            if (!p || (d->rejects_duplicates && !note_unknown_key(d, first_keys[depth - 1], key)) ||
                !(p = past_colon(p)))
                return NULL;
        }
    }
}

static DIRECT_INLINE uint8_t *skip_any_value(direct *d, uint8_t *p)
{
    return opens_container(*p) ? skip_container(d, p) : skip_scalar(d, p);
}

#endif
