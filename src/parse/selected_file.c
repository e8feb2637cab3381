/*
 * Parsing a file or a pipe with a selection. The picker condenses it, a window at a time or on
 * threads (selected_blocks.c), and the condensed text is then parsed. Where much of a large file
 * would be kept, it is read again, parsed whole and pruned in place.
 */
#include <errno.h>

#include "base/error.h"
#include "engine/dispatch.h"
#include "os/thread.h"
#include "parse/parse.h"
#include "parse/selected.h"

/* A window keeps EXCERPT_BYTES of text before its place, and a fault needs as many after it. */
#ifdef JT_TINY
enum { FIRST_WINDOW = 1024, EXCERPT_BYTES = 16, LARGE_FILE = 400 };
#else
enum { FIRST_WINDOW = 256 << 10, EXCERPT_BYTES = 320, LARGE_FILE = 4 << 20 };
#endif

/* ---- A file, a window at a time -------------------------------------------------------------- */

typedef struct file_window {
    jt_buffer buffer; /* the text lies from `start` to its `len` */
    size_t start;
    size_t offset;     /* of the text, in the input */
    jt_location place; /* the same */
    bool may_start_again, holds_much;
} file_window;

static jt_str text_in_window(const file_window *w)
{
    return (jt_str){w->buffer.bytes + w->start, w->buffer.len - w->start};
}

/* Drops the first bytes, and reads until the window is full. It grows if the rest takes half. */
static void slide_file_window(file_window *w, size_t dropped, jt_doc *doc, jt_source *source)
{
    jt_buffer *const buffer = &w->buffer;
    jt_heap *const heap = &doc->pool.heap;
    if (dropped) {
        const jt_str passed = {buffer->bytes + w->start, dropped};
        w->place = w->offset ? jt_location_after(w->place, passed)
                             : jt_locate(passed.ptr, dropped, dropped);
        w->offset += dropped;
        w->start += dropped;
    }
    const size_t kept = buffer->len - w->start, spare = (size_t)2 * JT_READ_ALIGNMENT + 64;
    const size_t file = source->file.left ? source->file.left + 1 : SIZE_MAX;
    const size_t first = jt_min(jt_min(FIRST_WINDOW, heap->limit / 8), file);
    const size_t more = jt_min(kept, jt_heap_room(heap) / 2);
    if (!jt_buffer_grow(buffer, heap, jt_max(first, kept + more) + spare)) {
        jt_heap_error(heap, &source->failure);
        return;
    }
    /* A read is faster to an aligned address: see jt_buffer_aligned. */
    const size_t start = (0 - ((uintptr_t)buffer->bytes + kept)) % JT_READ_ALIGNMENT;
    memmove(buffer->bytes + start, buffer->bytes + w->start, kept);
    w->start = start;
    buffer->len = start + kept;
    while (!source->ended && source->failure.status == JT_OK &&
           buffer->capacity - buffer->len >= jt_source_least_room(source))
        buffer->len += jt_source_await_read(source, buffer->bytes + buffer->len,
                                            buffer->capacity - buffer->len);
}

static bool is_fault_for_good(jt_scalar_result result, size_t len)
{
    return result.status >= JT_ERR_ARGUMENT ||
           (result.status != JT_OK && result.status != JT_ERR_TRUNCATED &&
            result.status != JT_ERR_EMPTY && len - result.offset >= EXCERPT_BYTES);
}

/* Returns the text's fault. With none, the source may have failed. */
static jt_scalar_result pick_from_windows(jt_picker *p, file_window *w, jt_doc *doc,
                                          jt_source *source)
{
    jt_checkpoint *const place = &p->pass.place;
    for (size_t lent = 0; source->failure.status == JT_OK;) {
        const jt_str text = text_in_window(w);
        const size_t from = place->offset;
        const size_t known = jt_max(w->offset + text.len, source->file.left);
        jt_automaton_expect(&doc->builder, known - lent);
        lent = known;
        jt_picker_set_text(p, (const uint8_t *)text.ptr, from, text.len);
        p->goes_on = !source->ended;
        if (jt_pick_text(p) && !p->goes_on)
            break;
        (void)jt_picker_copy_up_to(p, place->offset);
        /* A stop near the window's end needs no reason. If it has one, it comes again. */
        if (!p->goes_on || place->offset == from || doc->builder.out_of_memory) {
            const jt_scalar_result result = jt_picker_ask_oracle(p, w->offset > 0);
            if (!p->goes_on || is_fault_for_good(result, text.len))
                return result;
        }
        const size_t needed = jt_picker_between_tokens(p).offset;
        const size_t dropped = needed < (size_t)2 * EXCERPT_BYTES ? 0 : needed - EXCERPT_BYTES;
        const size_t held = p->condensed->len + text.len - dropped;
        if (w->may_start_again &&
            jt_picking_holds_much(held, w->offset + dropped, source->file.left)) {
            w->holds_much = true;
            break;
        }
        place->offset -= dropped;
        p->copy_from -= p->copy_from == SIZE_MAX ? 0 : dropped;
        slide_file_window(w, dropped, doc, source);
    }
    return (jt_scalar_result){0};
}

