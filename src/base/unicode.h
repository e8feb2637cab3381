/* Code points, surrogates and their UTF-8. */
#ifndef JT_BASE_UNICODE_H
#define JT_BASE_UNICODE_H

#include "base/compiler.h"
#include "jtape.h"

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

static inline bool jt_is_continuation(uint8_t byte)
{
    return (byte & 0xC0) == 0x80;
}

/* The code points of a UTF-8 text. */
static inline size_t jt_count_characters(jt_str text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += !jt_is_continuation((uint8_t)text.ptr[i]);
    return count;
}

/* Reads a character that starts with a byte from 0x80 up. Returns its length, or 0 if not UTF-8. */
static inline size_t jt_read_utf8(const uint8_t *text, size_t left, uint32_t *code)
{
    const uint32_t lead = text[0];
    if (lead < 0xE0) {
        if (left < 2 || lead < 0xC2 || !jt_is_continuation(text[1]))
            return 0;
        *code = (lead & 0x1F) << 6 | (text[1] & 0x3F);
        return 2;
    }
    if (left < 3 || (jt_load16(text + 1) & 0xC0C0) != 0x8080)
        return 0;
    *code = (lead & 0x0F) << 12 | (text[1] & 0x3Fu) << 6 | (text[2] & 0x3F);
    if (lead < 0xF0)
        return *code >= 0x800 && !jt_is_surrogate(*code) ? 3 : 0;
    if (left < 4 || !jt_is_continuation(text[3]))
        return 0;
    *code = *code << 6 | (text[3] & 0x3F);
    return *code >= 0x10000 && *code <= 0x10FFFF ? 4 : 0;
}

/* The same for any first byte. `left` is not 0. */
static inline size_t jt_read_character(const uint8_t *text, size_t left, uint32_t *code)
{
    *code = text[0];
    return *code < 0x80 ? 1 : jt_read_utf8(text, left, code);
}

/* The length of the sequence of several bytes that `lead` starts, or 0 if it starts none. */
static inline size_t jt_utf8_length(uint8_t lead)
{
    return lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
}

/*
 * The longest start of a good sequence, by table 3-7 of the Unicode Standard, and at least 1. Where
 * jt_read_utf8 fails, one U+FFFD replaces that many bytes.
 */
static inline size_t jt_utf8_start_length(const uint8_t *text, size_t left)
{
    const uint8_t lead = text[0];
    const size_t most = jt_min(jt_utf8_length(lead), left);
    const uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const uint8_t highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    size_t good = 1;
    if (most > 1 && text[1] >= lowest && text[1] <= highest)
        while (good < most && jt_is_continuation(text[good]))
            good++;
    return good;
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

/* ---- Text saved as UTF-16 -------------------------------------------------------------------- */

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
