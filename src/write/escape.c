#include "write/escape_step.h"

#include "base/unicode.h"

enum { LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };

/* clang-format off */
const uint8_t jt_escape_letters[256] = {
    'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'b', 't', 'n', 'u', 'f', 'r', 'u', 'u',
    'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u',
    ['"'] = '"', ['\\'] = '\\',
};
/* clang-format on */

/* The length of the character past ASCII at `text`, or 0 if it is not UTF-8. */
static inline size_t read_character(const uint8_t *text, size_t left, uint32_t *code)
{
    const uint32_t lead = text[0];
    if (lead < 0xE0) {
        if (left < 2 || lead < 0xC2 || (text[1] & 0xC0) != 0x80)
            return 0;
        *code = (lead & 0x1F) << 6 | (text[1] & 0x3F);
        return 2;
    }
    if (left < 3 || (jt_load16(text + 1) & 0xC0C0) != 0x8080)
        return 0;
    *code = (lead & 0x0F) << 12 | (text[1] & 0x3Fu) << 6 | (text[2] & 0x3F);
    if (lead < 0xF0)
        return *code >= 0x800 && !jt_is_surrogate(*code) ? 3 : 0;
    if (left < 4 || (text[3] & 0xC0) != 0x80)
        return 0;
    *code = *code << 6 | (text[3] & 0x3F);
    return *code >= 0x10000 && *code <= 0x10FFFF ? 4 : 0;
}

static inline bool needs_escape(uint32_t code, uint32_t flags)
{
    return flags & JT_WRITE_ASCII ||
           (flags & JT_WRITE_HTML_SAFE && (code == LINE_SEPARATOR || code == PARAGRAPH_SEPARATOR));
}

jt_escaping jt_escape_wide(jt_escaping at, const uint8_t *end, uint32_t flags)
{
    do {
        uint32_t code;
        const size_t len = read_character(at.text, (size_t)(end - at.text), &code);
        if (len == 0)
            return (jt_escaping){NULL, at.text};
        if (!needs_escape(code, flags)) {
            memcpy(at.p, at.text, 2);
            memcpy(at.p + len - 2, at.text + len - 2, 2);
            at.p += len;
        } else if (code < 0x10000) {
            at.p = jt_escape_unit(at.p, code);
        } else {
            at.p = jt_escape_unit(at.p, 0xD800 + ((code - 0x10000) >> 10));
            at.p = jt_escape_unit(at.p, 0xDC00 + (code & 0x3FF));
        }
        at.text += len;
    } while (at.text < end && *at.text >= 0x80);
    return at;
}

uint8_t *jt_escape_scalar(uint8_t *p, const uint8_t *text, const uint8_t *end, uint32_t flags)
{
    return jt_escape_rest((jt_escaping){p, text}, end, flags);
}

#define ESCAPE_ENTRY(name) jt_escape_##name,

jt_escape_fn *jt_escape_for(const jt_kernel *kernel)
{
    static jt_escape_fn *const table[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(ESCAPE_ENTRY)
                                                             jt_escape_scalar};
    return table[kernel->id];
}
