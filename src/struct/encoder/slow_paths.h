/*
 * What the encoder's loop leaves to a call: room, indentation, long strings and rare values. Each
 * takes the cursor, and returns the new one with OP_ROOM to spare; or NULL to give up.
 */
#ifndef JT_STRUCT_ENCODER_SLOW_PATHS_H
#define JT_STRUCT_ENCODER_SLOW_PATHS_H

#include "escape/short.h"
#include "jtape/inline.h"
#include "number/binary.h"
#include "number/print_simd.h"
#include "struct/convert.h"
#include "struct/encoder/program.h"

/* What one operation may store without asking: its text, and a short string or a number. */
enum { OP_ROOM = JT_OP_TEXT_BYTES + 2 * SHORT_STRING };

typedef struct run_state {
    uint8_t *limit;     /* OP_ROOM before the room's end */
    size_t short_below; /* strings that are shorter are copied first, and checked afterwards */
    jt_write_room room; /* its `depth` follows the text only if that is indented */
    jt_writer *w;
    uint32_t escape_flags;
    size_t opened_at;     /* the end of the indent that follows the last opening bracket, or 0 */
    bool may_not_be_utf8; /* set at the end: a short string was not ASCII */
    bool lacks_room;
} run_state;

static inline size_t bytes_written(const run_state *r, const uint8_t *p)
{
    return (size_t)(p - (const uint8_t *)r->room.start);
}

JT_NOINLINE static uint8_t *enlarge_room(run_state *r, const uint8_t *p, size_t size)
{
    const size_t used = bytes_written(r, p), depth = r->room.depth;
    r->lacks_room = !jt_writer_reserve(r->w, used + size + OP_ROOM, used, &r->room);
    if (r->lacks_room)
        return NULL;
    r->room.depth = depth;
    r->limit = (uint8_t *)r->room.start + r->room.size - OP_ROOM;
    return (uint8_t *)r->room.start + used;
}

/* For `size` bytes, and OP_ROOM more. Passes a NULL on. */
static inline uint8_t *with_room(run_state *r, uint8_t *p, size_t size)
{
    return !p || jt_likely((ptrdiff_t)size <= r->limit - p) ? p : enlarge_room(r, p, size);
}

/* ---- Indentation ----------------------------------------------------------------------------- */

static inline uint8_t *put_new_line(run_state *r, uint8_t *p)
{
    const size_t blanks = r->room.depth * r->room.indent;
    if (!(p = with_room(r, p, 1 + blanks)))
        return NULL;
    *p++ = '\n';
    const vec blank = vec_splat(r->room.flags & JT_WRITE_TABS ? '\t' : ' ');
    for (size_t done = 0; done < blanks; done += VEC_BYTES) {
        jt_forget(done); /* or gcc makes a call of memset of this */
        vec_store(p + done, blank);
    }
    return p + blanks;
}

/* Whether nothing has followed the last opening bracket. */
static inline bool has_just_opened(const run_state *r, const uint8_t *p)
{
    return r->room.indent ? bytes_written(r, p) == r->opened_at : (p[-1] | 0x20) == '{';
}

/* A bracket, a comma or a colon, with any white space that goes with it. */
JT_NOINLINE static uint8_t *put_indented_mark(run_state *r, uint8_t *p, uint8_t mark)
{
    if (mark == ':')
        return with_room(r, jt_put_literal(p, ": "), 0);
    if ((mark | 0x20) != '}') {
        *p++ = mark;
        r->room.depth += mark != ',';
        p = put_new_line(r, p);
        r->opened_at = p && mark != ',' ? bytes_written(r, p) : 0;
        return p;
    }
    const size_t opening_line = 1 + r->room.depth-- * r->room.indent;
    p = has_just_opened(r, p) ? p - opening_line : put_new_line(r, p);
    r->opened_at = 0;
    if (p)
        *p++ = mark;
    return with_room(r, p, 0);
}

