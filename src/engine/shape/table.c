/* The memory of the shape engine's table. */
#include "engine/shape/table.h"

static size_t shape_table_bytes(size_t gaps)
{
    return sizeof(jt_shape_table) + gaps * sizeof(jt_gap) + _Alignof(jt_shape_table);
}

/* Under a memory limit, the table may take this part of it at most. */
enum { TABLE_SHARE = 16 };

/* Makes the table's room at least `size` bytes. A refusal leaves it as it was, and is no fault. */
static bool reserve_table(jt_builder *b, size_t size)
{
    jt_scratch *const scratch = &b->scratch;
    jt_pool *const pool = b->arena.pool;
    if (size <= scratch->shapes_size)
        return true;
    if (pool->frugal || size > pool->heap.limit / TABLE_SHARE)
        return false;
    void *bytes;
    if (scratch->in_arena) {
        bytes = jt_arena_allocate(&b->arena, size);
    } else {
        jt_heap_enter(&pool->heap);
        bytes = jt_heap_allocate(&pool->heap, size);
        if (bytes)
            jt_heap_release(&pool->heap, scratch->shapes, scratch->shapes_size);
        jt_heap_leave(&pool->heap);
    }
    if (!bytes)
        return false;
    scratch->shapes = bytes;
    scratch->shapes_size = size;
    return true;
}

bool jt_shape_table_start(jt_builder *b, size_t gaps)
{
    if (!reserve_table(b, shape_table_bytes(gaps)))
        return false;
    jt_shape_table *const table = jt_shape_table_of(b);
    memset(table, 0, sizeof *table);
    table->capacity = (b->scratch.shapes_size - shape_table_bytes(0)) / sizeof(jt_gap);
    jt_shape_table_add(table);
    b->scratch.knows_shapes = true;
    return true;
}
