#include "stream/locked_allocator.h"

#include "os/cancel.h"
#include "os/thread.h"

typedef struct locked {
    jt_heap inner;
    jt_mutex lock;
    unsigned forks; /* as counted when the lock was made */
    size_t blocks;
} locked;

/* The caller's functions may have cancellation points. Returns the state for leave_allocator. */
static int enter_allocator(locked *a)
{
    if (a->forks != jt_fork_count()) { /* a thread of the parent may have held the lock */
        a->lock = (jt_mutex)JT_MUTEX_INIT;
        a->forks = jt_fork_count();
    }
    jt_mutex_lock(&a->lock);
    return jt_cancel_put_off();
}

static void leave_allocator(locked *a, int cancel_state)
{
    jt_mutex_unlock(&a->lock);
    jt_cancel_restore(cancel_state);
}

static void *locked_allocate(void *context, size_t size)
{
    locked *const a = context;
    const int cancel_state = enter_allocator(a);
    void *const block = jt_heap_allocate(&a->inner, size);
    a->blocks += block != NULL;
    leave_allocator(a, cancel_state);
    return block;
}

static void *locked_reallocate(void *context, void *ptr, size_t old_size, size_t size)
{
    locked *const a = context;
    const int cancel_state = enter_allocator(a);
    void *const block = jt_heap_resize(&a->inner, ptr, old_size, size);
    a->blocks += block && !ptr;
    leave_allocator(a, cancel_state);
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
    const int cancel_state = enter_allocator(a);
    jt_heap_release(&a->inner, ptr, size);
    const bool was_last = --a->blocks == 0;
    leave_allocator(a, cancel_state);
    if (was_last)
        free_locked(a);
}

void *jt_heap_lock_and_allocate(jt_heap *heap, size_t size)
{
    locked *const a = jt_heap_allocate(heap, sizeof *a);
    if (!a)
        return NULL;
    *a = (locked){.inner = *heap, .lock = JT_MUTEX_INIT, .forks = jt_fork_count()};
    heap->allocator = (jt_allocator){locked_allocate, locked_reallocate, locked_release, a};
    void *const block = jt_heap_allocate(heap, size);
    if (!block)
        free_locked(a);
    return block;
}
