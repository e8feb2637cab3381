/*
 * One token of any kind, wherever it lies: what the fast loop leaves. That is a new window, block
 * or depth, a token across windows, a very long string, a large container, a lenient form, and
 * every fault. A step that fails leaves pass->place at or before its token.
 */
#ifndef JT_ENGINE_TWO_PASS_STEP_H
#define JT_ENGINE_TWO_PASS_STEP_H

#include "engine/tokens/any_number.h"
#include "engine/tokens/unescape.h"
#include "engine/two_pass/reader.h"

static inline uint8_t byte_at(const reader *r, size_t offset)
{
    return r->bytes[offset - r->base];
}

/* Moves to the next token, and to its window. */
static inline bool find_token(reader *r, jt_checkpoint *place)
{
    if (place->offset >= r->window_end && (!next_window(r) || place->offset >= r->window_end))
        return false;
    return byte_at(r, place->offset) > ' ' || next_position(r, &place->offset);
}

/* Writes the slot of a key or value that runs from `start` to `end`, and moves past it. */
static inline bool write_slot(reader *r, uint64_t word, size_t start, size_t end, jt_expect then)
{
    jt_builder *const b = r->builder;
    uint64_t *const slot = r->lane->next;
    if (word == JT_NO_WORD ||
        (b->slot_words == 2 && (slot[1] = jt_builder_span(b, start, end - start)) == JT_NO_WORD))
        return false;
    slot[0] = word;
    r->lane->next += b->slot_words;
    r->pass->place.offset = end;
    r->pass->place.expect = then;
    return true;
}

static bool step_string(reader *r, size_t at, jt_expect then)
{
    const jt_pass *const pass = r->pass;
    size_t quote;
    if (!next_position(r, &quote))
        return false;
    uint64_t word = JT_NO_WORD;
    if (is_closing_quote(pass, at, quote))
        word = jt_builder_string(r->builder, pass->text, at + 1, quote - at - 1);
    else if (next_position(r, &quote))
        word = escaped_string_word(pass, at, quote);
    return write_slot(r, word, at, quote + 1, then);
}

static bool step_bare_scalar(reader *r, size_t at)
{
    size_t end;
    if (at == r->pass->end || !next_position(r, &end) || end <= at)
        return false;
    const jt_str text = {(const char *)r->pass->text + at, end - at};
    const uint64_t word = jt_same_bytes(text, (jt_str){"true", 4})    ? JT_TAPE_TRUE
                          : jt_same_bytes(text, (jt_str){"false", 5}) ? JT_TAPE_FALSE
                          : jt_same_bytes(text, (jt_str){"null", 4})
                              ? JT_TAPE_NULL
                              : any_number_word(r->pass, text);
    return write_slot(r, word, at, end, JT_EXPECT_SEPARATOR);
}

static bool step_open(reader *r, jt_checkpoint *place, jt_lane_kind kind)
{
    jt_builder *const b = r->builder;
    if (r->lane == b->deepest) {
        const size_t depth = (size_t)(r->lane - b->lanes);
        const bool deepened = depth < b->max_depth && jt_builder_deepen(b);
        r->lane = b->lanes + depth;
        r->deepest = b->deepest;
        if (!deepened)
            return false;
    }
    if (b->slot_words == 2)
        r->lane->next[1] = place->offset;
    r->lane++;
    r->lane->first = r->lane->next;
    r->lane->kind = kind;
    place->offset++;
    place->expect = kind == JT_LANE_OBJECT ? JT_EXPECT_KEY : JT_EXPECT_VALUE;
    return true;
}

static bool step_close(reader *r, size_t at)
{
    const uint64_t word = jt_builder_close(r->builder, r->lane--);
    const size_t start = r->builder->slot_words == 2 ? (size_t)r->lane->next[1] : 0;
    return write_slot(r, word, start, at + 1, JT_EXPECT_SEPARATOR);
}

/* For a closing bracket where a key or an element is due. */
static bool may_close(const jt_pass *pass, size_t at)
{
    while (pass->text[at - 1] <= ' ')
        at--;
    return pass->text[at - 1] != ',' || (pass->flags & JT_ALLOW_TRAILING_COMMAS);
}

static inline bool make_room(const reader *r)
{
    return r->lane->next < r->lane->limit || jt_builder_extend(r->builder, r->lane);
}

/* Takes the token at `place`, unless that is the end of the root. */
static inline bool step(reader *r, jt_checkpoint *place)
{
    const size_t at = place->offset;
    const uint8_t token = byte_at(r, at);
    const bool in_array = r->lane->kind == JT_LANE_ARRAY;
    switch (place->expect) {
    case JT_EXPECT_VALUE:
        if (in_array && token == ']')
            return may_close(r->pass, at) && step_close(r, at);
        if (in_array && !make_room(r))
            return false;
        if (token == '"')
            return step_string(r, at, JT_EXPECT_SEPARATOR);
        if (token == '[' || token == '{')
            return step_open(r, place, token == '[' ? JT_LANE_ARRAY : JT_LANE_OBJECT);
        return step_bare_scalar(r, at);
    case JT_EXPECT_KEY:
        if (token == '}')
            return may_close(r->pass, at) && step_close(r, at);
        return token == '"' && make_room(r) && step_string(r, at, JT_EXPECT_COLON);
    case JT_EXPECT_COLON:
        if (token != ':')
            return false;
        *place = (jt_checkpoint){at + 1, 0, JT_EXPECT_VALUE};
        return true;
    default:
        if (token != ',')
            return token == (in_array ? ']' : '}') && step_close(r, at);
        *place = (jt_checkpoint){at + 1, 0, in_array ? JT_EXPECT_VALUE : JT_EXPECT_KEY};
        return true;
    }
}

#endif
