/* A document's pool of chunks, and the arenas that hand out their bytes. */
#include "tape/arena.h"

struct jt_chunk {
    _Alignas(8) jt_chunk *next;
    size_t size;  /* this header included */
    bool is_slab; /* then a jt_tape_slab follows */
};

#define LARGE_CHUNK ((size_t)16 << 20)
#define SLAB_PAGE ((size_t)4096)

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

static void release_spare_chunks(jt_pool *pool, bool slabs)
{
    for (jt_chunk **link = &pool->spare, *chunk; (chunk = *link) != NULL;) {
        if (chunk->is_slab != slabs) {
            link = &chunk->next;
            continue;
        }
        *link = chunk->next;
        const jt_tape_slab *const slab = (const jt_tape_slab *)(chunk + 1);
        if (slabs && slab->pin && !slab->unpin(slab))
            pool->heap.held -= chunk->size;
        else
            jt_heap_release(&pool->heap, chunk, chunk->size);
    }
}

void jt_pool_trim(jt_pool *pool)
{
    release_spare_chunks(pool, false);
    release_spare_chunks(pool, true);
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
    if (pool->heap.lock)
        return pool->first_size;
    return jt_max(pool->first_size, jt_max(jt_min(so_far + so_far / 2, LARGE_CHUNK), so_far / 8));
}

static jt_chunk *take_spare_chunk(jt_pool *pool, size_t needed, bool is_slab)
{
    jt_chunk **link = &pool->spare;
    while (*link && ((*link)->size < needed || (*link)->is_slab != is_slab))
        link = &(*link)->next;
    jt_chunk *const chunk = *link;
    if (chunk)
        *link = chunk->next;
    return chunk;
}

/*
 * The room that is left once the copy of the text has its share. If the copy cannot fit anyway, the
 * tape takes that share too, since the parse may still find a fault to report.
 */
static size_t room_for_chunks(const jt_pool *pool, size_t needed)
{
    const size_t room = jt_heap_room(&pool->heap);
    return room >= pool->keep_free + needed ? room - pool->keep_free : room;
}

static jt_chunk *new_chunk(jt_pool *pool, size_t needed, size_t wanted, bool is_slab)
{
    /* The spare ones of its kind are all too small; kept, they would pile up as inputs grow. */
    release_spare_chunks(pool, is_slab);
    if (jt_max(needed, wanted) > room_for_chunks(pool, needed) / 2)
        jt_pool_trim(pool);
    /* Near the limit take half of what is left: other threads and tables need room too. */
    const size_t size = jt_max(needed, jt_min(wanted, room_for_chunks(pool, needed) / 2));
    jt_chunk *const chunk = jt_heap_allocate(&pool->heap, size);
    if (chunk)
        *chunk = (jt_chunk){.size = size, .is_slab = is_slab};
    return chunk;
}

static jt_chunk *use_chunk(jt_pool *pool, jt_chunk *chunk)
{
    if (chunk) {
        chunk->next = pool->in_use;
        pool->in_use = chunk;
        pool->bytes_in_use += chunk->size;
    }
    return chunk;
}

static jt_chunk *take_chunk(jt_pool *pool, size_t needed)
{
    jt_chunk *const spare = take_spare_chunk(pool, needed, false);
    return use_chunk(pool, spare ? spare : new_chunk(pool, needed, next_chunk_size(pool), false));
}

jt_tape_slab *jt_pool_take_slab(jt_pool *pool, size_t needed, size_t wanted)
{
    const size_t headers = sizeof(jt_chunk) + sizeof(jt_tape_slab), extra = headers + SLAB_PAGE;
    needed = jt_round_up(needed, SLAB_PAGE) + extra;
    jt_heap_enter(&pool->heap);
    jt_chunk *const spare = take_spare_chunk(pool, needed, true);
    jt_chunk *const chunk = use_chunk(pool, spare ? spare : new_chunk(pool, needed, wanted, true));
    jt_heap_leave(&pool->heap);
    if (!chunk)
        return NULL;
    jt_tape_slab *const slab = (jt_tape_slab *)(chunk + 1);
    if (spare) {
        slab->reused = true;
    } else {
        const size_t skipped = jt_round_up((uintptr_t)(slab + 1), SLAB_PAGE) - (uintptr_t)chunk;
        *slab = (jt_tape_slab){.bytes = (uint8_t *)chunk + skipped,
                               .size = (chunk->size - extra) / SLAB_PAGE * SLAB_PAGE};
    }
    return slab;
}

/* Gives the arena at least `size` bytes: a whole chunk, or a portion of one. */
static bool refill_arena(jt_arena *arena, size_t size)
{
    jt_pool *const pool = arena->pool;
    if (!pool->portion || pool->common_left < size) {
        jt_chunk *const chunk = take_chunk(pool, sizeof *chunk + size);
        if (!chunk)
            return false;
        pool->common = (uint8_t *)(chunk + 1);
        pool->common_left = chunk->size - sizeof *chunk;
    }
    arena->next = pool->common;
    arena->left =
        pool->portion ? jt_min(jt_max(size, pool->portion), pool->common_left) : pool->common_left;
    pool->common += arena->left;
    pool->common_left -= arena->left;
    return true;
}

void *jt_arena_allocate_slowly(jt_arena *arena, size_t size)
{
    jt_heap_enter(&arena->pool->heap);
    const bool refilled = refill_arena(arena, size);
    jt_heap_leave(&arena->pool->heap);
    return refilled ? jt_arena_take(arena, size) : NULL;
}
