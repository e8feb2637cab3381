/*
 * The fast loop's steps. Each takes a token that lies within the window. One that returns false has
 * not moved, and leaves the token to step.h. None checks for a position or for room in the lane:
 * fast_loop.h says who has.
 */
#ifndef JT_ENGINE_TWO_PASS_CURSOR_H
#define JT_ENGINE_TWO_PASS_CURSOR_H

#include "engine/tokens/numbers.h"
#include "engine/tokens/unescape.h"
#include "engine/two_pass/reader.h"

/* What stays in registers. */
typedef struct cursor {
    const uint8_t *at;
    const uint8_t *window;
    const uint16_t *next;
    uint64_t *out; /* stands for lane->next */
    jt_lane *lane;
} cursor;

JT_ALWAYS_INLINE size_t offset_of(const cursor *c, const reader *r, const uint8_t *p)
{
    return r->base + (size_t)(p - c->window);
}

/*
 * A member takes at most seven positions: two each for its key and value, and three after
 * whitespace. One check before each member or element then serves all the steps in it.
 */
JT_ALWAYS_INLINE bool has_positions(const cursor *c, const reader *r)
{
    return jt_likely(c->next < r->nearly_last);
}

JT_ALWAYS_INLINE bool may_add_child(const cursor *c, const reader *r)
{
    return has_positions(c, r) && jt_likely(c->out < c->lane->limit);
}

/* From whitespace to the byte after it. Stage 1 refuses any other byte up to 0x20. */
JT_ALWAYS_INLINE void reach_token(cursor *c)
{
    if (*c->at <= ' ')
        c->at = c->window + *c->next++;
}

/* Writes the slot of a key or value that runs from `at` to `end`, and moves past it. */
JT_ALWAYS_INLINE void put(cursor *c, const reader *r, uint64_t word, const uint8_t *end, bool spans)
{
    jt_assert(c->next <= r->last);
    c->out[0] = word;
    if (spans)
        c->out[1] = jt_span_word(offset_of(c, r, c->at), (size_t)(end - c->at));
    c->out += 1 + spans;
    c->at = end;
}

/* The next position is a string's closing quote, unless it is its first backslash. */
JT_ALWAYS_INLINE bool take_string(cursor *c, const reader *r, bool spans)
{
    const uint8_t *quote = c->window + *c->next;
    const size_t len = (size_t)(quote - c->at) - 1;
    uint64_t word = jt_string_word((uintptr_t)c->at, len) + r->string_bias;
    if (jt_unlikely(*quote != '"' || len >= JT_STRING_LENGTH_LIMIT)) {
        quote = c->window + c->next[1];
        if (c->window[*c->next] != '\\')
            return false;
        word = escaped_string_word(r->pass, offset_of(c, r, c->at), offset_of(c, r, quote));
        if (word == JT_NO_WORD)
            return false;
        quote = c->window + *++c->next;
    }
    c->next++;
    put(c, r, word, quote + 1, spans);
    return true;
}

/* The next position is the byte after it. */
JT_ALWAYS_INLINE bool take_number(cursor *c, const reader *r, bool spans)
{
    uint64_t word = JT_NO_WORD;
    if (jt_unlikely(
            !common_number_word(r->pass, c->at, (size_t)(c->window + *c->next - c->at), &word))) {
        jt_forget(c->next);
        word = rarer_number_word(r->pass, c->at, (size_t)(c->window + *c->next - c->at));
        if (word == JT_NO_WORD)
            return false;
    }
    jt_forget(c->next);
    put(c, r, word, c->window + *c->next++, spans);
    return true;
}

/* Likewise. Two bits of the first letter choose among the three, without a branch. */
JT_ALWAYS_INLINE bool take_literal(cursor *c, const reader *r, bool spans)
{
    static const struct {
        char text[4][8]; /* at the far end, where the shift below brings the token */
        uint64_t word[4];
    } literals = {
        {{[3] = 'f', 'a', 'l', 's', 'e'}, {[4] = 'n', 'u', 'l', 'l'}, {[4] = 't', 'r', 'u', 'e'}},
        {JT_TAPE_FALSE, JT_TAPE_NULL, JT_TAPE_TRUE}};
    const uint8_t *const end = c->window + *c->next;
    const size_t len = (size_t)(end - c->at), which = *c->at >> 3 & 3;
    if (jt_unlikely(len > 5 ||
                    jt_load64(c->at) << ((0 - 8 * len) & 63) != jt_load64(literals.text[which])))
        return false;
    c->next++;
    put(c, r, literals.word[which], end, spans);
    return true;
}

/*
 * Whether a closing bracket after whitespace ends an empty container. In a segment with edges an
 * empty lane does not show that, since its first lane is empty after a comma too.
 */
JT_ALWAYS_INLINE bool is_empty(const cursor *c, const reader *r)
{
    return c->out == c->lane->first && !r->pass->edges;
}

/* At an opening bracket. Brackets are not indexed, so a run of them could leave the window. */
JT_ALWAYS_INLINE bool may_descend(const cursor *c, const reader *r)
{
    return jt_likely(c->lane != r->deepest && c->at < r->bytes_end);
}

JT_ALWAYS_INLINE void descend(cursor *c, const reader *r, jt_lane_kind kind, bool spans)
{
    jt_assert(c->lane < r->deepest);
    if (spans)
        c->out[1] = offset_of(c, r, c->at); /* until the span is known */
    c->lane->next = c->out;
    c->lane++;
    c->out = c->lane->first = c->lane->next;
    c->lane->kind = kind;
    c->at++;
}

/* At a closing bracket. */
JT_ALWAYS_INLINE bool ascend(cursor *c, const reader *r, uint64_t tag, bool spans)
{
    jt_lane *const lane = c->lane;
    /*
     * A container that has outgrown a block has a `first` of NULL. That is meant to make this count
     * far too large, so that the one test below sends ropes, like all containers too long for their
     * word, to step_close. No block lies within JT_TAPE_RUN slots of address 0.
     */
    const size_t count = ((uintptr_t)c->out - (uintptr_t)lane->first) /
                         (sizeof(uint64_t) * jt_child_words(tag, 1 + (size_t)spans));
    if (jt_unlikely(count >= JT_TAPE_RUN || c->at >= r->bytes_end))
        return false;
    jt_assert(lane->first && lane->kind != JT_LANE_ROOT);
    uint64_t *const slot = lane[-1].next;
    if (spans) {
        const size_t len = offset_of(c, r, c->at) + 1 - (size_t)slot[1];
        if (jt_unlikely(len >> JT_SPAN_LENGTH_BITS))
            return false;
        slot[1] = jt_span_word((size_t)slot[1], len);
    }
    slot[0] = jt_container_word(tag, lane->first, count);
    lane->next = c->out;
    c->lane--;
    c->out = slot + 1 + spans;
    c->at++;
    return true;
}

#endif
