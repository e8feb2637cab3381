/* Slots, as edits see them. A child is an element's slot, or a key's with its value's after it. */
#ifndef JT_EDIT_SLOT_H
#define JT_EDIT_SLOT_H

#include "base/str.h"
#include "document/doc.h"

/* What a slot holds. */
typedef struct jt_content {
    uint64_t word;
    uint64_t span;
} jt_content;

/* Readers have a const view of the tape. An edit has the document to itself. */
static inline void *jt_writable(const void *tape)
{
    return (void *)(uintptr_t)tape;
}

static inline jt_content jt_slot_load(const jt_doc *doc, const uint64_t *slot)
{
    return (jt_content){slot[0], doc->head.slot_words > 1 ? slot[1] : JT_NO_SPAN};
}

static inline void jt_slot_store(const jt_doc *doc, uint64_t *slot, jt_content content)
{
    slot[0] = content.word;
    if (doc->head.slot_words > 1)
        slot[1] = content.span;
}

static inline void jt_swap_slots(const jt_doc *doc, uint64_t *a, uint64_t *b)
{
    const jt_content content = jt_slot_load(doc, a);
    jt_slot_store(doc, a, jt_slot_load(doc, b));
    jt_slot_store(doc, b, content);
}

static inline size_t jt_child_size(const jt_doc *doc, uint64_t container)
{
    return jt_child_words(container, doc->head.slot_words) * sizeof(uint64_t);
}

static inline uint64_t *jt_child_slot(const jt_doc *doc, uint64_t container, size_t i)
{
    const size_t step = jt_child_words(container, doc->head.slot_words);
    return jt_writable(jt_tape_child(container, i, step));
}

static inline uint64_t *jt_child_value(const jt_doc *doc, uint64_t container, uint64_t *child)
{
    return jt_tape_is_object(container) ? child + doc->head.slot_words : child;
}

static inline uint64_t *jt_value_slot_at(const jt_doc *doc, uint64_t container, size_t i)
{
    return jt_child_value(doc, container, jt_child_slot(doc, container, i));
}

/* The word of the empty container of this one's type. */
static inline uint64_t jt_container_tag(uint64_t container)
{
    return jt_tape_is_object(container) ? JT_TAPE_OBJECT : JT_TAPE_ARRAY;
}

static inline bool jt_member_has_key(const jt_doc *doc, const uint64_t *member, jt_str key)
{
    return jt_same_bytes(jt_tape_string(doc, *member), key);
}

#endif
