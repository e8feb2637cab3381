/*
 * Lists with holes. To close the gap after each of many removals would take quadratic time. So once
 * that has cost as much as several passes over a list, a removal leaves a NULL, and readers find a
 * child's position in O(log n). When the holes in turn have cost that much, they are closed.
 *
 * Undoing a step here puts every child back at its very position, so the log may hold positions.
 * The members of an object never move. A list's table of keys must go when it gets or loses holes.
 */
#ifndef JT_EDIT_HOLES_H
#define JT_EDIT_HOLES_H

#include "edit/list.h"

/* To move or pass fewer than JT_SHORT_WAY pointers counts as no work. */
#ifdef JT_TINY
enum { JT_SHORT_WAY = 1, JT_PASSES_BEFORE_SWITCH = 1 };
#else
enum { JT_SHORT_WAY = 256, JT_PASSES_BEFORE_SWITCH = 16 };
#endif

static inline void jt_holes_count_work(jt_list *list, size_t pointers)
{
    if (pointers >= JT_SHORT_WAY)
        list->work += pointers;
}

/* Whether a list without holes should get them, or one with holes should lose them. */
static inline bool jt_holes_switch_is_due(const jt_list *list)
{
    return list->work > JT_PASSES_BEFORE_SWITCH * list->head.count;
}

/* For a list without holes. The spare room near its ends becomes holes. False if no memory. */
bool jt_holes_open(jt_doc *doc, jt_list *list);

/* All that follows is for lists with holes. */

/* Needs no memory. */
void jt_holes_close(jt_doc *doc, jt_list *list);

/* `holes` may be NULL. */
void jt_holes_free(jt_doc *doc, jt_tape_holes *holes);

/* The second undoes the first. */
uint64_t *jt_holes_remove(jt_list *list, size_t position);
void jt_holes_restore(jt_list *list, size_t position, uint64_t *child);

/*
 * Makes room for a child at index `i`. If there is no hole between there and the nearer end, the
 * list moves to a new room, without holes, and sets *old, which is then for one of the next two.
 */
jt_status jt_holes_reserve(jt_doc *doc, jt_list *list, size_t i, jt_tape_holes **old);
void jt_holes_free_room(jt_doc *doc, jt_tape_holes *old);
void jt_holes_move_back(jt_doc *doc, jt_list *list, jt_tape_holes *old);

/* Inserts at index `i`, and returns the position of the hole that the children moved into. */
size_t jt_holes_insert(jt_list *list, size_t i, uint64_t *child);
void jt_holes_undo_insert(jt_list *list, size_t hole, const uint64_t *child);

#endif
