/* Room for the items of a list or a map, whose number the direct route learns only at their end. */
#ifndef JT_STRUCT_DIRECT_ITEMS_H
#define JT_STRUCT_DIRECT_ITEMS_H

#include "document/members.h"
#include "struct/direct/state.h"

/* Zeroed room for more. An array has no more, and a list that outgrows its range is declined. */
JT_NOINLINE static bool grow_items(direct *d, nest *n)
{
    const jt_plan_step *const step = n->step;
    if (step->form == JT_FORM_ARRAY_ || n->count >= step->min + step->span)
        return false;
    const size_t capacity = n->count ? 2 * n->count : step->first_capacity;
    const size_t used = n->count * step->size;
    if (!jt_allowance_take(&d->allowance, capacity, step->size))
        return false;
    char *const items = jt_items_allocate(d->lex.arena, capacity, step->size);
    if (!items)
        return false;
    if (used)
        memcpy(items, n->items, used);
    memset(items + used, 0, capacity * step->size - used);
    n->items = items;
    n->capacity = capacity;
    n->room_end = d->lex.arena->next;
    return true;
}

/*
 * Gives back the room that a finished list did not fill, unless the arena has moved on. Without
 * this, a text of many short lists would use up its allowance on room that holds nothing.
 */
static DIRECT_INLINE void return_spare_room(direct *d, const nest *n)
{
    jt_arena *const arena = d->lex.arena;
    if (arena->next != n->room_end)
        return;
    const size_t spare = (n->capacity - n->count) * n->step->size / 8 * 8;
    arena->next -= spare;
    arena->left += spare;
    d->allowance += spare;
}

/* False also if memory is refused. */
JT_NOINLINE static bool map_keys_differ(direct *d, const nest *n)
{
    const char *const first = n->items + n->step->field->pointer_.name_offset_;
    jt_members keys;
    jt_members_init_in_arena(&keys, d->lex.arena, d->job->seed);
    return jt_members_fill_names(&keys, first, n->step->size, n->count) &&
           keys.distinct == n->count;
}

/* Checks the count, and stores it and the pointer. */
static DIRECT_INLINE bool finish_items(direct *d, const nest *n)
{
    const jt_plan_step *const step = n->step;
    const jt_storage *const count = &step->field->count_;
    if (jt_unlikely(n->count - step->min > step->span))
        return false;
    if (count->size_) {
        if (jt_unlikely(step->journals) &&
            !keep_in_journal(d, n->base + count->offset_, count->size_))
            return false;
        jt_integer_store(n->base + count->offset_, count->size_, n->count);
    }
    if (step->form == JT_FORM_ARRAY_)
        return true;
    if (n->count)
        return_spare_room(d, n);
    char *const items = n->count ? n->items : jt_items_allocate(d->lex.arena, 0, step->size);
    memcpy(n->base + step->offset, (const void *)&items, sizeof items);
    return items && (step->form != JT_FORM_MAP_ || n->count < 2 || map_keys_differ(d, n));
}

#endif
