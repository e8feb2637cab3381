/* A merge sort: qsort is not stable, may be quadratic, and may pass over the caller's allocator. */
#include "write/output.h"

#include "document/members.h"
#include "os/grow.h"

/* Merges each two neighbouring runs of `width` members, whose keys fall. Equal keys keep order. */
static void merge_falling_runs(jt_sorted_member *to, const jt_sorted_member *from, size_t count,
                               size_t width)
{
    for (size_t start = 0; start < count; start += 2 * width) {
        const size_t middle = jt_min(start + width, count), end = jt_min(middle + width, count);
        for (size_t i = start, left = start, right = middle; i < end; i++) {
            const bool right_first =
                left == middle || (right < end && jt_precedes(from[left].key, from[right].key));
            to[i] = from[right_first ? right++ : left++];
        }
    }
}

bool jt_stack_sorted_members(jt_output *out, const uint8_t *p, jt_value object)
{
    const uint64_t word = *object.slot_;
    const size_t count = jt_tape_count(word);
    const size_t needed = out->sorted_count + 2 * count; /* the passes go to and fro */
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
        members[i] = (jt_sorted_member){jt_tape_string(object.doc_, *slot), slot};
    }
    jt_sorted_member *from = members;
    for (size_t width = 1; width < count; width *= 2) {
        jt_sorted_member *const to = from == members ? members + count : members;
        merge_falling_runs(to, from, count, width);
        from = to;
    }
    if (from != members)
        memcpy(members, from, count * sizeof *members);
    out->sorted_count += count;
    return true;
}
