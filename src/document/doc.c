/* A document's life and its memory. */
#include "document/doc.h"

#include "base/error.h"
#include "document/cstrings.h"
#include "engine/dispatch.h"
#include "os/blocks.h"
#include "os/file.h"
#include "tape/sweep.h"

/* Up to this size, a text's tape mostly fits in the document's own allocation. */
enum { SMALL_TEXT = 4096 };

/*
 * For a message, malloc and free would take a third of the time. So the smallest documents come in
 * a few sizes, each with twice the room of the last, and a thread keeps a spare block of each.
 */
enum { LEAST_ROOM = 1152, MOST_SPARE_ROOM = LEAST_ROOM << (JT_SPARE_KINDS - 1) };

static bool uses_spare_block(const jt_heap *heap, size_t own_room)
{
    return own_room - 1 < MOST_SPARE_ROOM && !heap->allocator.allocate;
}

static size_t spare_kind(size_t room)
{
    _Static_assert(JT_SPARE_KINDS == 3, "one comparison for each further kind");
    return (size_t)(room > LEAST_ROOM) + (room > 2 * LEAST_ROOM);
}

JT_ALWAYS_INLINE size_t room_for_text(const jt_settings *settings, size_t text_len)
{
    if (text_len > SMALL_TEXT)
        return 0;
    const size_t slot_words = settings->flags & JT_KEEP_SPANS ? 2 : 1;
    const size_t room = text_len * slot_words * (settings->flags & JT_COPY_INPUT ? 3 : 2) + 384;
    if (jt_likely(room <= MOST_SPARE_ROOM))
        return (size_t)LEAST_ROOM << spare_kind(room);
    const size_t for_lanes = jt_builder_starting_room(slot_words, text_len) + text_len / 2 + 512;
    return jt_round_up(jt_max(room, for_lanes), 8);
}

/* This room does not depend on the text, so that a used document takes all that a new one takes. */
static size_t room_under_limit(size_t max_memory)
{
    return max_memory / 12 >= MOST_SPARE_ROOM ? MOST_SPARE_ROOM : 0;
}

const char *jt_version(void)
{
    return JT_VERSION;
}

static void empty_arena(jt_doc *doc)
{
    if (doc->pool.in_use)
        jt_pool_recycle(&doc->pool);
    doc->builder.arena = (jt_arena){&doc->pool, (uint8_t *)(doc + 1), doc->own_room};
}

static void drop_tape(jt_doc *doc)
{
    doc->builder.lanes_ready = doc->builder.record_bytes = 0;
    doc->builder.sibling = NULL;
    empty_arena(doc);
}

void jt_doc_drop_tape(jt_doc *doc)
{
    doc->terminated.len = 0;
    drop_tape(doc);
}

static void forget_text(jt_doc *doc)
{
    doc->root = NULL;
    doc->text = (jt_str){NULL, 0};
    doc->consumed = 0;
    doc->path.taken = 0;
    doc->path.detail = NULL;
    doc->own_text.len = doc->terminated.len = 0;
    drop_tape(doc);
}

JT_ALWAYS_INLINE jt_doc *create_with_room(const jt_settings *settings, size_t own_room,
                                          jt_error *err)
{
    const size_t size = sizeof(jt_doc) + own_room;
    jt_heap heap;
    jt_heap_init(&heap, settings->allocator, settings->max_memory);
    jt_doc *const doc =
        uses_spare_block(&heap, own_room)
            ? jt_heap_adopt(&heap, jt_spare_allocate(spare_kind(own_room), size), size)
            : jt_heap_allocate(&heap, size);
    if (jt_unlikely(!doc)) {
        jt_heap_error(&heap, err);
        return NULL;
    }
    const size_t slot_words = settings->flags & JT_KEEP_SPANS ? 2 : 1;
    doc->head = (jt_tape_head){NULL, slot_words};
    doc->settings = *settings;
    doc->settings.allocator = NULL;
    doc->edits = NULL;
    atomic_init(&doc->cstrings, NULL);
    doc->edits_before_failure = 0;
    doc->edit_failure = JT_OK;
    atomic_init(&doc->latch, false);
    doc->has_extras = doc->shares_tape = false;
    doc->own_text = doc->terminated = (jt_buffer){0};
    doc->mapping = (jt_str){NULL, 0};
    doc->buffer_lead = settings->max_memory ? 0 : 64;
    doc->trimmed = false;
    doc->own_room = own_room;
    jt_pool_init(&doc->pool, &heap);
    doc->builder.slot_words = slot_words;
    doc->builder.scratch = (jt_scratch){0};
    forget_text(doc);
    return doc;
}

jt_doc *jt_doc_create(const jt_settings *settings, size_t text_len, jt_error *err)
{
    return create_with_room(settings, settings->max_memory ? 0 : room_for_text(settings, text_len),
                            err);
}

jt_doc *jt_doc_create_by_options(const jt_options *opt, size_t text_len, jt_error *err)
{
    jt_settings settings;
    if (jt_unlikely(jt_settings_read(&settings, opt, err) != JT_OK))
        return NULL;
    const size_t room = settings.max_memory ? room_under_limit(settings.max_memory)
                                            : room_for_text(&settings, text_len);
    return create_with_room(&settings, room, err);
}

jt_doc *jt_doc_new(const jt_options *opt, jt_error *err)
{
    jt_doc *const doc = jt_doc_create_by_options(opt, SMALL_TEXT, err);
    if (!doc)
        return NULL;
    jt_error_clear(err);
    doc->builder.scratch.for_many = true;
    return doc;
}

