/*
 * The engines' work on one range: what they share while they turn it into a segment. Nothing
 * outside src/engine looks into it.
 */
#ifndef JT_ENGINE_PASS_H
#define JT_ENGINE_PASS_H

#include "base/str.h"
#include "engine/window.h"
#include "tape/builder.h"

typedef struct jt_edge_list jt_edge_list;

typedef struct jt_pass {
    jt_builder *builder;
    const uint8_t *text;
    size_t end;
    uint32_t flags;
    bool unclosed_string; /* the pass failed because the range ends in a string */
    const jt_index_buffer *index;
    jt_edge_list *edges; /* only if the range starts at a cut */

    /* The two-pass engine stops at the end of a value soon after this offset, and sets `paused`. */
    size_t pause;
    bool paused;
    uint8_t sparse_from; /* the bytes a token from which JT_HALT_SPARSE is reported; or 0 */

    uint8_t *copy; /* the producer's */
    size_t copied; /* the offset up to which it is made */

    /*
     * Where an engine begins, and then where it stopped. All before it is on the tape, the lanes up
     * to its depth hold the open containers, and each lane's `next` is up to date. A pass succeeds
     * only at the end of the root. If it does not, `place` is at or before what it could not take.
     */
    jt_checkpoint place;
} jt_pass;

/*
 * Brings the copy up to the pass's place. An engine calls this after each window, while that text
 * is still in the cache. The copy may be the text itself, so no engine reads quotes before `place`.
 */
static inline void jt_pass_copy(jt_pass *pass)
{
    if (jt_likely(!pass->copy) || pass->place.offset <= pass->copied)
        return;
    const size_t from = pass->copied;
    pass->copied = pass->place.offset;
    jt_copy_ending_strings(pass->copy + from, pass->text + from, pass->copied - from);
}

/*
 * For a pass with `edges`, whose place is in lane 0 on the token after a value. Takes a bracket
 * that closes a container from before the range, or opens a lane for the children that follow a
 * comma. False if the token is neither, or the range ends there.
 */
bool jt_pass_cross_edge(jt_pass *pass);

#endif
