/* Stage 2's steps at brackets: moving between the lanes of tape/builder.h. */
#ifndef JT_STAGE2_CONTAINERS_H
#define JT_STAGE2_CONTAINERS_H

#include "stage2/cursor.h"

/* Before an element, or a member's key. */
JT_ALWAYS_INLINE bool make_room(cursor *c, const reader *r)
{
    if (jt_likely(c->out < c->lane->limit))
        return true;
    c->lane->next = c->out;
    const bool extended = jt_builder_extend(r->pass->builder, c->lane);
    c->out = c->lane->next;
    return extended;
}

/* At an opening bracket. */
JT_ALWAYS_INLINE bool may_descend(cursor *c, reader *r, jt_builder *b)
{
    if (jt_unlikely(c->lane == b->deepest)) {
        if ((size_t)(c->lane - b->lanes) == b->max_depth || !jt_builder_deepen(b))
            return false;
        c->lane = b->deepest - 1;
    }
    return stay_in_window(c, r);
}

JT_ALWAYS_INLINE void descend(cursor *c, jt_lane_kind kind, size_t bracket, bool spans)
{
    if (spans)
        c->out[1] = bracket; /* until the span is known */
    c->lane->next = c->out;
    c->lane++;
    c->out = c->lane->first = c->lane->next;
    c->lane->kind = kind;
}

/* At a closing bracket. */
JT_ALWAYS_INLINE bool ascend(cursor *c, reader *r, uint64_t tag, bool spans)
{
    if (!stay_in_window(c, r))
        return false;
    jt_lane *const lane = c->lane;
    lane->next = c->out;
    /* A rope has no `first`, which makes this count far too large. */
    const size_t count = ((uintptr_t)c->out - (uintptr_t)lane->first) /
                         (sizeof(uint64_t) * jt_child_words(tag, 1 + (size_t)spans));
    uint64_t word = jt_container_word(tag, lane->first, count);
    if (jt_unlikely(count >= JT_TAPE_RUN)) {
        word = jt_builder_close(r->pass->builder, lane);
        if (word == JT_NO_WORD)
            return false;
    }
    c->lane--;
    c->out = c->lane->next;
    return put(c, r, word, spans ? c->out[1] : 0, c->at + 1, spans);
}

#endif
