/* Code points, surrogates and their UTF-8. */
#ifndef JT_BASE_UNICODE_H
#define JT_BASE_UNICODE_H

#include "base/compiler.h"

#define JT_REPLACEMENT_CHARACTER 0xFFFDu

static inline bool jt_is_surrogate(uint32_t unit)
{
    return (unit & ~0x7FFu) == 0xD800;
}

static inline bool jt_is_high_surrogate(uint32_t unit)
{
    return (unit & ~0x3FFu) == 0xD800;
}

static inline bool jt_is_low_surrogate(uint32_t unit)
{
    return (unit & ~0x3FFu) == 0xDC00;
}

static inline uint32_t jt_join_surrogates(uint32_t high, uint32_t low)
{
    return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

/* Writes 1 to 4 bytes, and returns how many. */
static inline size_t jt_put_utf8(uint8_t *out, uint32_t code)
{
    if (code < 0x80) {
        out[0] = (uint8_t)code;
        return 1;
    }
    if (code < 0x800) {
        out[0] = (uint8_t)(0xC0 | code >> 6);
        out[1] = (uint8_t)(0x80 | (code & 0x3F));
        return 2;
    }
    if (code < 0x10000) {
        out[0] = (uint8_t)(0xE0 | code >> 12);
        out[1] = (uint8_t)(0x80 | (code >> 6 & 0x3F));
        out[2] = (uint8_t)(0x80 | (code & 0x3F));
        return 3;
    }
    out[0] = (uint8_t)(0xF0 | code >> 18);
    out[1] = (uint8_t)(0x80 | (code >> 12 & 0x3F));
    out[2] = (uint8_t)(0x80 | (code >> 6 & 0x3F));
    out[3] = (uint8_t)(0x80 | (code & 0x3F));
    return 4;
}

/* The length of a text's UTF-8 byte order mark: 3 or 0. */
static inline size_t jt_bom_length(const uint8_t *text, size_t len)
{
    return len >= 3 && text[0] == 0xEF && text[1] == 0xBB && text[2] == 0xBF ? 3 : 0;
}

#endif
