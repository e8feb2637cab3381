/*
 * The fast path of a jt_writer's keys, strings and doubles, for each kernel. Whatever they leave to
 * another function is a tail call, so that they need save no registers.
 */
#include "escape/short.h"
#include "number/print_simd.h"
#include "write/writer.h"

_Static_assert(JT_OUTPUT_LINE + 2 + JT_ESCAPE_SLACK < JT_OUTPUT_ROOM, "a short string fits");

/* Ends a key or a string, whose closing quote goes at `p`. */
JT_ALWAYS_INLINE jt_status end_text_piece(jt_writer *w, uint8_t *p, bool is_key)
{
    if (is_key)
        return jt_end_key(w, p);
    jt_end_quickly(w, p + 1);
    *p = '"';
    return JT_OK;
}

/* For a text that is long or not plain ASCII, after its opening quote. */
static JT_NOINLINE jt_status escape_text_piece(jt_writer *w, const char *text, size_t len,
                                               uint8_t *p, bool is_key)
{
    const uint8_t *const bytes = (const uint8_t *)text;
    const bool fits =
        len <= JT_OUTPUT_SLICE && (ptrdiff_t)(JT_ESCAPE_GROWTH * len) <= w->out.limit - p;
    const uint32_t flags = (w->out.flags & JT_WRITE_ASCII) | JT_ESCAPE_CHECK_UTF8;
    if (fits && (p = JT_SIMD_NAME(jt_escape)(p, bytes, bytes + len, flags)))
        return end_text_piece(w, p, is_key);
    return is_key ? jt_key_slowly(w, text, len) : jt_string_slowly(w, text, len);
}

/* The same for one that has been copied, and in which JSON itself has nothing to escape. */
static JT_NOINLINE jt_status check_text_piece(jt_writer *w, const char *text, size_t len,
                                              uint8_t *p, bool is_key)
{
    if (w->out.flags & JT_WRITE_ASCII || !JT_SIMD_NAME(jt_is_utf8)((const uint8_t *)text, len))
        return escape_text_piece(w, text, len, p, is_key);
    return end_text_piece(w, p + len, is_key);
}

JT_ALWAYS_INLINE jt_status write_text_piece(jt_writer *w, const char *text, size_t len, bool is_key)
{
    const size_t most = is_key ? SHORT_STRING / 2 : SHORT_STRING;
    uint8_t *p = text ? jt_begin_quickly(w, is_key ? JT_DUE_KEY : JT_DUE_VALUE) : NULL;
    if (jt_unlikely(!p))
        return is_key ? jt_key_slowly(w, text, len) : jt_string_slowly(w, text, len);
    *p++ = '"';
    if (jt_likely(len <= most)) {
        const copied_string copy = copy_short(p, (const uint8_t *)text, len, most);
        if (jt_likely(is_plain_ascii(copy)))
            return end_text_piece(w, p + len, is_key);
        if (!needs_escapes(copy))
            return check_text_piece(w, text, len, p, is_key);
    }
    return escape_text_piece(w, text, len, p, is_key);
}

jt_status JT_SIMD_NAME(jt_key)(jt_writer *w, const char *text, size_t len)
{
    return write_text_piece(w, text, len, true);
}

jt_status JT_SIMD_NAME(jt_string)(jt_writer *w, const char *text, size_t len)
{
    return write_text_piece(w, text, len, false);
}

jt_status JT_SIMD_NAME(jt_double)(jt_writer *w, double value)
{
    const uint64_t bits = jt_bits_of(value);
    uint8_t *const p = is_common_double(bits) ? jt_begin_quickly(w, JT_DUE_VALUE) : NULL;
    if (jt_unlikely(!p))
        return jt_double_slowly(w, value);
    return jt_end_quickly(w, put_common_double(p, bits));
}
