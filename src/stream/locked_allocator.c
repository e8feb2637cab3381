#include "stream/locked_allocator.h"

#include <pthread.h>

typedef struct locked {
    jt_heap inner;
    pthread_mutex_t lock;
    size_t blocks;
} locked;

static void *allocate(void *context, size_t size)
{
    locked *const a = context;
    pthread_mutex_lock(&a->lock);
    void *const block = jt_heap_allocate(&a->inner, size);
    a->blocks += block != NULL;
    pthread_mutex_unlock(&a->lock);
    return block;
}

static void *reallocate(void *context, void *ptr, size_t old_size, size_t size)
{
    locked *const a = context;
    pthread_mutex_lock(&a->lock);
    void *const block = jt_heap_resize(&a->inner, ptr, old_size, size);
    a->blocks += block && !ptr;
    pthread_mutex_unlock(&a->lock);
    return block;
}

static void end(locked *a)
{
    pthread_mutex_destroy(&a->lock);
    jt_heap_release(&a->inner, a, sizeof *a);
}

static void release(void *context, void *ptr, size_t size)
{
    locked *const a = context;
    pthread_mutex_lock(&a->lock);
    jt_heap_release(&a->inner, ptr, size);
    const bool was_last = --a->blocks == 0;
    pthread_mutex_unlock(&a->lock);
    if (was_last)
        end(a);
}

void *jt_heap_lock_and_allocate(jt_heap *heap, size_t size)
{
    locked *const a = jt_heap_allocate(heap, sizeof *a);
    if (!a)
        return NULL;
    *a = (locked){.inner = *heap, .lock = PTHREAD_MUTEX_INITIALIZER};
    heap->allocator = (jt_allocator){allocate, reallocate, release, a};
    void *const block = jt_heap_allocate(heap, size);
    if (!block)
        end(a);
    return block;
}
