/*
 * Stage 1 run ahead, over a group of neighbouring records.
 *
 * Alone, a short record pays to start stage 1, and to copy and pad its tail. Here the group is one
 * window, indexed where it lies, and each record reads on in the positions that the last one left.
 */
#ifndef JT_ENGINE_LOOKAHEAD_H
#define JT_ENGINE_LOOKAHEAD_H

#include "engine/window.h"

#ifdef JT_TINY
enum { JT_LOOKAHEAD_BYTES = 256 };
#else
enum { JT_LOOKAHEAD_BYTES = 16384 };
#endif

typedef struct jt_lookahead {
    const uint8_t *text;
    size_t bytes;
    const uint16_t *next, *last; /* the positions not yet taken; NULL until they are needed */
    uint16_t positions[JT_LOOKAHEAD_BYTES + JT_POSITIONS_SLACK];
} jt_lookahead;

/*
 * Begins a group with a record of `len` bytes, after which `room_after` more may be read. Returns
 * the group's length, or 0 if the record does not fit one. Records that end before the group does
 * may then be produced, in their order, until one is refused.
 */
static inline size_t jt_lookahead_start(jt_lookahead *ahead, const uint8_t *text, size_t len,
                                        size_t room_after)
{
    if (room_after <= JT_READ_AHEAD)
        return 0;
    const size_t most = jt_min(len + room_after - JT_READ_AHEAD, JT_LOOKAHEAD_BYTES) &
                        ~(size_t)(JT_BLOCK_BYTES - 1);
    if (most <= len)
        return 0;
    /*
     * The record that crosses a group's end is indexed twice. So a long one gets a group to itself,
     * with a few positions to spare for stage 2's sprint.
     */
    const size_t alone = jt_round_up(len + JT_BLOCK_BYTES, JT_BLOCK_BYTES);
    ahead->text = text;
    ahead->bytes = len < JT_LOOKAHEAD_BYTES / 5 ? most : jt_min(most, alone);
    ahead->next = NULL;
    return ahead->bytes;
}

#endif
