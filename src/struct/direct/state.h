/*
 * The state of the direct route: a frame for each open container. A list's length is known only at
 * its end, so its items grow in the arena.
 */
#ifndef JT_STRUCT_DIRECT_STATE_H
#define JT_STRUCT_DIRECT_STATE_H

#include "struct/codec.h"
#include "struct/direct/tokens.h"

/* Limits on nesting, and under JT_REJECT_DUPLICATES on the unknown keys of open objects. */
enum { DIRECT_DEPTH = 64, DIRECT_UNKNOWN_KEYS = 128 };

/* An open container that is being stored. */
typedef struct direct_frame {
    uint64_t seen[JT_MASK_WORDS]; /* of an object for a struct: its fields so far */
    char *base;                   /* the struct that it fills, or that has its field */
    jt_guess *guess;              /* for the text after the container that is open inside it */

    /* An object for a struct. */
    const jt_layout *layout; /* NULL for an array, a list or a map */
    size_t outer_keys;       /* the unknown keys of the objects around it */

    /* An array, a list or a map. An object uses all but `step` for the other members it keeps. */
    const jt_plan_step *step;
    char *items;
    size_t count, capacity;
    const uint8_t *room_end; /* the arena's `next` just after `items` were taken from it */
} direct_frame;

typedef struct direct {
    lexer lex;
    char *guesses;
    jt_direct_job *job;
    size_t allowance; /* bytes of items that may still be made; past that it declines */
    size_t max_depth;
    bool ends_strings; /* their closing quotes in the copy become NULs */
    bool rejects_duplicates;

    uint64_t *stack; /* the slots of a jt_value's open containers; at first NULL */
    size_t stack_room;

    direct_frame *top;     /* the innermost open one; `frames` itself stands for none */
    direct_frame *deepest; /* the last that may be opened */
    direct_frame frames[1 + DIRECT_DEPTH];

    size_t key_count;
    uint64_t key_hashes[DIRECT_UNKNOWN_KEYS];
} direct;

JT_ALWAYS_INLINE jt_guess *guess_at(const direct *d, size_t offset)
{
    return (jt_guess *)(void *)(d->guesses + offset);
}

static DIRECT_INLINE bool save_for_undo(direct *d, char *place, size_t size)
{
    return jt_journal_save(&d->job->journal, d->lex.arena, place, size);
}

/*
 * For JT_REJECT_DUPLICATES, adds a key's hash to those of its object, which start at `first`. False
 * if it equals one of them, or there is no room.
 */
JT_NOINLINE static bool note_unknown_key(direct *d, size_t first, jt_str key)
{
    uint64_t hash = key.len;
    for (size_t at = 0; at < key.len; at += 8)
        hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15 +
               jt_key_ends((jt_str){key.ptr + at, jt_min(key.len - at, 8)});
    for (size_t i = first; i < d->key_count; i++)
        if (d->key_hashes[i] == hash)
            return false;
    if (d->key_count == DIRECT_UNKNOWN_KEYS)
        return false;
    d->key_hashes[d->key_count++] = hash;
    return true;
}

/* ---- Frames ---------------------------------------------------------------------------------- */

/* Each opens a frame inside `outer`, which is d->top, and returns it; or NULL if it is too deep. */

static DIRECT_INLINE direct_frame *open_fields(direct *d, direct_frame *outer,
                                               const jt_layout *layout, char *base)
{
    if (jt_unlikely(outer == d->deepest))
        return NULL;
    direct_frame *const n = d->top = outer + 1;
    memset(n->seen, 0, sizeof n->seen);
    n->base = base;
    n->layout = layout;
    n->outer_keys = d->key_count;
    n->count = n->capacity = 0;
    return n;
}

static DIRECT_INLINE direct_frame *open_items(direct *d, direct_frame *outer,
                                              const jt_plan_step *step, char *base)
{
    if (jt_unlikely(outer == d->deepest))
        return NULL;
    direct_frame *const n = d->top = outer + 1;
    n->base = n->items = base;
    n->layout = NULL;
    n->step = step;
    n->count = 0;
    n->capacity = step->form == JT_FORM_ARRAY_ ? step->field->array_.capacity_ : 0;
    return n;
}

