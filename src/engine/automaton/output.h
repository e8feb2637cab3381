/* The automaton's fast paths to the tape. What they decline goes to jt_automaton_do_ops. */
#ifndef JT_ENGINE_AUTOMATON_OUTPUT_H
#define JT_ENGINE_AUTOMATON_OUTPUT_H

#include "engine/automaton/scalars.h"
#include "engine/tokens/decimals.h"
#include "engine/tokens/unescape.h"

/* The state of one call of the automaton, on the stack. */
typedef struct automaton_call {
    decimal_queue decimals;
    bool queues_decimals; /* only on a long text, where the queue pays */
    bool shares_keys;     /* see key_word */
    jt_automaton *automaton;
    jt_builder *builder;
    jt_line_batch *batch;      /* the picker's */
    const uint8_t *last_start; /* its lines start before this */

    /* The place between stretches: after this stride, and after its hole unless it is `at_hole`. */
    const uint8_t *at;
    jt_stride *stride;
    bool at_hole;
    size_t strides; /* that the stretch has taken, of which a chain is one */
    const uint8_t *stretch_end;
} automaton_call;

JT_ALWAYS_INLINE size_t offset_of_byte(const jt_automaton *a, const uint8_t *p)
{
    return (uintptr_t)p - a->origin;
}

/* ---- Holes ----------------------------------------------------------------------------------- */

JT_NOINLINE static const uint8_t *take_rare_number(const jt_automaton *a, const uint8_t *p,
                                                   uint64_t *slot)
{
    const jt_pass *const pass = &a->picker->pass;
    const uint8_t *const end = pass_any_number(p, a->readable_end);
    const size_t len = end ? (size_t)(end - p) : 0;
    if (len >= PROBE_BYTES)
        *slot = any_number_word(pass, (jt_str){(const char *)p, len});
    else if (len && ((uint8_t)(*end - '0') <= 9 || !common_number_word(pass, p, len, slot)))
        *slot = rarer_number_word(pass, p, len);
    return end;
}

JT_ALWAYS_INLINE const uint8_t *take_hole_number(automaton_call *c, const jt_automaton *a,
                                                 const uint8_t *p, uint64_t *slot)
{
    const uint64_t others = non_digits(p + 1);
    const size_t whole = lowest_bit(others) + 1;
    if (p[whole] == '.') {
        decimal_text text;
        if (measure_decimal(p, whole, others, &text) && jt_likely((p[text.end] | 0x20) != 'e') &&
            ((!c->queues_decimals && convert_decimal(text, slot)) ||
             start_decimal(&c->decimals, text, slot)))
            return p + text.end;
    } else if (jt_likely((p[whole] | 0x20) != 'e')) {
        if (whole <= jt_digits.few_digits[*p]) {
            *slot = jt_digits.zero_word + few_digits(p, whole);
            return p + whole;
        }
        if (whole <= jt_digits.most_digits[*p] &&
            integer_word(&a->picker->pass, many_digits(p, whole), 0, slot))
            return p + whole;
    }
    return take_rare_number(a, p, slot);
}

/* A string with escapes, or too long for its word. Without memory, the whole stretch fails. */
JT_NOINLINE static uint64_t rare_string_word(jt_automaton *a, const uint8_t *quote,
                                             jt_passed_string string)
{
    const jt_pass *const pass = &a->picker->pass;
    const size_t opening = offset_of_byte(a, quote), closing = offset_of_byte(a, string.after) - 1;
    if (!string.escaped)
        return jt_builder_string(pass->builder, pass->text, opening + 1, closing - opening - 1);
    a->credit -= JT_PRICE_OF_ESCAPES + (ptrdiff_t)(closing - opening) / 2;
    return escaped_string_word(pass, opening, closing);
}

/* As pass_hole, and gives the scalar's word. */
JT_ALWAYS_INLINE const uint8_t *take_hole(automaton_call *c, jt_automaton *a, jt_stride *s,
                                          const uint8_t *p, uint64_t *slot)
{
    static const uint64_t literal_words[4] = {JT_TAPE_FALSE, JT_TAPE_NULL, JT_TAPE_TRUE};
    if (*p == '"') {
        const jt_passed_string string = pass_hole_string(a, s, p + 1);
        const size_t len = (uintptr_t)string.after - (uintptr_t)p - 2;
        if (jt_likely(!string.escaped && len < JT_STRING_LENGTH_LIMIT))
            *slot = jt_string_word(offset_of_byte(a, p + 1), len);
        else if (string.after)
            *slot = rare_string_word(a, p, string);
        return string.after;
    }
    if (*p <= '9')
        return take_hole_number(c, a, p, slot);
    *slot = literal_words[*p >> 3 & 3];
    return pass_hole_literal(p);
}

