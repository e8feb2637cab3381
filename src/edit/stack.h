/* A stack of entries of one size, in place of recursion. A short one allocates nothing. */
#ifndef JT_EDIT_STACK_H
#define JT_EDIT_STACK_H

#include "os/grow.h"
#include "tape/arena.h"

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
    const size_t needed = (stack->count + more) * stack->entry_size;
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

#endif
