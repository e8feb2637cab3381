/*
 * The edges of a range that is cut from its neighbours.
 *
 * Such a range starts in the middle of a container that it never sees opened. Lane 1 stands in for
 * that container and holds its children, the loose ones. When it closes, the engine is back in lane
 * 0, and asks here what comes next: another closing bracket, or a comma and more loose children.
 */
#include "base/assert.h"
#include "engine/engine.h"
#include "os/platform.h"

static bool insert_edge(jt_edge **link, jt_builder *b, jt_edge edge)
{
    jt_edge *const record = jt_builder_record(b, sizeof *record);
    if (!record)
        return false;
    *record = edge;
    record->next = *link;
    *link = record;
    return true;
}

/* How many levels the loose children have gone below their own. */
static size_t loose_nesting(const jt_builder *b)
{
    return (size_t)(b->deepest - b->lanes) - 1;
}

static bool add_closing_edge(jt_edge_list *list, jt_builder *b, jt_edge edge)
{
    /* No more can be open. Without this, each of a flood of closing brackets would take an edge. */
    list->lost_edge = list->closed++ == b->max_depth || !insert_edge(list->end, b, edge);
    if (list->lost_edge)
        return false;
    list->end = &(*list->end)->next;
    return true;
}

static bool open_loose_lane(jt_pass *pass)
{
    jt_builder *const b = pass->builder;
    b->deepest = b->lanes; /* from here on, it marks how deep the children go */
    if (!jt_builder_deepen(b))
        return false;
    b->lanes[0].next = b->root;
    b->root[1] = 0; /* where a span takes the container to start */
    b->lanes[1].first = b->lanes[1].next;
    b->lanes[1].kind = jt_comma_is_in_object(pass->text, pass->place.offset, pass->end)
                           ? JT_LANE_OBJECT
                           : JT_LANE_ARRAY;
    pass->place.depth = 1;
    return true;
}

bool jt_pass_cross_edge(jt_pass *pass)
{
    if (JT_IS_CORE) /* which cuts no text into ranges */
        return false;
    jt_assert(pass->place.depth == 0 && pass->place.expect == JT_EXPECT_SEPARATOR);
    jt_edge_list *const list = pass->edges;
    jt_builder *const b = pass->builder;
    if (list->has_loose_children) {
        /* The engine has just closed lane 1 into the root, with a span from offset 0. */
        const size_t end = b->slot_words == 2 ? jt_span_range(b->root[1]).len : 0;
        const jt_edge edge = {NULL, JT_EDGE_CLOSES, b->root[0], loose_nesting(b), end, NULL};
        list->has_loose_children = false;
        if (!add_closing_edge(list, b, edge))
            return false;
    }
    if (pass->place.offset == pass->end)
        return false;
    const uint8_t token = pass->text[pass->place.offset];
    if (token == ',')
        return list->has_loose_children = open_loose_lane(pass);
    if (token != ']' && token != '}')
        return false;
    const uint64_t none = token == ']' ? JT_TAPE_ARRAY : JT_TAPE_OBJECT;
    return add_closing_edge(list, b,
                            (jt_edge){NULL, JT_EDGE_CLOSES, none, 0, ++pass->place.offset, NULL});
}

bool jt_edge_list_finish(const jt_edge_list *list, jt_builder *b, size_t depth)
{
    if (list->lost_edge)
        return false;
    for (; depth > 0; depth--) {
        jt_edge edge = {.kind = JT_EDGE_OPENS, .children = jt_builder_close(b, &b->lanes[depth])};
        uint64_t *const slot = b->lanes[depth - 1].next;
        edge.offset = b->slot_words == 2 ? (size_t)slot[1] : 0;
        if (depth > 1) {
            edge.slot = slot;
            b->lanes[depth - 1].next += b->slot_words;
        } else if (list->has_loose_children) {
            edge.kind = JT_EDGE_ADDS;
            edge.nesting = loose_nesting(b);
        }
        if (edge.children == JT_NO_WORD || !insert_edge(list->end, b, edge))
            return false;
    }
    return true;
}
