#include "parse/own_text.h"

#include "os/workers.h"
#include "tape/sweep.h"

/* With some room to spare, so that a slightly longer text needs no new buffer. */
static bool copy_text(jt_doc *doc, jt_buffer *buffer, size_t len)
{
    const size_t roomy = doc->settings.max_memory ? len : jt_round_up(len + len / 16, 256);
    if (len > buffer->capacity && !jt_doc_reserve(doc, buffer, roomy))
        return false;
    memcpy(buffer->bytes, doc->text.ptr, len);
    buffer->len = len;
    return true;
}

typedef struct termination_job {
    const jt_doc *doc;
    char *copy;
} termination_job;

static void terminate_one_builder(void *context, size_t worker, size_t task)
{
    (void)worker;
    const termination_job *const t = context;
    const jt_builder *b = &t->doc->builder;
    while (task-- > 0)
        b = b->sibling;
    jt_sweep_terminate_strings(b, t->doc->text, t->copy);
}

bool jt_doc_own_strings(jt_doc *doc, size_t len)
{
    /* Spans lead to the text as it was, so with them the NULs go into a second copy. */
    const bool keep_text = doc->settings.flags & JT_KEEP_SPANS;
    if (keep_text && !copy_text(doc, &doc->terminated, len))
        return false;
    if (doc->text.ptr != doc->own_text.bytes && !copy_text(doc, &doc->own_text, len))
        return false;

    termination_job t = {doc, keep_text ? doc->terminated.bytes : doc->own_text.bytes};
    size_t builders = 0;
    for (const jt_builder *b = &doc->builder; b; b = b->sibling)
        builders++;
    jt_run_tasks(builders, builders, terminate_one_builder, &t);

    doc->head.strings = t.copy;
    doc->text = keep_text ? (jt_str){doc->own_text.bytes, doc->own_text.len} : (jt_str){NULL, 0};
    return true;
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
    char *const bytes = jt_heap_resize(&doc->pool.heap, own->bytes, own->capacity, own->len);
    if (bytes) {
        *own = (jt_buffer){bytes, own->len, own->len};
        doc->text.ptr = bytes;
    }
}
