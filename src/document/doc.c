/* A document's life and its memory. */
#include "document/doc.h"

#include "base/error.h"
#include "engine/dispatch.h"
#include "os/file.h"
#include "os/heap.h"
#include "tape/builder.h"

/* Up to this size, a text's tape mostly fits in the document's own allocation. */
enum { SMALL_TEXT = 4096 };

/*
 * For a message, malloc and free would take a third of the time. So the smallest documents come in
 * a few sizes, and a thread keeps a spare block of each. The first has no room of its own, but the
 * short engine finds enough for a few members where the lanes would be.
 */
enum { MESSAGE_ROOM = 1536, LANES_ROOM = JT_OWN_LANES * sizeof(jt_lane) };
enum { MOST_SPARE_ROOM = MESSAGE_ROOM * (JT_SPARE_KINDS - 1) };

_Static_assert(offsetof(jt_doc, builder.own_lanes) + LANES_ROOM == sizeof(jt_doc),
               "a document's room follows its lanes");

/* The arena that a usual text of this length needs, its copies included. */
static size_t arena_for_text(uint32_t flags, size_t text_len)
{
    static const uint8_t bytes_a_byte[] = {2, 3, 4, 6};
    _Static_assert(JT_COPY_INPUT == 1 && JT_KEEP_SPANS == 2, "they index that table");
    return text_len * bytes_a_byte[flags & (JT_COPY_INPUT | JT_KEEP_SPANS)] + 64;
}

static size_t spare_kind_for(size_t arena)
{
    return (size_t)(arena > LANES_ROOM) + (arena > LANES_ROOM + MESSAGE_ROOM);
}

static size_t room_for_text(uint32_t flags, size_t text_len)
{
    if (text_len > SMALL_TEXT)
        return 0;
    const size_t arena = arena_for_text(flags, text_len);
    if (arena <= LANES_ROOM + MOST_SPARE_ROOM)
        return spare_kind_for(arena) * MESSAGE_ROOM;
    const size_t for_lanes = jt_builder_starting_room(flags & JT_KEEP_SPANS ? 2 : 1, text_len);
    return jt_round_up(jt_max(arena, for_lanes + text_len / 2 + 512), 8);
}

/* This room does not depend on the text, so that a used document takes all that a new one takes. */
static size_t room_under_limit(size_t max_memory)
{
    return max_memory >= (size_t)16 * MOST_SPARE_ROOM ? MOST_SPARE_ROOM : 0;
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
    doc->head.strings = NULL;
    doc->is_as_new = false;
    doc->root = NULL;
    doc->text = (jt_str){NULL, 0};
    doc->consumed = doc->dropped = 0;
    doc->path.taken = 0;
    doc->path.detail = NULL;
    doc->own_text.len = doc->terminated.len = 0;
    drop_tape(doc);
}

/*
 * Sets all that does not depend on the settings, but for the heap. A spare block is left like this.
 */
JT_ALWAYS_INLINE void clear_document(jt_doc *doc, size_t own_room)
{
    doc->edits = NULL;
    atomic_init(&doc->cstrings, NULL);
    doc->edits_before_failure = 0;
    doc->edit_failure = JT_OK;
    atomic_init(&doc->latch, false);
    doc->has_extras = doc->shares_tape = false;
    doc->own_text = doc->terminated = (jt_buffer){0};
    doc->mapping = (jt_str){NULL, 0};
    doc->trimmed = false;
    doc->own_room = own_room;
    jt_pool_init(&doc->pool);
    doc->builder.scratch = (jt_scratch){0};
    forget_text(doc);
}

JT_NOINLINE static jt_doc *allocate_document(const jt_settings *settings, size_t own_room,
                                             jt_error *err)
{
    const size_t size = sizeof(jt_doc) + own_room;
    jt_heap heap;
    jt_heap_init(&heap, settings->allocator, settings->max_memory);
    jt_doc *const doc = jt_heap_allocate(&heap, size);
    if (jt_unlikely(!doc)) {
        jt_heap_error(&heap, err);
        return NULL;
    }
    doc->pool.heap = (jt_heap){.allocator = heap.allocator, .held = size};
    clear_document(doc, own_room);
    return doc;
}

