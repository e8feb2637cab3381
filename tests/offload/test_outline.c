/* What the plugin makes of a header, and which it does not believe. */
#include "plugins/opencl/results.h"
#include "setup.h"

enum { ROOM = 12, ABOVE = JT_CL_LANES - 1 };

/* Of `,1,2],"b":{"c":5`, with a far string's record. The slots are 1 2 "c" 5 "b" {}. */
static const jt_cl_header good = {
    .least_depth = -1,
    .slots = 6,
    .record_words = 3,
    .first_far = 6,
    .last_far = 6,
    .lanes = {[0] = {.slots = 4, .loose = JT_CL_LOOSE_ELEMENTS},
              [ABOVE] = {2, JT_CL_LOOSE_MEMBERS, .closing = 2 << 1, .opening = 2 << 1 | 1}}};

static jt_request request = {.cut_before = true, .cut_after = true};

static bool is_edge(size_t i, jt_edge_kind kind, bool is_object, uint32_t first, uint32_t end)
{
    const jt_outline_edge *const e = &request.outline.edges[i];
    return e->kind == kind && e->is_object == is_object && e->first == first && e->end == end;
}

Test(outline, has_the_edges_in_the_order_of_the_text)
{
    cr_assert_eq(jt_cl_outline(&request, &good, ROOM), JT_RESULT_OUTLINED);
    cr_assert(request.outline.edge_count == 3 && request.outline.words == 9);
    cr_assert(is_edge(0, JT_EDGE_CLOSES, false, 0, 2) && is_edge(1, JT_EDGE_ADDS, true, 4, 6));
    cr_assert(is_edge(2, JT_EDGE_OPENS, true, 2, 4) && request.outline.edges[2].slot == 5);
}

Test(outline, no_header_leads_outside_the_tape)
{
    static const uint32_t wild[] = {0, 1, 5, 7, 13, 64, INT32_MAX, 1u << 31, UINT32_MAX};
    size_t lost = 0;
    for (size_t field = 0; field < sizeof good / sizeof *wild; field++) {
        for (size_t i = 0; i < JT_COUNT_OF(wild); i++) {
            jt_cl_header header = good;
            memcpy((char *)&header + field * sizeof *wild, &wild[i], sizeof *wild);
            const jt_request_result result = jt_cl_outline(&request, &header, ROOM);
            lost += result == JT_RESULT_LOST;
            const jt_tape_outline *const o = &request.outline;
            if (result != JT_RESULT_OUTLINED)
                continue;
            bool sound = o->slots <= o->words && o->words <= ROOM && o->last_hard <= o->slots &&
                         (!o->last_far || jt_max(o->first_far, o->last_far) + 3 <= o->words);
            for (const jt_outline_edge *e = o->edges; e < o->edges + o->edge_count; e++)
                sound &= e->first <= e->end && e->end <= o->slots &&
                         (e->slot == JT_NO_SLOT || e->slot < o->slots);
            if (!sound)
                cr_assert_fail("field %zu as %u", field, wild[i]);
        }
    }
    cr_assert_gt(lost, 500);
}