JT_COLD static bool extend_hole_lane(automaton_call *c, jt_lane *lane)
{
    finish_decimals(&c->decimals);
    return jt_builder_extend(c->builder, lane);
}

/*
 * In a long text without spans, all keys that a stride writes point to the first of them. A lookup
 * reads the key's bytes, and so finds them in the cache. `offset` is the hole's.
 */
JT_ALWAYS_INLINE uint64_t key_word(const automaton_call *c, jt_stride *s, size_t offset)
{
    const uint64_t own = s->key + jt_string_word(offset, 0);
    if (!c->shares_keys)
        return own;
    if (jt_unlikely(s->shared_in != c->automaton->calls)) {
        s->shared_in = c->automaton->calls;
        s->shared_key = own;
    }
    return s->shared_key;
}

/* Writes the stride's key, and then its hole if that is a scalar. `p` is at the hole. */
JT_ALWAYS_INLINE const uint8_t *put_hole(automaton_call *c, jt_automaton *a, jt_stride *s,
                                         const uint8_t *p, bool spans)
{
    jt_lane *const lane = &c->builder->lanes[s->depth];
    if (jt_unlikely(lane->next >= lane->limit) && (s->act & JT_STARTS_CHILD) &&
        !extend_hole_lane(c, lane))
        return NULL;
    uint64_t *slot = lane->next;
    const size_t offset = offset_of_byte(a, p);
    if (jt_likely(s->act & JT_HAS_KEY)) {
        slot[0] = spans ? s->key + jt_string_word(offset, 0) : key_word(c, s, offset);
        if (spans)
            slot[1] = jt_span_word(offset - s->key_distance, s->key_len);
        slot += 1 + spans;
    }
    const uint8_t *const after = take_hole(c, a, s, p, slot);
    if (jt_likely(after)) {
        const size_t len = (size_t)(after - p);
        if (spans)
            slot[1] = jt_likely(len >> JT_SPAN_LENGTH_BITS == 0)
                          ? jt_span_word(offset, len)
                          : jt_builder_span(c->builder, offset, len);
        slot += 1 + spans;
    }
    lane->next = slot;
    return after;
}

/* For a hole that is condensed, or that a null stands for. It lies from `p` to `after`. */
JT_NOINLINE static bool put_hole_slowly(automaton_call *c, const jt_stride *s, const uint8_t *p,
                                        const uint8_t *after)
{
    jt_picker *const picker = c->automaton->picker;
    finish_decimals(&c->decimals);
    const jt_range token = {offset_of_byte(c->automaton, p), (size_t)(after - p)};
    return s->at_hole.pending->kind == JT_PICK_NULL
               ? jt_picker_put_null(picker, s->depth, token.offset)
               : jt_picker_condense(picker, token, s->at_hole.expect == JT_EXPECT_KEY);
}

/* A hole that is NaN or an infinity, where that is allowed. Its key has been written. */
JT_COLD static const uint8_t *take_not_finite(automaton_call *c, const jt_stride *s,
                                              const uint8_t *p)
{
    const jt_pass *const pass = &c->automaton->picker->pass;
    jt_builder *const b = c->builder;
    const jt_not_finite found =
        jt_read_not_finite((jt_str){(const char *)p, JT_LONGEST_NOT_FINITE});
    if (!(pass->flags & JT_ALLOW_NAN_INF) || !found.name.ptr || b->out_of_memory)
        return NULL;
    if (s->act & JT_TAKES) {
        jt_lane *const lane = &b->lanes[s->depth];
        lane->next[b->slot_words - 1] = jt_span_word(offset_of_byte(c->automaton, p), found.len);
        lane->next[0] = non_finite_word(pass, (jt_str){(const char *)p, found.len});
        lane->next += b->slot_words;
    }
    return !(s->act & JT_TAKES_SLOWLY) || put_hole_slowly(c, s, p, p + found.len) ? p + found.len
                                                                                  : NULL;
}

