/* Finding a member by its key, for callers that do so for every record. */
#ifndef JT_DOCUMENT_MEMBER_H
#define JT_DOCUMENT_MEMBER_H

#include "base/str.h"
#include "tape/parts.h"

typedef bool jt_key_test(jt_str key, jt_str wanted);

/*
 * The slot of the value, or NULL. Searches from the end, because the last of equal keys counts.
 * Only keys of `key_len` bytes are tested.
 */
JT_ALWAYS_INLINE const uint64_t *jt_find_member(const jt_doc *doc, uint64_t object, jt_str wanted,
                                                size_t key_len, jt_key_test *test)
{
    const size_t slot_words = jt_tape_head_of(doc)->slot_words, step = 2 * slot_words;
    const size_t count = jt_tape_count(object);
    if (jt_likely(jt_is_one_run(object) && count > 0)) {
        const uint64_t *const first = jt_tape_child(object, 0, step);
        for (const uint64_t *slot = first + count * step; slot != first;) {
            const jt_str key = jt_tape_string(doc, *(slot -= step));
            if (key.len == key_len && test(key, wanted))
                return slot + slot_words;
        }
        return NULL;
    }
    /* To step over the holes of an edited object is faster than to find each member by index. */
    const jt_tape_edited *const list = jt_is_edited_container(object) ? jt_tape_body(object) : NULL;
    for (size_t i = list ? jt_tape_positions(list) : count; i-- > 0;) {
        const uint64_t *const slot = list ? list->children[i] : jt_tape_child(object, i, step);
        if (!slot)
            continue;
        const jt_str key = jt_tape_string(doc, *slot);
        if (key.len == key_len && test(key, wanted))
            return slot + slot_words;
    }
    return NULL;
}

/* As jt_same_bytes. Up to 16 bytes, two loads that overlap spare it the call. */
JT_ALWAYS_INLINE bool jt_same_key(jt_str a, jt_str b)
{
    const size_t len = b.len;
    if (a.len != len || len == 0 || len > 16)
        return jt_same_bytes(a, b);
    if (len >= 8)
        return jt_load64(a.ptr) == jt_load64(b.ptr) &&
               jt_load64(a.ptr + len - 8) == jt_load64(b.ptr + len - 8);
    if (len >= 4)
        return jt_load32(a.ptr) == jt_load32(b.ptr) &&
               jt_load32(a.ptr + len - 4) == jt_load32(b.ptr + len - 4);
    return a.ptr[0] == b.ptr[0] && a.ptr[len / 2] == b.ptr[len / 2] &&
           a.ptr[len - 1] == b.ptr[len - 1];
}

#endif
