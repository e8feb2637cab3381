/* Finding members for edits. A large object that is searched again and again gets a hash table. */
#ifndef JT_EDIT_KEYS_H
#define JT_EDIT_KEYS_H

#include "edit/list.h"

typedef struct jt_found_key {
    uint64_t *member; /* the last with the key, or NULL */
    bool repeated;    /* earlier ones may have it too */
} jt_found_key;

/* Hashing an object costs about as much as scanning it JT_SCANS_BEFORE_TABLE times. */
#ifdef JT_TINY
enum { JT_LARGE_OBJECT = 3, JT_SCANS_BEFORE_TABLE = 1 };
#else
enum { JT_LARGE_OBJECT = 32, JT_SCANS_BEFORE_TABLE = 8 };
#endif

static inline struct jt_member_table *jt_keys_table_of(uint64_t object)
{
    return jt_is_edited_container(object) ? jt_list_of(object)->keys : NULL;
}

static inline bool jt_keys_need_long_scan(uint64_t object)
{
    return !jt_keys_table_of(object) && jt_tape_count(object) >= JT_LARGE_OBJECT;
}

/* For the list of an object that has none. */
jt_status jt_keys_build_table(jt_doc *doc, jt_list *list);

jt_found_key jt_keys_find(const jt_doc *doc, uint64_t object, jt_str key);

/* The distinct keys of an object that needs no long scan. */
size_t jt_keys_count(const jt_doc *doc, uint64_t object);

/* These keep a list's table, if it has one, in step with the list. None needs memory. */

/* As jt_list_insert. A member must not become the last of several with its key. */
void jt_link_child(jt_doc *doc, uint64_t container, size_t index, uint64_t *child);
uint64_t *jt_unlink_child(const jt_doc *doc, uint64_t container, size_t index);

/* The members that `member` hid have all been removed. */
void jt_keys_now_single(const jt_doc *doc, jt_list *list, const uint64_t *member);

void jt_keys_free(jt_doc *doc, jt_list *list);

#endif
