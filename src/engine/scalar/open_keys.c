/* A hash table of the keys of all open objects, with which the scalar engine finds duplicates. */
#include "engine/scalar/scalar.h"

#include "base/str.h"

typedef struct jt_open_key {
    jt_str key;
    size_t older; /* the next in its bucket */
    uint32_t hash;
    uint32_t depth;
} jt_open_key;

static size_t *bucket_of(const jt_open_keys *open, uint32_t hash)
{
    return &open->buckets[hash & (open->capacity - 1)];
}

static void push(jt_open_keys *open, jt_open_key key)
{
    size_t *const bucket = bucket_of(open, key.hash);
    key.older = *bucket;
    open->keys[open->count++] = key;
    *bucket = open->count;
}

static bool grow(jt_open_keys *open, jt_builder *b)
{
    const jt_open_keys old = *open;
    const size_t capacity = old.capacity ? 2 * old.capacity : 16;
    jt_open_key *const keys =
        jt_builder_record(b, jt_array_size(capacity, sizeof *keys + sizeof(size_t)));
    if (!keys)
        return false;
    *open = (jt_open_keys){keys, (size_t *)(keys + capacity), 0, capacity,
                           old.capacity ? old.seed : jt_hash_seed_new()};
    memset(open->buckets, 0, capacity * sizeof(size_t));
    for (size_t i = 0; i < old.count; i++)
        push(open, old.keys[i]);
    return true;
}

bool jt_open_keys_add(jt_open_keys *open, jt_builder *b, jt_str key, size_t depth)
{
    if (open->count == open->capacity && !grow(open, b))
        return false;
    const uint32_t hash = (uint32_t)jt_hash(open->seed, key);
    /* A bucket runs from new to old, so the innermost object's keys come first. */
    for (size_t i = *bucket_of(open, hash); i && open->keys[i - 1].depth == depth;
         i = open->keys[i - 1].older)
        if (open->keys[i - 1].hash == hash && jt_same_bytes(open->keys[i - 1].key, key))
            return false;
    push(open, (jt_open_key){.key = key, .hash = hash, .depth = (uint32_t)depth});
    return true;
}

void jt_open_keys_close(jt_open_keys *open, size_t depth)
{
    while (open->count && open->keys[open->count - 1].depth == depth) {
        const jt_open_key *const key = &open->keys[--open->count];
        *bucket_of(open, key->hash) = key->older;
    }
}
