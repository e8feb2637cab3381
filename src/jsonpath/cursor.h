/*
 * The cursor. It goes depth first, with a frame for each container between the root and the node at
 * hand, so the frames are also that node's path. A query inside a filter stacks its own frames on
 * top, and the filter's expression waits in the registers until they are gone.
 */
#ifndef JT_JSONPATH_CURSOR_H
#define JT_JSONPATH_CURSOR_H

#include "document/equal.h"
#include "jsonpath/program.h"
#include "jtape/inline.h"

/* One segment being applied to one container. */
typedef struct jt_walk_frame {
    const jt_selector *segment;
    const jt_selector *selector; /* NULL once all are done, and the segment descends */
    const uint64_t *container;
    const uint64_t *child; /* the one at hand */
    int64_t index;         /* of that child, unless a name selected it */
    int64_t step;          /* 0 for a name, whose child is set beforehand */
    size_t left;           /* the children that this selector has still to offer */
} jt_walk_frame;

typedef struct jt_register {
    jt_value value;   /* without a slot for the standard's "Nothing" */
    uint64_t slot[2]; /* of a length or a count: its word, and that it has no span */
    /* `starts` when it was set: what does not depend on @ is worked out once a start. */
    uint64_t start;
    bool truth; /* of a test that needs no @ */
} jt_register;

/* A query inside a filter, while its frames are there. */
typedef struct jt_inner_walk {
    const jt_filter_op *op;
    const uint64_t *origin; /* the value that it starts from */
    size_t floor;           /* the frames that were there before it */
    uint64_t count;
    const uint64_t *first;
} jt_inner_walk;

struct jt_nodes {
    const jt_jsonpath *path;
    jt_heap heap;
    uint64_t max_work;
    uint64_t starts;

    jt_value root;
    enum { JT_NODES_FRESH, JT_NODES_AT_NODE, JT_NODES_OVER } phase;
    jt_status outcome;   /* once it is over, or something has failed */
    const char *message; /* for `outcome`, or NULL */
    int64_t work;        /* the steps that are left; it may go below 0 before that is noticed */

    jt_walk_frame *frames;
    size_t depth, frame_capacity;
    size_t walk_count;
    jt_inner_walk walks[JT_JSONPATH_MAX_NESTING]; /* each lies in a filter of its own */

    jt_comparison comparison;

    /* For patterns. The last one from the document stays compiled until the next start. */
    jt_regexp_memory regexp_memory;
    const uint64_t *pattern_slot;
    bool pattern_is_valid;
    jt_regexp pattern;

    size_t register_count;
    jt_register registers[];
};

/* What a filter says of a node. */
typedef enum jt_verdict {
    JT_VERDICT_NO,
    JT_VERDICT_YES,
    JT_VERDICT_LATER, /* it needs an inner walk */
    JT_VERDICT_FAILED /* see `outcome` */
} jt_verdict;

static inline jt_verdict jt_verdict_of(bool truth)
{
    return truth ? JT_VERDICT_YES : JT_VERDICT_NO;
}

/* For a register's value too, which carries no reason when it is missing. */
static inline bool jt_holds_string(jt_value v, jt_str *text)
{
    return v.slot_ && jt_inline_as_string(v, text) == JT_OK;
}

static inline jt_verdict jt_nodes_fail(jt_nodes *n, jt_status status, const char *message)
{
    n->outcome = status;
    n->message = message;
    return JT_VERDICT_FAILED;
}

/* Takes the steps for comparing a long name with those keys that are as long. */
JT_COLD void jt_nodes_spend_on_name(jt_nodes *n, jt_value object, size_t len);

/* The slot of the member with this name, or NULL, at a cost that follows the object's size. */
JT_ALWAYS_INLINE const uint64_t *jt_nodes_member(jt_nodes *n, jt_value object, jt_str name)
{
    n->work -= (int64_t)(1 + jt_tape_count(*object.slot_) / 4);
    if (jt_unlikely(name.len >= 64))
        jt_nodes_spend_on_name(n, object, name.len);
    return jt_find_member(object.doc_, *object.slot_, name, name.len, jt_same_key);
}

/* An index counted from the start. It may lie outside the array. */
static inline int64_t jt_index_from_start(int64_t index, jt_value array)
{
    return index < 0 ? index + (int64_t)jt_inline_size(array) : index;
}

/* The slot that a singular query selects from this one, or NULL. It needs no frames. */
JT_ALWAYS_INLINE const uint64_t *jt_nodes_look_up(jt_nodes *n, const uint64_t *slot,
                                                  const jt_subquery *query)
{
    for (uint32_t i = query->first_segment; i != JT_NO_LINK && slot;) {
        const jt_selector *const selector = &n->path->selectors[i];
        const jt_value v = {n->root.doc_, slot};
        if (jt_likely(selector->kind == JT_SELECT_NAME)) {
            slot = jt_tape_is_object(*slot) ? jt_nodes_member(n, v, selector->name) : NULL;
        } else {
            const size_t index = jt_clamp_size((uint64_t)jt_index_from_start(selector->index, v));
            slot = jt_tape_is_object(*slot) ? NULL : jt_inline_at(v, index).slot_;
            n->work--;
        }
        i = selector->next_segment;
    }
    return slot;
}

/* Runs an expression from this op on, with the slot `current` as @. */
jt_verdict jt_filter_run(jt_nodes *n, uint32_t first_op, const uint64_t *current);

/* Ends the innermost walk, whose frames are gone, and goes on with the expression that began it. */
jt_verdict jt_filter_resume(jt_nodes *n, const uint64_t *current);

#endif
