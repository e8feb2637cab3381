/*
 * What an engine makes of a range of text. The containers that open and close within the range are
 * finished, and on the tape. Those that do not are handed back as edges, for the join:
 *
 *     ,1,2],"b":3},[4,{"c":5        closes an array   with 1 2
 *                                   closes an object  with "b" 3
 *                                   adds to an array  [...
 *                                   opens an array    with 4 {...
 *                                   opens an object   with "c" 5
 */
#ifndef JT_ENGINE_SEGMENT_H
#define JT_ENGINE_SEGMENT_H

#include "tape/builder.h"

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
    JT_SEGMENT_NONE, /* no range has been produced into it */
    JT_SEGMENT_PARSED,
    JT_SEGMENT_REFUSED,       /* the text has a fault, or the memory or the device failed */
    JT_SEGMENT_ENDS_IN_STRING /* the same, unless the cut after it was made in a string */
} jt_segment_state;

typedef struct jt_segment {
    jt_segment_state state;
    jt_edge *edges; /* in the order of the text */

    /* Of a whole text: the end of what was parsed, or a place at or before the first fault. */
    jt_checkpoint stop;
} jt_segment;

/* The edges of a range that is being parsed. */
struct jt_edge_list {
    jt_edge **end; /* the link after the last closing edge */
    size_t closed;
    bool has_loose_children;
    bool lost_edge; /* fails the segment, even if its pass reached the end */
};

/* Adds the `depth` containers that are open at the range's end. False if an edge was lost. */
bool jt_edge_list_finish(const struct jt_edge_list *list, jt_builder *b, size_t depth);

/*
 * Whether a segment with these edges may follow `place`, whose brackets the lanes of `b` hold. If
 * so, they become those that are open after it. Nothing may stay open after the one that `is_last`.
 */
bool jt_edges_match(jt_builder *b, jt_checkpoint *place, const jt_edge *edges, bool is_last);

/* ---- cuts.c: where a text can be cut, at a comma outside all strings. Ranges are [from, to) -- */

/* From the next few bytes. Wrong for valid JSON only in a string that has nothing but numbers. */
bool jt_guess_in_string(const uint8_t *text, size_t from, size_t to);

/* Whether an odd number of unescaped quotes stand in the range. */
bool jt_quotes_are_odd(const uint8_t *text, size_t from, size_t to);

/* The first comma outside strings, or `to`. */
size_t jt_find_cut(const uint8_t *text, size_t from, size_t to, bool in_string);

/* Whether the comma at `comma` parts the members of an object, to judge by what follows it. */
bool jt_comma_is_in_object(const uint8_t *text, size_t comma, size_t to);

#endif