static void release(jt_doc *doc, jt_buffer *buffer)
{
    const size_t lead = doc->buffer_lead;
    if (buffer->bytes)
        jt_heap_release(&doc->pool.heap, buffer->bytes - lead, buffer->capacity + lead);
    *buffer = (jt_buffer){0};
}

/* A buffer cannot shrink under its strings, so a trim has to wait for their end. */
JT_COLD static void finish_trim(jt_doc *doc)
{
    doc->trimmed = false;
    if (doc->own_text.capacity / 2 > doc->own_text.len)
        release(doc, &doc->own_text);
    if (doc->terminated.capacity / 2 > doc->terminated.len)
        release(doc, &doc->terminated);
}

void jt_doc_drop_extras_slowly(jt_doc *doc)
{
    if (doc->edits)
        doc->free_edits(doc);
    if (doc->cstrings)
        jt_cstrings_end(doc);
    doc->edits_before_failure = 0;
    doc->edit_failure = JT_OK;
    doc->has_extras = false;
}

static void drop_attachments(jt_doc *doc)
{
    jt_doc_drop_extras(doc);
    if (jt_unlikely(doc->mapping.ptr)) {
        jt_file_unmap(doc->mapping);
        doc->mapping = (jt_str){NULL, 0};
    }
}

void jt_doc_reset(jt_doc *doc)
{
    drop_attachments(doc);
    if (jt_unlikely(doc->trimmed))
        finish_trim(doc);
    forget_text(doc);
}

void jt_doc_start_tape(jt_doc *doc)
{
    /* The first chunk stays small, so that a small text never pins a large one against trimming. */
    enum { SMALLEST_CHUNK = 4096, LARGEST_FIRST_CHUNK = 256 * 1024 };
    const size_t len =
        doc->settings.flags & JT_ONE_VALUE ? jt_min(doc->text.len, 1024) : doc->text.len;
    empty_arena(doc);
    doc->pool.first_size = jt_min(jt_max(2 * len, SMALLEST_CHUNK), LARGEST_FIRST_CHUNK);
    jt_builder_start(&doc->builder, doc->head.slot_words, doc->settings.max_depth, len);
}

bool jt_doc_resize(jt_doc *doc, jt_buffer *buffer, size_t capacity)
{
    if (buffer->len == 0)
        release(doc, buffer);
    const size_t lead = doc->buffer_lead;
    char *const block = jt_pool_resize(&doc->pool, buffer->bytes ? buffer->bytes - lead : NULL,
                                       buffer->capacity + lead, capacity + lead);
    if (!block)
        return false;
    buffer->bytes = block + lead;
    buffer->capacity = capacity;
    return true;
}

static void release_if_idle(jt_doc *doc, jt_buffer *buffer)
{
    if (buffer->bytes && buffer->len == 0 && buffer->bytes != doc->text.ptr)
        release(doc, buffer);
}

void jt_doc_release_idle(jt_doc *doc)
{
    if (doc->pool.spare)
        jt_pool_trim(&doc->pool);
    if (doc->cstrings)
        jt_cstrings_trim(doc);
    jt_scratch *const scratch = &doc->builder.scratch;
    jt_heap_release(&doc->pool.heap, scratch->shapes, scratch->shapes_size);
    if (scratch->automaton)
        jt_heap_release(&doc->pool.heap, scratch->automaton, scratch->automaton_size);
    *scratch = (jt_scratch){.for_many = scratch->for_many};
    release_if_idle(doc, &doc->own_text);
    release_if_idle(doc, &doc->terminated);
}

void jt_doc_trim(jt_doc *doc)
{
    if (!doc)
        return;
    jt_doc_release_idle(doc);
    doc->trimmed = true;
}

void jt_doc_free(jt_doc *doc)
{
    if (!doc)
        return;
    drop_attachments(doc);
    if (doc->pool.heap.held != sizeof *doc + doc->own_room) {
        forget_text(doc);
        jt_doc_release_idle(doc);
    }
    if (uses_spare_block(&doc->pool.heap, doc->own_room))
        jt_spare_release(spare_kind(doc->own_room), doc, sizeof *doc + doc->own_room);
    else
        jt_heap_release(&doc->pool.heap, doc, sizeof *doc + doc->own_room);
}

jt_memory jt_doc_memory(const jt_doc *doc)
{
    if (!doc)
        return (jt_memory){0, 0};
    jt_memory memory = jt_cstrings_memory(doc);
    memory.used += doc->own_text.len + doc->terminated.len;
    memory.reserved += doc->pool.heap.held;
    if (doc->root || doc->edits)
        for (const jt_builder *b = &doc->builder; b; b = b->sibling)
            memory.used += jt_sweep_bytes_used(b);
    return memory;
}

void jt_doc_set_max_memory(jt_doc *doc, uint64_t max_memory)
{
    if (!doc)
        return;
    doc->settings.max_memory = max_memory;
    doc->pool.heap.limit = max_memory ? jt_max(max_memory, doc->pool.heap.held) : SIZE_MAX;
}

jt_str jt_doc_text(const jt_doc *doc)
{
    return doc ? doc->text : (jt_str){NULL, 0};
}

size_t jt_doc_consumed(const jt_doc *doc)
{
    return doc ? doc->consumed : 0;
}

const char *jt_doc_kernel(const jt_doc *doc)
{
    if (!doc)
        return "";
    return doc->settings.flags & JT_ALLOW_COMMENTS ? "scalar" : doc->settings.kernel->name;
}

const char *jt_doc_engines(const jt_doc *doc)
{
    if (!doc || !doc->root)
        return "";
    unsigned engines = 0;
    for (const jt_builder *b = &doc->builder; b; b = b->sibling)
        engines |= b->engines;
    return jt_engine_names(engines);
}
