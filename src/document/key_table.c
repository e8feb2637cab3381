#include "document/key_table.h"

#include "base/str.h"
#include "jtape/inline.h"

#define MEMBER_MASK (((uint64_t)1 << 44) - 1)

size_t jt_key_table_capacity(size_t members)
{
    return members + members / 2 + 1;
}

/* The cell that holds `key`, or the empty one where it belongs. */
static uint64_t *probe(const jt_key_table *table, jt_str key, uint64_t hash)
{
    const uint64_t low_bits_first = hash << 20 | hash >> 44;
    size_t i = (size_t)((jt_uint128)low_bits_first * table->capacity >> 64);
    for (;; i = i + 1 == table->capacity ? 0 : i + 1) {
        const uint64_t cell = table->cells[i];
        if (!cell ||
            ((cell ^ hash) <= MEMBER_MASK &&
             jt_same_bytes(jt_inline_key_at(table->object, (cell & MEMBER_MASK) - 1), key)))
            return &table->cells[i];
    }
}

bool jt_key_table_fill(jt_key_table *table)
{
    memset(table->cells, 0, table->capacity * sizeof *table->cells);
    bool repeated = false;
    const size_t members = jt_inline_size(table->object);
    for (size_t i = 0; i < members; i++) {
        const jt_str key = jt_inline_key_at(table->object, i);
        const uint64_t hash = jt_hash(table->seed, key);
        uint64_t *const cell = probe(table, key, hash);
        repeated |= *cell != 0;
        *cell = (hash & ~MEMBER_MASK) | (i + 1);
    }
    return repeated;
}

jt_value jt_key_table_find(const jt_key_table *table, jt_str key)
{
    const uint64_t cell = *probe(table, key, jt_hash(table->seed, key));
    return cell ? jt_inline_at(table->object, (cell & MEMBER_MASK) - 1)
                : jt_tape_missing(JT_ERR_NOT_FOUND);
}
