/*
 * Strings, bytes and line breaks of any length, and the rare numbers, for the writer and the walk.
 * A long text goes in slices of up to JT_OUTPUT_SLICE bytes, so that a callback's buffer stays
 * small.
 */
#include "write/output.h"

#include "base/unicode.h"
#include "jtape/tape.h"
#include "number/binary.h"
#include "number/print.h"

static JT_NOINLINE uint8_t *put_bytes_in_slices(jt_output *out, uint8_t *p, jt_str bytes)
{
    for (size_t done = 0; done < bytes.len;) {
        const size_t slice = jt_min(bytes.len - done, JT_OUTPUT_SLICE);
        if (!(p = jt_output_reserve(out, p, slice)))
            return NULL;
        memcpy(p, bytes.ptr + done, slice);
        p += slice;
        done += slice;
    }
    return p;
}

uint8_t *jt_put_bytes(jt_output *out, uint8_t *p, jt_str bytes)
{
    if (bytes.len == 0 || (ptrdiff_t)bytes.len > out->limit - p)
        return put_bytes_in_slices(out, p, bytes);
    return (uint8_t *)memcpy(p, bytes.ptr, bytes.len) + bytes.len;
}

uint8_t *jt_put_not_finite(jt_output *out, uint8_t *p, double value)
{
    if (out->flags & JT_WRITE_NAN_INF_AS_NULL)
        return jt_put_literal(p, "null");
    if (!(out->flags & JT_WRITE_NAN_INF))
        return jt_output_fail(out, p, JT_ERR_RANGE,
                              "JSON has no NaN or infinity: use JT_WRITE_NAN_INF_AS_NULL "
                              "(--nan-inf null) or JT_WRITE_NAN_INF (--nan-inf keep)");
    if (jt_is_nan(value))
        return jt_put_literal(p, "NaN");
    return jt_put_literal(p, jt_bits_of(value) >> 63 ? "-Infinity" : "Infinity");
}

uint8_t *jt_put_number_record(jt_output *out, uint8_t *p, uint64_t word)
{
    const void *const record = jt_tape_record(word);
    if (word < JT_TAPE_UINT64)
        return jt_put_int64(p, *(const int64_t *)record);
    if (word < JT_TAPE_BIG_INTEGER)
        return jt_put_uint64(p, *(const uint64_t *)record);
    const jt_tape_number *const number = record;
    if (word >= JT_TAPE_BIG_DOUBLE && number->in_range) {
        /* A finite one is a double that misleads, or that an edit copied with its spelling. */
        if (!jt_is_finite(number->nearest))
            return jt_put_not_finite(out, p, number->nearest);
        if (!(out->flags & JT_WRITE_NUMBERS_AS_TYPED))
            return jt_put_double(p, jt_load_native64(&number->nearest));
    }
    return jt_put_bytes(out, p, number->text);
}

uint8_t *jt_put_long_line_break(jt_output *out, uint8_t *p, size_t spaces)
{
    *p++ = '\n';
    do {
        const size_t slice = jt_min(spaces, JT_OUTPUT_SLICE);
        if (!(p = jt_output_reserve(out, p, slice)))
            return NULL;
        for (size_t done = 0; done < slice; done += JT_OUTPUT_LINE / 2)
            memcpy(p + done, out->line + JT_OUTPUT_LINE / 2, JT_OUTPUT_LINE / 2);
        p += slice;
        spaces -= slice;
    } while (spaces > 0);
    return p;
}

/* The length of the next slice to escape, which does not end inside a character. */
static inline size_t next_slice(const uint8_t *text, size_t left)
{
    const size_t longest = JT_OUTPUT_SLICE / JT_ESCAPE_GROWTH;
    if (jt_likely(left <= longest))
        return left;
    size_t slice = longest;
    while (slice > longest - 3 && jt_is_continuation(text[slice]))
        slice--;
    return slice;
}

/* The inside of a string from a character's start to its end, with U+FFFD for what is not UTF-8. */
static JT_COLD uint8_t *put_mended(jt_output *out, uint8_t *p, const uint8_t *text,
                                   const uint8_t *end, uint32_t flags)
{
    static const uint8_t replacement[] = {0xEF, 0xBF, 0xBD};
    const size_t longest = JT_OUTPUT_SLICE / JT_ESCAPE_GROWTH - 4; /* leaves room for one more */
    while (text < end) {
        size_t good = 0, len = 1;
        for (uint32_t code; len > 0 && good < longest && text + good < end; good += len)
            len = jt_read_character(text + good, (size_t)(end - text) - good, &code);
        if (!(p = jt_output_reserve(out, p, JT_ESCAPE_GROWTH * (good + 1))))
            return NULL;
        p = out->escape(p, text, text + good, flags);
        text += good;
        if (len == 0) {
            p = out->escape(p, replacement, replacement + sizeof replacement, flags);
            text += jt_utf8_start_length(text, (size_t)(end - text));
        }
    }
    return p;
}

/* The rest of a string, in which bytes that are not UTF-8 were found, and its closing quote. */
static JT_COLD uint8_t *put_bad_string(jt_output *out, uint8_t *p, const uint8_t *text, size_t len,
                                       uint32_t flags)
{
    if (!(out->flags & JT_WRITE_REPLACE_BAD_UNICODE))
        return jt_output_fail(out, p, JT_ERR_ENCODING,
                              "a string or key to be written is not UTF-8: convert it, or use "
                              "JT_WRITE_REPLACE_BAD_UNICODE");
    if (!(p = put_mended(out, p, text, text + len, flags)))
        return NULL;
    *p++ = '"';
    return jt_output_reserve(out, p, 0);
}

uint8_t *jt_put_string(jt_output *out, uint8_t *p, jt_str s, uint32_t check)
{
    const uint32_t flags = (out->flags & (JT_WRITE_ASCII | JT_WRITE_HTML_SAFE)) | check;
    *p++ = '"';
    for (size_t done = 0; done < s.len;) {
        const uint8_t *const text = (const uint8_t *)s.ptr + done;
        const size_t slice = next_slice(text, s.len - done);
        uint8_t *const start = jt_output_reserve(out, p, JT_ESCAPE_GROWTH * slice);
        if (!start)
            return NULL;
        if (!(p = out->escape(start, text, text + slice, flags)))
            return put_bad_string(out, start, text, s.len - done, flags);
        done += slice;
    }
    *p++ = '"';
    return jt_output_reserve(out, p, 0);
}
