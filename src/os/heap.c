#include "os/heap.h"

#include <stdlib.h>

#include "base/compiler.h"
#include "base/error.h"
#include "os/large_blocks.h"
#include "os/memory.h"

/* Tape words have room for 48 bits of address. */
#define ADDRESS_LIMIT ((uintptr_t)1 << 48)

void jt_heap_init(jt_heap *heap, const jt_allocator *allocator, size_t limit)
{
    *heap = (jt_heap){.limit = limit ? limit : SIZE_MAX};
    if (!allocator)
        allocator = jt_untagged_allocator();
    if (allocator)
        heap->allocator = *allocator;
}

void jt_heap_init_for_output(jt_heap *heap, const jt_allocator *allocator)
{
    *heap = (jt_heap){.limit = SIZE_MAX, .for_output = true};
    if (allocator)
        heap->allocator = *allocator;
}

jt_status jt_heap_error(const jt_heap *heap, jt_error *err)
{
    return jt_error_set(err, heap->failure,
                        heap->too_high
                            ? "the allocator gave an address past 2^48, such as a tagged "
                              "pointer: give it untagged memory, or leave it unset"
                            : NULL);
}

static void *refuse(jt_heap *heap, jt_status why)
{
    heap->failure = why;
    heap->too_high = false;
    return NULL;
}

/* Without an allocator, whether a block of this size is from os/large_blocks.h and not malloc. */
static bool is_large_block(const jt_heap *heap, size_t size)
{
    return size >= JT_LARGE_BLOCK && !heap->for_output;
}

void *jt_heap_allocate(jt_heap *heap, size_t size)
{
    size = jt_max(size, 1);
    if (size > jt_heap_room(heap))
        return refuse(heap, heap->limit == SIZE_MAX ? JT_ERR_NO_MEMORY : JT_ERR_MEMORY_LIMIT);
    const jt_allocator *const a = &heap->allocator;
    void *const block = a->allocate                  ? a->allocate(a->context, size)
                        : is_large_block(heap, size) ? jt_large_allocate(size)
                                                     : malloc(size);
    return jt_heap_adopt(heap, block, size);
}

void *jt_heap_adopt(jt_heap *heap, void *block, size_t size)
{
    if (!block)
        return refuse(heap, JT_ERR_NO_MEMORY);
    heap->held += size;
    if ((uintptr_t)block + size > ADDRESS_LIMIT && !heap->for_output) {
        jt_heap_release(heap, block, size);
        heap->failure = JT_ERR_NO_MEMORY;
        heap->too_high = true;
        return NULL;
    }
    return block;
}

static void release_system_block(const jt_heap *heap, void *ptr, size_t size)
{
    if (is_large_block(heap, size))
        jt_large_release(ptr, size);
    else
        free(ptr);
}

static void *resize_system_block(const jt_heap *heap, void *ptr, size_t old_size, size_t size)
{
    const bool large = is_large_block(heap, size);
    if (large == is_large_block(heap, old_size))
        return large ? jt_large_resize(ptr, old_size, size) : realloc(ptr, size);
    void *const block = large ? jt_large_allocate(size) : malloc(size);
    if (block) {
        memcpy(block, ptr, jt_min(old_size, size));
        release_system_block(heap, ptr, old_size);
    }
    return block;
}

void *jt_heap_resize(jt_heap *heap, void *ptr, size_t old_size, size_t size)
{
    if (!ptr)
        return jt_heap_allocate(heap, size);
    old_size = jt_max(old_size, 1);
    size = jt_max(size, 1);
    const jt_allocator *const a = &heap->allocator;
    void *block;
    if (a->allocate && !a->reallocate) {
        block = jt_heap_allocate(heap, size);
        if (block) {
            memcpy(block, ptr, jt_min(old_size, size));
            jt_heap_release(heap, ptr, old_size);
        }
        return block;
    }
    if (size > old_size && size - old_size > jt_heap_room(heap))
        return refuse(heap, heap->limit == SIZE_MAX ? JT_ERR_NO_MEMORY : JT_ERR_MEMORY_LIMIT);
    block = a->allocate ? a->reallocate(a->context, ptr, old_size, size)
                        : resize_system_block(heap, ptr, old_size, size);
    if (!block)
        return refuse(heap, JT_ERR_NO_MEMORY);
    heap->held += size - old_size;
    return block;
}

void jt_heap_release(jt_heap *heap, void *ptr, size_t size)
{
    if (!ptr)
        return;
    size = jt_max(size, 1);
    heap->held -= size;
    if (!heap->allocator.allocate)
        release_system_block(heap, ptr, size);
    else if (heap->allocator.release)
        heap->allocator.release(heap->allocator.context, ptr, size);
}
