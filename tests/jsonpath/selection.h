/* The nodes that a query selects, with their paths. */
#ifndef TESTS_JSONPATH_SELECTION_H
#define TESTS_JSONPATH_SELECTION_H

#include "jtape/jsonpath.h"
#include "support/text.h"

typedef struct selected {
    jt_value value;
    text place;
} selected;

/* Start from {0}. */
typedef struct selection {
    selected *nodes;
    size_t count;
} selection;

/* Takes over `place`. */
void selection_add(selection *s, jt_value value, text place);
void selection_free(selection *s);

/* Starts the cursor and adds all that it gives. Returns how it ended: JT_END, or an error. */
jt_status select_all(jt_nodes *nodes, jt_value root, selection *s);

/* The very same nodes, with the same paths, in the same order. */
bool selections_are_same(const selection *a, const selection *b);

#endif
