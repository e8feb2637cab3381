/* Comparing values, as jt_equal describes it: without recursion, and within a budget of work. */
#ifndef JT_DOCUMENT_EQUAL_H
#define JT_DOCUMENT_EQUAL_H

#include "document/members.h"

/* Two containers of one type whose children are still to be compared. */
typedef struct jt_pending_pair {
    const uint64_t *a, *b;
    size_t next; /* element, of arrays */
} jt_pending_pair;

typedef struct jt_comparison jt_comparison;

/* False if the values differ, or once it has set c->failure. */
typedef bool jt_match_fn(jt_comparison *c, jt_value a, jt_value b);

/* It keeps its memory from one comparison to the next. It points into itself, so it cannot move. */
struct jt_comparison {
    jt_heap *heap;
    int64_t *work; /* the steps that are left; it may go below 0 before that is noticed */
    jt_status failure;

    /*
     * These take time in proportion to the smaller value, unless the larger repeats keys or pads a
     * number with zeros. An owner that meets one such `b` again and again can set its own.
     */
    jt_match_fn *match_objects, *match_numbers;

    jt_pending_pair *pairs;
    size_t pair_count, pair_capacity;
    jt_pending_pair first_pairs[32];
    jt_members members;
};

void jt_comparison_init(jt_comparison *c, jt_heap *heap, int64_t *work);
void jt_comparison_release(jt_comparison *c);

/* Neither value is missing. False also on a failure: JT_ERR_WORK_LIMIT, or for memory. */
jt_match_fn jt_are_equal;

/* For a match_objects: compares two scalars at once, and puts two containers off. */
jt_match_fn jt_match_children;

/* Whether both are numbers or both strings, and `a` comes first. Neither is missing. */
bool jt_is_less(jt_comparison *c, jt_value a, jt_value b);

#endif
