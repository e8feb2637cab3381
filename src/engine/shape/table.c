#include "engine/shape/table.h"

static size_t shape_table_bytes(size_t gaps)
{
    return sizeof(jt_shape_table) + gaps * sizeof(jt_gap) + _Alignof(jt_shape_table);
}

static bool start_shape_table(jt_builder *b, size_t gaps)
{
    jt_scratch *const scratch = &b->scratch;
    if (!jt_scratch_reserve(scratch, &b->arena, shape_table_bytes(gaps)))
        return false;
    jt_shape_table *const table = jt_shape_table_of(b);
    memset(table, 0, sizeof *table);
    table->capacity = (scratch->shapes_size - shape_table_bytes(0)) / sizeof(jt_gap);
    jt_shape_table_add(table);
    scratch->knows_shapes = true;
    return true;
}

bool jt_shape_table_start(jt_builder *b, bool large)
{
    return (large && start_shape_table(b, JT_MANY_GAPS)) || start_shape_table(b, JT_FEW_GAPS);
}

bool jt_shape_table_grow(jt_builder *b)
{
    return start_shape_table(b, JT_MANY_GAPS);
}
