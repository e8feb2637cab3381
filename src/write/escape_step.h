/* What all versions of the escaping share: the special characters, and texts under a vector long.
 */
#ifndef JT_WRITE_ESCAPE_STEP_H
#define JT_WRITE_ESCAPE_STEP_H

#include "write/escape.h"

/* Where the next byte is written and read. `p` is NULL after bytes that are not UTF-8. */
typedef struct jt_escaping {
    uint8_t *p;
    const uint8_t *text;
} jt_escaping;

/* For each byte, the letter of its escape, or 0 if JSON lets it stand. */
extern const uint8_t jt_escape_letters[256] __attribute__((visibility("hidden")));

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
    return jt_escape_letters[byte] || (flags && byte >= 0x80) ||
           (flags & JT_WRITE_HTML_SAFE && (byte == '<' || byte == '>' || byte == '&'));
}

/* The next byte is special. */
JT_ALWAYS_INLINE jt_escaping jt_escape_special(jt_escaping at, const uint8_t *end, uint32_t flags)
{
    const uint8_t byte = *at.text, letter = jt_escape_letters[byte];
    if (flags && byte >= 0x80)
        return jt_escape_wide(at, end, flags);
    if (letter == 'u' || letter == 0)
        return (jt_escaping){jt_escape_unit(at.p, byte), at.text + 1};
    at.p[0] = '\\';
    at.p[1] = letter;
    return (jt_escaping){at.p + 2, at.text + 1};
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
