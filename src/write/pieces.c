/*
 * The slow path of each piece that a jt_writer takes: it works in any state and under any option,
 * and reports the errors. The pieces that have no fast path are here too.
 */
#include "number/binary.h"
#include "number/decimal.h"
#include "write/writer.h"

jt_status jt_writer_fail(jt_writer *w, jt_status status, const char *message)
{
    if (w)
        jt_output_fail(&w->out, w->out.cursor, status == JT_OK ? JT_ERR_ARGUMENT : status, message);
    return jt_status_of_writer(w);
}

jt_status jt_refuse_order(jt_writer *w)
{
    const uint32_t due = w->out.due;
    return jt_writer_fail(
        w, JT_ERR_ARGUMENT,
        due & JT_DUE_RECORD    ? "no array or object is open: write a value"
        : due & JT_DUE_ELEMENT ? "an array is open: write a value, or end the array"
        : due & JT_DUE_VALUE   ? "a key was written: write its value"
        : due & JT_DUE_KEY     ? "an object is open: write a key, or end the object"
                               : "the text is complete: reset the writer, or set JT_WRITE_LINES");
}

jt_status jt_refuse_text(jt_writer *w, const char *text)
{
    return jt_writer_fail(w, JT_ERR_ARGUMENT,
                          text ? "the key, string or text to be written has a negative length"
                               : "the key, string or text to be written is NULL");
}

/* Makes room for a piece, after the comma and the line break that `due` asks for. */
JT_ALWAYS_INLINE uint8_t *separate(jt_output *out, uint32_t due)
{
    *out->cursor = ',';
    uint8_t *const p = out->cursor + (due & JT_DUE_COMMA);
    if (due & JT_DUE_LINE)
        return jt_put_line_break(out, p, out->depth * out->indent);
    return jt_output_reserve(out, p, 0);
}

/* Where the next value goes, or NULL if the writer has failed or no value is due. */
JT_ALWAYS_INLINE uint8_t *begin_value(jt_writer *w)
{
    if (jt_unlikely(!w))
        return NULL;
    if (jt_unlikely(!(w->out.due & (JT_DUE_VALUE | JT_DUE_RECORD)))) {
        jt_refuse_order(w);
        return NULL;
    }
    w->finished = false;
    return separate(&w->out, w->out.due);
}

/* A value ends at `p`, which is NULL if it failed. */
JT_ALWAYS_INLINE jt_status end_value(jt_writer *w, uint8_t *p)
{
    if (jt_unlikely(!p))
        return jt_status_of_writer(w);
    if (w->out.depth > 0)
        return jt_end_quickly(w, p);
    if (!jt_output_end_record(&w->out, p))
        return jt_status_of_writer(w);
    w->out.due = w->after_value;
    return JT_OK;
}

jt_status jt_open_slowly(jt_writer *w, uint8_t bracket, uint32_t child)
{
    uint8_t *const p = begin_value(w);
    if (!p || (w->out.depth == w->out.max_depth && !jt_output_deepen(&w->out, p)))
        return jt_status_of_writer(w);
    return jt_open_at(w, p, bracket, child);
}

jt_status jt_close_slowly(jt_writer *w, uint8_t bracket, uint32_t child)
{
    if (!w)
        return JT_ERR_ARGUMENT;
    jt_output *const out = &w->out;
    if (!(out->due & child))
        return jt_refuse_order(w);
    w->after_value = (uint32_t)out->levels[--out->depth].word;
    /* An empty container stays on one line. */
    uint8_t *p = separate(out, out->due & JT_DUE_COMMA ? w->line_due : 0);
    if (p)
        *p++ = bracket;
    return end_value(w, p);
}

jt_status jt_key_slowly(jt_writer *w, const char *key, size_t len)
{
    jt_output *const out = &w->out;
    if (!key || jt_is_negative_size(len))
        return jt_refuse_text(w, key);
    if (!(out->due & JT_DUE_KEY))
        return jt_refuse_order(w);
    uint8_t *p = separate(out, out->due);
    if (!p || !(p = jt_put_string(out, p, (jt_str){key, len}, JT_ESCAPE_CHECK_UTF8)))
        return jt_status_of_writer(w);
    return jt_end_key(w, p - 1);
}

jt_status jt_string_slowly(jt_writer *w, const char *text, size_t len)
{
    if (!text || jt_is_negative_size(len))
        return jt_refuse_text(w, text);
    uint8_t *const p = begin_value(w);
    return end_value(w, p ? jt_put_string(&w->out, p, (jt_str){text, len}, JT_ESCAPE_CHECK_UTF8)
                          : NULL);
}