/* ---- Ops ------------------------------------------------------------------------------------- */

JT_NOINLINE static bool do_ops_slowly(automaton_call *c, const jt_stride *s,
                                      const jt_stride_op *first, size_t offset)
{
    finish_decimals(&c->decimals);
    return jt_automaton_do_ops(c->automaton, s, (size_t)(first - s->ops), offset);
}

/* As jt_picker_close. False, and nothing done, if the container is too large for this. */
JT_ALWAYS_INLINE bool close_quickly(jt_lane *lane, uint64_t tag, bool is_object, size_t end,
                                    bool spans)
{
    /* The `first` of a rope is NULL, which makes its count too large as well. */
    const size_t count =
        ((uintptr_t)lane->next - (uintptr_t)lane->first) >> (3 + is_object + spans);
    uint64_t *const slot = lane[-1].next;
    if (jt_unlikely(count >= JT_TAPE_RUN || (spans && (end - slot[0]) >> JT_SPAN_LENGTH_BITS)))
        return false;
    if (spans)
        slot[1] = jt_span_word((size_t)slot[0], end - (size_t)slot[0]);
    slot[0] = jt_container_word(tag, lane->first, count);
    lane[-1].next = slot + 1 + spans;
    return true;
}

/* As jt_picker_open. False if the lane is not ready, or the one before it may be full. */
JT_ALWAYS_INLINE bool open_quickly(const jt_builder *b, jt_lane *lane, bool is_object,
                                   size_t offset, bool spans)
{
    if (jt_unlikely(lane > b->deepest) || jt_unlikely(lane[-1].next >= lane[-1].limit))
        return false;
    if (spans)
        lane[-1].next[0] = offset;
    lane->first = lane->next;
    lane->kind = is_object ? JT_LANE_OBJECT : JT_LANE_ARRAY;
    return true;
}

JT_ALWAYS_INLINE bool put_key_quickly(jt_lane *lane, const jt_stride_op *op, size_t offset,
                                      bool spans)
{
    if (jt_unlikely(lane->next >= lane->limit))
        return false;
    lane->next[0] = op->word + jt_string_word(offset, 0);
    if (spans)
        lane->next[1] = jt_span_word(offset + op->offset, op->len);
    lane->next += 1 + spans;
    return true;
}

/* `offset` is the stride's. False if there was no memory. */
JT_ALWAYS_INLINE bool do_stride_ops(automaton_call *c, const jt_stride *s, unsigned act,
                                    size_t offset, bool spans)
{
    const jt_builder *const b = c->builder;
    jt_lane *const lanes = b->lanes;
    const jt_stride_op *op = s->ops;
    if (jt_likely(!(act & JT_HAS_OPS))) {
        if (act & JT_CLOSES_OBJECT) {
            if (!close_quickly(lanes + op->depth, JT_TAPE_OBJECT, true, offset + op->offset + 1,
                               spans))
                return do_ops_slowly(c, s, op, offset);
            op++;
        }
        if (act & JT_PUTS_KEY) {
            if (!put_key_quickly(lanes + op->depth, op, offset, spans))
                return do_ops_slowly(c, s, op, offset);
            op++;
        }
        return !(act & JT_OPENS_OBJECT) ||
               open_quickly(b, lanes + op->depth, true, offset + op->offset, spans) ||
               do_ops_slowly(c, s, op, offset);
    }
    if (jt_unlikely(c->automaton->condenses))
        return jt_automaton_do_ops(c->automaton, s, 0, offset);
    const jt_stride_op *const end = op + s->op_count;
    do {
        jt_lane *const lane = lanes + op->depth;
        const size_t at = offset + op->offset;
        bool done;
        if (op->kind == JT_PUT_CLOSE)
            done = close_quickly(lane, op->word, op->is_object, at + 1, spans);
        else if (op->kind == JT_PUT_OPEN)
            done = open_quickly(b, lane, op->is_object, at, spans);
        else
            done = op->kind == JT_PUT_KEY && put_key_quickly(lane, op, offset, spans);
        if (jt_unlikely(!done))
            return do_ops_slowly(c, s, op, offset);
    } while (++op != end);
    return true;
}

#endif
