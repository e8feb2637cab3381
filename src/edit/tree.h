/* Making and freeing whole values. Neither recurses. */
#ifndef JT_EDIT_TREE_H
#define JT_EDIT_TREE_H

#include "edit/slot.h"
#include "jtape/edit.h"

/* The item as a value that is in no container yet. On failure nothing is left to free. */
jt_status jt_tree_make(jt_doc *doc, jt_item item, jt_content *content);

/* Frees a value that nothing leads to any more, parsed or made, and all in it. Needs no memory. */
void jt_tree_free(jt_doc *doc, uint64_t word);

/* The same for a child that was in `container`: its slots, its key and its value. */
void jt_tree_free_child(jt_doc *doc, uint64_t container, uint64_t *child);

/* A new child for `container`, whose value is null. A member takes over the word `key`. */
uint64_t *jt_tree_new_child(jt_doc *doc, uint64_t container, uint64_t key);

#endif
