#include "stream/locked_allocator.h"

#include "os/thread.h"

typedef struct locked {
    jt_heap inner;
    jt_mutex lock;
    size_t blocks;
} locked;

static void *locked_allocate(void *context, size_t size)
{
    locked *const a = context;
    jt_mutex_lock(&a->lock);
    void *const block = jt_heap_allocate(&a->inner, size);
    a->blocks += block != NULL;
    jt_mutex_unlock(&a->lock);
    return block;
}

static void *locked_reallocate(void *context, void *ptr, size_t old_size, size_t size)
{
    locked *const a = context;
    jt_mutex_lock(&a->lock);
    void *const block = jt_heap_resize(&a->inner, ptr, old_size, size);
    a->blocks += block && !ptr;
    jt_mutex_unlock(&a->lock);
    return block;
}

static void free_locked(locked *a)
{
    jt_mutex_destroy(&a->lock);
    jt_heap_release(&a->inner, a, sizeof *a);
}

static void locked_release(void *context, void *ptr, size_t size)
{
    locked *const a = context;
    jt_mutex_lock(&a->lock);
    jt_heap_release(&a->inner, ptr, size);
    const bool was_last = --a->blocks == 0;
    jt_mutex_unlock(&a->lock);
    if (was_last)
        free_locked(a);
}

void *jt_heap_lock_and_allocate(jt_heap *heap, size_t size)
{
    locked *const a = jt_heap_allocate(heap, sizeof *a);
    if (!a)
        return NULL;
    *a = (locked){.inner = *heap, .lock = JT_MUTEX_INIT};
    heap->allocator = (jt_allocator){locked_allocate, locked_reallocate, locked_release, a};
    void *const block = jt_heap_allocate(heap, size);
    if (!block)
        free_locked(a);
    return block;
}
