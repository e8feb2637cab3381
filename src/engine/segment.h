/*
 * One thread's share of a text: from a comma up to a later one. What closes within it goes on the
 * tape. What does not is handed back as edges, for the join:
 *
 *     ,1,2],"b":3},[4,{"c":5        closes an array   with 1 2
 *                                   closes an object  with "b" 3
 *                                   adds to an array  [...
 *                                   opens an array    with 4 {...
 *                                   opens an object   with "c" 5
 */
#ifndef JT_ENGINE_SEGMENT_H
#define JT_ENGINE_SEGMENT_H

#include "engine/kernel.h"
#include "engine/stage2/pass.h"

typedef enum jt_edge_kind { JT_EDGE_CLOSES, JT_EDGE_ADDS, JT_EDGE_OPENS } jt_edge_kind;

typedef struct jt_edge {
    struct jt_edge *next;
    jt_edge_kind kind;
    uint64_t children; /* a container word, of the kind that the edge needs */
    size_t nesting;    /* closes, adds: how many levels deeper than that container they go */
    size_t offset;     /* closes: after the bracket. opens: of the bracket, if spans are kept */
    uint64_t *slot;    /* opens: where the container's word belongs; NULL for the root */
} jt_edge;

typedef enum jt_segment_state {
    JT_SEGMENT_SKIPPED, /* part of an earlier one for want of a comma, or after a failed one */
    JT_SEGMENT_PARSED,
    JT_SEGMENT_REFUSED,
    JT_SEGMENT_ENDS_IN_STRING
} jt_segment_state;

typedef struct jt_segment {
    size_t begin, end;
    jt_segment_state state;
    jt_edge *edges; /* in the order of the text */
} jt_segment;

/* Parses from `begin`, which is a comma or the start of `whole`, to `end`. Fills in the rest. */
void jt_segment_parse(jt_segment *segment, const jt_pass *whole, const jt_kernel *kernel,
                      jt_builder *b);

#endif
