/*
 * The steps of the loop in loop.h. One that returns false has not moved. None checks for the end
 * of the stretch, or for room in the lane.
 *
 * No index tells where a number or literal ends. It is taken as far as it is well-formed, and
 * whatever follows is then due to be a separator. If it is not, shape.simd.c takes the value back.
 */
#ifndef JT_ENGINE_SHAPE_STEPS_H
#define JT_ENGINE_SHAPE_STEPS_H

#include "engine/shape/gaps.h"
#include "tape/word.h"

/* What stays in registers. */
typedef struct shape_cursor {
    const uint8_t *at;
    uint64_t *out; /* stands for lane->next */
    jt_lane *lane;
    jt_gap *gap; /* the last one before `at` in this object, or before this array */
} shape_cursor;

/* Moves past a key or value that ends before `end`. Its word is written, or queued. */
JT_ALWAYS_INLINE void end_slot(shape_cursor *t, shape_state *f, const uint8_t *end, bool spans)
{
    if (spans) {
        const size_t offset = offset_in(f->view, t->at), len = (size_t)(end - t->at);
        /* If this finds no memory, the pass fails at the end of the stretch. */
        t->out[1] = jt_likely(len >> JT_SPAN_LENGTH_BITS == 0)
                        ? jt_span_word(offset, len)
                        : jt_builder_span(f->builder, offset, len);
    }
    t->out += 1 + spans;
    t->at = end;
}

JT_ALWAYS_INLINE void put_token(shape_cursor *t, shape_state *f, token taken, bool spans)
{
    t->out[0] = taken.word;
    end_slot(t, f, taken.after, spans);
}

/* t->gap matches at `at`, and has a key. */
JT_ALWAYS_INLINE void put_known_key(shape_cursor *t, const shape_state *f, bool spans)
{
    const uint64_t word = t->gap->key + jt_string_word((uintptr_t)t->at, 0) + f->string_bias;
    t->out[0] = word;
    if (spans)
        t->out[1] = jt_span_word(jt_string_range(word).offset - 1, jt_string_range(word).len + 2);
    t->out += 1 + spans;
    t->at += t->gap->len;
}

JT_ALWAYS_INLINE bool put_shape_string(shape_cursor *t, shape_state *f, bool spans)
{
    token string;
    if (!take_quoted(f, t->gap, t->at, &string))
        return false;
    put_token(t, f, string, spans);
    return true;
}

/* true, false or null. Two bits of the first letter choose among them, without a branch. */
JT_ALWAYS_INLINE bool put_shape_literal(shape_cursor *t, shape_state *f, bool spans)
{
    static const struct {
        char start[4][4];
        uint64_t word[4];
    } literals = {
        {{'a', 'l', 's', 'e'}, {'n', 'u', 'l', 'l'}, {'t', 'r', 'u', 'e'}, {'t', 'r', 'u', 'e'}},
        {JT_TAPE_FALSE, JT_TAPE_NULL, JT_TAPE_TRUE}};
    const size_t which = *t->at >> 3 & 3;
    const uint8_t *const last_four = t->at + (*t->at == 'f');
    if (jt_unlikely(jt_load32(last_four) != jt_load32(literals.start[which]) || *t->at == 'a'))
        return false;
    put_token(t, f, (token){literals.word[which], last_four + 4}, spans);
    return true;
}

/*
 * The slow path: a number with an exponent or very many digits, or no number at all. Reads a probe
 * from `start`, and a byte.
 */
JT_NOINLINE static token take_any_number(shape_state *f, const uint8_t *start)
{
    const jt_pass *const pass = f->pass;
    const size_t offset = offset_in(f->view, start);
    f->credit -= PRICE_OF_SLOW_NUMBER;
    size_t len = 0;
    for (uint64_t others = non_digits(start); (len = lowest_bit(others)) < PROBE_BYTES;
         others &= others - 1)
        if (!jt_digits.in_number[start[len]])
            break;
    uint64_t word = JT_NO_WORD;
    if (jt_unlikely(len >= PROBE_BYTES)) {
        for (len = PROBE_BYTES;
             offset + len < pass->end && jt_digits.in_number[pass->text[offset + len]];)
            len++;
        word = any_number_word(pass, (jt_str){(const char *)pass->text + offset, len});
    } else if (len && !common_number_word(pass, start, len, &word)) {
        word = rarer_number_word(pass, start, len);
    }
    return (token){word, address_in(f->view, offset + len)};
}

/* For `len` bytes of which all but the first are digits. False unless they make up to eighteen. */
JT_ALWAYS_INLINE bool common_integer_word(const shape_state *f, const uint8_t *p, size_t len,
                                          uint64_t *word)
{
    if (jt_likely(len <= jt_digits.few_digits[*p])) {
        *word = jt_digits.zero_word + few_digits(p, len);
        return true;
    }
    const size_t negative = jt_digits.is_minus[*p], count = len - negative;
    const uint8_t *const first = p + negative;
    return jt_likely(count - 1 < jt_digits.most_digits[*first]) &&
           integer_word(f->pass, count <= 8 ? few_digits(first, count) : many_digits(first, count),
                        negative, word);
}

