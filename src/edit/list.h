/*
 * An edited container: pointers to its children, with spare room at both ends. A child's position
 * is where it stands in head.children. That is its index, unless the list has holes: see holes.h.
 */
#ifndef JT_EDIT_LIST_H
#define JT_EDIT_LIST_H

#include "edit/slot.h"
#include "edit/store.h"
#include "tape/parts.h"

typedef struct jt_list {
    jt_tape_edited head;
    uint64_t **room; /* head.children lies within it */
    size_t capacity; /* a removal leaves it, so that undoing one needs no memory */
    struct jt_member_table *keys;
    size_t work;         /* pointers moved or passed, since it last got or lost its holes */
    uint32_t long_scans; /* of an object, for a key */
    bool was_parsed;
} jt_list;

static inline jt_list *jt_list_of(uint64_t container)
{
    return jt_writable(jt_tape_body(container));
}

/* An empty container of the same type as `like`, with room for `capacity` children, at least 1. */
jt_status jt_list_new(jt_doc *doc, uint64_t like, size_t capacity, uint64_t *container);

/* Frees all but the children, the table of keys and the holes. */
void jt_list_free(jt_doc *doc, jt_list *list);

/* Gives the parsed container in `slot` this form. No reader can tell. */
jt_status jt_list_convert(jt_doc *doc, uint64_t *slot);

/* All that follows is for lists without holes. */

typedef struct jt_list_room {
    uint64_t **pointers;
    size_t capacity;
} jt_list_room;

/*
 * Makes room for one more child at `i`. If the list has to move, it sets *old, which is then for
 * one of the next two.
 */
jt_status jt_list_reserve(jt_doc *doc, jt_list *list, size_t i, jt_list_room *old);
void jt_list_free_room(jt_doc *doc, jt_list_room room);
void jt_list_move_back(jt_doc *doc, jt_list *list, jt_list_room old);

/* These two move the children on the shorter side. The first needs room at either end. */
void jt_list_insert(jt_list *list, size_t i, uint64_t *child);
uint64_t *jt_list_remove(jt_list *list, size_t i);

/* Of a child that is there. */
size_t jt_list_index(const jt_list *list, const uint64_t *child);

#endif
