#include "parse/duplicates.h"

#include "base/str.h"
#include "document/key_table.h"
#include "jtape/inline.h"
#include "tape/sweep.h"

/* Up to here, comparing every pair is faster than hashing. */
enum { FEW_MEMBERS = 24 };

typedef struct key_check {
    jt_doc *doc;
    jt_key_table table;
    size_t cells_held;
    jt_status status;
} key_check;

static jt_status check_pairs(jt_value object, size_t members)
{
    jt_str keys[FEW_MEMBERS];
    for (size_t i = 0; i < members; i++) {
        keys[i] = jt_inline_key_at(object, i);
        for (size_t j = 0; j < i; j++)
            if (jt_same_bytes(keys[i], keys[j]))
                return JT_ERR_DUPLICATE_KEY;
    }
    return JT_OK;
}

static jt_status check_by_hash(key_check *check, jt_value object, size_t members)
{
    jt_key_table *const table = &check->table;
    if (!check->cells_held)
        table->seed = jt_hash_seed_new();
    table->object = object;
    table->capacity = jt_key_table_capacity(members);
    if (table->capacity > check->cells_held) {
        /* From the arena, so that a reused document allocates nothing. */
        check->cells_held = table->capacity;
        table->cells =
            jt_arena_allocate(&check->doc->builder.arena, table->capacity * sizeof(uint64_t));
        if (!table->cells)
            return check->doc->pool.heap.failure;
    }
    return jt_key_table_fill(table) ? JT_ERR_DUPLICATE_KEY : JT_OK;
}

static bool check_slots(void *context, const uint64_t *slot, const uint64_t *end)
{
    key_check *const check = context;
    for (; slot < end && check->status == JT_OK; slot += check->doc->head.slot_words) {
        if (!jt_tape_is_object(*slot))
            continue;
        const jt_value object = jt_value_at(check->doc, slot);
        const size_t members = jt_tape_count(*slot);
        check->status = members <= FEW_MEMBERS ? check_pairs(object, members)
                                               : check_by_hash(check, object, members);
    }
    return check->status == JT_OK;
}

jt_status jt_doc_check_keys(jt_doc *doc)
{
    key_check check = {.doc = doc};
    for (const jt_builder *b = &doc->builder; b && check.status == JT_OK; b = b->sibling)
        jt_sweep(b, check_slots, &check);
    return check.status;
}
