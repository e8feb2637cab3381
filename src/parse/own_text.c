#include "parse/own_text.h"

#include "engine/copy.h"
#include "os/workers.h"

#ifdef JT_TINY
#define COPY_PART_BYTES ((size_t)64)
#else
#define COPY_PART_BYTES ((size_t)4 << 20)
#endif

/* With some room to spare, so that a slightly longer text needs no new buffer. */
static bool make_room_for_text(jt_doc *doc, jt_buffer *buffer, size_t len)
{
    const size_t roomy = doc->settings.max_memory ? len : jt_round_up(len + len / 16, 256);
    return len <= buffer->capacity || jt_doc_reserve(doc, buffer, roomy);
}

/* Spans lead to the text as it was, so with them the NULs go into a second copy. */
static jt_buffer *buffer_for_strings(jt_doc *doc)
{
    return doc->settings.flags & JT_KEEP_SPANS ? &doc->terminated : &doc->own_text;
}

bool jt_doc_prepare_copy(jt_doc *doc)
{
    /*
     * One value's length is not known beforehand. And under a limit, a copy must not take the
     * memory without which the parse would not reach a fault in the text.
     */
    jt_buffer *const buffer = buffer_for_strings(doc);
    if ((doc->settings.flags & JT_ONE_VALUE) ||
        (doc->settings.max_memory && doc->text.len > buffer->capacity))
        return true;
    if (!make_room_for_text(doc, buffer, doc->text.len))
        return false;
    doc->copy = (uint8_t *)buffer->bytes;
    return true;
}

void jt_doc_abandon_copy(jt_doc *doc, size_t parsed)
{
    if (jt_doc_copies_in_place(doc))
        jt_restore_quotes(doc->copy, parsed);
    doc->copy = NULL;
}

typedef struct late_copy {
    uint8_t *copy;
    const uint8_t *text;
    size_t len;
} late_copy;

static void copy_part(void *context, size_t worker, size_t task)
{
    (void)worker;
    const late_copy *const c = context;
    const size_t from = task * COPY_PART_BYTES;
    jt_copy_ending_strings(c->copy + from, c->text + from, jt_min(c->len - from, COPY_PART_BYTES));
}

/* For a parse that made no copy as it went. Takes as many threads as that did. */
static bool copy_now(jt_doc *doc, jt_buffer *buffer, size_t len)
{
    if (!make_room_for_text(doc, buffer, len))
        return false;
    size_t threads = 0;
    for (const jt_builder *b = &doc->builder; b; b = b->sibling)
        threads++;
    late_copy c = {(uint8_t *)buffer->bytes, (const uint8_t *)doc->text.ptr, len};
    jt_run_tasks(threads, (len + COPY_PART_BYTES - 1) / COPY_PART_BYTES, copy_part, &c);
    return true;
}

bool jt_doc_own_strings(jt_doc *doc, size_t len)
{
    jt_buffer *const strings = buffer_for_strings(doc), *const own = &doc->own_text;
    if (!doc->copy && !copy_now(doc, strings, len))
        return false;
    if (doc->text.ptr != strings->bytes)
        strings->len = len;
    if (strings != own && doc->text.ptr != own->bytes) {
        if (!make_room_for_text(doc, own, len))
            return false;
        memcpy(own->bytes, doc->text.ptr, len);
        own->len = len;
    }
    for (const jt_builder *b = &doc->builder; b; b = b->sibling)
        jt_builder_move_strings(b, doc->text.ptr, strings->bytes);
    doc->head.strings = strings->bytes;
    doc->text = strings != own ? (jt_str){own->bytes, own->len} : (jt_str){NULL, 0};
    return true;
}

bool jt_doc_reserve_copies(jt_doc *doc, size_t len)
{
    jt_doc_shed_memory(doc);
    return make_room_for_text(doc, buffer_for_strings(doc), len) &&
           make_room_for_text(doc, &doc->own_text, len);
}

void jt_doc_shed_memory(jt_doc *doc)
{
    jt_buffer *const own = &doc->own_text;
    const bool owns_text = doc->text.ptr == own->bytes;
    if (!owns_text)
        own->len = 0;
    jt_doc_drop_tape(doc);
    jt_doc_release_idle(doc);
    if (!owns_text || own->len == 0)
        return;
    const size_t lead = doc->buffer_lead;
    char *const block =
        jt_heap_resize(&doc->pool.heap, own->bytes - lead, own->capacity + lead, own->len + lead);
    if (block) {
        *own = (jt_buffer){block + lead, own->len, own->len};
        doc->text.ptr = own->bytes;
    }
}
