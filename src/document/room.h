/*
 * Other parts of the library borrow a document through these: as room for one call's own data,
 * which ends when the document is reset, or as a tape for the engines to write.
 */
#ifndef JT_DOCUMENT_ROOM_H
#define JT_DOCUMENT_ROOM_H

#include "document/doc.h"
#include "engine/engine.h"

static inline jt_arena *jt_doc_arena(jt_doc *doc)
{
    return &doc->builder.arena;
}

static inline jt_heap *jt_doc_heap(jt_doc *doc)
{
    return &doc->pool.heap;
}

/* Of all that it holds, the bytes that have been handed out since the last reset. */
static inline size_t jt_doc_bytes_taken(const jt_doc *doc)
{
    /* The short engine's arena also has the room of the lanes. */
    const size_t all = doc->pool.bytes_in_use + doc->own_room;
    const size_t in_chunks = all - jt_min(all, doc->builder.arena.left);
    return in_chunks + doc->own_text.len + doc->terminated.len;
}

/* Leaves it as it was when new. */
static inline void jt_doc_empty(jt_doc *doc)
{
    jt_doc_reset(doc);
    jt_doc_release_idle(doc);
    doc->pool.first_size = 0;
}

/* Adds the value from `begin` to `end` of doc->text to a tape that is started. NULL on a fault. */
static inline const uint64_t *jt_doc_add_value(jt_doc *doc, size_t begin, size_t end)
{
    jt_builder *const builder = &doc->builder;
    const jt_producer producer = {
        .kernel = doc->settings.kernel, .flags = JT_KEEP_SPANS, .builder = builder};
    const jt_text_range range = {
        .text = (const uint8_t *)doc->text.ptr, .begin = begin, .end = end};
    jt_segment segment;
    uint64_t *const slot = jt_produce(&producer, range, &segment)
                               ? jt_builder_record(builder, sizeof builder->root)
                               : NULL;
    return slot ? memcpy(slot, builder->root, sizeof builder->root) : NULL;
}

/* What a job on all of it has to go through: its text, and its memory if it has been edited. */
static inline uint64_t jt_doc_extent(const jt_doc *doc)
{
    /* A document that keeps no text has only `consumed`; a stream's shared one has only `text`. */
    return (uint64_t)jt_max(doc->consumed + doc->dropped, doc->text.len) +
           (doc->edits ? doc->pool.heap.held : 0);
}

/* ---- For code that has the engines write a document's tape without a whole parse ------------- */

/* Whether the document parses so many texts that its engines should learn their shapes. */
static inline void jt_doc_set_for_many(jt_doc *doc, bool for_many)
{
    doc->builder.scratch.for_many = for_many;
}

/* Ends all the document's values, and starts a tape for `text`, which is one of many. */
static inline jt_producer jt_doc_start_producer(jt_doc *doc, jt_str text)
{
    jt_doc_reset(doc);
    jt_doc_set_for_many(doc, true);
    doc->text = text;
    jt_doc_start_tape(doc);
    return (jt_producer){.kernel = doc->settings.kernel,
                         .flags = doc->settings.flags,
                         .builder = &doc->builder,
                         .select = doc->settings.select};
}

/* The slot of the last whole text that a producer has parsed. */
static inline uint64_t *jt_doc_produced_root(jt_doc *doc)
{
    return doc->builder.root;
}

/* The bytes that it holds from its allocator. */
static inline size_t jt_doc_held(const jt_doc *doc)
{
    return doc->pool.heap.held;
}

#endif
