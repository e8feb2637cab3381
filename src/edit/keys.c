/* Finding an object's member for an edit: by a scan, or through the hash table of a large list. */
#include "document/members.h"
#include "edit/list.h"

/* One for each distinct key. */
typedef struct entry {
    uintptr_t last; /* the reference_to its last member; 0 if the entry is free */
    uint64_t hash : 63;
    uint64_t repeated : 1;
} entry;

#define HASH_MASK (UINT64_MAX >> 1)

/* Open addressing with linear probing. */
typedef struct jt_member_table {
    size_t size; /* in bytes */
    size_t mask;
    size_t used;
    jt_hash_seed seed;

    /*
     * In a list with holes: for each position, that of the member before it with the same key, as
     * they stood when the table was built. No edit repeats a key, so later members need none.
     */
    size_t *earlier;
    entry entries[];
} jt_member_table;

/* With holes, a member's position never changes, and is what a removal needs to know. */
static uintptr_t reference_to(const jt_list *list, size_t position)
{
    return list->head.holes ? position + 1 : (uintptr_t)list->head.children[position];
}

static uint64_t *last_member(const jt_list *list, const entry *e)
{
    return list->head.holes ? list->head.children[e->last - 1] : (uint64_t *)e->last;
}

/* `list` is that of the object, or NULL if it is as parsed. */
JT_ALWAYS_INLINE jt_found_key scan_members(const jt_doc *doc, uint64_t object, const jt_list *list,
                                           jt_str key)
{
    jt_found_key found = {0};
    for (size_t at = list ? jt_tape_positions(&list->head) : jt_tape_count(object); at-- > 0;) {
        uint64_t *const member = list ? list->head.children[at] : jt_child_slot(doc, object, at);
        if (!member || !jt_same_key(jt_tape_string(doc, *member), key))
            continue;
        if (found.member) {
            found.repeated = true;
            break;
        }
        found = (jt_found_key){member, at, false};
    }
    return found;
}

static jt_found_key scan(const jt_doc *doc, uint64_t object, jt_str key)
{
    return jt_is_edited_container(object) ? scan_members(doc, object, jt_list_of(object), key)
                                          : scan_members(doc, object, NULL, key);
}

/* The key's entry, or else the free one where it would go, with its hash filled in. */
JT_ALWAYS_INLINE entry *probe_keys(const jt_doc *doc, const jt_list *list, jt_str key)
{
    jt_member_table *const table = list->keys;
    const uint64_t hash = jt_hash(table->seed, key) & HASH_MASK;
    for (size_t i = (size_t)hash;; i++) {
        entry *const e = &table->entries[i & table->mask];
        if (!e->last) {
            *e = (entry){0, hash & HASH_MASK, false};
            return e;
        }
        if (e->hash == hash && jt_member_has_key(doc, last_member(list, e), key))
            return e;
    }
}

static jt_str key_at_position(const jt_doc *doc, const jt_list *list, size_t position)
{
    return jt_tape_string(doc, *list->head.children[position]);
}

/* Returns the entry of the member's key, which leads to the member only if the key is new. */
JT_ALWAYS_INLINE entry *enter(const jt_doc *doc, const jt_list *list, size_t position)
{
    entry *const e = probe_keys(doc, list, key_at_position(doc, list, position));
    if (e->last) {
        e->repeated = true;
    } else {
        e->last = reference_to(list, position);
        list->keys->used++;
    }
    return e;
}

/* Pulls back each later entry whose probe passes over the vacant one. */
static void erase(jt_member_table *table, const entry *e)
{
    const size_t mask = table->mask;
    size_t vacant = (size_t)(e - table->entries);
    for (size_t i = (vacant + 1) & mask; table->entries[i].last; i = (i + 1) & mask) {
        const size_t home = (size_t)table->entries[i].hash;
        if (((i - home) & mask) >= ((i - vacant) & mask)) {
            table->entries[vacant] = table->entries[i];
            vacant = i;
        }
    }
    table->entries[vacant].last = 0;
    table->used--;
}

