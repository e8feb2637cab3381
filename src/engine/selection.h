/*
 * A compiled selection: a tree with a node for each place that its paths reach. Where paths overlap
 * they are merged, so a value has one node at most, and none if it is not wanted:
 *
 *     $.a.b  $.*.c        root  "a" -> { "b" -> all, "c" -> all }
 *                               any -> { "c" -> all }
 */
#ifndef JT_ENGINE_SELECTION_H
#define JT_ENGINE_SELECTION_H

#include <string.h>

#include "jtape/tape.h"
#include "tape/arena.h"

typedef enum jt_pick_kind {
    JT_PICK_PART, /* a scalar, or a container with the children that have nodes */
    JT_PICK_ALL,  /* the whole value. Its `any` is itself */
    JT_PICK_NULL  /* a null in its place, because a later element is wanted */
} jt_pick_kind;

/* A name, or an index, which is then `key.len` with a NULL `key.ptr`. */
typedef struct jt_branch {
    jt_str key;
    const struct jt_pick *pick;
} jt_branch;

typedef struct jt_pick {
    jt_pick_kind kind;
    bool is_flat;          /* it has only names, and each keeps its whole value */
    uint64_t name_lengths; /* jt_length_bit of each name */
    size_t name_count, index_count;
    const jt_branch *names, *indices; /* each in the order of jt_branch_order */
    const struct jt_pick *any;        /* for all other children, or NULL */
    size_t length;                    /* the last index plus one, or 0 */
    const struct jt_pick *filler;     /* for the other elements before that */
} jt_pick;

static inline uint64_t jt_length_bit(size_t len)
{
    return (uint64_t)1 << len % 64;
}

/* For two names, or two indices. */
static inline int jt_branch_order(jt_str a, jt_str b)
{
    if (a.len != b.len)
        return a.len < b.len ? -1 : 1;
    if (!a.ptr || !a.len)
        return 0;
    return a.ptr[0] != b.ptr[0] ? (uint8_t)a.ptr[0] - (uint8_t)b.ptr[0]
                                : memcmp(a.ptr, b.ptr, a.len);
}

static inline const jt_branch *jt_find_branch(const jt_branch *first, size_t count, jt_str key)
{
    while (count > 0) {
        const size_t half = count / 2;
        const int order = jt_branch_order(key, first[half].key);
        if (order == 0)
            return &first[half];
        first += order > 0 ? half + 1 : 0;
        count = order > 0 ? count - half - 1 : half;
    }
    return NULL;
}

static inline const jt_branch *jt_pick_name(const jt_pick *pick, jt_str name)
{
    return pick->name_lengths & jt_length_bit(name.len)
               ? jt_find_branch(pick->names, pick->name_count, name)
               : NULL;
}

/* The node of an array's next element. `*index` counts them only as far as that matters. */
static inline const jt_pick *jt_pick_next_element(const jt_pick *pick, size_t *index)
{
    if (*index >= pick->length)
        return pick->any;
    const jt_branch *const branch =
        jt_find_branch(pick->indices, pick->index_count, (jt_str){NULL, (*index)++});
    return branch ? branch->pick : pick->filler;
}

struct jt_line_batch;
struct jt_producer;
struct jt_segment;
struct jt_source;
struct jt_text_range;

struct jt_selection {
    const jt_pick *root;

    /*
     * These stand in for jt_produce, jt_doc_parse_text and the parse of a source, and call them in
     * turn. A program that makes no selection links none of this.
     */
    bool (*produce)(const struct jt_producer *producer, const struct jt_text_range *range,
                    struct jt_segment *segment);
    jt_status (*parse_text)(jt_doc *doc, bool terminate, jt_error *err);
    jt_status (*parse_source)(jt_doc *doc, struct jt_source *source, bool terminate, jt_error *err);

    /* Takes what it can of a stream's lines: see lines.h. */
    void (*produce_lines)(const struct jt_producer *producer, struct jt_line_batch *batch);

    jt_pool pool; /* has the nodes */
};

#endif
