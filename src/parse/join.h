/* Matching the edges of neighbouring segments. No child is copied: their containers are ropes. */
#ifndef JT_PARSE_JOIN_H
#define JT_PARSE_JOIN_H

#include "engine/engine.h"

/* A range of a text that was cut, and what became of it. */
typedef struct jt_share {
    jt_text_range range;
    jt_segment segment;
    bool by_device;
} jt_share;

/*
 * Finishes the tape in `b` from the shares of a whole text, passing over those without a segment.
 * Returns NULL, or the first share that was refused or does not fit. Unless the memory ran out,
 * `stop` is then that share's start, and the lanes of `b` hold the brackets that are open there.
 */
const jt_share *jt_join_segments(jt_builder *b, const jt_share *shares, size_t count,
                                 jt_checkpoint *stop);

#endif
