/*
 * Arrays that grow. The owner keeps a pointer of its own type and a capacity in items. An array may
 * start as NULL, or in `first_room`, storage that its owner holds and that is never released.
 *
 * Both ways to grow keep the items, return where they now are, and update *capacity. If the heap
 * refuses, they return NULL and leave the array as it was.
 */
#ifndef JT_OS_GROW_H
#define JT_OS_GROW_H

#include "base/compiler.h"
#include "os/heap.h"

static inline void *jt_grow_exactly(jt_heap *heap, void *items, const void *first_room,
                                    size_t item_size, size_t *capacity, size_t wanted)
{
    const bool moves_out = items && items == first_room;
    const size_t old_size = *capacity * item_size;
    void *const grown =
        jt_heap_resize(heap, moves_out ? NULL : items, old_size, jt_array_size(wanted, item_size));
    if (!grown)
        return NULL;
    if (moves_out)
        memcpy(grown, items, old_size);
    *capacity = wanted;
    return grown;
}

/* At least twice as much, so that filling an array takes linear time. */
static inline size_t jt_next_capacity(size_t capacity, size_t needed)
{
    return jt_max(needed, capacity ? 2 * capacity : 16);
}

/* Makes room for at least one more item. */
static inline void *jt_grow(jt_heap *heap, void *items, const void *first_room, size_t item_size,
                            size_t *capacity)
{
    return jt_grow_exactly(heap, items, first_room, item_size, capacity,
                           jt_next_capacity(*capacity, 0));
}

static inline void jt_release_array(jt_heap *heap, void *items, const void *first_room,
                                    size_t item_size, size_t capacity)
{
    if (items != first_room)
        jt_heap_release(heap, items, capacity * item_size);
}

#endif
