/* Pieces of text of any length. All return the cursor with JT_OUTPUT_ROOM to spare, or NULL. */
#ifndef JT_WRITE_TEXT_H
#define JT_WRITE_TEXT_H

#include "write/output.h"

uint8_t *jt_put_bytes(jt_output *out, uint8_t *p, jt_str bytes);

/* Escaped and in quotes. `check` is JT_ESCAPE_CHECK_UTF8, or 0 for a string of a document. */
uint8_t *jt_put_string(jt_output *out, uint8_t *p, jt_str s, uint32_t check);

/* NaN or an infinity, as the options say. Unlike the others, it only uses the room that `p` has. */
JT_COLD uint8_t *jt_put_not_finite(jt_output *out, uint8_t *p, double value);

uint8_t *jt_put_long_line_break(jt_output *out, uint8_t *p, size_t spaces);

/* A newline and the next line's indentation. */
JT_ALWAYS_INLINE uint8_t *jt_put_line_break(jt_output *out, uint8_t *p, size_t spaces)
{
    if (jt_unlikely((ptrdiff_t)spaces >= out->limit - p))
        return jt_put_long_line_break(out, p, spaces);
    *p++ = '\n';
    memcpy(p, out->blanks, sizeof out->blanks);
    for (size_t done = sizeof out->blanks; done < spaces; done += sizeof out->blanks)
        memcpy(p + done, out->blanks, sizeof out->blanks);
    return p + spaces;
}

#endif
