/* jt_index. */
#include "base/error.h"
#include "document/doc.h"
#include "document/key_table.h"

struct jt_index {
    jt_heap heap; /* a copy, because the document is shared, and may go first */
    jt_key_table table;
    uint64_t cells[];
};

static size_t index_size(size_t capacity)
{
    return sizeof(jt_index) + capacity * sizeof(uint64_t);
}

jt_index *jt_index_new(jt_value object, jt_error *err)
{
    if (jt_type_of(object) != JT_OBJECT) {
        jt_error_set(err, object.slot_ ? JT_ERR_TYPE : jt_status_of(object),
                     "only an object can be indexed");
        return NULL;
    }
    const size_t capacity = jt_key_table_capacity(jt_size(object));
    jt_heap heap = object.doc_->pool.heap;
    jt_index *const index = jt_heap_allocate(&heap, index_size(capacity));
    if (!index) {
        jt_error_set(err, heap.failure, NULL);
        return NULL;
    }
    index->heap = heap;
    index->table = (jt_key_table){object, jt_hash_seed_new(), capacity, index->cells};
    jt_key_table_fill(&index->table);
    jt_error_clear(err);
    return index;
}

jt_value jt_index_getn(const jt_index *index, const char *key, size_t len)
{
    if (!index || (!key && len) || jt_is_negative_size(len))
        return jt_tape_missing(JT_ERR_ARGUMENT);
    return jt_key_table_find(&index->table, (jt_str){key, len});
}

jt_value jt_index_get(const jt_index *index, const char *key)
{
    return jt_index_getn(index, key, key ? strlen(key) : SIZE_MAX);
}

void jt_index_free(jt_index *index)
{
    if (index)
        jt_heap_release(&index->heap, index, index_size(index->table.capacity));
}
