/* Finding members for edits. A large object that is searched again and again gets a hash table. */
#ifndef JT_EDIT_KEYS_H
#define JT_EDIT_KEYS_H

#include "edit/list.h"

typedef struct jt_found_key {
    uint64_t *member; /* the last with the key, or NULL */
    bool repeated;    /* earlier ones may have it too */
} jt_found_key;

/* May convert the object in `slot` to a list. */
jt_status jt_keys_find(jt_doc *doc, uint64_t *slot, jt_str key, jt_found_key *found);

/* These keep a list's table, if it has one, in step with the list. None needs memory. */

/* `member` is now in the list, and is not the last with its key if there are several. */
void jt_keys_added(jt_doc *doc, jt_list *list, uint64_t *member);
void jt_keys_removed(const jt_doc *doc, jt_list *list, const uint64_t *member);

/* The members that `member` hid have all been removed. */
void jt_keys_now_single(const jt_doc *doc, jt_list *list, const uint64_t *member);

void jt_keys_free(jt_doc *doc, jt_list *list);

#endif
