/*
 * Joining the segments of a text. No child is copied: a container that spans a cut becomes a rope.
 *
 * The edges of all segments, in the order of the text, are a sequence of brackets. Once those of a
 * segment match, the join reads them with a stack. Between two segments the stack holds the
 * containers that are open at the cut, each with the runs of children that it has so far.
 */
#include "parse/threads.h"

#include "base/assert.h"

typedef struct open_container {
    struct open_container *parent;
    const jt_edge *opened;
    jt_piece *pieces; /* its children so far, newest first */
} open_container;

static uint64_t tag_of(const jt_edge *edge)
{
    return jt_tape_is_object(edge->children) ? JT_TAPE_OBJECT : JT_TAPE_ARRAY;
}

/* Appends each run of a container word to the children of `open`. */
static bool add_children(jt_builder *b, open_container *open, uint64_t children)
{
    const size_t step = jt_child_words(children, b->slot_words);
    for (size_t i = 0; i < jt_tape_count(children); i += open->pieces->run.count) {
        jt_piece *const piece = jt_builder_record(b, sizeof *piece);
        if (!piece)
            return false;
        *piece = (jt_piece){open->pieces, jt_tape_run_from(children, i, step)};
        open->pieces = piece;
    }
    return true;
}

/* Fills the slot that the opening segment left empty. `end` is the offset after the bracket. */
static bool finish(jt_builder *b, const open_container *open, size_t end)
{
    const jt_edge *const opened = open->opened;
    uint64_t *const slot = opened->slot ? opened->slot : b->root;
    slot[0] = jt_builder_join(b, tag_of(opened), open->pieces);
    if (b->slot_words == 2)
        slot[1] = jt_builder_span(b, opened->offset, end - opened->offset);
    return !b->out_of_memory;
}

static bool take_edge(jt_builder *b, open_container **top, const jt_edge *edge)
{
    if (edge->kind == JT_EDGE_OPENS) {
        open_container *const open = jt_builder_record(b, sizeof *open);
        if (!open)
            return false;
        *open = (open_container){*top, edge, NULL};
        *top = open;
        return add_children(b, open, edge->children);
    }
    open_container *const open = *top;
    if (!open || !add_children(b, open, edge->children))
        return false;
    if (edge->kind == JT_EDGE_ADDS)
        return true;
    jt_assert(edge->kind == JT_EDGE_CLOSES);
    *top = open->parent;
    return finish(b, open, edge->offset);
}

const jt_share *jt_join_segments(jt_builder *b, const jt_share *shares, size_t count,
                                 jt_checkpoint *stop)
{
    open_container *top = NULL;
    *stop = (jt_checkpoint){0};
    for (const jt_share *share = shares; share < shares + count; share++) {
        const jt_segment *const segment = &share->segment;
        if (segment->state == JT_SEGMENT_NONE)
            continue;
        stop->offset = share->range.begin;
        if (segment->state != JT_SEGMENT_PARSED ||
            !jt_edges_match(b, stop, segment->edges, !share->range.cut_after))
            return share;
        for (const jt_edge *edge = segment->edges; edge; edge = edge->next)
            if (!take_edge(b, &top, edge))
                return share;
        *stop = (jt_checkpoint){share->range.end, stop->depth, JT_EXPECT_SEPARATOR};
    }
    jt_assert(!top);
    return NULL;
}
