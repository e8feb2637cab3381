/* The keys of all open objects, for finding a duplicate as soon as it is read. */
#ifndef JT_ENGINE_SCALAR_OPEN_KEYS_H
#define JT_ENGINE_SCALAR_OPEN_KEYS_H

#include "base/hash.h"
#include "tape/builder.h"

#define JT_DUPLICATE_KEY_MESSAGE "a duplicate key: this object has a member of that name already"

/* A stack, hashed. Starts all zero, and lives in the builder's arena. */
typedef struct jt_open_keys {
    struct jt_open_key *keys;
    size_t *buckets; /* each the number of its newest key plus one, or 0 */
    size_t count;
    size_t capacity;
    jt_hash_seed seed;
} jt_open_keys;

/* False if the innermost object, at `depth`, has the key already, or the memory ran out. */
bool jt_open_keys_add(jt_open_keys *open, jt_builder *b, jt_str key, size_t depth);

/* Forgets the keys of the innermost object. */
void jt_open_keys_close(jt_open_keys *open, size_t depth);

#endif