/* The first byte is left out of `others`, so that the number's end does not wait for its sign. */
JT_ALWAYS_INLINE bool put_shape_number(shape_cursor *t, shape_state *f, bool spans)
{
    const uint8_t *const p = t->at;
    const uint64_t others = non_digits(p + 1);
    const size_t whole = lowest_bit(others) + 1;
    const uint8_t after = p[whole];
    if (after == '.') {
        decimal_text text;
        if (measure_decimal(p, whole, others, &text) && jt_likely((p[text.end] | 0x20) != 'e') &&
            ((!f->queues_decimals && convert_decimal(text, t->out)) ||
             start_decimal(&f->decimals, text, t->out))) {
            end_slot(t, f, p + text.end, spans);
            return true;
        }
    } else if (jt_likely((after | 0x20) != 'e' && common_integer_word(f, p, whole, t->out))) {
        end_slot(t, f, p + whole, spans);
        return true;
    }
    if (*p <= ' ')
        return false;
    const token number = take_any_number(f, p);
    if (number.word == JT_NO_WORD)
        return false;
    put_token(t, f, number, spans);
    return true;
}

/*
 * Some keys never have more than one digit for a value. For those, a test of two bytes finds the
 * next gap without waiting for a scan. For other keys that test would be hard to predict.
 */
JT_ALWAYS_INLINE bool put_member_number(shape_cursor *t, shape_state *f, bool spans)
{
    if (!t->gap->had_long_number) {
        const uint64_t digit = (uint64_t)*t->at - '0';
        if (jt_likely(digit <= 9 && !jt_digits.in_number[t->at[1]])) {
            jt_witness("one digit");
            put_token(t, f, (token){jt_digits.zero_word + digit, t->at + 1}, spans);
            return true;
        }
        t->gap->had_long_number = true;
    }
    return put_shape_number(t, f, spans);
}

/*
 * Passes the whitespace at `at`, or the first two probes of it. If there is as much as the last
 * time, the place after it comes from `expected`, and the CPU runs on without waiting for the
 * count.
 */
JT_ALWAYS_INLINE void pass_indent(shape_cursor *t, uint32_t *expected)
{
    if (*t->at > ' ')
        return;
    size_t count = count_whitespace(t->at), guess = *expected;
    if (jt_unlikely(count == PROBE_BYTES))
        count += count_whitespace(t->at + PROBE_BYTES);
    if (jt_unlikely(count != guess)) {
        *expected = (uint32_t)count;
        t->at += count;
        return;
    }
    t->at += *(volatile uint32_t *)expected;
}

JT_COLD static uint64_t *extend_lane(shape_state *f, jt_lane *lane, uint64_t *out)
{
    finish_decimals(&f->decimals);
    lane->next = out;
    return jt_builder_extend(f->builder, lane) ? lane->next : NULL;
}

/* Makes room in the lane for a key and its value, or for an element. */
JT_ALWAYS_INLINE bool find_room(shape_cursor *t, shape_state *f)
{
    if (jt_likely(t->out < t->lane->limit))
        return true;
    uint64_t *const out = extend_lane(f, t->lane, t->out);
    if (out)
        t->out = out;
    return out;
}

/* Adds a lane, unless max_depth or the memory forbids. All may move, so it returns `lane` anew. */
JT_COLD static jt_lane *deepen_lanes(shape_state *f, const jt_lane *lane)
{
    jt_builder *const b = f->builder;
    const size_t depth = (size_t)(lane - b->lanes);
    if (depth < b->max_depth)
        (void)jt_builder_deepen(b);
    f->deepest = b->deepest;
    return b->lanes + depth;
}

/* At an opening bracket. An empty container needs no lane, but still counts for the depth. */
JT_ALWAYS_INLINE bool has_deeper_lane(shape_cursor *t, shape_state *f)
{
    if (jt_likely(t->lane != f->deepest))
        return true;
    t->lane = deepen_lanes(f, t->lane);
    return t->lane != f->deepest;
}

JT_ALWAYS_INLINE void enter_shape_lane(shape_cursor *t, const shape_state *f, jt_lane_kind kind,
                                       bool spans)
{
    if (spans)
        t->out[1] = offset_in(f->view, t->at); /* until the span is known */
    t->lane->next = t->out;
    t->lane++;
    t->out = t->lane->first = t->lane->next;
    t->lane->kind = kind;
    t->lane->gap_before = t->gap;
    t->at++;
}

/* Just after a closing bracket. If it finds no memory, the pass fails at the end of the stretch. */
JT_ALWAYS_INLINE void leave_shape_lane(shape_cursor *t, shape_state *f, uint64_t tag, bool spans)
{
    jt_lane *const lane = t->lane;
    lane->next = t->out;
    /* As in stage 2, the `first` of a rope is NULL, which makes its count too large as well. */
    const size_t count = ((uintptr_t)t->out - (uintptr_t)lane->first) /
                         (sizeof(uint64_t) * jt_child_words(tag, 1 + (size_t)spans));
    const uint64_t word = jt_likely(count < JT_TAPE_RUN)
                              ? jt_container_word(tag, lane->first, count)
                              : jt_builder_close(f->builder, lane);
    if (tag == JT_TAPE_OBJECT)
        f->credit += GAIN_OF_MEMBER * (ptrdiff_t)jt_min(count, JT_TAPE_RUN);
    t->gap = lane->gap_before;
    t->lane--;
    t->out = t->lane->next;
    const uint8_t *const end = t->at;
    if (spans)
        t->at = address_in(f->view, (size_t)t->out[1]);
    put_token(t, f, (token){word, end}, spans);
}

#endif
