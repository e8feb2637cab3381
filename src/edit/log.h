/*
 * The steps of a change, which take effect together or not at all. Each is done at once and logged,
 * and nothing is freed until the end: so undoing them needs no memory, and cannot fail. What a step
 * builds for its own use is logged too, so that an undo gives back all the memory.
 */
#ifndef JT_EDIT_LOG_H
#define JT_EDIT_LOG_H

#include "edit/list.h"

typedef struct jt_change {
    jt_doc *doc;
    jt_stack log;
    jt_stack key;    /* the bytes of a pointer's token, unescaped */
    bool begun;      /* the store is open, and `before` is set */
    bool visible;    /* a reader could tell that some step was taken */
    bool holes_due;  /* some list that it changed should lose its holes */
    bool met_repeat; /* the last pointer that was resolved leads through a repeated key */
    jt_store_mark before;
} jt_change;

typedef enum jt_step_kind {
    JT_STEP_REPLACED,
    JT_STEP_INSERTED,
    JT_STEP_REMOVED,
    JT_STEP_DROPPED, /* removed, but left intact until the next parse */
    JT_STEP_SWAPPED, /* the last that a reader can see */
    JT_STEP_SHELTERED,
    JT_STEP_CONVERTED, /* a parsed container became a list */
    JT_STEP_GREW,      /* a list moved to a larger room */
    JT_STEP_HOLED,     /* a list got holes */
    JT_STEP_PACKED,    /* a list with holes moved to a room without */
    JT_STEP_HASHED     /* a list got a table of keys */
} jt_step_kind;

typedef struct jt_step {
    jt_step_kind kind;
    union {
        uint64_t *slot;       /* a child, for INSERTED, REMOVED and DROPPED */
        uint64_t **room;      /* GREW: the old one */
        jt_tape_holes *holes; /* PACKED: the old ones */
    };
    union {
        jt_content old;  /* REPLACED, CONVERTED */
        uint64_t *other; /* SWAPPED */
        struct {
            uint64_t container; /* a list's word, which never changes */
            union {
                size_t position; /* of the child, or of the hole that an insertion filled */
                size_t capacity; /* GREW: of the old room */
            };
        };
    };
} jt_step;

/* Checks that `target` is a value of `doc`. Whatever it returns, jt_change_end must follow. */
jt_status jt_change_begin(jt_change *change, jt_doc *doc, jt_value target);

/* Keeps the steps if `status` is JT_OK, or else undoes them and notes it. Returns `status`. */
jt_status jt_change_end(jt_change *change, jt_status status);

/* The log has room. */
static inline void jt_change_record(jt_change *change, jt_step step)
{
    change->visible |= step.kind <= JT_STEP_SWAPPED;
    *(jt_step *)jt_stack_push(&change->log) = step;
}

#endif
