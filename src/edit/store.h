/*
 * The memory of edits, which unlike a parse's is given back piece by piece.
 *
 * Small pieces come from what the parse left of its last chunk, and then from slabs. They return to
 * a free list for their size. The lists take the slots of parsed values too, so that nothing need
 * record who made a slot.
 */
#ifndef JT_EDIT_STORE_H
#define JT_EDIT_STORE_H

#include "base/str.h"
#include "document/doc.h"
#include "os/grow.h"
#include "tape/arena.h"

/* ---- Slots ----------------------------------------------------------------------------------- */

/* Slots, as edits see them. A child is an element's slot, or a key's with its value's after it. */

/* What a slot holds. */
typedef struct jt_content {
    uint64_t word;
    uint64_t span;
} jt_content;

/* Readers have a const view of the tape. An edit has the document to itself. */
static inline void *jt_writable(const void *tape)
{
    return (void *)(uintptr_t)tape;
}

static inline jt_content jt_slot_load(const jt_doc *doc, const uint64_t *slot)
{
    return (jt_content){slot[0], doc->head.slot_words > 1 ? slot[1] : JT_NO_SPAN};
}

static inline void jt_slot_store(const jt_doc *doc, uint64_t *slot, jt_content content)
{
    slot[0] = content.word;
    if (doc->head.slot_words > 1)
        slot[1] = content.span;
}

static inline void jt_swap_slots(const jt_doc *doc, uint64_t *a, uint64_t *b)
{
    const jt_content content = jt_slot_load(doc, a);
    jt_slot_store(doc, a, jt_slot_load(doc, b));
    jt_slot_store(doc, b, content);
}

static inline size_t jt_child_size(const jt_doc *doc, uint64_t container)
{
    return jt_child_words(container, doc->head.slot_words) * sizeof(uint64_t);
}

static inline uint64_t *jt_child_slot(const jt_doc *doc, uint64_t container, size_t i)
{
    const size_t step = jt_child_words(container, doc->head.slot_words);
    return jt_writable(jt_tape_child(container, i, step));
}

static inline uint64_t *jt_child_value(const jt_doc *doc, uint64_t container, uint64_t *child)
{
    return jt_tape_is_object(container) ? child + doc->head.slot_words : child;
}

static inline uint64_t *jt_value_slot_at(const jt_doc *doc, uint64_t container, size_t i)
{
    return jt_child_value(doc, container, jt_child_slot(doc, container, i));
}

/* The word of the empty container of this one's type. */
static inline uint64_t jt_container_tag(uint64_t container)
{
    return jt_tape_is_object(container) ? JT_TAPE_OBJECT : JT_TAPE_ARRAY;
}

static inline bool jt_member_has_key(const jt_doc *doc, const uint64_t *member, jt_str key)
{
    return jt_same_bytes(jt_tape_string(doc, *member), key);
}

/* ---- Stacks ---------------------------------------------------------------------------------- */

/* A stack of entries of one size, in place of recursion. A short one allocates nothing. */

/* Why the pool has just refused memory. */
static inline jt_status jt_pool_failure(const jt_pool *pool)
{
    return pool->heap.failure == JT_ERR_MEMORY_LIMIT ? JT_ERR_MEMORY_LIMIT : JT_ERR_NO_MEMORY;
}

/* Points into itself, so it must not be moved. */
typedef struct jt_stack {
    jt_pool *pool;
    uint8_t *entries;
    size_t entry_size;
    size_t count;
    size_t capacity; /* in bytes */
    uint64_t own[128];
} jt_stack;

static inline void jt_stack_init(jt_stack *stack, jt_pool *pool, size_t entry_size)
{
    stack->pool = pool;
    stack->entries = (uint8_t *)stack->own;
    stack->entry_size = entry_size;
    stack->count = 0;
    stack->capacity = sizeof stack->own;
}

static inline void jt_stack_free(jt_stack *stack)
{
    if (stack->entries != (uint8_t *)stack->own) /* a stack that never grew may have no pool */
        jt_heap_release(&stack->pool->heap, stack->entries, stack->capacity);
}

