/* The tables of escapes, the characters past ASCII, and the scalar kernel's escaping. */
#include "escape/escape.h"

#include "base/unicode.h"

/* clang-format off */
#define EIGHT(word) {word, word, word, word, word, word, word, word}
#define LETTER(c) {'\\', c, [7] = 2}
#define CODE(high, low) {'\\', 'u', '0', '0', high, low, [7] = 6}

JT_OPAQUE_CONST jt_escape_tables jt_escape_constants = {
    .flip = EIGHT(0x8282828282828282),
    .bound = EIGHT(0xA1A1A1A1A1A1A1A1),
    .backslash = EIGHT(0x5C5C5C5C5C5C5C5C),
    .filler = EIGHT(0x2020202020202020),
    .dword_masks = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1},
    .escapes = {
        CODE('0', '0'), CODE('0', '1'), CODE('0', '2'), CODE('0', '3'),
        CODE('0', '4'), CODE('0', '5'), CODE('0', '6'), CODE('0', '7'),
        LETTER('b'),    LETTER('t'),    LETTER('n'),    CODE('0', 'b'),
        LETTER('f'),    LETTER('r'),    CODE('0', 'e'), CODE('0', 'f'),
        CODE('1', '0'), CODE('1', '1'), CODE('1', '2'), CODE('1', '3'),
        CODE('1', '4'), CODE('1', '5'), CODE('1', '6'), CODE('1', '7'),
        CODE('1', '8'), CODE('1', '9'), CODE('1', 'a'), CODE('1', 'b'),
        CODE('1', 'c'), CODE('1', 'd'), CODE('1', 'e'), CODE('1', 'f'),
        ['"'] = LETTER('"'), ['\\'] = LETTER('\\')},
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

jt_escape_fn *jt_escape_for(jt_kernel_id kernel)
{
    static jt_escape_fn *const table[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(ESCAPE_ENTRY)
                                                             jt_escape_scalar};
    return table[kernel];
}
