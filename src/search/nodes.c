/* From a byte offset to its node and its JSON Pointer. */
#include "base/error.h"
#include "base/pointer.h"
#include "search/slots.h"

jt_status jt_spans_check(const jt_doc *doc, jt_error *err)
{
    if (!doc || !doc->root)
        return jt_error_set(err, JT_ERR_NOT_FOUND,
                            "the document has no value: parse into it first");
    if (doc->edits)
        return jt_error_set(err, JT_ERR_NO_SPANS,
                            "the document was edited, and no longer agrees with its text: write "
                            "it out, and parse that");
    if (doc->head.slot_words != JT_SPANNED_SLOT_WORDS)
        return jt_error_set(err, JT_ERR_NO_SPANS, "parse with JT_KEEP_SPANS to search a document");
    return JT_OK;
}

jt_node jt_node_of(const jt_doc *doc, const uint64_t *slot, bool is_key)
{
    const jt_range span = jt_slot_span(slot);
    const jt_str typed = {doc->text.ptr + span.offset, span.len};
    return (jt_node){.value = jt_value_at(doc, is_key ? slot + JT_SPANNED_SLOT_WORDS : slot),
                     .span = span,
                     .text = jt_tape_is_string(*slot) ? jt_tape_string(doc, *slot) : typed,
                     .is_key = is_key};
}

static bool holds(const uint64_t *slot, size_t offset)
{
    const jt_range span = jt_slot_span(slot);
    return offset >= span.offset && offset - span.offset < span.len;
}

/* Finds the key or value directly inside `slot` that holds `offset`, if there is one. */
static bool step_down(const uint64_t *slot, size_t offset, jt_row *row, size_t *i)
{
    if (!jt_tape_is_container(*slot))
        return false;
    *row = jt_row_of(*slot);
    *i = jt_row_bisect(row, 0, row->count, offset);
    return *i < row->count && holds(jt_row_slot(row, *i), offset);
}

static jt_status check_offset(const jt_doc *doc, size_t offset)
{
    const jt_status status = jt_spans_check(doc, NULL);
    if (status != JT_OK)
        return status;
    return holds(doc->root, offset) ? JT_OK : JT_ERR_NOT_FOUND;
}

jt_status jt_child_at(jt_value container, size_t offset, size_t *index)
{
    if (!container.slot_)
        return jt_tape_reason(container);
    if (!jt_tape_is_container(*container.slot_))
        return JT_ERR_TYPE;
    /* Not jt_spans_check: a struct decoder's values are in a document without a root. */
    if (container.doc_->edits || container.doc_->head.slot_words != JT_SPANNED_SLOT_WORDS)
        return JT_ERR_NO_SPANS;
    jt_row row;
    size_t i;
    if (!step_down(container.slot_, offset, &row, &i))
        return JT_ERR_NOT_FOUND;
    *index = i >> jt_tape_is_object(row.container);
    return JT_OK;
}

jt_status jt_node_at(const jt_doc *doc, size_t offset, jt_node *out)
{
    const jt_status status = check_offset(doc, offset);
    if (status != JT_OK)
        return status;
    const uint64_t *slot = doc->root;
    bool is_key = false;
    jt_row row;
    for (size_t i; step_down(slot, offset, &row, &i); slot = jt_row_slot(&row, i))
        is_key = jt_row_is_key(&row, i);
    *out = jt_node_of(doc, slot, is_key);
    return JT_OK;
}

/* A buffer that goes on counting when it is full. */
typedef struct pointer_text {
    char *bytes;
    size_t size;
    size_t len;
} pointer_text;

static void put_pointer_byte(pointer_text *text, char c)
{
    if (text->len < text->size)
        text->bytes[text->len] = c;
    text->len++;
}

static void put_key(pointer_text *text, jt_str key)
{
    for (size_t i = 0; i < key.len; i++) {
        const char *const escape = jt_pointer_escape(key.ptr[i]);
        if (escape) {
            put_pointer_byte(text, escape[0]);
            put_pointer_byte(text, escape[1]);
        } else {
            put_pointer_byte(text, key.ptr[i]);
        }
    }
}

static void put_index(pointer_text *text, size_t index)
{
    char digits[20];
    size_t count = 0;
    do
        digits[count++] = (char)('0' + index % 10);
    while ((index /= 10) > 0);
    while (count > 0)
        put_pointer_byte(text, digits[--count]);
}

jt_status jt_pointer_at(const jt_doc *doc, size_t offset, char *buffer, size_t size, size_t *len)
{
    if (!buffer && size > 0)
        return JT_ERR_ARGUMENT;
    const jt_status status = check_offset(doc, offset);
    if (status != JT_OK)
        return status;
    pointer_text text = {buffer, size, 0};
    const uint64_t *slot = doc->root;
    jt_row row;
    for (size_t i; step_down(slot, offset, &row, &i); slot = jt_row_slot(&row, i)) {
        put_pointer_byte(&text, '/');
        if (jt_tape_is_object(row.container))
            put_key(&text, jt_tape_string(doc, *jt_row_slot(&row, i - i % 2)));
        else
            put_index(&text, i);
    }
    if (len)
        *len = text.len;
    const bool fits = text.len < size;
    if (size > 0)
        buffer[fits ? text.len : 0] = '\0';
    return fits ? JT_OK : JT_ERR_RANGE;
}
