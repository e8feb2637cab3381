#include "parse/join.h"

/* A stack whose entries stay as they are when popped, so that an earlier state is one pointer. */
typedef struct open_container {
    struct open_container *parent;
    const jt_edge *opened;
    size_t depth;
    jt_piece *pieces;
} open_container;

static uint64_t tag_of(const jt_edge *edge)
{
    return jt_tape_is_object(edge->children) ? JT_TAPE_OBJECT : JT_TAPE_ARRAY;
}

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

static void set_checkpoint(jt_pass *whole, const open_container *top, size_t comma)
{
    jt_builder *const b = whole->builder;
    whole->place = (jt_checkpoint){comma, top ? top->depth : 0, JT_EXPECT_SEPARATOR};
    while ((size_t)(b->deepest - b->lanes) < whole->place.depth)
        if (!jt_builder_deepen(b))
            return;
    for (; top; top = top->parent)
        b->lanes[top->depth].kind =
            tag_of(top->opened) == JT_TAPE_OBJECT ? JT_LANE_OBJECT : JT_LANE_ARRAY;
}

bool jt_join_segments(jt_pass *whole, const jt_segment *segments, size_t count,
                      const jt_segment **failed)
{
    open_container *top = NULL;
    for (const jt_segment *segment = segments; segment < segments + count; segment++) {
        if (segment->state == JT_SEGMENT_SKIPPED)
            continue;
        const open_container *const before = top;
        if (take_segment(whole->builder, &top, segment) && !(segment->end == whole->end && top))
            continue;
        if (segment != segments)
            set_checkpoint(whole, before, segment->begin);
        *failed = segment;
        return false;
    }
    whole->place = (jt_checkpoint){whole->end, 0, JT_EXPECT_SEPARATOR};
    return true;
}
