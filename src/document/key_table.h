/* A hash table of one object's keys, in memory that its user provides. */
#ifndef JT_DOCUMENT_KEY_TABLE_H
#define JT_DOCUMENT_KEY_TABLE_H

#include "base/hash.h"

typedef struct jt_key_table {
    jt_value object;
    jt_hash_seed seed;
    size_t capacity;
    uint64_t *cells; /* 0, or the top of a key's hash and its member's number plus one */
} jt_key_table;

/* The cells for an object of this many members. */
size_t jt_key_table_capacity(size_t members);

/* Enters every key, the last of equal ones winning. Returns whether any were equal. */
bool jt_key_table_fill(jt_key_table *table);

jt_value jt_key_table_find(const jt_key_table *table, jt_str key);

#endif
