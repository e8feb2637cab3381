#include "table.h"

#include <limits.h>
#include <stdlib.h>

void jt_json_c_maker_init(jt_json_c_maker *maker, size_t text_len)
{
    /* In a short text, clearing them all would cost more than it saves. */
    const size_t recent = text_len < sizeof maker->recent ? 1 : JT_JSON_C_RECENT_KEYS;
    maker->has_pattern = false;
    maker->recent_mask = recent - 1;
    memset(maker->recent, 0, recent * sizeof *maker->recent);
}

/*
 * Keys may repeat, so an object may have far fewer members than its text. A table starts with room
 * for no more than this many, and each time that it is full, trusts the text by this factor more.
 */
enum { TRUSTED_MEMBERS = 4096, TRUST_GROWTH = 8 };

/* json-c doubles a table before it adds to one that has reached its load factor. */
static int table_size_for(size_t members)
{
    int size = JSON_OBJECT_DEF_HASH_ENTRIES;
    while ((double)members - 1 >= size * LH_LOAD_FACTOR)
        size *= 2;
    return size;
}

static json_object *learn(jt_json_c_maker *maker, int size)
{
    json_object *const object = jt_json_c.json_object_new_object();
    if (!object)
        return NULL;
    struct lh_table *const table = jt_json_c.json_object_get_object(object);
    if (jt_json_c.json_c_object_sizeof() == sizeof maker->object.head) {
        memcpy(&maker->object, object, sizeof maker->object);
        maker->table = *table;
        maker->has_pattern = maker->object.table == table;
    }
    if (maker->has_pattern && (size == table->size || jt_json_c.lh_table_resize(table, size) == 0))
        return object;
    jt_json_c.json_object_put(object);
    return NULL;
}

json_object *jt_json_c_new_object(jt_json_c_maker *maker, size_t members)
{
    if (members > INT_MAX / 4)
        return NULL;
    const int size = table_size_for(members < TRUSTED_MEMBERS ? members : TRUSTED_MEMBERS);
    if (!maker->has_pattern)
        return learn(maker, size);

    jt_json_c_object *const object = malloc(sizeof *object);
    struct lh_table *const table = malloc(sizeof *table);
    struct lh_entry *const entries = malloc((size_t)size * sizeof *entries);
    if (!object || !table || !entries) {
        free(entries);
        free(table);
        free(object);
        return NULL;
    }
    for (int i = 0; i < size; i++)
        entries[i].k = LH_EMPTY; /* json-c reads nothing else of an empty entry */
    *table = maker->table;
    table->size = size;
    table->table = entries;
    *object = maker->object;
    object->table = table;
    return (json_object *)object;
}

static struct lh_table *table_of(json_object *object)
{
    return ((jt_json_c_object *)object)->table;
}

static bool size_for(struct lh_table *table, size_t members)
{
    const int size = table_size_for(members);
    return size == table->size || jt_json_c.lh_table_resize(table, size) == 0;
}

/* Leaves room for one more member, of at most `to_come`. */
static bool make_room(struct lh_table *table, size_t to_come)
{
    const size_t count = (size_t)table->count, trusted = count * TRUST_GROWTH;
    return count < TRUSTED_MEMBERS || table->count < table->size * LH_LOAD_FACTOR ||
           size_for(table, count + to_come < trusted ? count + to_come : trusted);
}

static void append(struct lh_table *table, struct lh_entry *entry, const char *key,
                   json_object *value)
{
    *entry = (struct lh_entry){.k = key, .v = value, .prev = table->tail};
    *(table->tail ? &table->tail->next : &table->head) = entry;
    table->tail = entry;
    table->count++;
}

static uint32_t hash_key(jt_json_c_maker *maker, jt_str key, const char *terminated)
{
    if (key.len == 0)
        return (uint32_t)maker->table.hash_fn(terminated);
    const unsigned char *const bytes = (const unsigned char *)key.ptr;
    const size_t place =
        ((key.len * 31 + bytes[0]) * 31 + bytes[key.len / 2]) * 31 + bytes[key.len - 1];
    jt_json_c_hashed_key *const recent = &maker->recent[place & maker->recent_mask];
    if (recent->len != key.len || memcmp(recent->ptr, key.ptr, key.len) != 0) {
        const uint32_t hash = (uint32_t)maker->table.hash_fn(terminated);
        *recent = (jt_json_c_hashed_key){key.ptr, (uint32_t)key.len, hash};
    }
    return recent->hash;
}

bool jt_json_c_set(jt_json_c_maker *maker, json_object *object, jt_str key, json_object *value,
                   size_t to_come)
{
    struct lh_table *const table = table_of(object);
    char *const copy = make_room(table, to_come) ? malloc(key.len + 1) : NULL;
    if (!copy)
        return false;
    jt_shim_copy(copy, key);

    const size_t mask = (size_t)table->size - 1;
    for (size_t at = hash_key(maker, key, copy) & mask;; at = (at + 1) & mask) {
        struct lh_entry *const entry = &table->table[at];
        if (entry->k == LH_EMPTY) {
            append(table, entry, copy, value);
            return true;
        }
        const char *const other = entry->k;
        if (other[0] == copy[0] && strcmp(other, copy) == 0) {
            jt_json_c.json_object_put((json_object *)(uintptr_t)entry->v);
            entry->v = value;
            free(copy);
            return true;
        }
    }
}

bool jt_json_c_finish(json_object *object)
{
    struct lh_table *const table = table_of(object);
    return table->size == JSON_OBJECT_DEF_HASH_ENTRIES || size_for(table, (size_t)table->count);
}
