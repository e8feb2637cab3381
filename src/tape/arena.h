/* A document's memory: large chunks, handed out by bumping a pointer, and kept for reuse. */
#ifndef JT_TAPE_ARENA_H
#define JT_TAPE_ARENA_H

#include "base/compiler.h"
#include "os/heap.h"

typedef struct jt_chunk jt_chunk;

/* The chunks of one document. While threads fill it, the lock of its heap guards all of this. */
typedef struct jt_pool {
    jt_heap heap;
    jt_chunk *in_use;
    jt_chunk *spare;
    size_t bytes_in_use;
    size_t first_size; /* of the first chunk that this parse allocates */
    size_t keep_free;  /* of the heap's room, for a copy of the text that is yet to be made */
    bool frugal;       /* memory is short, so none is spent on speed */

    /* While threads share chunks: each arena gets this much at a time, from the rest of one. */
    size_t portion;
    uint8_t *common;
    size_t common_left;
} jt_pool;

/* What one thread has left of its chunk. */
typedef struct jt_arena {
    jt_pool *pool;
    uint8_t *next;
    size_t left;
} jt_arena;

/* Sets all but its heap. To clear the whole struct, gcc uses `rep stos`, which is slow to start. */
static inline void jt_pool_init(jt_pool *pool)
{
    pool->in_use = pool->spare = NULL;
    pool->bytes_in_use = pool->first_size = pool->keep_free = pool->portion = 0;
    pool->frugal = false;
}

/*
 * A chunk that a device writes tape into. Whoever pins it leaves the means to unpin it here, and it
 * stays pinned from parse to parse, until the pool gives it back.
 */
typedef struct jt_tape_slab {
    uint8_t *bytes; /* whole pages */
    size_t size;
    bool reused;
    void *pin; /* or NULL */
    const void *pinned_by;
    bool (*unpin)(const struct jt_tape_slab *slab); /* false: the memory must never be freed */
} jt_tape_slab;

/* Of `wanted` bytes, or if a spare one or the limit suggests it, of at least `needed`. Or NULL. */
jt_tape_slab *jt_pool_take_slab(jt_pool *pool, size_t needed, size_t wanted);

/* Makes every chunk spare. The arenas on the pool must be emptied too. */
void jt_pool_recycle(jt_pool *pool);

/* Gives the spare chunks back to the allocator. */
void jt_pool_trim(jt_pool *pool);

/* Gives all chunks back. */
static inline void jt_pool_release(jt_pool *pool)
{
    jt_pool_recycle(pool);
    jt_pool_trim(pool);
}

/* From the pool's heap, giving up spare chunks if they stand in the way. */
void *jt_pool_resize(jt_pool *pool, void *ptr, size_t old_size, size_t size);

void *jt_arena_allocate_slowly(jt_arena *arena, size_t size);

/* `size` is a multiple of 8, and that much is left. */
static inline void *jt_arena_take(jt_arena *arena, size_t size)
{
    uint8_t *const memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

/* Aligned to 8 bytes, and valid until the pool is recycled. If NULL, see pool->heap.failure. */
static inline void *jt_arena_allocate(jt_arena *arena, size_t size)
{
    size = jt_round_up(size, 8);
    return jt_likely(size <= arena->left) ? jt_arena_take(arena, size)
                                          : jt_arena_allocate_slowly(arena, size);
}

#endif
