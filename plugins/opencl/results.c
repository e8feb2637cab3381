/*
 * The core follows the numbers in an index or an outline without a check of its own, and the device
 * is not trusted. So each is checked for bounds here, on the thread of its queue.
 */
#include "results.h"

/* ---- The index ------------------------------------------------------------------------------- */

static bool rises(const uint16_t *positions, size_t count)
{
    typedef uint16_t eight __attribute__((vector_size(16)));
    eight falls = {0};
    size_t i = 1;
    for (; i + 8 <= count; i += 8) {
        eight earlier, later;
        memcpy(&earlier, positions + i - 1, sizeof earlier);
        memcpy(&later, positions + i, sizeof later);
        falls |= (eight)(later <= earlier);
    }
    bool fell = false;
    for (; i < count; i++)
        fell |= positions[i] <= positions[i - 1];
    for (size_t k = 0; k < 8; k++)
        fell |= falls[k] != 0;
    return !fell;
}

jt_request_result jt_cl_check_index(const jt_index_buffer *index, size_t count)
{
    size_t so_far = 0;
    for (size_t i = 0; i < jt_index_windows(index); i++) {
        const size_t end = index->ends[i];
        if (end & JT_CL_FAULTY_WINDOW)
            return JT_RESULT_DECLINED;
        if (end < so_far || end > count)
            return JT_RESULT_LOST;
        so_far = end;

        const jt_window window = jt_index_window(index, i);
        if (window.count && (!rises(window.positions, window.count) ||
                             window.positions[window.count - 1] >= window.bytes))
            return JT_RESULT_LOST;
    }
    return so_far == count ? JT_RESULT_INDEXED : JT_RESULT_LOST;
}

/* ---- The tape's outline ---------------------------------------------------------------------- */

/*
 * Depths count from the range's start. It closes the containers whose children are at depths 0,
 * -1 and so on, down to the least depth but one; adds to the one at the least; and leaves a bracket
 * open at each depth from there up to the last but one.
 */

_Static_assert(2 * JT_CL_LANES <= JT_OUTLINE_MAX_EDGES, "a lane may be closed and opened again");

typedef struct layout {
    const jt_cl_header *header;
    uint32_t starts[JT_CL_LANES + 1]; /* each lane's first slot */
} layout;

static size_t lane_number(int depth)
{
    return (unsigned)depth % JT_CL_LANES;
}

static const jt_cl_lane *lane_at(const layout *l, int depth)
{
    return &l->header->lanes[lane_number(depth)];
}

static uint32_t lane_start(const layout *l, int depth)
{
    return l->starts[lane_number(depth)];
}

static uint32_t lane_end(const layout *l, int depth)
{
    return l->starts[lane_number(depth) + 1];
}

static bool lay_out(layout *l, size_t room)
{
    const jt_cl_header *const h = l->header;
    uint64_t slots = 0;
    for (size_t i = 0; i < JT_CL_LANES; i++) {
        slots += h->lanes[i].slots;
        l->starts[i + 1] = (uint32_t)slots;
    }
    const uint64_t words = slots + h->record_words;
    const bool far_fit = jt_min(h->first_far, h->last_far) >= slots &&
                         jt_max(h->first_far, h->last_far) + sizeof(jt_far_string) / 8 <= words;
    return slots == h->slots && words <= room && (!h->last_far || far_fit) &&
           h->hard_scalars <= slots && h->last_hard <= slots && h->least_depth <= 0 &&
           h->most_depth >= 0 && (int64_t)h->most_depth - h->least_depth < JT_CL_LANES &&
           h->last_depth >= h->least_depth && h->last_depth <= h->most_depth;
}

/*
 * Each edge counts the range's greatest depth as its own. That is too much for some, but the join
 * asks only whether any goes too deep, and for all it comes to the same depth from the root.
 */
static jt_outline_edge loose_edge(const layout *l, jt_edge_kind kind, int depth, bool is_object,
                                  uint32_t end)
{
    const uint32_t nesting = (uint32_t)(l->header->most_depth - depth);
    return (jt_outline_edge){kind, is_object, lane_start(l, depth), end, nesting, JT_NO_SLOT};
}

/* False if loose children are not of the kind that their closing bracket takes. */
static bool list_edges(const layout *l, bool cut_before, jt_tape_outline *outline)
{
    const jt_cl_header *const h = l->header;
    jt_outline_edge *edge = outline->edges;
    int depth = 0;
    for (; depth > h->least_depth; depth--) {
        const uint32_t closing = lane_at(l, depth - 1)->closing, loose = lane_at(l, depth)->loose;
        if (loose == (closing & 1 ? JT_CL_LOOSE_ELEMENTS : JT_CL_LOOSE_MEMBERS))
            return false;
        *edge++ = loose_edge(l, JT_EDGE_CLOSES, depth, closing & 1, closing >> 1);
    }
    if (cut_before && lane_at(l, depth)->slots) {
        const bool is_object = lane_at(l, depth)->loose == JT_CL_LOOSE_MEMBERS;
        *edge++ = loose_edge(l, JT_EDGE_ADDS, depth, is_object, lane_end(l, depth));
    }
    for (; depth < h->last_depth; depth++) {
        const uint32_t opening = lane_at(l, depth)->opening;
        const bool is_root = !cut_before && depth == 0;
        *edge++ = (jt_outline_edge){.kind = JT_EDGE_OPENS,
                                    .is_object = opening & 1,
                                    .first = opening >> 1,
                                    .end = lane_end(l, depth + 1),
                                    .slot = is_root ? JT_NO_SLOT : lane_end(l, depth) - 1};
    }
    outline->edge_count = (uint32_t)(edge - outline->edges);
    return true;
}

static bool edges_are_in_bounds(const jt_tape_outline *outline)
{
    for (const jt_outline_edge *e = outline->edges; e < outline->edges + outline->edge_count; e++) {
        if (e->first > e->end || e->end > outline->slots ||
            (e->is_object && (e->end - e->first) % 2) ||
            (e->slot != JT_NO_SLOT && e->slot >= outline->slots))
            return false;
    }
    return true;
}

jt_request_result jt_cl_outline(jt_request *request, const jt_cl_header *header, size_t room)
{
    if (header->bad_tokens || header->bad_words || header->bad_escapes)
        return JT_RESULT_DECLINED;
    layout l = {.header = header};
    if (!lay_out(&l, room))
        return JT_RESULT_LOST;

    /* A text's first range has the one root, which is still open exactly if a cut follows. */
    const bool starts_well = header->least_depth == 0 && header->lanes[0].slots == 1 &&
                             (header->last_depth > 0) == request->cut_after;
    jt_tape_outline *const outline = &request->outline;
    if (header->slots == 0 || !(request->cut_before || starts_well) ||
        !list_edges(&l, request->cut_before, outline))
        return JT_RESULT_DECLINED;
    outline->slots = header->slots;
    outline->words = header->slots + header->record_words;
    outline->depth = (uint32_t)header->most_depth;
    outline->hard_scalars = header->hard_scalars;
    outline->last_hard = header->last_hard;
    outline->first_far = header->first_far;
    outline->last_far = header->last_far;
    return edges_are_in_bounds(outline) ? JT_RESULT_OUTLINED : JT_RESULT_LOST;
}
