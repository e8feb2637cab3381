#include "tape/arena.h"

struct jt_chunk {
    jt_chunk *next;
    size_t size; /* this header included */
};

#define LARGE_CHUNK ((size_t)16 << 20)

void jt_pool_recycle(jt_pool *pool)
{
    /* The list turns round, so that the next parse meets the chunks in the order of this one. */
    while (pool->in_use) {
        jt_chunk *const chunk = pool->in_use;
        pool->in_use = chunk->next;
        chunk->next = pool->spare;
        pool->spare = chunk;
    }
    pool->bytes_in_use = 0;
}

void jt_pool_trim(jt_pool *pool)
{
    while (pool->spare) {
        jt_chunk *const chunk = pool->spare;
        pool->spare = chunk->next;
        jt_heap_release(&pool->heap, chunk, chunk->size);
    }
}

void *jt_pool_resize(jt_pool *pool, void *ptr, size_t old_size, size_t size)
{
    if (size > jt_heap_room(&pool->heap))
        jt_pool_trim(pool);
    return jt_heap_resize(&pool->heap, ptr, old_size, size);
}

/*
 * While small, each chunk outweighs all before it: glibc then keeps their pages for the next
 * document. Later ones add an eighth, which bounds the waste. Threads take equal chunks, so that
 * any of them suits any thread next time.
 */
static size_t next_chunk_size(const jt_pool *pool)
{
    const size_t so_far = pool->bytes_in_use;
    if (pool->lock)
        return pool->first_size;
    return jt_max(pool->first_size, jt_max(jt_min(so_far + so_far / 2, LARGE_CHUNK), so_far / 8));
}

static jt_chunk *take_chunk(jt_pool *pool, size_t needed)
{
    jt_chunk **link = &pool->spare;
    while (*link && (*link)->size < needed)
        link = &(*link)->next;
    jt_chunk *chunk = *link;
    if (chunk) {
        *link = chunk->next;
    } else {
        /* The spare ones are all too small; kept, they would pile up as inputs grow. */
        jt_pool_trim(pool);
        /* Near the limit take half of what is left: the text and other tables need room too. */
        const size_t size =
            jt_max(needed, jt_min(next_chunk_size(pool), jt_heap_room(&pool->heap) / 2));
        chunk = jt_heap_allocate(&pool->heap, size);
        if (!chunk)
            return NULL;
        chunk->size = size;
    }
    chunk->next = pool->in_use;
    pool->in_use = chunk;
    pool->bytes_in_use += chunk->size;
    return chunk;
}

void *jt_arena_allocate_slowly(jt_arena *arena, size_t size)
{
    jt_pool *const pool = arena->pool;
    if (pool->lock)
        jt_mutex_lock(pool->lock);
    jt_chunk *const chunk = take_chunk(pool, sizeof *chunk + size);
    if (pool->lock)
        jt_mutex_unlock(pool->lock);
    if (!chunk)
        return NULL;
    uint8_t *const memory = (uint8_t *)(chunk + 1);
    arena->next = memory + size;
    arena->left = chunk->size - sizeof *chunk - size;
    return memory;
}