jt_status jt_literal_slowly(jt_writer *w, size_t literal)
{
    uint8_t *const p = begin_value(w);
    return end_value(w, p ? jt_put_numbered_literal(p, literal) : NULL);
}

jt_status jt_integer_slowly(jt_writer *w, uint64_t magnitude, bool negative)
{
    uint8_t *const p = begin_value(w);
    if (!p)
        return jt_status_of_writer(w);
    *p = '-';
    return end_value(w, jt_put_uint64(p + negative, magnitude));
}

jt_status jt_double_slowly(jt_writer *w, double value)
{
    uint8_t *const p = begin_value(w);
    if (!p)
        return jt_status_of_writer(w);
    return end_value(w, jt_is_finite(value) ? jt_put_double(p, jt_bits_of(value))
                                            : jt_put_not_finite(&w->out, p, value));
}

/* ---- The pieces that have no fast path ------------------------------------------------------- */

jt_status jt_write_fixed(jt_writer *w, double value, unsigned places)
{
    if (places > JT_WRITE_MAX_PLACES)
        return jt_writer_fail(w, JT_ERR_ARGUMENT, "the places are past JT_WRITE_MAX_PLACES");
    uint8_t *const p = begin_value(w);
    if (!p)
        return jt_status_of_writer(w);
    return end_value(w, jt_is_finite(value) ? jt_put_fixed(p, jt_bits_of(value), places)
                                            : jt_put_not_finite(&w->out, p, value));
}

jt_status jt_write_checked_text(jt_writer *w, jt_str text)
{
    uint8_t *const p = begin_value(w);
    return end_value(w, p ? jt_put_bytes(&w->out, p, text) : NULL);
}

jt_status jt_write_number_text(jt_writer *w, const char *text, size_t len)
{
    if (!text || jt_is_negative_size(len))
        return jt_refuse_text(w, text);
    if (!jt_is_json_number((jt_str){text, len}))
        return jt_writer_fail(w, JT_ERR_NUMBER, "the text to be written is not a JSON number");
    return jt_write_checked_text(w, (jt_str){text, len});
}

jt_status jt_write_value(jt_writer *w, jt_value v)
{
    uint8_t *const p = begin_value(w);
    return end_value(w, p ? jt_put_value(&w->out, p, v) : NULL);
}

/* ---- A value that the caller makes in place -------------------------------------------------- */

/* The comma and the line break before the next value. */
static size_t separator_length(const jt_output *out)
{
    return (out->due & JT_DUE_COMMA) + (out->due & JT_DUE_LINE ? 1 + out->depth * out->indent : 0);
}

static bool fits_at_cursor(const jt_output *out, size_t size)
{
    return out->cursor <= out->limit && size <= (size_t)(out->limit - out->cursor);
}

bool jt_writer_reserve(jt_writer *w, size_t size, size_t keep, jt_write_room *room)
{
    if (!w || !(w->out.due & (JT_DUE_VALUE | JT_DUE_RECORD)) || jt_is_negative_size(size) ||
        keep > size)
        return false;
    jt_output *const out = &w->out;
    const size_t before = separator_length(out);
    w->finished = false;
    if (!fits_at_cursor(out, before + size) &&
        !jt_output_try_room(out, before + size, keep ? before + keep : 0))
        return false;
    uint8_t *const start = out->cursor + before;
    *room = (jt_write_room){(char *)start, (size_t)(out->limit - start), out->depth, out->flags,
                            out->indent};
    return true;
}

jt_status jt_writer_commit(jt_writer *w, size_t len)
{
    if (!w)
        return JT_ERR_ARGUMENT;
    if (!(w->out.due & (JT_DUE_VALUE | JT_DUE_RECORD)))
        return jt_refuse_order(w);
    jt_output *const out = &w->out;
    const size_t before = separator_length(out), comma = out->due & JT_DUE_COMMA;
    uint8_t *const p = out->cursor;
    if (len == 0 || jt_is_negative_size(len) || !fits_at_cursor(out, before + len))
        return jt_writer_fail(w, JT_ERR_ARGUMENT, "the text is empty, or longer than its room");
    if (comma)
        *p = ',';
    if (before > comma) {
        p[comma] = '\n';
        memset(p + comma + 1, out->line[1], before - comma - 1);
    }
    return end_value(w, p + before + len);
}
