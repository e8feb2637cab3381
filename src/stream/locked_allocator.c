#include "stream/locked_allocator.h"

static void *allocate(void *context, size_t size)
{
    jt_locked_allocator *const a = context;
    pthread_mutex_lock(&a->lock);
    void *const block = a->inner.allocate(a->inner.context, size);
    pthread_mutex_unlock(&a->lock);
    return block;
}

static void *reallocate(void *context, void *ptr, size_t old_size, size_t size)
{
    jt_locked_allocator *const a = context;
    pthread_mutex_lock(&a->lock);
    void *const block = a->inner.reallocate(a->inner.context, ptr, old_size, size);
    pthread_mutex_unlock(&a->lock);
    return block;
}

static void release(void *context, void *ptr, size_t size)
{
    jt_locked_allocator *const a = context;
    pthread_mutex_lock(&a->lock);
    a->inner.release(a->inner.context, ptr, size);
    pthread_mutex_unlock(&a->lock);
}

void jt_locked_allocator_init(jt_locked_allocator *a, const jt_allocator *inner)
{
    *a = (jt_locked_allocator){
        .outer = {allocate, inner->reallocate ? reallocate : NULL, inner->release ? release : NULL,
                  a},
        .inner = *inner,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
}
