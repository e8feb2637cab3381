#include "tape/scratch.h"

/* Under a memory limit, speed may cost this part of it at most. */
enum { SCRATCH_SHARE = 16 };

static void *replace_in_heap(const jt_scratch *scratch, jt_pool *pool, size_t size)
{
    if (pool->lock)
        jt_mutex_lock(pool->lock);
    void *const bytes = jt_heap_allocate(&pool->heap, size);
    if (bytes)
        jt_heap_release(&pool->heap, scratch->shapes, scratch->shapes_size);
    if (pool->lock)
        jt_mutex_unlock(pool->lock);
    return bytes;
}

bool jt_scratch_reserve(jt_scratch *scratch, jt_arena *arena, size_t size)
{
    jt_pool *const pool = arena->pool;
    if (size <= scratch->shapes_size)
        return true;
    if (pool->frugal || size > pool->heap.limit / SCRATCH_SHARE)
        return false;
    void *const bytes =
        scratch->in_arena ? jt_arena_allocate(arena, size) : replace_in_heap(scratch, pool, size);
    if (!bytes)
        return false;
    scratch->shapes = bytes;
    scratch->shapes_size = size;
    return true;
}

void jt_scratch_release(jt_scratch *scratch, jt_pool *pool)
{
    jt_heap_release(&pool->heap, scratch->shapes, scratch->shapes_size);
    *scratch = (jt_scratch){.for_many = scratch->for_many};
}
