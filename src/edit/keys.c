#include "edit/keys.h"

/* One for each distinct key. */
typedef struct entry {
    uint64_t *member; /* NULL if the entry is free */
    uint64_t hash : 63;
    uint64_t repeated : 1;
} entry;

#define HASH_MASK (UINT64_MAX >> 1)

/* Open addressing with linear probing. */
typedef struct jt_member_table {
    size_t mask;
    size_t used;
    jt_hash_seed seed;
    entry entries[];
} jt_member_table;

static size_t table_size(size_t entries)
{
    return sizeof(jt_member_table) + entries * sizeof(entry);
}

static jt_found_key scan(const jt_doc *doc, uint64_t object, jt_str key)
{
    jt_found_key found = {NULL, false};
    for (size_t i = jt_tape_count(object); i-- > 0 && !found.repeated;) {
        uint64_t *const member = jt_child_slot(doc, object, i);
        if (!jt_member_has_key(doc, member, key))
            continue;
        found.repeated = found.member != NULL;
        if (!found.member)
            found.member = member;
    }
    return found;
}

/* The key's entry, or else the free one where it would go, with its hash filled in. */
static entry *probe_keys(const jt_doc *doc, jt_member_table *table, jt_str key)
{
    const uint64_t hash = jt_hash(table->seed, key) & HASH_MASK;
    for (size_t i = hash;; i++) {
        entry *const e = &table->entries[i & table->mask];
        if (!e->member) {
            *e = (entry){NULL, hash & HASH_MASK, false};
            return e;
        }
        if (e->hash == hash && jt_member_has_key(doc, e->member, key))
            return e;
    }
}

static entry *entry_of(const jt_doc *doc, jt_member_table *table, const uint64_t *member)
{
    return probe_keys(doc, table, jt_tape_string(doc, *member));
}

static void enter(const jt_doc *doc, jt_member_table *table, uint64_t *member)
{
    entry *const e = entry_of(doc, table, member);
    if (e->member) {
        e->repeated = true;
    } else {
        e->member = member;
        table->used++;
    }
}

/* Pulls back each later entry whose probe passes over the gap. */
static void erase(jt_member_table *table, const entry *e)
{
    const size_t mask = table->mask;
    size_t gap = (size_t)(e - table->entries);
    for (size_t i = (gap + 1) & mask; table->entries[i].member; i = (i + 1) & mask) {
        const size_t home = table->entries[i].hash;
        if (((i - home) & mask) >= ((i - gap) & mask)) {
            table->entries[gap] = table->entries[i];
            gap = i;
        }
    }
    table->entries[gap].member = NULL;
    table->used--;
}

jt_status jt_keys_build_table(jt_doc *doc, jt_list *list)
{
    size_t entries = 8;
    while (entries < 2 * list->head.count)
        entries *= 2;
    jt_member_table *const table = jt_store_take(doc, table_size(entries));
    if (!table)
        return jt_store_failure(doc);
    memset(table, 0, table_size(entries));
    table->mask = entries - 1;
    table->seed = jt_store_seed(doc);
    for (size_t i = list->head.count; i-- > 0;)
        enter(doc, table, list->head.children[i]);
    list->keys = table;
    return JT_OK;
}

jt_found_key jt_keys_find(const jt_doc *doc, uint64_t object, jt_str key)
{
    jt_member_table *const table = jt_keys_table_of(object);
    if (!table)
        return scan(doc, object, key);
    const entry *const e = probe_keys(doc, table, key);
    return (jt_found_key){e->member, e->repeated};
}

size_t jt_keys_count(const jt_doc *doc, uint64_t object)
{
    if (jt_keys_table_of(object))
        return jt_keys_table_of(object)->used;
    size_t count = 0;
    for (size_t i = 0; i < jt_tape_count(object); i++) {
        const uint64_t *const member = jt_child_slot(doc, object, i);
        count += scan(doc, object, jt_tape_string(doc, *member)).member == member;
    }
    return count;
}

void jt_link_child(jt_doc *doc, uint64_t container, size_t index, uint64_t *child)
{
    jt_list *const list = jt_list_of(container);
    jt_list_insert(list, index, child);
    if (!list->keys)
        return;
    /* An undo must not allocate, so a full table is dropped. The next search builds a larger one.
     */
    if (list->keys->used > list->keys->mask / 4 * 3)
        jt_keys_free(doc, list);
    else
        enter(doc, list->keys, child);
}

/* `member` has left the list, which has a table. */
static void forget_member(const jt_doc *doc, jt_list *list, const uint64_t *member)
{
    entry *const e = entry_of(doc, list->keys, member);
    if (e->member != member)
        return;
    jt_found_key hidden = {NULL, false};
    if (e->repeated) {
        const uint64_t object = jt_container_word(JT_TAPE_OBJECT, list, JT_TAPE_EDITED);
        hidden = scan(doc, object, jt_tape_string(doc, *member));
    }
    if (hidden.member) {
        e->member = hidden.member;
        e->repeated = hidden.repeated;
    } else {
        erase(list->keys, e);
    }
}

uint64_t *jt_unlink_child(const jt_doc *doc, uint64_t container, size_t index)
{
    jt_list *const list = jt_list_of(container);
    uint64_t *const child = jt_list_remove(list, index);
    if (list->keys)
        forget_member(doc, list, child);
    return child;
}

void jt_keys_now_single(const jt_doc *doc, jt_list *list, const uint64_t *member)
{
    if (list->keys)
        entry_of(doc, list->keys, member)->repeated = false;
}

void jt_keys_free(jt_doc *doc, jt_list *list)
{
    if (list->keys)
        jt_store_give(doc, list->keys, table_size(list->keys->mask + 1));
    list->keys = NULL;
}