static jt_doc *take_spare(size_t kind)
{
    return jt_spare_take(kind, sizeof(jt_doc) + kind * MESSAGE_ROOM);
}

JT_NOINLINE static jt_doc *get_block(const jt_settings *settings, size_t own_room, jt_error *err)
{
    const bool may_be_spare = !settings->allocator && own_room <= MOST_SPARE_ROOM &&
                              settings->max_memory - 1 >= sizeof(jt_doc) + own_room;
    jt_doc *const doc = may_be_spare ? take_spare(own_room / MESSAGE_ROOM) : NULL;
    return doc ? doc : allocate_document(settings, own_room, err);
}

jt_doc *jt_doc_create(const jt_settings *settings, size_t text_len, jt_error *err)
{
    /* Enough for lanes too: these documents are the library's own, and serve text after text. */
    enum { LEAST_TEXT = 256 };
    const size_t room =
        settings->max_memory ? 0 : room_for_text(settings->flags, jt_max(text_len, LEAST_TEXT));
    jt_doc *const doc = get_block(settings, room, err);
    if (!doc)
        return NULL;
    jt_doc_apply_settings(doc, settings);
    forget_text(doc);
    return doc;
}

jt_doc *jt_doc_get_block(const jt_settings *settings, size_t text_len, jt_error *err)
{
    if (settings->max_memory)
        return get_block(settings, room_under_limit(settings->max_memory), err);
    const size_t arena = arena_for_text(settings->flags, text_len);
    if (jt_unlikely(text_len > SMALL_TEXT || arena > LANES_ROOM + MOST_SPARE_ROOM))
        return get_block(settings, room_for_text(settings->flags, text_len), err);
    const size_t kind = spare_kind_for(arena);
    jt_doc *const doc = settings->allocator ? NULL : take_spare(kind);
    return doc ? doc : allocate_document(settings, kind * MESSAGE_ROOM, err);
}

jt_doc *jt_doc_new(const jt_options *opt, jt_error *err)
{
    jt_settings settings;
    if (jt_settings_read(&settings, opt, err) != JT_OK)
        return NULL;
    jt_error_clear(err);
    jt_doc *const doc = jt_doc_get_block(&settings, SMALL_TEXT, err);
    if (!doc)
        return NULL;
    jt_doc_apply_settings(doc, &settings);
    forget_text(doc);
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
    doc->is_as_new = false;
}

JT_NOINLINE static void release_all_but_the_block(jt_doc *doc)
{
    drop_attachments(doc);
    if (doc->pool.heap.held != sizeof *doc + doc->own_room || doc->cstrings) {
        forget_text(doc);
        jt_doc_release_idle(doc);
    }
    clear_document(doc, doc->own_room);
}

void jt_doc_free(jt_doc *doc)
{
    if (!doc)
        return;
    const size_t size = sizeof *doc + doc->own_room;
    if (jt_unlikely(!doc->is_as_new || doc->has_extras || doc->pool.heap.held != size))
        release_all_but_the_block(doc);
    if (doc->own_room <= MOST_SPARE_ROOM && !doc->pool.heap.allocator.allocate)
        jt_spare_release(doc->own_room / MESSAGE_ROOM, doc, size);
    else
        jt_heap_release(&doc->pool.heap, doc, size);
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
    doc->settings.max_memory = jt_clamp_size(max_memory);
    doc->pool.heap.limit =
        max_memory ? jt_max(jt_clamp_size(max_memory), doc->pool.heap.held) : SIZE_MAX;
}

jt_str jt_doc_text(const jt_doc *doc)
{
    return doc ? doc->text : (jt_str){NULL, 0};
}

size_t jt_doc_consumed(const jt_doc *doc)
{
    return doc ? doc->consumed + doc->dropped : 0;
}

const char *jt_doc_kernel(const jt_doc *doc)
{
    if (!doc)
        return "";
    return doc->settings.flags & JT_SCALAR_FLAGS ? "scalar" : doc->settings.kernel->name;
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
