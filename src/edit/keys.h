/* Finding members for edits. A large object that is searched again and again gets a hash table. */
#ifndef JT_EDIT_KEYS_H
#define JT_EDIT_KEYS_H

#include "edit/list.h"

typedef struct jt_found_key {
    uint64_t *member; /* the last with the key, or NULL */
    size_t position;  /* of that member, if the list has holes */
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
    if (!jt_is_edited_container(object))
        return jt_tape_count(object) >= JT_LARGE_OBJECT;
    const jt_list *const list = jt_list_of(object);
    return !list->keys && jt_tape_positions(&list->head) >= JT_LARGE_OBJECT;
}

/* For the list of an object that has none. */
jt_status jt_keys_build_table(jt_doc *doc, jt_list *list);

jt_found_key jt_keys_find(const jt_doc *doc, uint64_t object, jt_str key);

/* The distinct keys of an object that needs no long scan. */
size_t jt_keys_count(const jt_doc *doc, uint64_t object);

#define JT_NO_POSITION SIZE_MAX

/*
 * The position of the nearest member before `position` that has `key`, or JT_NO_POSITION. A member
 * with that key stands at `position`, or did so until it was removed.
 */
size_t jt_keys_earlier(const jt_doc *doc, jt_list *list, size_t position, jt_str key);

/* These two keep the table of a list that has one in step with it. They need no memory. */

/* For a child that has just come to `position`. It is not the last of several with its key. */
void jt_keys_enter(jt_doc *doc, jt_list *list, size_t position);

/* For a child that is about to leave. */
void jt_keys_forget(const jt_doc *doc, jt_list *list, size_t position);

/* All members with this key but the last have been removed. */
void jt_keys_now_single(const jt_doc *doc, jt_list *list, jt_str key);

void jt_keys_free(jt_doc *doc, jt_list *list);

#endif
