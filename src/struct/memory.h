/* What decoding takes from an arena: the items of lists, and a journal to take stores back. */
#ifndef JT_STRUCT_MEMORY_H
#define JT_STRUCT_MEMORY_H

#include "tape/arena.h"

/*
 * An item can be far larger than its text: `0,` may stand where a kilobyte is due. So this many
 * bytes of items at most are made for a text of `len` bytes before all of it is known to be good.
 */
static inline size_t jt_unchecked_allowance(size_t len)
{
    enum { FOR_ANY_TEXT = 1 << 20, FOR_EACH_BYTE = 16 };
    return FOR_ANY_TEXT + FOR_EACH_BYTE * len;
}

/* Takes `count` items from an allowance. False, with nothing taken, if it is too small. */
static inline bool jt_allowance_take(size_t *allowance, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > *allowance)
        return false;
    *allowance -= size;
    return true;
}

/* Room for `count` items, not yet zeroed. Never NULL for none. If NULL, see the pool's heap. */
static inline char *jt_items_allocate(jt_arena *arena, size_t count, size_t item_size)
{
    enum { MALLOC_ALIGNMENT = 16 }; /* an arena gives half of that */
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || jt_is_negative_size(size)) {
        arena->pool->heap.failure = JT_ERR_NO_MEMORY;
        return NULL;
    }
    char *const room = jt_arena_allocate(arena, size + MALLOC_ALIGNMENT / 2);
    return room ? room + (uintptr_t)room % MALLOC_ALIGNMENT : NULL;
}

/* The bytes of a struct as they were before a store. A journal is its newest entry, or NULL. */
typedef struct jt_journal {
    const struct jt_journal *older;
    char *place;
    size_t size;
    char bytes[];
} jt_journal;

/* Call it before storing there. An arena without a pool is only the room that it has left. */
static inline bool jt_journal_keep(const jt_journal **journal, jt_arena *arena, char *place,
                                   size_t size)
{
    const size_t entry_size = jt_round_up(sizeof(jt_journal) + size, 8);
    jt_journal *const entry =
        arena->pool || entry_size <= arena->left ? jt_arena_allocate(arena, entry_size) : NULL;
    if (!entry)
        return false;
    entry->older = *journal;
    entry->place = place;
    entry->size = size;
    memcpy(entry->bytes, place, size);
    *journal = entry;
    return true;
}

static inline void jt_journal_take_back(const jt_journal *journal)
{
    for (; journal; journal = journal->older)
        memcpy(journal->place, journal->bytes, journal->size);
}

#endif
