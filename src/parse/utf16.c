#include "parse/utf16.h"

#include "base/utf16.h"
#include "parse/own_text.h"

static size_t convert(jt_str text, char *out)
{
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    return jt_utf16_to_utf8(bytes + 2, text.len - 2, bytes[0] == 0xFE, (uint8_t *)out);
}

bool jt_doc_convert_utf16(jt_doc *doc)
{
    /* The document's second buffer is idle until a parse has ended, so the two change places. */
    const size_t capacity = convert(doc->text, NULL) + 1;
    if (!jt_doc_reserve(doc, &doc->terminated, capacity)) {
        if (doc->pool.heap.failure != JT_ERR_MEMORY_LIMIT)
            return false;
        jt_doc_shed_memory(doc);
        if (!jt_doc_reserve(doc, &doc->terminated, capacity))
            return false;
    }
    jt_buffer converted = doc->terminated;
    converted.len = convert(doc->text, converted.bytes);
    doc->terminated = doc->own_text;
    doc->terminated.len = 0;
    doc->own_text = converted;
    doc->text = (jt_str){converted.bytes, converted.len};
    return true;
}
