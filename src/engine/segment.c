/* Making a segment of a range that is cut, and matching it with the text before. */
#include "engine/engine.h"

void jt_produce_between_cuts(const jt_kernel *kernel, jt_pass *pass, bool cut_before,
                             jt_segment *segment)
{
    jt_builder *const b = pass->builder;
    jt_edge_list list = {.end = &segment->edges};
    if (cut_before) {
        pass->place.expect = JT_EXPECT_SEPARATOR;
        pass->edges = &list;
    }
    /* An engine takes the end of the range for a text cut short, so only its place tells. */
    jt_dispatch(kernel, pass);
    pass->edges = NULL;

    const bool parsed = pass->place.offset == pass->end &&
                        pass->place.expect == JT_EXPECT_SEPARATOR && !b->out_of_memory &&
                        jt_edge_list_finish(&list, b, pass->place.depth);
    b->root[0] = JT_TAPE_NULL; /* it is no part of the tape, but a sweep will see it */
    segment->state = parsed                  ? JT_SEGMENT_PARSED
                     : pass->unclosed_string ? JT_SEGMENT_ENDS_IN_STRING
                                             : JT_SEGMENT_REFUSED;
}

static jt_lane_kind lane_kind_of(const jt_edge *edge)
{
    return jt_tape_is_object(edge->children) ? JT_LANE_OBJECT : JT_LANE_ARRAY;
}

/*
 * The engines have checked all within a segment, so only three things are left to check: that every
 * closing edge has an open bracket, that their kinds agree, and that the depth is within the limit
 * once it is counted from the root. The opening edges come last, and need no check: their parent's
 * edge counts them in its nesting, or else the engine has counted from the root.
 */
bool jt_edges_match(jt_builder *b, jt_checkpoint *place, const jt_edge *edges, bool is_last)
{
    jt_checkpoint after = *place;
    const jt_edge *edge = edges;
    for (; edge && edge->kind != JT_EDGE_OPENS; edge = edge->next) {
        if ((jt_lane_kind)b->lanes[after.depth].kind != lane_kind_of(edge) ||
            after.depth + edge->nesting > b->max_depth)
            return false;
        after.depth -= edge->kind == JT_EDGE_CLOSES;
    }
    if (is_last && (edge || after.depth > 0))
        return false;
    for (; edge; edge = edge->next)
        if (edge->kind != JT_EDGE_OPENS || !jt_checkpoint_enter(&after, b, lane_kind_of(edge)))
            return false;
    *place = after;
    return true;
}
