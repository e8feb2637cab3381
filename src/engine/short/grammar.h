/*
 * The short engine: a whole value of up to JT_SHORT_BYTES in one pass, with nothing to set up and
 * nothing learned. It takes only strict JSON, and never says why it declines.
 *
 * It has no lanes. The children of all open containers wait on the C stack, and move to the arena
 * when their container closes. Until then the container's own slot holds a link to the one around
 * it: the address of that one's first child, plus its jt_lane_kind.
 *
 *     {"a":[1,2            link "a" link 1 2
 *     {"a":[1,2]           link "a" []                 arena: 1 2
 *
 * Read tokens/lexer.h and values.h first. short.simd.c and lines.simd.c are the two entries.
 */
#ifndef JT_ENGINE_SHORT_GRAMMAR_H
#define JT_ENGINE_SHORT_GRAMMAR_H

#include "engine/short/values.h"

#define BYTE_PAIR(first, second) ((first) | (second) << 8)

typedef enum short_step { TOOK_SCALAR, FOUND_OBJECT, FOUND_ARRAY, FOUND_NO_VALUE } short_step;

/* The first place from the cursor on that is not whitespace. A line has no newline in it. */
JT_ALWAYS_INLINE size_t next_token(const short_text *t, const short_cursor *c)
{
    if (!c->in_lines)
        return past_blanks(swept(t), c->at);
    size_t at = c->at;
    while (t->copy[at] == ' ' || t->copy[at] == '\t' || t->copy[at] == '\r')
        at++;
    return at;
}

/*
 * Takes a scalar, or finds an opening bracket, after any whitespace. It is inlined once for objects
 * and once for arrays, so that the branch predictor learns them apart.
 */
JT_ALWAYS_INLINE short_step take_short_value(const short_text *t, short_cursor *c)
{
    for (;;) {
        const size_t byte = t->copy[c->at];
        if (byte == '"')
            return push_string(t, c) ? TOOK_SCALAR : FOUND_NO_VALUE;
        if (byte > '9') {
            if (byte == '{')
                return FOUND_OBJECT;
            if (byte == '[')
                return FOUND_ARRAY;
            uint64_t word;
            const size_t len = literal_length(t->copy + c->at, &word);
            if (jt_unlikely(!len))
                return FOUND_NO_VALUE;
            push_slot(c, word, c->at + len);
            return TOOK_SCALAR;
        }
        if (jt_likely(byte >= '0'))
            return push_number(t, c, 0) ? TOOK_SCALAR : FOUND_NO_VALUE;
        if (byte == '-')
            return push_number(t, c, 1) ? TOOK_SCALAR : FOUND_NO_VALUE;
        if (jt_likely(byte == ' ' && t->copy[c->at + 1] > ' ')) {
            c->at++;
            continue;
        }
        const size_t from = c->at;
        c->at = next_token(t, c);
        if (jt_unlikely(c->at == from))
            return FOUND_NO_VALUE;
    }
}

/*
 * Takes a plain string or a usual number with the bits that were loaded for its key, shifted to
 * start at the value. That saves loading from the maps again, which is the loop's longest wait.
 */
JT_ALWAYS_INLINE bool take_value_with_key(const short_text *t, short_cursor *c, uint64_t stops,
                                          uint64_t others)
{
    const size_t byte = t->copy[c->at];
    if (byte != '"')
        return byte - '0' <= 9 && jt_likely(push_usual_number(t, c, others, 0));
    const size_t first = c->at + 1, len = lowest_bit(stops >> 1);
    if (jt_unlikely(!(stops >> 1) || t->copy[first + len] != '"'))
        return false;
    push_slot(c, string_at(c, first, len), first + len + 1);
    return true;
}

/* Moves to the next token, which must be `byte`. */
JT_ALWAYS_INLINE bool comes_next(const short_text *t, short_cursor *c, uint8_t byte)
{
    return t->copy[c->at] == byte || t->copy[c->at = next_token(t, c)] == byte;
}

/* From a key's quote: takes the key, the colon, and the value if that is a scalar. */
JT_ALWAYS_INLINE short_step take_short_member(const short_text *t, short_cursor *c)
{
    const size_t first = c->at + 1;
    const uint64_t stops = bits_from(swept(t).stops, first);
    const uint64_t others = bits_from(swept(t).others, first);
    const size_t len = lowest_bit(stops);
    if (jt_likely(stops && jt_load16(t->copy + first + len) == BYTE_PAIR('"', ':'))) {
        push_slot(c, string_at(c, first, len), first + len + 1);
        c->at++;
        if (take_value_with_key(t, c, stops >> 2 >> len, others >> 2 >> len))
            return TOOK_SCALAR;
        if (t->copy[c->at] == ' ') {
            c->at++;
            if (take_value_with_key(t, c, stops >> 3 >> len, others >> 3 >> len))
                return TOOK_SCALAR;
        }
    } else {
        if (!push_string(t, c) || !comes_next(t, c, ':'))
            return FOUND_NO_VALUE;
        c->at++;
    }
    jt_witness("value apart from its key");
    return take_short_value(t, c);
}

