#include "write/escape.h"

#include "base/unicode.h"

/* clang-format off */
const uint8_t jt_escape_letters[256] = {
    'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'b', 't', 'n', 'u', 'f', 'r', 'u', 'u',
    'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u',
    ['"'] = '"', ['\\'] = '\\',
};
/* clang-format on */

jt_escaping jt_escape_wide(jt_escaping at, const uint8_t *end, uint32_t flags)
{
    do {
        uint32_t code;
        const size_t len = jt_read_utf8(at.text, (size_t)(end - at.text), &code);
        if (len == 0)
            return (jt_escaping){NULL, at.text};
        if (!jt_option_escapes(code, flags)) {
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
