/* Text saved as UTF-16. */
#ifndef JT_BASE_UTF16_H
#define JT_BASE_UTF16_H

#include "base/unicode.h"

/* The mark is 2 bytes long, and starts with 0xFE if the text is big-endian. */
static inline bool jt_has_utf16_mark(const uint8_t *text, size_t len)
{
    if (len < 2 || (len >= 4 && jt_load32(text) == 0xFEFF)) /* the mark of UTF-32 begins alike */
        return false;
    return jt_load16(text) == 0xFEFF || jt_load16(text) == 0xFFFE;
}

static inline uint32_t jt_load_utf16_unit(const uint8_t *p, bool big_endian)
{
    return big_endian ? __builtin_bswap16(jt_load16(p)) : jt_load16(p);
}

/*
 * Returns the length. A lone surrogate or an odd last byte becomes
 * 0xFF, which no UTF-8 has: so the parser reports it, or replaces it, in its turn.
 */
static inline size_t jt_utf16_to_utf8(const uint8_t *text, size_t len, bool big_endian,
                                      uint8_t *out)
{
    size_t written = 0;
    for (size_t at = 0; at < len; at += 2) {
        uint32_t code = len - at >= 2 ? jt_load_utf16_unit(text + at, big_endian) : 0xDC00;
        if (jt_is_high_surrogate(code) && len - at >= 4 &&
            jt_is_low_surrogate(jt_load_utf16_unit(text + at + 2, big_endian))) {
            at += 2;
            code = jt_join_surrogates(code, jt_load_utf16_unit(text + at, big_endian));
        }
        uint8_t *const to = out + written;
        if (jt_is_surrogate(code)) {
            *to = 0xFF;
            written++;
        } else {
            written += jt_put_utf8(to, code);
        }
    }
    return written;
}

#endif