jt_status jt_keys_build_table(jt_doc *doc, jt_list *list)
{
    size_t entries = 8;
    while (entries < 2 * list->head.count)
        entries *= 2;
    const size_t positions = jt_tape_positions(&list->head);
    const size_t cleared = sizeof(jt_member_table) + jt_array_size(entries, sizeof(entry));
    const size_t size = cleared + (list->head.holes ? positions * sizeof(size_t) : 0);
    jt_member_table *const table = jt_store_take(doc, size);
    if (!table)
        return jt_store_failure(doc);
    memset(table, 0, cleared);
    table->size = size;
    table->mask = entries - 1;
    table->seed = jt_store_seed(doc);
    table->earlier = list->head.holes ? (size_t *)(table->entries + entries) : NULL;
    list->keys = table;
    list->filter = JT_ANY_KEY;
    for (size_t at = 0; at < positions; at++) {
        if (!list->head.children[at])
            continue;
        entry *const e = enter(doc, list, at);
        if (table->earlier)
            table->earlier[at] = e->repeated ? e->last - 1 : JT_NO_POSITION;
        e->last = reference_to(list, at);
    }
    return JT_OK;
}

jt_found_key jt_keys_find(const jt_doc *doc, uint64_t object, jt_str key)
{
    if (!jt_keys_table_of(object))
        return scan(doc, object, key);
    const jt_list *const list = jt_list_of(object);
    const entry *const e = probe_keys(doc, list, key);
    if (!e->last)
        return (jt_found_key){.position = (size_t)(e - list->keys->entries)};
    return (jt_found_key){last_member(list, e), e->last - 1, e->repeated};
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

size_t jt_keys_earlier(const jt_doc *doc, jt_list *list, size_t position, jt_str key)
{
    uint64_t *const *const members = list->head.children;
    const size_t *const earlier = list->keys ? list->keys->earlier : NULL;
    size_t at = position;
    do
        at = earlier ? earlier[at] : at - 1;
    while (at != JT_NO_POSITION && !(members[at] && jt_member_has_key(doc, members[at], key)));
    if (!earlier)
        jt_holes_count_work(list, position - at);
    return at;
}

/* An undo must not allocate, so a full table is dropped. The next search builds a larger one. */
static bool drop_if_full(jt_doc *doc, jt_list *list)
{
    if (list->keys->used > list->keys->mask / 4 * 3)
        jt_keys_free(doc, list);
    return !list->keys;
}

void jt_keys_enter(jt_doc *doc, jt_list *list, size_t position)
{
    if (!drop_if_full(doc, list))
        enter(doc, list, position);
}

void jt_keys_enter_last(jt_doc *doc, jt_list *list, jt_found_key found)
{
    if (drop_if_full(doc, list))
        return;
    list->keys->entries[found.position].last = reference_to(list, list->head.count - 1);
    list->keys->used++;
}

void jt_keys_forget(const jt_doc *doc, jt_list *list, size_t position)
{
    const jt_str key = key_at_position(doc, list, position);
    entry *const e = probe_keys(doc, list, key);
    if (e->last != reference_to(list, position))
        return;
    const size_t hidden = e->repeated ? jt_keys_earlier(doc, list, position, key) : JT_NO_POSITION;
    if (hidden == JT_NO_POSITION)
        erase(list->keys, e);
    else
        e->last = reference_to(list, hidden);
}

void jt_keys_now_single(const jt_doc *doc, jt_list *list, jt_str key)
{
    if (list->keys)
        probe_keys(doc, list, key)->repeated = false;
}

void jt_keys_free(jt_doc *doc, jt_list *list)
{
    if (list->keys)
        jt_store_give(doc, list->keys, list->keys->size);
    list->keys = NULL;
}
