/*
 * The strings that do not read as they were typed: those with escapes, and those in which
 * JT_REPLACE_BAD_UNICODE replaced bytes. A query ignores them in the text, and scans this copy of
 * their decoded forms, end to end and in document order.
 */
#ifndef JT_SEARCH_DECODED_H
#define JT_SEARCH_DECODED_H

#include "os/heap.h"
#include "search/slots.h"

typedef struct jt_decoded_string {
    const uint64_t *slot;
    size_t start; /* in `bytes`; it ends where the next one starts */
} jt_decoded_string;

typedef struct jt_decoded {
    uint8_t *bytes;
    size_t len;
    jt_decoded_string *strings; /* `count` of them, and one more that marks the end */
    size_t count;
    size_t capacity;
    bool any_of_typed_length; /* only replaced bytes can leave a string's length the same */
    size_t depth;             /* of the document, which the same walk finds */
} jt_decoded;

/* Fills a zeroed `decoded`, which is to be released even if the heap refuses. */
bool jt_decoded_gather(jt_decoded *decoded, const jt_doc *doc, jt_heap *heap);
void jt_decoded_release(jt_decoded *decoded, jt_heap *heap);

/* The first string whose opening quote is at `offset` of the text or later; or `count`. */
size_t jt_decoded_from_offset(const jt_decoded *decoded, size_t offset);

/* The string that holds byte `position` of `bytes`, which is string `low` or a later one. */
size_t jt_decoded_holding(const jt_decoded *decoded, size_t low, size_t position);

/* Whether the string in `slot` is one of these. */
static inline bool jt_decoded_has(const jt_decoded *decoded, const jt_doc *doc,
                                  const uint64_t *slot)
{
    const jt_range span = jt_slot_span(slot);
    if (jt_tape_string(doc, *slot).len != span.len - 2)
        return true;
    return decoded->any_of_typed_length &&
           decoded->strings[jt_decoded_from_offset(decoded, span.offset)].slot == slot;
}

#endif
