/* Long texts go in pieces, so that a callback's buffer stays small. */
#include "write/text.h"

#include "base/unicode.h"

uint8_t *jt_put_bytes(jt_output *out, uint8_t *p, jt_str bytes)
{
    for (size_t done = 0; done < bytes.len;) {
        const size_t piece = jt_min(bytes.len - done, JT_OUTPUT_PIECE);
        if (!(p = jt_output_reserve(out, p, piece)))
            return NULL;
        memcpy(p, bytes.ptr + done, piece);
        p += piece;
        done += piece;
    }
    return p;
}

uint8_t *jt_put_long_line_break(jt_output *out, uint8_t *p, size_t spaces)
{
    p = jt_put_bytes(out, p, (jt_str){"\n", 1});
    while (p && spaces) {
        const size_t piece = jt_min(spaces, JT_OUTPUT_PIECE);
        if (!(p = jt_output_reserve(out, p, piece)))
            return NULL;
        memset(p, ' ', piece);
        p += piece;
        spaces -= piece;
    }
    return p;
}

/* The length of the next piece to escape, which does not end inside a character. */
static inline size_t next_piece(const uint8_t *text, size_t left)
{
    const size_t longest = JT_OUTPUT_PIECE / JT_ESCAPE_GROWTH;
    if (jt_likely(left <= longest))
        return left;
    size_t piece = longest;
    while (piece > longest - 3 && jt_is_continuation(text[piece]))
        piece--;
    return piece;
}

uint8_t *jt_put_string(jt_output *out, uint8_t *p, jt_str s, uint32_t check)
{
    const uint32_t flags = (out->flags & (JT_WRITE_ASCII | JT_WRITE_HTML_SAFE)) | check;
    *p++ = '"';
    for (size_t done = 0; done < s.len;) {
        const uint8_t *const text = (const uint8_t *)s.ptr + done;
        const size_t piece = next_piece(text, s.len - done);
        uint8_t *const start = jt_output_reserve(out, p, JT_ESCAPE_GROWTH * piece);
        if (!start)
            return NULL;
        if (!(p = out->escape(start, text, text + piece, flags)))
            return jt_output_fail(out, start, JT_ERR_ENCODING,
                                  "a string or key to be written is not UTF-8");
        done += piece;
    }
    *p++ = '"';
    return jt_output_reserve(out, p, 0);
}
