#include "document/utf16.h"

#include "base/utf16.h"

static size_t convert(const uint8_t *text, size_t len, uint8_t *out)
{
    return jt_utf16_to_utf8(text + 2, len - 2, text[0] == 0xFE, out);
}

bool jt_doc_convert_utf16(jt_doc *doc)
{
    const uint8_t *const text = (const uint8_t *)doc->text.ptr;
    if (!jt_has_utf16_mark(text, doc->text.len))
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