/* At an opening bracket. */
JT_ALWAYS_INLINE bool open_short(short_text *t, short_cursor *c, jt_lane_kind kind)
{
    push_slot(c, t->open, c->at + 1);
    t->open = (uintptr_t)c->top + kind;
    return jt_likely(t->depth_left-- > 0);
}

/* At a closing bracket of the right kind. */
JT_ALWAYS_INLINE bool close_short(short_text *t, short_cursor *c, jt_lane_kind kind)
{
    uint64_t *const first = (uint64_t *)(t->open - kind), *const slot = first - (c->spans ? 2 : 1);
    const uint64_t tag = kind == JT_LANE_OBJECT ? JT_TAPE_OBJECT : JT_TAPE_ARRAY;
    const uint64_t word =
        move_children(t->builder, first, c->top, tag, c->spans, slot[0] == JT_LANE_ROOT);
    t->open = (uintptr_t)slot[0];
    slot[0] = word;
    if (c->spans) /* so far the span is that of the opening bracket */
        slot[1] += c->at - c->origin - (slot[1] >> JT_SPAN_LENGTH_BITS);
    c->top = first;
    c->at++;
    t->depth_left++;
    return jt_likely(word != JT_NO_WORD);
}

JT_ALWAYS_INLINE void start_short(short_text *t, jt_builder *b, const uint8_t *text, size_t len)
{
    t->builder = b;
    t->len = len;
    t->open = JT_LANE_ROOT;
    t->depth_left = jt_min(b->max_depth, JT_SHORT_DEPTH);
    /* The sweep also writes to `before`, which a pointer taken from t->copy may not reach. */
    sweep_text((uint8_t *)t + offsetof(short_text, copy), t->stops, t->others, text, len);
}

/*
 * The grammar. Takes the value at the cursor, which starts with `byte`, into the first free slot.
 * Returns its end, or 0.
 */
JT_ALWAYS_INLINE size_t take_short_root(short_text *t, short_cursor c, uint8_t byte)
{
    short_step step;
    if (jt_unlikely(byte != '{'))
        goto element;

object:
    if (!open_short(t, &c, JT_LANE_OBJECT))
        return 0;
    if (jt_unlikely(!comes_next(t, &c, '"')))
        goto end_of_object;
member:
    step = take_short_member(t, &c);
    if (step == FOUND_OBJECT)
        goto object;
    if (step == FOUND_ARRAY)
        goto array;
    if (jt_unlikely(step == FOUND_NO_VALUE))
        return 0;
after_member:
    if (jt_likely(jt_load16(t->copy + c.at) == BYTE_PAIR(',', '"'))) {
        c.at++;
        goto member;
    }
    if (t->copy[c.at] != '}' && comes_next(t, &c, ',')) {
        c.at++;
        if (jt_likely(jt_load16(t->copy + c.at) == BYTE_PAIR(' ', '"')))
            c.at++;
        else if (t->copy[c.at = next_token(t, &c)] != '"')
            return 0;
        goto member;
    }
end_of_object:
    if (jt_unlikely(t->copy[c.at] != '}') || !close_short(t, &c, JT_LANE_OBJECT))
        return 0;
after_container:
    if (t->open & JT_LANE_OBJECT)
        goto after_member;
    if (t->open & JT_LANE_ARRAY)
        goto after_element;
after_root:
    return c.at;

array:
    if (!open_short(t, &c, JT_LANE_ARRAY))
        return 0;
element: /* or the root */
    step = take_short_value(t, &c);
    if (step == FOUND_OBJECT)
        goto object;
    if (step == FOUND_ARRAY)
        goto array;
    if (jt_unlikely(step == FOUND_NO_VALUE)) {
        if ((uintptr_t)c.top + JT_LANE_ARRAY != t->open)
            return 0;
        goto end_of_array;
    }
    if (jt_unlikely(t->open == JT_LANE_ROOT))
        goto after_root;
after_element:
    if (jt_likely(t->copy[c.at] == ',') || (t->copy[c.at] != ']' && comes_next(t, &c, ','))) {
        c.at++;
        goto element;
    }
end_of_array:
    if (jt_unlikely(t->copy[c.at] != ']') || !close_short(t, &c, JT_LANE_ARRAY))
        return 0;
    goto after_container;
}

#endif