/* Makes room for `more` entries, which may move those that are there. */
static inline jt_status jt_stack_reserve(jt_stack *stack, size_t more)
{
    const size_t needed = jt_array_size(stack->count + more, stack->entry_size);
    if (jt_likely(needed <= stack->capacity))
        return JT_OK;
    jt_heap *const heap = &stack->pool->heap;
    const size_t wanted = jt_next_capacity(stack->capacity, needed);
    if (wanted > jt_heap_room(heap))
        jt_pool_trim(stack->pool);
    uint8_t *const entries =
        jt_grow_exactly(heap, stack->entries, stack->own, 1, &stack->capacity, wanted);
    if (!entries)
        return jt_pool_failure(stack->pool);
    stack->entries = entries;
    return JT_OK;
}

/* A new entry, for which there is room. */
static inline void *jt_stack_push(jt_stack *stack)
{
    return stack->entries + stack->count++ * stack->entry_size;
}

static inline void *jt_stack_top(const jt_stack *stack)
{
    return stack->entries + (stack->count - 1) * stack->entry_size;
}

/* The entry stays readable until the next push. */
static inline void *jt_stack_pop(jt_stack *stack)
{
    return stack->entries + --stack->count * stack->entry_size;
}

/* ---- The store ------------------------------------------------------------------------------- */

enum { JT_SMALL_PIECE = 256, JT_SMALLEST_SLAB = 4000 };

typedef struct jt_slabs {
    uint8_t *fresh, *end; /* the memory that no piece has had yet */
    struct jt_slab *newest;
    size_t bytes; /* of all */
} jt_slabs;

typedef struct jt_edits {
    /* A list for each size. A free piece holds the address of the next. */
    _Alignas(8) void *free_pieces[JT_SMALL_PIECE / 8];
    size_t pieces_freed; /* how many have ever gone onto those lists */
    struct jt_large_piece *large_pieces;
    jt_slabs slabs;
    struct jt_holder_block *holders; /* of detached values */
    struct jt_holder *free_holders;
    size_t long_scans; /* of large objects, for a key */
    bool seeded;
    jt_hash_seed seed;
} jt_edits;

/* How the store stood at some moment. */
typedef struct jt_store_mark {
    bool was_open;
    jt_slabs slabs; /* if it was not open, only the fresh memory that the parse left */
    size_t pieces_freed;
} jt_store_mark;

/* Readies doc->edits, which all else in this folder relies on, and marks the moment before. */
jt_status jt_store_open(jt_doc *doc, jt_store_mark *mark);

/*
 * Every piece that was taken since the mark has been given back. Returns their memory to where it
 * came from, since on a free list it would serve only one size. Closes a store that was not open.
 */
void jt_store_rewind(jt_doc *doc, const jt_store_mark *mark);

/* The random seed of hash tables. Only the first call asks the system for it. */
jt_hash_seed jt_store_seed(jt_doc *doc);

/* Aligned to 8 bytes. `size` is not 0. If NULL, see jt_store_failure. */
void *jt_store_take(jt_doc *doc, size_t size);

static inline void **jt_store_free_list(const jt_doc *doc, size_t size)
{
    return &doc->edits->free_pieces[size / 8 - 1];
}

/* Only for jt_store_give. */
void jt_store_give_large(jt_doc *doc, void *piece);

/* `piece` may be NULL. */
static inline void jt_store_give(jt_doc *doc, void *piece, size_t size)
{
    if (!piece)
        return;
    size = jt_round_up(size, 8);
    /* Parsed slots may wrap this below zero. Its sum with the tape's size is still right. */
    doc->builder.record_bytes -= size;
    if (jt_unlikely(size > JT_SMALL_PIECE)) {
        jt_store_give_large(doc, piece);
        return;
    }
    void **const list = jt_store_free_list(doc, size);
    memcpy(piece, list, sizeof *list);
    *list = piece;
    doc->edits->pieces_freed++;
}

static inline jt_status jt_store_failure(const jt_doc *doc)
{
    return jt_pool_failure(&doc->pool);
}

#endif
