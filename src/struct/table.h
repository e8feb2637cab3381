/* Checking a table, and finding its fields by key, with no memory but the stack. */
#ifndef JT_STRUCT_TABLE_H
#define JT_STRUCT_TABLE_H

#include "base/str.h"
#include "struct/field.h"

typedef struct jt_table {
    const jt_field *fields;
    size_t struct_size;
    size_t count;
    const jt_field *tag; /* its union field, or NULL */
    bool strict;         /* it refuses other keys */
} jt_table;

/* Describes `fields`, and returns false if it has a fault that the macros cannot rule out. */
bool jt_table_check(jt_table *table, const jt_field *fields, size_t struct_size);

/* Whether a sound table may be the case of a union. */
static inline bool jt_table_suits_union(const jt_table *table)
{
    return !table->tag && !jt_table_is_whole_value(table->fields);
}

/* ---- The tables that one call has met -------------------------------------------------------- */

enum { JT_TABLE_BUCKETS = 64, JT_CACHED_TABLES = 24, JT_CACHED_KEYS = 512 };

/* Field numbers here count from 1, and 0 ends a chain. */
typedef struct jt_table_key {
    uint32_t len;
    uint8_t next;
} jt_table_key;

typedef struct jt_indexed_table {
    jt_table table;
    const jt_table_key *keys; /* one for each field; NULL if there was no room for them */
    uint8_t buckets[JT_TABLE_BUCKETS];
} jt_indexed_table;

/* Only the two counts need be zero at first. */
typedef struct jt_table_cache {
    size_t table_count, key_count;
    jt_indexed_table tables[JT_CACHED_TABLES];
    jt_table_key keys[JT_CACHED_KEYS];
} jt_table_cache;

/* Checks and indexes a table the first time. Uses `spare` once the cache is full. NULL if faulty.
 */
const jt_indexed_table *jt_table_find(jt_table_cache *cache, const jt_field *fields,
                                      size_t struct_size, jt_indexed_table *spare);

static inline size_t jt_table_bucket(jt_str key)
{
    const uint8_t *const bytes = (const uint8_t *)key.ptr;
    return key.len ? (key.len + 5u * bytes[0] + 11u * bytes[key.len - 1]) % JT_TABLE_BUCKETS : 0;
}

/* Sets slots[i] to `slot` for each field i with this key. False if none has it. Needs `keys`. */
static inline bool jt_table_match(const jt_indexed_table *t, jt_str key, const uint64_t *slot,
                                  const uint64_t **slots)
{
    bool found = false;
    for (size_t n = t->buckets[jt_table_bucket(key)]; n; n = t->keys[n - 1].next) {
        if (t->keys[n - 1].len == key.len &&
            memcmp(t->table.fields[n - 1].key_, key.ptr, key.len) == 0) {
            slots[n - 1] = slot;
            found = true;
        }
    }
    return found;
}

/* The same answer by a search, for a table without `keys`. */
bool jt_table_has_key(const jt_table *table, jt_str key);

#endif
