#include "document/utf16.h"

#include "base/unicode.h"

static bool has_utf16_mark(const uint8_t *text, size_t len)
{
    if (len < 2 || (len >= 4 && jt_load32(text) == 0xFEFF)) /* the mark of UTF-32 begins alike */
        return false;
    return jt_load16(text) == 0xFEFF || jt_load16(text) == 0xFFFE;
}

static uint32_t read_unit(const uint8_t *text, size_t at)
{
    return text[0] == 0xFF ? jt_load16(text + at) : __builtin_bswap16(jt_load16(text + at));
}

/*
 * Returns the length, and writes only if `out` is set. A lone surrogate or an odd last byte becomes
 * 0xFF, which no UTF-8 has: so the parser reports it, or replaces it, in its turn.
 */
static size_t convert(const uint8_t *text, size_t len, uint8_t *out)
{
    uint8_t ignored[4];
    size_t written = 0;
    for (size_t at = 2; at < len; at += 2) {
        uint32_t code = len - at >= 2 ? read_unit(text, at) : 0xDC00;
        if (jt_is_high_surrogate(code) && len - at >= 4 &&
            jt_is_low_surrogate(read_unit(text, at + 2))) {
            at += 2;
            code = jt_join_surrogates(code, read_unit(text, at));
        }
        uint8_t *const to = out ? out + written : ignored;
        if (jt_is_surrogate(code)) {
            *to = 0xFF;
            written++;
        } else {
            written += jt_put_utf8(to, code);
        }
    }
    return written;
}

bool jt_doc_convert_utf16(jt_doc *doc)
{
    const uint8_t *const text = (const uint8_t *)doc->text.ptr;
    if (!has_utf16_mark(text, doc->text.len))
        return true;
    /* The document's second buffer is idle until a parse has ended, so the two change places. */
    jt_buffer converted = doc->terminated;
    const bool reserved = jt_doc_reserve(doc, &converted, convert(text, doc->text.len, NULL) + 1);
    doc->terminated = converted;
    if (!reserved)
        return false;
    converted.len = convert(text, doc->text.len, (uint8_t *)converted.bytes);
    doc->terminated = doc->own_text;
    doc->terminated.len = 0;
    doc->own_text = converted;
    doc->text = (jt_str){converted.bytes, converted.len};
    return true;
}