/* Room for more items, which is zeroed. */
JT_NOINLINE static bool grow_frame_items(direct *d, direct_frame *n, size_t item_size,
                                         size_t first_capacity)
{
    const size_t capacity = n->count ? 2 * n->count : first_capacity, used = n->count * item_size;
    if (!jt_allowance_take(&d->allowance, capacity, item_size))
        return false;
    char *const items = jt_items_allocate(d->lex.arena, capacity, item_size);
    if (!items)
        return false;
    if (used)
        memcpy(items, n->items, used);
    memset(items + used, 0, capacity * item_size - used);
    n->items = items;
    n->capacity = capacity;
    n->room_end = d->lex.arena->next;
    return true;
}

/* An array has no more room, and a list that outgrows its range is declined. */
static DIRECT_INLINE bool grow_items(direct *d, direct_frame *n)
{
    const jt_plan_step *const step = n->step;
    return step->form != JT_FORM_ARRAY_ && n->count < step->min + step->span &&
           grow_frame_items(d, n, step->size, step->first_capacity);
}

/*
 * Gives back the room that a finished list did not fill, unless the arena has moved on. Without
 * this, a text of many short lists would use up its allowance on room that holds nothing.
 */
static DIRECT_INLINE void return_spare_room(direct *d, const direct_frame *n)
{
    jt_arena *const arena = d->lex.arena;
    if (arena->next != n->room_end)
        return;
    const size_t spare = (n->capacity - n->count) * n->step->size / 8 * 8;
    arena->next -= spare;
    arena->left += spare;
    d->allowance += spare;
}

/* Each item has its key, a jt_str, at `offset`. False also if memory is refused. */
JT_NOINLINE static bool item_keys_differ(direct *d, const direct_frame *n, size_t offset,
                                         size_t item_size)
{
    jt_members keys;
    jt_members_init_in_arena(&keys, d->lex.arena, d->job->codec->seed);
    return n->count < 2 || (jt_members_fill_names(&keys, n->items + offset, item_size, n->count) &&
                            keys.distinct == n->count);
}

/* Checks the count, and stores it and the pointer. */
static DIRECT_INLINE bool finish_items(direct *d, const direct_frame *n)
{
    const jt_plan_step *const step = n->step;
    const jt_storage *const count = &step->field->count_;
    if (jt_unlikely(n->count - step->min > step->span))
        return false;
    if (count->size_) {
        if (jt_unlikely(step->journals) &&
            !save_for_undo(d, n->base + count->offset_, count->size_))
            return false;
        jt_integer_store(n->base + count->offset_, count->size_, n->count);
    }
    if (step->form == JT_FORM_ARRAY_)
        return true;
    if (n->count)
        return_spare_room(d, n);
    char *const items = n->count ? n->items : jt_items_allocate(d->lex.arena, 0, step->size);
    memcpy(n->base + step->offset, (const void *)&items, sizeof items);
    return items && (step->form != JT_FORM_MAP_ ||
                     item_keys_differ(d, n, step->field->pointer_.name_offset_, step->size));
}

static DIRECT_INLINE bool store_flag(direct *d, const jt_plan_step *step, char *base, uint8_t flag)
{
    if (jt_unlikely(step->journals) && !save_for_undo(d, base + step->flag_offset, sizeof flag))
        return false;
    base[step->flag_offset] = (char)flag;
    return true;
}

/*
 * Checks all words of the mask of required fields, clears the flags of absent ones, and stores the
 * kept members. Leaves the frame ready for another object.
 */
JT_NOINLINE static bool finish_fields(direct *d, direct_frame *n)
{
    const jt_layout *const layout = n->layout;
    for (size_t word = 0; 64 * word < jt_min(layout->count, 64 * JT_MASK_WORDS); word++) {
        if (layout->required[word] & ~n->seen[word])
            return false;
        for (uint64_t absent = layout->flagged[word] & ~n->seen[word]; absent; absent &= absent - 1)
            if (!store_flag(d, &layout->steps[64 * word + lowest_bit(absent)], n->base, JT_ABSENT))
                return false;
        n->seen[word] = 0;
    }
    if (!layout->others_field)
        return true;
    const jt_others others = {n->count ? (void *)n->items : NULL, n->count};
    char *const member = n->base + layout->others_field->value_.offset_;
    if (!item_keys_differ(d, n, offsetof(jt_other, key), sizeof(jt_other)) ||
        (layout->journals && !save_for_undo(d, member, sizeof others)))
        return false;
    memcpy(member, &others, sizeof others);
    n->count = n->capacity = 0;
    return true;
}

#endif
