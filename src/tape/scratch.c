#include "tape/scratch.h"

/* Under a memory limit, speed may cost this part of it at most. */
enum { SCRATCH_SHARE = 16 };

static bool replace_block(jt_scratch_block *block, jt_heap *heap, size_t size)
{
    void *const bytes = jt_heap_allocate(heap, size);
    if (!bytes)
        return false;
    jt_heap_release(heap, block->bytes, block->size);
    *block = (jt_scratch_block){bytes, size};
    return true;
}

bool jt_scratch_reserve(const jt_scratch *scratch, jt_scratch_block *block, jt_arena *arena,
                        size_t size)
{
    jt_pool *const pool = arena->pool;
    if (size <= block->size)
        return true;
    if (pool->frugal || size > pool->heap.limit / SCRATCH_SHARE)
        return false;
    if (scratch->in_arena) {
        void *const bytes = jt_arena_allocate(arena, size);
        if (bytes)
            *block = (jt_scratch_block){bytes, size};
        return bytes;
    }
    if (pool->lock)
        jt_mutex_lock(pool->lock);
    const bool replaced = replace_block(block, &pool->heap, size);
    if (pool->lock)
        jt_mutex_unlock(pool->lock);
    return replaced;
}

void jt_scratch_release(jt_scratch *scratch, jt_pool *pool)
{
    jt_heap_release(&pool->heap, scratch->shapes.bytes, scratch->shapes.size);
    *scratch = (jt_scratch){.for_many = scratch->for_many};
}
