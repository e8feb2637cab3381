/* Finding the members of an object by their keys. Of equal keys, only the last counts. */
#ifndef JT_DOCUMENT_MEMBERS_H
#define JT_DOCUMENT_MEMBERS_H

#include "base/str.h"
#include "tape/arena.h"
#include "tape/word.h"

/* ---- One search ------------------------------------------------------------------------------ */

typedef bool jt_key_test(jt_str key, jt_str wanted);

/*
 * The slot of the value, or NULL. Searches from the end, because the last of equal keys counts.
 * Only keys of `key_len` bytes are tested.
 */
JT_ALWAYS_INLINE const uint64_t *jt_find_member(const jt_doc *doc, uint64_t object, jt_str wanted,
                                                size_t key_len, jt_key_test *test)
{
    const size_t slot_words = jt_tape_head_of(doc)->slot_words, step = 2 * slot_words;
    const size_t count = jt_tape_count(object);
    if (jt_likely(jt_is_one_run(object) && count > 0)) {
        const uint64_t *const first = jt_tape_child(object, 0, step);
        for (const uint64_t *slot = first + count * step; slot != first;) {
            const jt_str key = jt_tape_string(doc, *(slot -= step));
            if (key.len == key_len && test(key, wanted))
                return slot + slot_words;
        }
        return NULL;
    }
    /* To step over the holes of an edited object is faster than to find each member by index. */
    const jt_tape_edited *const list = jt_is_edited_container(object) ? jt_tape_body(object) : NULL;
    for (size_t i = list ? jt_tape_positions(list) : count; i-- > 0;) {
        const uint64_t *const slot = list ? list->children[i] : jt_tape_child(object, i, step);
        if (!slot)
            continue;
        const jt_str key = jt_tape_string(doc, *slot);
        if (key.len == key_len && test(key, wanted))
            return slot + slot_words;
    }
    return NULL;
}

/* As jt_same_bytes. Up to 16 bytes, two loads that overlap spare it the call. */
JT_ALWAYS_INLINE bool jt_same_key(jt_str a, jt_str b)
{
    const size_t len = b.len;
    if (a.len != len || len == 0 || len > 16)
        return jt_same_bytes(a, b);
    if (len >= 8)
        return jt_load64(a.ptr) == jt_load64(b.ptr) &&
               jt_load64(a.ptr + len - 8) == jt_load64(b.ptr + len - 8);
    if (len >= 4)
        return jt_load32(a.ptr) == jt_load32(b.ptr) &&
               jt_load32(a.ptr + len - 4) == jt_load32(b.ptr + len - 4);
    return a.ptr[0] == b.ptr[0] && a.ptr[len / 2] == b.ptr[len / 2] &&
           a.ptr[len - 1] == b.ptr[len - 1];
}

/* The order of UTF-8 bytes is that of the code points. The first byte settles most cases. */
static inline bool jt_precedes(jt_str a, jt_str b)
{
    const size_t common = jt_min(a.len, b.len);
    if (common > 0 && a.ptr[0] != b.ptr[0])
        return (uint8_t)a.ptr[0] < (uint8_t)b.ptr[0];
    const int order = memcmp(a.ptr, b.ptr, common);
    return order ? order < 0 : a.len < b.len;
}

/* A key's first and last bytes, which are all of them if it has up to eight. Reads no others. */
JT_ALWAYS_INLINE uint64_t jt_key_ends(jt_str key)
{
    const uint8_t *const p = (const uint8_t *)key.ptr;
    if (key.len >= 4)
        return jt_load32(p) | (uint64_t)jt_load32(p + key.len - 4) << 32;
    return key.len ? p[0] | (uint64_t)p[key.len / 2] << 8 | (uint64_t)p[key.len - 1] << 16 : 0;
}

/* The key of a member, whose slot lies just before that of its value. */
static inline jt_str jt_key_of(jt_value value)
{
    return jt_tape_string(value.doc_, *(value.slot_ - jt_tape_head_of(value.doc_)->slot_words));
}

/* ---- A table of all keys --------------------------------------------------------------------- */

/* A table of this many members at most needs no memory and no seed, which costs a system call. */
#ifdef JT_TINY
enum { JT_FEW_MEMBERS = 3 };
#else
enum { JT_FEW_MEMBERS = 48 };
#endif

/* Serves one object after another, in linear time. It points into itself, so it cannot move. */
typedef struct jt_members {
    size_t count, distinct; /* members, and those that no later one hides */
    const jt_doc *doc;
    jt_hash_seed seed; /* zero until it is needed */
    jt_heap *heap;     /* where more cells come from; if it is NULL, from the arena */
    jt_arena *arena;
    uint64_t *cells;
    size_t capacity, room; /* cells for this object, and in all */
    uint64_t first_cells[2 * JT_FEW_MEMBERS + 8];
} jt_members;

/* jt_members_release must follow. */
static inline void jt_members_init(jt_members *m, jt_heap *heap)
{
    m->seed = (jt_hash_seed){0, 0};
    m->heap = heap;
    m->cells = m->first_cells;
    m->room = JT_COUNT_OF(m->first_cells);
}

/* Nothing need follow. `seed` is one that the caller has already, or zero. */
static inline void jt_members_init_in_arena(jt_members *m, jt_arena *arena, jt_hash_seed seed)
{
    jt_members_init(m, NULL);
    m->arena = arena;
    m->seed = seed;
}

static inline void jt_members_release(jt_members *m)
{
    if (m->heap && m->cells != m->first_cells)
        jt_heap_release(m->heap, m->cells, m->room * sizeof *m->cells);
}

/* Makes it the table of this object. False if memory is refused. */
bool jt_members_fill(jt_members *m, jt_value object);

/* The same for keys that are jt_strs in an arena, `stride` bytes apart: to learn `distinct`. */
bool jt_members_fill_names(jt_members *m, const char *first, size_t stride, size_t count);

/* If so, every byte of a key goes into a seeded hash. */
static inline bool jt_members_are_many(const jt_members *m)
{
    return m->count > JT_FEW_MEMBERS;
}

/* The slot of the last value with this key, or NULL. */
const uint64_t *jt_members_find(const jt_members *m, jt_str key);

/* The same, and tells whether that member has been taken before. */
const uint64_t *jt_members_take(jt_members *m, jt_str key, bool *again);

/* Whether a later member has the key of this one. */
static inline bool jt_members_hide(const jt_members *m, jt_value value)
{
    return m->distinct < m->count && jt_members_find(m, jt_key_of(value)) != value.slot_;
}

#endif