static inline uint8_t *put_mark(run_state *r, uint8_t *p, uint8_t mark)
{
    if (!p || r->room.indent)
        return p ? put_indented_mark(r, p, mark) : NULL;
    *p = mark;
    return with_room(r, p + 1, 0);
}

JT_NOINLINE static uint8_t *put_indented_text(run_state *r, uint8_t *p, const jt_op *op)
{
    /* A copy of the text's full size reads on into the rest of the operation. */
    const uint8_t *const text = (const uint8_t *)op;
    size_t done = 0;
    for (uint64_t marks = op->marks; marks; marks &= marks - 1) {
        const size_t at = lowest_bit(marks);
        memcpy(p, text + done, JT_OP_TEXT_BYTES);
        if (!(p = put_indented_mark(r, p + at - done, text[at])))
            return NULL;
        done = at + 1;
    }
    memcpy(p, text + done, JT_OP_TEXT_BYTES);
    return p + op->len - done;
}

/* ---- Strings --------------------------------------------------------------------------------- */

/*
 * Writes any string, without its quotes. Each byte needs room for its longest escape, so a long one
 * goes in pieces of whole characters.
 */
JT_NOINLINE static uint8_t *put_unquoted(run_state *r, uint8_t *p, jt_str string)
{
    enum { PIECE = 2048 };
    const uint8_t *text = (const uint8_t *)string.ptr;
    if (!text)
        return string.len ? NULL : with_room(r, p, 0);
    for (size_t left = string.len, len; left > 0 && p; left -= len, text += len) {
        len = jt_min(left, PIECE);
        while (len < left && len > PIECE - 3 && jt_is_continuation(text[len]))
            len--;
        if ((p = with_room(r, p, JT_ESCAPE_GROWTH * len + JT_ESCAPE_SLACK)))
            p = JT_SIMD_NAME(jt_escape)(p, text, text + len,
                                        r->escape_flags | JT_ESCAPE_CHECK_UTF8);
    }
    return with_room(r, p, 0);
}

static inline uint8_t *put_in_quotes(run_state *r, uint8_t *p, jt_str string)
{
    *p++ = '"';
    if (string.len < r->short_below && string.ptr &&
        is_plain_ascii(copy_short(p, (const uint8_t *)string.ptr, string.len, SHORT_STRING))) {
        p += string.len;
    } else if (!(p = put_unquoted(r, p, string))) {
        return NULL;
    }
    *p = '"';
    return with_room(r, p + 1, 0);
}

/* The text of an enum whose name is not short and plain, without quotes. */
JT_NOINLINE static uint8_t *put_any_name(run_state *r, uint8_t *p, const jt_storage *s,
                                         const char *member)
{
    const jt_str name = jt_enum_spelling(s, member);
    return name.ptr ? put_unquoted(r, p, name) : NULL;
}

/* ---- Any value ------------------------------------------------------------------------------- */

