/* Escaping the inside of a string, for the writer and the encoder of structs. */
#ifndef JT_ESCAPE_ESCAPE_H
#define JT_ESCAPE_ESCAPE_H

#include "engine/kernel.h"
#include "jtape/write.h"
#include "number/print.h"

/* The flags are JT_WRITE_ASCII, JT_WRITE_HTML_SAFE, and this for text from outside a document. */
#define JT_ESCAPE_CHECK_UTF8 0x80000000u

enum {
    JT_ESCAPE_GROWTH = 6, /* the most that one byte can become */
    JT_ESCAPE_SLACK = 72  /* what may be stored past the text's end */
};

/*
 * Reads only the bytes from `text` to `end`. `p` has room for JT_ESCAPE_GROWTH times as many, and
 * JT_ESCAPE_SLACK more. Returns the end of what was written. With any flag, gives NULL if the text
 * is not UTF-8.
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

jt_escape_fn *jt_escape_for(jt_kernel_id kernel);

/* ---- What all versions share: the special characters, and texts under a vector long ---------- */

/* Where the next byte is written and read. `p` is NULL after bytes that are not UTF-8. */
typedef struct jt_escaping {
    uint8_t *p;
    const uint8_t *text;
} jt_escaping;

/* The vector constants are in memory, since a load costs less than gcc's way to build them. */
typedef struct jt_escape_tables {
    /* With `flip`, control characters and the quote are the signed bytes below `bound`. */
    _Alignas(64) uint64_t flip[8];
    uint64_t bound[8], backslash[8], filler[8];
    int32_t dword_masks[32]; /* sixteen of all ones, then zeros */
    char escapes[256][8];    /* a byte's escape, with its length last; 0 if JSON lets it stand */
} jt_escape_tables;

extern JT_OPAQUE_CONST jt_escape_tables jt_escape_constants __attribute__((visibility("hidden")));

JT_ALWAYS_INLINE size_t jt_escape_length(uint8_t byte)
{
    return (uint8_t)jt_escape_constants.escapes[byte][7];
}

/* Takes the whole run of characters past ASCII that starts here. */
jt_escaping jt_escape_wide(jt_escaping at, const uint8_t *end, uint32_t flags);

static inline uint8_t *jt_escape_unit(uint8_t *p, uint32_t unit)
{
    p[0] = '\\';
    p[1] = 'u';
    for (int i = 0; i < 4; i++)
        p[2 + i] = (uint8_t) "0123456789abcdef"[unit >> (12 - 4 * i) & 15];
    return p + 6;
}

/* Without flags only what JSON demands is special; with any, so is every byte past ASCII. */
JT_ALWAYS_INLINE bool jt_is_special(uint8_t byte, uint32_t flags)
{
    return jt_escape_length(byte) || (flags && byte >= 0x80) ||
           (flags & JT_WRITE_HTML_SAFE && (byte == '<' || byte == '>' || byte == '&'));
}

/* The next byte is special. */
JT_ALWAYS_INLINE jt_escaping jt_escape_special(jt_escaping at, const uint8_t *end, uint32_t flags)
{
    const uint8_t byte = *at.text;
    if (flags && byte >= 0x80)
        return jt_escape_wide(at, end, flags);
    if (flags && jt_escape_length(byte) == 0)
        return (jt_escaping){jt_escape_unit(at.p, byte), at.text + 1};
    memcpy(at.p, jt_escape_constants.escapes[byte], 8);
    return (jt_escaping){at.p + jt_escape_length(byte), at.text + 1};
}

/* The top bit of the first byte below `bound`, and perhaps of later ones. */
static inline uint64_t jt_bytes_below(uint64_t bytes, uint8_t bound)
{
    return (bytes - bound * UINT64_C(0x0101010101010101)) & ~bytes & 0x8080808080808080;
}

static inline uint64_t jt_bytes_equal(uint64_t bytes, uint8_t byte)
{
    return jt_bytes_below(bytes ^ byte * UINT64_C(0x0101010101010101), 1);
}

/* The top bit of the first special byte, and perhaps of later ones. */
JT_ALWAYS_INLINE uint64_t jt_special_bytes(uint64_t bytes, uint32_t flags)
{
    uint64_t found =
        jt_bytes_below(bytes, ' ') | jt_bytes_equal(bytes, '"') | jt_bytes_equal(bytes, '\\');
    if (flags)
        found |= bytes & 0x8080808080808080;
    if (flags & JT_WRITE_HTML_SAFE)
        found |=
            jt_bytes_equal(bytes, '<') | jt_bytes_equal(bytes, '>') | jt_bytes_equal(bytes, '&');
    return found;
}

/* Takes all that is left, eight bytes at a time and then singly. */
JT_ALWAYS_INLINE uint8_t *jt_escape_rest(jt_escaping at, const uint8_t *end, uint32_t flags)
{
    while (at.text < end) {
        if (end - at.text >= 8) {
            const uint64_t special = jt_special_bytes(jt_load64(at.text), flags);
            const size_t plain = special ? (size_t)__builtin_ctzll(special) / 8 : 8;
            memcpy(at.p, at.text, 8);
            at = (jt_escaping){at.p + plain, at.text + plain};
            if (!special)
                continue;
        } else if (!jt_is_special(*at.text, flags)) {
            *at.p++ = *at.text++;
            continue;
        }
        at = jt_escape_special(at, end, flags);
        if (flags && !at.p)
            break;
    }
    return at.p;
}

#endif
