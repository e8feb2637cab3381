/* The steps that edits are made of. Each goes into the log of a change. */
#ifndef JT_EDIT_CHANGE_H
#define JT_EDIT_CHANGE_H

#include "edit/log.h"
#include "edit/tree.h"

typedef enum jt_place_kind {
    JT_PLACE_SELF,  /* the value in `slot` */
    JT_PLACE_KEY,   /* its member with `key`, which need not exist */
    JT_PLACE_INDEX, /* its child `index` */
    JT_PLACE_GAP    /* between its elements, before `index` */
} jt_place_kind;

/* Where a step works. The step checks that the type and the index are right. */
typedef struct jt_place {
    jt_place_kind kind;
    uint64_t *slot;
    jt_str key;
    size_t index;
} jt_place;

/* Each of these gives the slot of the value at `place`. */

/* Changes nothing. Sets change->met_repeat if the value may hide others. */
jt_status jt_change_find(jt_change *change, jt_place place, uint64_t **slot);

/* Puts a null there if there is no value yet, and removes the members that the value hides. */
jt_status jt_change_open(jt_change *change, jt_place place, uint64_t **slot);

jt_status jt_change_put(jt_change *change, jt_place place, jt_item item, uint64_t **slot);

/* The slot lasts until the change ends. */
jt_status jt_change_remove(jt_change *change, jt_place place, uint64_t **slot);

/* How many distinct keys the object in `slot` has. O(1), amortised. */
jt_status jt_change_count_keys(jt_change *change, uint64_t *slot, size_t *count);

/* Exchanges the values of two slots, neither of which is inside the other. */
jt_status jt_change_swap(jt_change *change, uint64_t *a, uint64_t *b);

/* If `*v` is in the document, makes it a copy that later steps leave alone, until the end. */
jt_status jt_change_shelter(jt_change *change, jt_value *v);

/* For JT_REPLACE_BAD_UNICODE: makes a key or a pointer UTF-8, in a copy that lasts as long. */
jt_status jt_change_mend(jt_change *change, jt_str *text);

static inline jt_place jt_place_self(uint64_t *slot)
{
    return (jt_place){.kind = JT_PLACE_SELF, .slot = slot};
}

static inline jt_place jt_place_key(uint64_t *slot, jt_str key)
{
    return (jt_place){.kind = JT_PLACE_KEY, .slot = slot, .key = key};
}

#endif