/* Writes a jt_value. Only the general encoder sorts keys, and finds a number's own spelling. */
static uint8_t *put_json(run_state *r, uint8_t *p, jt_value v, size_t depth)
{
    enum { DEEPEST = 32 };
    if (r->room.flags & JT_WRITE_KEEP_TEXT)
        return NULL;
    const uint64_t word = v.slot_ ? *v.slot_ : JT_TAPE_BIG_INTEGER;
    if (jt_tape_is_string(word))
        return put_in_quotes(r, p, jt_tape_string(v.doc_, word));
    if (word < JT_TAPE_INTEGER)
        return with_room(r,
                         word == JT_TAPE_NULL   ? jt_put_literal(p, "null")
                         : word == JT_TAPE_TRUE ? jt_put_literal(p, "true")
                                                : jt_put_literal(p, "false"),
                         0);
    if (word < JT_TAPE_ARRAY || word >= JT_TAPE_DOUBLE) {
        if (r->room.flags & JT_WRITE_NUMBERS_AS_TYPED ||
            (word >= JT_TAPE_BIG_INTEGER && word < JT_TAPE_DOUBLE))
            return NULL;
        int64_t integer = 0;
        return with_room(r,
                         word >= JT_TAPE_DOUBLE ? jt_put_double(p, jt_bits_of(jt_tape_double(word)))
                         : jt_inline_as_int64(v, &integer) ? put_uint64(p, jt_uint64_or(v, 0))
                                                           : put_int64(p, integer),
                         0);
    }
    const bool is_object = jt_tape_is_object(word);
    if (depth == DEEPEST || (is_object && r->room.flags & JT_WRITE_SORT_KEYS))
        return NULL;
    p = put_mark(r, p, is_object ? '{' : '[');
    bool is_first = true;
    for (jt_iter it = jt_inline_iterate(v); p && jt_inline_next(&it); is_first = false) {
        p = is_first ? p : put_mark(r, p, ',');
        if (p && is_object)
            p = put_mark(r, put_in_quotes(r, p, it.key), ':');
        p = p ? put_json(r, p, it.value, depth + 1) : NULL;
    }
    return put_mark(r, p, is_object ? '}' : ']');
}

JT_NOINLINE static uint8_t *put_others(run_state *r, uint8_t *p, const jt_op *op, const char *base)
{
    const jt_others others = JT_LOAD(
        jt_others, base + jt_table_others_field(op->of.table, op->to.case_table)->value_.offset_);
    for (size_t i = 0; i < others.count && p; i++) {
        const jt_other *const other = others.members ? &others.members[i] : NULL;
        if (!other || !other->key.ptr ||
            jt_table_has_key(op->of.table, op->to.case_table, other->key))
            return NULL;
        p = has_just_opened(r, p) ? p : put_mark(r, p, ',');
        p = p ? put_mark(r, put_in_quotes(r, p, other->key), ':') : NULL;
        p = p ? put_json(r, p, other->value, 0) : NULL;
    }
    return p;
}

static inline uint8_t *put_any_real(const run_state *r, uint8_t *p, const jt_storage *s,
                                    const char *member)
{
    const double number = jt_storage_is_float(s) ? JT_LOAD(float, member) : JT_LOAD(double, member);
    if (!jt_real_is_in_range(s, number))
        return NULL;
    if (jt_is_finite(number))
        return jt_put_double(
            p,
            jt_bits_of(jt_storage_is_float(s) ? jt_float_widen(JT_LOAD(float, member)) : number));
    const bool quotes = jt_storage_is_proto(s);
    if (!quotes && !(r->room.flags & JT_WRITE_NAN_INF))
        return r->room.flags & JT_WRITE_NAN_INF_AS_NULL ? jt_put_literal(p, "null") : NULL;
    *p = '"';
    p = jt_put_literal(p + quotes, jt_not_finite_word(number));
    *p = '"';
    return p + quotes;
}

JT_NOINLINE static uint8_t *put_by_storage(run_state *r, uint8_t *p, const jt_storage *s,
                                           const char *member)
{
    if (jt_storage_is_real(s))
        return put_any_real(r, p, s, member);
    if (s->kind_ == JT_KIND_VALUE_)
        return put_json(r, p, JT_LOAD(jt_value, member), 0);
    jt_str text;
    return jt_load_text(s, member, &text) ? put_in_quotes(r, p, text) : NULL;
}

/* NULL, with `lacks_room` false, if one is not finite. */
JT_NOINLINE static uint8_t *put_all_doubles(run_state *r, uint8_t *p, const char *values,
                                            size_t count)
{
    enum { PIECE = 512 };
    for (size_t n; count > 0 && p; count -= n, values += n * sizeof(double)) {
        n = jt_min(count, PIECE);
        if ((p = with_room(r, p, n * (JT_DOUBLE_LENGTH + 1))))
            p = JT_SIMD_NAME(jt_put_doubles)(p, values, n);
    }
    return p ? p - 1 : NULL; /* without the last comma */
}

#endif
