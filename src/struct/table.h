/* Checking a table, and finding its fields by key, with no memory but the stack. */
#ifndef JT_STRUCT_TABLE_H
#define JT_STRUCT_TABLE_H

#include "document/members.h"
#include "struct/field.h"

typedef struct jt_table {
    const jt_field *fields;
    size_t struct_size;
    size_t count;
    const jt_field *tag; /* its union field, or NULL */
    bool strict;         /* it refuses other keys */
    bool is_plain;       /* each field has a key, and jt_field_is_plain */

    const char *fault;       /* set once a check has failed: a static message */
    const jt_field *culprit; /* and the field that has the fault */
} jt_table;

#define JT_FAULTY(cause) "faulty table: " cause
#define JT_TABLES_TOO_DEEP JT_FAULTY("structs contain themselves, or nest more than 32 deep")
#define JT_CUSTOM_CANNOT_DECODE JT_FAULTY("a jt_custom has no decode function")

/* Describes `fields`, and returns false if it has a fault that the macros cannot rule out. */
bool jt_table_check(jt_table *table, const jt_field *fields, size_t struct_size);

/*
 * The fault of a field that has a count or a flag, if that is also a count or a flag of one of
 * `others`, or its count is their value; else NULL. Decoding would overwrite one with the other.
 * Encoding only reads them, so it allows this.
 */
const char *jt_field_clash(const jt_field *field, const jt_field *others);

/* The fault of a sound table if it is the case of a union, or NULL. */
static inline const char *jt_case_fault(const jt_table *table)
{
    if (jt_table_is_whole_value(table->fields))
        return JT_FAULTY("a union's case has a field with the key NULL");
    return table->tag ? JT_FAULTY("a union's case has a union of its own") : NULL;
}

/* ---- The tables that one call has met -------------------------------------------------------- */

enum { JT_TABLE_BUCKETS = 64, JT_CACHED_TABLES = 24, JT_CACHED_KEYS = 384 };

/* Field numbers here count from 1, and 0 ends a chain. */
typedef struct jt_table_key {
    uint64_t ends; /* jt_key_ends */
    uint32_t len;
    uint8_t next;
} jt_table_key;

typedef struct jt_indexed_table {
    jt_table table;
    const jt_table_key *keys; /* one for each field; NULL if there was no room for them */
    bool is_flat; /* it has `keys`, all different, and its fields are plain and not structs */
    uint8_t buckets[JT_TABLE_BUCKETS];
} jt_indexed_table;

/* Only the two counts need be zero at first. */
typedef struct jt_table_cache {
    size_t table_count, key_count;
    jt_indexed_table tables[JT_CACHED_TABLES];
    jt_table_key keys[JT_CACHED_KEYS];
} jt_table_cache;

/*
 * Checks a table that is new, for decoding, and indexes it. Uses `spare` once the cache is full.
 * If it is faulty, returns NULL, and spare->table has the fault.
 */
const jt_indexed_table *jt_table_add(jt_table_cache *cache, const jt_field *fields,
                                     size_t struct_size, jt_indexed_table *spare);

/* The same for any table. */
static inline const jt_indexed_table *jt_table_find(jt_table_cache *cache, const jt_field *fields,
                                                    size_t struct_size, jt_indexed_table *spare)
{
    /* The newest first: in an array, that is the table of the last element. */
    for (const jt_indexed_table *t = cache->tables + cache->table_count; t > cache->tables;)
        if ((--t)->table.fields == fields && t->table.struct_size == struct_size)
            return t;
    return jt_table_add(cache, fields, struct_size, spare);
}

JT_ALWAYS_INLINE size_t jt_table_bucket(uint64_t ends)
{
    return ends * 0x9E3779B97F4A7C15 / (UINT64_MAX / JT_TABLE_BUCKETS + 1);
}

JT_ALWAYS_INLINE bool jt_table_key_is(const jt_indexed_table *t, size_t i, jt_str key,
                                      uint64_t ends)
{
    return t->keys[i].ends == ends && t->keys[i].len == key.len &&
           (key.len <= 8 || memcmp(t->table.fields[i].key_, key.ptr, key.len) == 0);
}

/* Sets slots[i] to `slot` for each field i with this key. False if none has it. Needs `keys`. */
JT_ALWAYS_INLINE bool jt_table_match(const jt_indexed_table *t, jt_str key, const uint64_t *slot,
                                     const uint64_t **slots)
{
    const uint64_t ends = jt_key_ends(key);
    bool found = false;
    for (size_t n = t->buckets[jt_table_bucket(ends)]; n; n = t->keys[n - 1].next) {
        if (jt_table_key_is(t, n - 1, key, ends)) {
            slots[n - 1] = slot;
            found = true;
        }
    }
    return found;
}

/* The same answer by a search, for a table without `keys`. */
bool jt_table_has_key(const jt_table *table, jt_str key);

#endif
