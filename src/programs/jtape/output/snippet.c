#include <stdlib.h>

#include "programs/jtape/output/output.h"

/* Combining marks take no column, so a run of them needs a bound of its own. */
#define BYTES_PER_COLUMN 16

bool jt_cli_is_plain(jt_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] < ' ' || text.ptr[i] > '~' || text.ptr[i] == '"' || text.ptr[i] == '\\')
            return false;
    return true;
}

jt_cli_glyph jt_cli_snippet_glyph(jt_str text, size_t at, bool quoted)
{
    const char c = text.ptr[at];
    if (quoted && (c == '"' || c == '\\'))
        return (jt_cli_glyph){.text = {'\\', c}, .bytes = 1, .width = 2, .escaped = true};
    if (c >= ' ' && c <= '~')
        return (jt_cli_glyph){.text = {c}, .bytes = 1, .width = 1};
    return jt_cli_glyph_at(text.ptr + at, text.len - at);
}

static size_t character_start(jt_str text, size_t at)
{
    for (int steps = 0; steps < 3 && at > 0 && at < text.len; steps++)
        at -= jt_cli_is_continuation(text.ptr[at]);
    return at;
}

size_t jt_cli_snippet_before(jt_str text, size_t at, size_t columns, bool quoted)
{
    size_t start = character_start(text, at), used = 0;
    while (start > 0 && at - start < columns * BYTES_PER_COLUMN) {
        const size_t earlier = character_start(text, start - 1);
        used += jt_cli_snippet_glyph(text, earlier, quoted).width;
        if (used > columns)
            break;
        start = earlier;
    }
    return start;
}

static size_t end_after(jt_str text, size_t start, size_t columns, bool quoted)
{
    size_t end = start, used = 0;
    while (end < text.len && end - start < columns * BYTES_PER_COLUMN) {
        const jt_cli_glyph glyph = jt_cli_snippet_glyph(text, end, quoted);
        used += glyph.width;
        if (used > columns)
            break;
        end += glyph.bytes;
    }
    return end;
}

jt_range jt_cli_snippet(jt_str text, jt_range hit, size_t columns, bool quoted)
{
    if (text.len <= columns && jt_cli_is_plain(text))
        return (jt_range){0, text.len};
    size_t start = 0, end = end_after(text, 0, columns, quoted);
    if (end < hit.offset + hit.len) {
        start = jt_cli_snippet_before(text, hit.offset, columns / 3, quoted);
        end = end_after(text, start, columns, quoted);
        if (end == text.len)
            start = jt_cli_snippet_before(text, end, columns, quoted);
    }
    return (jt_range){start, end - start};
}

bool jt_cli_pointer_at(jt_cli_pointer *pointer, const jt_doc *doc, size_t offset)
{
    while (jt_pointer_at(doc, offset, pointer->bytes, pointer->size, &pointer->len) ==
           JT_ERR_RANGE) {
        const size_t size = 2 * pointer->len + 64;
        char *const bytes = realloc(pointer->bytes, size);
        if (!bytes)
            return false;
        pointer->bytes = bytes;
        pointer->size = size;
    }
    return true;
}

jt_node jt_cli_node_of(const jt_doc *doc, jt_value value)
{
    jt_node node = {.value = value};
    jt_span(value, &node.span);
    if (jt_as_string(value, &node.text) != JT_OK)
        node.text = (jt_str){jt_doc_text(doc).ptr + node.span.offset, node.span.len};
    return node;
}