static jt_status parse_windows(jt_doc *doc, file_window *w, jt_source *source, bool terminate,
                               jt_error *err)
{
    if (!jt_picker_has_options(doc) || !jt_starts_with_bracket(text_in_window(w))) {
        while (!source->ended && source->failure.status == JT_OK)
            slide_file_window(w, 0, doc, source);
        doc->text = text_in_window(w);
        return source->failure.status ? source->failure.status
                                      : jt_parse_whole_and_copy(doc, true, terminate, err);
    }
    jt_picker p;
    doc->text = text_in_window(w);
    jt_doc_start_tape(doc);
    jt_picker_start_on(&p, doc, true);
    const jt_scalar_result fault = pick_from_windows(&p, w, doc, source);
    jt_picker_end(&p);
    doc->text = text_in_window(w);
    if (fault.status != JT_OK) {
        doc->text_offset = w->offset;
        return jt_refuse_selected(doc, fault, w->place, err);
    }
    if (source->failure.status != JT_OK || w->holds_much)
        return source->failure.status;
    const size_t len = w->offset + doc->text.len;
    jt_buffer_release(&w->buffer, &doc->pool.heap);
    return jt_parse_condensed(doc, len, terminate, err);
}

/* Where it sets `holds_much`, it has made no document, and its status means nothing. */
static jt_status parse_by_windows(jt_doc *doc, file_window *w, jt_source *source, bool terminate,
                                  jt_error *err)
{
    slide_file_window(w, 0, doc, source);
    const jt_status status = source->failure.status ? source->failure.status
                                                    : parse_windows(doc, w, source, terminate, err);
    if (w->buffer.bytes && status != JT_OK && status < JT_ERR_NOT_FOUND &&
        source->failure.status == JT_OK) {
        doc->own_text.len = w->buffer.len - w->start;
        memmove(w->buffer.bytes, w->buffer.bytes + w->start, doc->own_text.len);
        w->buffer.len = doc->own_text.len;
        jt_buffer_take(&doc->own_text, &w->buffer);
        doc->text = (jt_str){doc->own_text.bytes, doc->own_text.len};
    } else if (status != JT_OK) {
        jt_doc_reset(doc);
    }
    jt_buffer_release(&w->buffer, &doc->pool.heap);
    return status;
}

/* ---- A large file, which can be read again ------------------------------------------------- */

/* Unless all was picked, nothing is done. It fails at once where threads do not pay. */
static jt_picking_outcome condense_on_threads(jt_doc *doc, const jt_source *source)
{
    const size_t threads = jt_thread_count(doc->settings.threads);
    if (threads < JT_THREADS_BEAT_PICKER || doc->pool.heap.allocator.allocate ||
        !jt_picker_has_options(doc))
        return JT_PICKING_FAILED;
    jt_picker p;
    doc->text = (jt_str){"", 0};
    jt_doc_start_tape(doc);
    jt_picker_start_on(&p, doc, true);
    const jt_picking_outcome outcome = jt_pick_on_threads(&p, doc, source, threads);
    jt_picker_end(&p);
    if (outcome != JT_PICKED_ALL)
        doc->own_text.len = 0;
    return outcome;
}

/* Returns what jt_source_peek does. */
static bool start_file_again(jt_doc *doc, jt_source *source)
{
    jt_doc_reset(doc);
    if (!jt_file_seek(source->fd, source->file.position)) {
        jt_source_fail(source, errno);
        return false;
    }
    jt_source_start(source, source->fd, NULL, NULL);
    return jt_source_peek(source);
}

static jt_status parse_large_file(jt_doc *doc, jt_source *source, bool terminate, jt_error *err)
{
    const jt_picking_outcome shared = condense_on_threads(doc, source);
    if (shared == JT_PICKED_ALL) {
        (void)jt_file_seek(source->fd, source->file.position + source->file.left);
        return jt_parse_condensed(doc, source->file.left, terminate, err);
    }
    if (shared == JT_PICKING_FAILED) {
        file_window w = {.place = {1, 1}, .may_start_again = true};
        const jt_status status = parse_by_windows(doc, &w, source, terminate, err);
        if (!w.holds_much)
            return status;
    }
    jt_doc_load_text(doc, source, start_file_again(doc, source));
    const size_t len = doc->text.len; /* a parse that puts NULs in forgets the text */
    const jt_status status =
        source->failure.status ? source->failure.status : jt_parse_unselected(doc, terminate, err);
    if (status == JT_OK)
        jt_prune_on_threads(doc->settings.select->root, doc->root, &doc->head, len,
                            jt_thread_count(doc->settings.threads));
    if (status != JT_ERR_NO_MEMORY)
        return status;
    /* What is selected may still fit. */
    (void)start_file_again(doc, source);
    jt_doc_release_idle(doc);
    return parse_by_windows(doc, &(file_window){.place = {1, 1}}, source, terminate, err);
}

jt_status jt_parse_selected_source(jt_doc *doc, jt_source *source, bool terminate, jt_error *err)
{
    doc->text_offset = doc->buffer_lead = 0;
    /* A read cannot be tried again, so under a limit nothing of earlier texts may be in the way. */
    if (doc->settings.max_memory)
        jt_doc_release_idle(doc);
    else if (source->file.left >= LARGE_FILE && source->encoding == JT_ENCODING_UTF8)
        return parse_large_file(doc, source, terminate, err);
    return parse_by_windows(doc, &(file_window){.place = {1, 1}}, source, terminate, err);
}
