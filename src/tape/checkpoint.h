/* Where a parse stands: what one kernel tells another, so that it can go on from there. */
#ifndef JT_TAPE_CHECKPOINT_H
#define JT_TAPE_CHECKPOINT_H

#include "tape/builder.h"

typedef enum jt_expect {
    JT_EXPECT_VALUE,
    JT_EXPECT_KEY,
    JT_EXPECT_COLON,
    JT_EXPECT_SEPARATOR /* a comma or a closing bracket; after the root, the end */
} jt_expect;

/* A place between tokens, before which all is well. The builder's lanes hold the open brackets. */
typedef struct jt_checkpoint {
    size_t offset;
    size_t depth;
    jt_expect expect;
} jt_checkpoint;

/* Notes one more open bracket, within max_depth, and writes no tape. False if out of memory. */
static inline bool jt_checkpoint_enter(jt_checkpoint *place, jt_builder *b, jt_lane_kind kind)
{
    if (b->lanes + place->depth == b->deepest && !jt_builder_deepen(b))
        return false;
    b->lanes[++place->depth].kind = kind;
    return true;
}

#endif
