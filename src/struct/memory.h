/* What decoding takes from an arena: the items of lists, and a journal to undo stores. */
#ifndef JT_STRUCT_MEMORY_H
#define JT_STRUCT_MEMORY_H

#include "jtape/struct.h"
#include "tape/arena.h"

/* A jt_region is a document whose arena is used. `region` may be NULL without a `decode_in`. */
static inline jt_status jt_call_custom(const jt_custom *custom, jt_doc *region, jt_value v,
                                       void *member)
{
    return custom->decode_in
               ? custom->decode_in((jt_region *)(void *)region, v, member, custom->context)
               : custom->decode(v, member, custom->context);
}

/*
 * Up to this size, a struct or an array goes into the journal whole. A larger one goes member by
 * member, so that a short text does not pay for all of it.
 */
enum { JT_SAVED_WHOLE = 4096 };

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

/* For sizes that follow from a table, and so cannot overflow. NULL if the arena refuses. */
static inline void *jt_arena_zeros(jt_arena *arena, size_t count, size_t size)
{
    size *= count;
    jt_forget(size); /* or gcc calls on a string instruction that is slow to start */
    void *const memory = jt_arena_allocate(arena, size);
    return memory ? memset(memory, 0, size) : NULL;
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

/* Call it before storing there. False if the arena refuses. */
static inline bool jt_journal_save(const jt_journal **journal, jt_arena *arena, char *place,
                                   size_t size)
{
    jt_journal *const entry = jt_arena_allocate(arena, sizeof *entry + size);
    if (!entry)
        return false;
    entry->older = *journal;
    entry->place = place;
    entry->size = size;
    if (size >= 16 && size <= 32) { /* for so small a struct, a call costs too much */
        memcpy(entry->bytes, place, 16);
        memcpy(entry->bytes + size - 16, place + size - 16, 16);
    } else {
        memcpy(entry->bytes, place, size);
    }
    *journal = entry;
    return true;
}

static inline void jt_journal_undo(const jt_journal *journal)
{
    for (; journal; journal = journal->older)
        memcpy(journal->place, journal->bytes, journal->size);
}

#endif
