/* The caller's allocator, with a count of what is held and a limit on it. Not thread-safe. */
#ifndef JT_BASE_HEAP_H
#define JT_BASE_HEAP_H

#include "jtape.h"

typedef struct jt_heap {
    jt_allocator allocator;
    size_t held;
    size_t limit;
    jt_status failure; /* why the last refusal: JT_ERR_NO_MEMORY or JT_ERR_MEMORY_LIMIT */
} jt_heap;

/* NULL stands for malloc, and a limit of 0 for none. */
void jt_heap_init(jt_heap *heap, const jt_allocator *allocator, size_t limit);

/*
 * Both return NULL and set `failure` when refused. A refused resize leaves the old block alone.
 * Only a new block is sure to lie below 2^48, so no tape word may hold the address of a resized
 * one.
 */
void *jt_heap_allocate(jt_heap *heap, size_t size);
void *jt_heap_resize(jt_heap *heap, void *ptr, size_t old_size, size_t size);

/* `ptr` may be NULL, and may be the block that holds `heap` itself. */
void jt_heap_release(jt_heap *heap, void *ptr, size_t size);

static inline size_t jt_heap_room(const jt_heap *heap)
{
    return heap->limit - heap->held;
}

#endif
