/* The classes of characters that JSON5 takes from ECMAScript 5.1. */
#ifndef JT_BASE_JSON5_H
#define JT_BASE_JSON5_H

#include "base/categories.h"
#include "base/unicode.h"

/* Whether an unquoted key may have this character, at its start or after it. */
static inline bool jt_is_json5_key_character(uint32_t code, bool is_first)
{
    enum { ZERO_WIDTH_NON_JOINER = 0x200C, ZERO_WIDTH_JOINER = 0x200D };
    if (code < 0x80)
        return (code | 0x20) - 'a' < 26 || code == '$' || code == '_' ||
               (!is_first && code - '0' < 10);
    const jt_json5_class own = jt_json5_class_of(code);
    return own == JT_JSON5_STARTS_KEY ||
           (!is_first && (own == JT_JSON5_CONTINUES_KEY || code == ZERO_WIDTH_NON_JOINER ||
                          code == ZERO_WIDTH_JOINER));
}

/* Whether a text starts with U+2028 or U+2029, which end a line in JSON5. */
static inline bool jt_starts_with_line_separator(const uint8_t *text, size_t len)
{
    return len >= 3 && text[0] == 0xE2 && text[1] == 0x80 && (text[2] | 1) == 0xA9;
}

/* The length of a text's first character, if that is white space in JSON5 but not in JSON; or 0. */
static inline size_t jt_json5_space_length(const uint8_t *text, size_t len)
{
    if (len == 0 || text[0] < 0x80)
        return len > 0 && (text[0] == '\v' || text[0] == '\f');
    uint32_t code;
    const size_t bytes = jt_read_utf8(text, len, &code);
    return bytes && (code == 0xFEFF || jt_json5_class_of(code) == JT_JSON5_SPACE) ? bytes : 0;
}

#endif
