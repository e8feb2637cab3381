/*
 * The edges of all segments, in the order of the text, are a sequence of brackets. The join reads
 * it with a stack. Between two segments the stack holds the containers that are open at the cut,
 * each with the runs of children that it has so far. The engines have checked all within a segment,
 * so only three things are left to check: that every closing edge has an opening one, that their
 * kinds agree, and that the depth is within the limit once it is counted from the root.
 */
#include "parse/join.h"

#include "base/assert.h"

/* A stack whose entries stay as they are when popped, so that an earlier state is one pointer. */
typedef struct open_container {
    struct open_container *parent;
    const jt_edge *opened;
    size_t depth;     /* 1 for the root */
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

/*
 * An opening edge needs no check of its depth: its parent's edge, if that is of an earlier segment,
 * counts it in its nesting, and otherwise the engine has counted from the root.
 */
static bool take_edge(jt_builder *b, open_container **top, const jt_edge *edge)
{
    if (edge->kind == JT_EDGE_OPENS) {
        open_container *const open = jt_builder_record(b, sizeof *open);
        if (!open)
            return false;
        *open = (open_container){*top, edge, *top ? (*top)->depth + 1 : 1, NULL};
        *top = open;
        return add_children(b, open, edge->children);
    }
    open_container *const open = *top;
    if (!open || tag_of(open->opened) != tag_of(edge) ||
        open->depth + edge->nesting > b->max_depth || !add_children(b, open, edge->children))
        return false;
    if (edge->kind == JT_EDGE_ADDS)
        return true;
    jt_assert(edge->kind == JT_EDGE_CLOSES);
    *top = open->parent;
    return finish(b, open, edge->offset);
}

static bool take_segment(jt_builder *b, open_container **top, const jt_segment *segment)
{
    if (segment->state != JT_SEGMENT_PARSED)
        return false;
    for (const jt_edge *edge = segment->edges; edge; edge = edge->next)
        if (!take_edge(b, top, edge))
            return false;
    return true;
}

/* The place at a cut, with `top` open there. Sets the lanes' kinds, which is all the oracle reads.
 */
static jt_checkpoint checkpoint_at(jt_builder *b, const open_container *top, size_t comma)
{
    const jt_checkpoint place = {comma, top ? top->depth : 0, JT_EXPECT_SEPARATOR};
    while ((size_t)(b->deepest - b->lanes) < place.depth)
        if (!jt_builder_deepen(b))
            return place;
    for (; top; top = top->parent)
        b->lanes[top->depth].kind =
            tag_of(top->opened) == JT_TAPE_OBJECT ? JT_LANE_OBJECT : JT_LANE_ARRAY;
    return place;
}

const jt_share *jt_join_segments(jt_builder *b, const jt_share *shares, size_t count,
                                 jt_checkpoint *stop)
{
    open_container *top = NULL;
    for (const jt_share *share = shares; share < shares + count; share++) {
        if (share->segment.state == JT_SEGMENT_NONE)
            continue;
        const jt_text_range *const range = &share->range;
        const open_container *const before = top;
        /* Nothing may be open at the end of the text. */
        if (!take_segment(b, &top, &share->segment) || (top && !range->cut_after)) {
            *stop = range->cut_before ? checkpoint_at(b, before, range->begin)
                                      : (jt_checkpoint){range->begin, 0, JT_EXPECT_VALUE};
            return share;
        }
        *stop = (jt_checkpoint){range->end, 0, JT_EXPECT_SEPARATOR};
    }
    jt_assert(!top);
    return NULL;
}
