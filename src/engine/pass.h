/*
 * The engines' work on one range: what they share while they turn it into a segment. Nothing
 * outside src/engine looks into it.
 */
#ifndef JT_ENGINE_PASS_H
#define JT_ENGINE_PASS_H

#include "engine/lookahead.h"
#include "tape/checkpoint.h"

typedef struct jt_edge_list jt_edge_list;

typedef struct jt_pass {
    jt_builder *builder;
    const uint8_t *text;
    size_t end;
    uint32_t flags;
    bool unclosed_string; /* the pass failed because the range ends in a string */
    jt_index_source *source;
    jt_lookahead *lookahead;
    jt_edge_list *edges; /* only if the range starts at a cut */

    /*
     * Where an engine begins, and then where it stopped. All before it is on the tape, the lanes up
     * to its depth hold the open containers, and each lane's `next` is up to date. A pass succeeds
     * only at the end of the root. If it does not, `place` is at or before what it could not take.
     */
    jt_checkpoint place;
} jt_pass;

/*
 * For a pass with `edges`, whose place is in lane 0 on the token after a value. Takes a bracket
 * that closes a container from before the range, or opens a lane for the children that follow a
 * comma. False if the token is neither, or the range ends there.
 */
bool jt_pass_cross_edge(jt_pass *pass);

#endif
