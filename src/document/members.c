/* The table of an object's keys, and jt_index, which is such a table for the caller to keep. */
#include "document/members.h"

#include "base/error.h"
#include "base/uint128.h"
#include "document/doc.h"
#include "jtape/inline.h"

/*
 * Open addressing with linear probing. A cell is 0 if it is free. Otherwise it has the address of a
 * member in its low 48 bits, then the bit TAKEN, and above that 15 bits of the key's hash.
 */
#define TAKEN (JT_TAPE_ADDRESS_MASK + 1)
enum { HASH_SHIFT = 49 };

/* What a search needs, apart from the table so that it can stay in registers while cells change. */
typedef struct cell_array {
    uint64_t *cells;
    size_t capacity;
    const jt_doc *doc;
    const jt_hash_seed *seed; /* NULL for few members */
} cell_array;

JT_ALWAYS_INLINE cell_array cells_of(const jt_members *m, const jt_doc *doc, bool are_many)
{
    return (cell_array){m->cells, m->capacity, doc, are_many ? &m->seed : NULL};
}

/* `member` is a value's slot, or in a table without a document a jt_str, which may be unaligned. */
JT_ALWAYS_INLINE jt_str key_of_member(const jt_doc *doc, const void *member)
{
    if (doc)
        return jt_key_of(jt_value_at(doc, member));
    jt_str key;
    memcpy(&key, member, sizeof key);
    return key;
}

/*
 * The cell that holds `key`, or the free one where it belongs. *tag gets the hash's bits for it.
 * Anyone can make the quick hash collide, but among few keys that only means comparing each pair.
 */
JT_ALWAYS_INLINE uint64_t *cell_for_key(cell_array t, jt_str key, uint64_t *tag)
{
    const uint64_t hash =
        t.seed ? jt_hash(*t.seed, key) : (jt_key_ends(key) + key.len) * 0x9E3779B97F4A7C15;
    *tag = hash >> 24 << HASH_SHIFT;
    for (size_t i = (size_t)jt_multiply(hash, t.capacity).high;; i = i ? i - 1 : t.capacity - 1) {
        const uint64_t cell = t.cells[i];
        /* Not jt_tape_record, which drops the lowest bit: a name in a packed struct may have it. */
        const void *const member = (const void *)(uintptr_t)(cell & JT_TAPE_ADDRESS_MASK);
        if (jt_likely(!cell) ||
            ((cell ^ *tag) >> HASH_SHIFT == 0 && jt_same_key(key_of_member(t.doc, member), key)))
            return &t.cells[i];
    }
}

/* ---- Filling --------------------------------------------------------------------------------- */

JT_ALWAYS_INLINE cell_array clear_for_few(jt_members *m, const jt_doc *doc)
{
    enum { CELLS_A_STORE = 8 }; /* a call of memset would take longer than most tables do to fill */
    m->capacity = jt_round_up(2 * m->count + 1, CELLS_A_STORE);
    const cell_array t = cells_of(m, doc, false);
    for (size_t i = 0; i < t.capacity; i += CELLS_A_STORE) {
        memset(t.cells + i, 0, CELLS_A_STORE * sizeof *t.cells);
        jt_forget(i);
    }
    return t;
}

static bool clear_for_many(jt_members *m)
{
    m->capacity = m->count + m->count / 2 + 1;
    if (m->capacity > m->room) {
        const size_t size = m->capacity * sizeof *m->cells;
        uint64_t *const cells =
            m->heap ? jt_heap_allocate(m->heap, size) : jt_arena_allocate(m->arena, size);
        if (!cells)
            return false;
        jt_members_release(m);
        m->cells = cells;
        m->room = m->capacity;
    }
    if (!m->seed.k0 && !m->seed.k1)
        m->seed = jt_hash_seed_new();
    memset(m->cells, 0, m->capacity * sizeof *m->cells);
    return true;
}

JT_ALWAYS_INLINE void enter_member(jt_members *m, cell_array t, jt_str key, const void *member)
{
    uint64_t tag;
    uint64_t *const cell = cell_for_key(t, key, &tag);
    if (jt_unlikely(*cell))
        m->distinct--;
    *cell = tag | (uintptr_t)member;
}

