/* Arrays that double. */
#ifndef JT_SEARCH_GROW_H
#define JT_SEARCH_GROW_H

#include "base/heap.h"

/* Returns the larger array and updates *capacity; or NULL, with the old array left as it was. */
static inline void *jt_grow(jt_heap *heap, void *items, size_t *capacity, size_t item_size)
{
    const size_t wanted = items ? 2 * *capacity : 16;
    void *const grown = items
                            ? jt_heap_resize(heap, items, *capacity * item_size, wanted * item_size)
                            : jt_heap_allocate(heap, wanted * item_size);
    if (grown)
        *capacity = wanted;
    return grown;
}

#endif
