/* From a JSON Pointer to a place. Unlike jt_pointer, it finds keys through the tables of edits. */
#ifndef JT_EDIT_PATH_H
#define JT_EDIT_PATH_H

#include "edit/change.h"

/*
 * Follows all of `pointer` but its last token, from the value in `slot`. `in_array` is what a last
 * token that is an index stands for; "-" is always the gap at the end. The place's key lasts until
 * the next call.
 */
jt_status jt_path_resolve(jt_change *change, uint64_t *slot, jt_str pointer, jt_place_kind in_array,
                          jt_place *place);

jt_status jt_path_drop_hidden_slowly(jt_change *change, uint64_t *slot, jt_str pointer);

/*
 * After an edit at the place that jt_path_resolve last gave, with the same arguments: removes the
 * members that a key on the way hides, in which the old value would otherwise live on.
 */
static inline jt_status jt_path_drop_hidden(jt_change *change, uint64_t *slot, jt_str pointer)
{
    return change->met_repeat ? jt_path_drop_hidden_slowly(change, slot, pointer) : JT_OK;
}

#endif