JT_NOINLINE static bool fill_from_any_object(jt_members *m, jt_value object)
{
    const bool are_many = jt_members_are_many(m);
    if (are_many && !clear_for_many(m))
        return false;
    const cell_array t = are_many ? cells_of(m, m->doc, true) : clear_for_few(m, m->doc);
    for (jt_iter it = jt_inline_iterate(object); jt_inline_next(&it);)
        enter_member(m, t, it.key, it.value.slot_);
    return true;
}

bool jt_members_fill(jt_members *m, jt_value object)
{
    const uint64_t word = *object.slot_;
    m->doc = object.doc_;
    m->count = m->distinct = jt_tape_count(word);
    if (!jt_is_short_container(word) || jt_members_are_many(m))
        return fill_from_any_object(m, object);
    const cell_array t = clear_for_few(m, object.doc_);
    const size_t slot_words = object.doc_->head.slot_words;
    const uint64_t *key = jt_tape_body(word);
    for (size_t left = m->count; left > 0; left--, key += 2 * slot_words)
        enter_member(m, t, jt_tape_string(object.doc_, *key), key + slot_words);
    return true;
}

JT_ALWAYS_INLINE bool enter_names(jt_members *m, cell_array t, const char *name, size_t stride)
{
    for (size_t left = m->count; left > 0; left--, name += stride)
        enter_member(m, t, key_of_member(NULL, name), name);
    return true;
}

JT_NOINLINE static bool fill_many_names(jt_members *m, const char *first, size_t stride)
{
    return clear_for_many(m) && enter_names(m, cells_of(m, NULL, true), first, stride);
}

bool jt_members_fill_names(jt_members *m, const char *first, size_t stride, size_t count)
{
    m->count = m->distinct = count;
    return jt_members_are_many(m) ? fill_many_names(m, first, stride)
                                  : enter_names(m, clear_for_few(m, NULL), first, stride);
}

/* ---- Searching ------------------------------------------------------------------------------- */

const uint64_t *jt_members_find(const jt_members *m, jt_str key)
{
    uint64_t tag;
    return jt_tape_record(*cell_for_key(cells_of(m, m->doc, jt_members_are_many(m)), key, &tag));
}

const uint64_t *jt_members_take(jt_members *m, jt_str key, bool *again)
{
    uint64_t tag;
    uint64_t *const cell = cell_for_key(cells_of(m, m->doc, jt_members_are_many(m)), key, &tag);
    *again = *cell & TAKEN;
    if (*cell)
        *cell |= TAKEN;
    return jt_tape_record(*cell);
}

/* ---- jt_index -------------------------------------------------------------------------------- */

struct jt_index {
    jt_heap heap; /* a copy, because the document is shared, and may go first */
    jt_members members;
};

jt_index *jt_index_new(jt_value object, jt_error *err)
{
    if (jt_type_of(object) != JT_OBJECT) {
        jt_error_set(err, object.slot_ ? JT_ERR_TYPE : jt_status_of(object),
                     "only an object can be indexed");
        return NULL;
    }
    jt_heap heap = object.doc_->pool.heap;
    jt_index *const index = jt_heap_allocate(&heap, sizeof *index);
    if (!index) {
        jt_error_set(err, heap.failure, NULL);
        return NULL;
    }
    index->heap = heap;
    jt_members_init(&index->members, &index->heap);
    if (!jt_members_fill(&index->members, object)) {
        jt_error_set(err, index->heap.failure, NULL);
        jt_index_free(index);
        return NULL;
    }
    jt_error_clear(err);
    return index;
}

jt_value jt_index_getn(const jt_index *index, const char *key, size_t len)
{
    if (!index || (!key && len) || jt_is_negative_size(len))
        return jt_tape_missing(JT_ERR_ARGUMENT);
    const uint64_t *const slot = jt_members_find(&index->members, (jt_str){key, len});
    return slot ? jt_value_at(index->members.doc, slot) : jt_tape_missing(JT_ERR_NOT_FOUND);
}

jt_value jt_index_get(const jt_index *index, const char *key)
{
    return jt_index_getn(index, key, key ? strlen(key) : SIZE_MAX);
}

void jt_index_free(jt_index *index)
{
    if (!index)
        return;
    jt_members_release(&index->members);
    jt_heap_release(&index->heap, index, sizeof *index);
}
