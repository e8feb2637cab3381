/* For code that has the engines write a document's tape without a whole parse. */
#ifndef JT_DOCUMENT_PRODUCER_H
#define JT_DOCUMENT_PRODUCER_H

#include "document/doc.h"
#include "engine/engine.h"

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
