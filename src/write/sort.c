/*
 * An object's members in the order of their keys, for JT_WRITE_SORT_KEYS. This is a merge sort,
 * because qsort is not stable, may be quadratic, and may bypass the caller's allocator.
 */
#include "write/output.h"

#include "document/members.h"
#include "os/grow.h"

enum { FIRST_RUN = 8 };

JT_ALWAYS_INLINE uint64_t big_endian32(const uint8_t *p)
{
    return __builtin_bswap32(jt_load32(p));
}

/* The first eight bytes, padded with zeros, as a number that orders most keys. */
JT_ALWAYS_INLINE uint64_t key_prefix(jt_str key)
{
    const uint8_t *const p = (const uint8_t *)key.ptr;
    const size_t len = jt_min(key.len, 8);
    if (len >= 4)
        return big_endian32(p) << 32 | big_endian32(p + len - 4) << (64 - 8 * len);
    return len == 0 ? 0
                    : (uint64_t)p[0] << 56 | (uint64_t)p[len / 2] << (56 - len / 2 * 8) |
                          (uint64_t)p[len - 1] << (64 - 8 * len);
}

JT_ALWAYS_INLINE bool member_precedes(const jt_doc *doc, jt_sorted_member a, jt_sorted_member b)
{
    if (jt_likely(a.prefix != b.prefix))
        return a.prefix < b.prefix;
    return jt_precedes(jt_tape_string(doc, *a.slot), jt_tape_string(doc, *b.slot));
}

/* Merges each two neighbouring descending runs of `width` members. Equal keys keep their order. */
static void merge_descending_runs(const jt_doc *doc, jt_sorted_member *to,
                                  const jt_sorted_member *from, size_t count, size_t width)
{
    for (size_t start = 0; start < count; start += 2 * width) {
        const size_t middle = jt_min(start + width, count), end = jt_min(middle + width, count);
        for (size_t i = start, left = start, right = middle; i < end; i++) {
            const bool right_first =
                left == middle || (right < end && member_precedes(doc, from[left], from[right]));
            to[i] = from[right_first ? right++ : left++];
        }
    }
}

bool jt_stack_sorted_members(jt_output *out, const uint8_t *p, jt_value object)
{
    const uint64_t word = *object.slot_;
    const size_t count = jt_tape_count(word);
    const size_t needed = out->sorted_count + 2 * count; /* each pass of the merge needs a copy */
    if (needed > out->sorted_capacity) {
        jt_sorted_member *const grown =
            jt_grow_exactly(&out->heap, out->sorted, NULL, sizeof *grown, &out->sorted_capacity,
                            jt_next_capacity(out->sorted_capacity, needed));
        if (!grown) {
            jt_output_fail(out, p, JT_ERR_NO_MEMORY, NULL);
            return false;
        }
        out->sorted = grown;
    }

    /* They go in last first, so that those with equal keys come off in the order of the text. */
    jt_sorted_member *const members = out->sorted + out->sorted_count;
    const size_t step = jt_child_words(word, jt_tape_head_of(object.doc_)->slot_words);
    for (size_t i = 0; i < count; i++) {
        const uint64_t *const slot = jt_tape_child(word, count - 1 - i, step);
        const jt_sorted_member member = {key_prefix(jt_tape_string(object.doc_, *slot)), slot};
        size_t at = i; /* each run of FIRST_RUN is sorted by insertion */
        for (; at % FIRST_RUN > 0 && member_precedes(object.doc_, members[at - 1], member); at--)
            members[at] = members[at - 1];
        members[at] = member;
    }
    jt_sorted_member *from = members;
    for (size_t width = FIRST_RUN; width < count; width *= 2) {
        jt_sorted_member *const to = from == members ? members + count : members;
        merge_descending_runs(object.doc_, to, from, count, width);
        from = to;
    }
    if (from != members)
        memcpy(members, from, count * sizeof *members);
    out->sorted_count += count;
    return true;
}
