/* Matching the edges of neighbouring segments. No child is copied: their containers are ropes. */
#ifndef JT_PARSE_JOIN_H
#define JT_PARSE_JOIN_H

#include "engine/segment.h"

/*
 * Finishes the tape in whole->builder. If that fails, `*failed` is the first segment that does not
 * fit, and whole->place is its start, with the brackets open there in the builder's lanes.
 */
bool jt_join_segments(jt_pass *whole, const jt_segment *segments, size_t count,
                      const jt_segment **failed);

#endif
