/* Escaping the inside of a string. */
#ifndef JT_WRITE_ESCAPE_H
#define JT_WRITE_ESCAPE_H

#include "engine/kernel.h"
#include "jtape/write.h"

/* The flags are JT_WRITE_ASCII, JT_WRITE_HTML_SAFE, and this for text from outside a document. */
#define JT_ESCAPE_CHECK_UTF8 0x80000000u

enum { JT_ESCAPE_GROWTH = 6 }; /* the most that one byte can become */

/*
 * Reads only the bytes from `text` to `end`. `p` has room for JT_ESCAPE_GROWTH times as many, and 8
 * more. Returns the end of what was written. With any flag, gives NULL if the text is not UTF-8.
 */
typedef uint8_t *jt_escape_fn(uint8_t *p, const uint8_t *text, const uint8_t *end, uint32_t flags);

/* Whether JT_WRITE_ASCII or JT_WRITE_HTML_SAFE, if among `flags`, asks to escape a character. */
static inline bool jt_option_escapes(uint32_t code, uint32_t flags)
{
    enum { LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };
    return (flags & JT_WRITE_ASCII && code >= 0x80) ||
           (flags & JT_WRITE_HTML_SAFE && (code == '<' || code == '>' || code == '&' ||
                                           code == LINE_SEPARATOR || code == PARAGRAPH_SEPARATOR));
}

#define JT_DECLARE_ESCAPE(name) jt_escape_fn jt_escape_##name;
JT_EACH_SIMD_KERNEL(JT_DECLARE_ESCAPE)
jt_escape_fn jt_escape_scalar;

jt_escape_fn *jt_escape_for(const jt_kernel *kernel);

#endif
