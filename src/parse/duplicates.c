/* JT_REJECT_DUPLICATES for the SIMD kernels: a pass of its own, so the engines need not do it. */
#include "parse/parse.h"

#include "document/members.h"
#include "tape/builder.h"

typedef struct key_check {
    jt_doc *doc;
    jt_status status;
    jt_members members;
} key_check;

JT_ALWAYS_INLINE bool has_distinct_keys(key_check *check, const uint64_t *slot)
{
    if (!jt_tape_is_object(*slot) || jt_tape_count(*slot) < 2)
        return true;
    if (!jt_members_fill(&check->members, jt_value_at(check->doc, slot)))
        check->status = check->doc->pool.heap.failure;
    else if (check->members.distinct < check->members.count)
        check->status = JT_ERR_DUPLICATE_KEY;
    return check->status == JT_OK;
}

/* The short engine's tape has no lanes to sweep. But it is shallow, and each container one run. */
static bool check_tree(key_check *check, const uint64_t *slot) /* NOLINT(misc-no-recursion) */
{
    const size_t slot_words = check->doc->head.slot_words, step = jt_child_words(*slot, slot_words);
    const size_t count = jt_tape_count(*slot);
    const uint64_t *const first = jt_tape_child(*slot, 0, step);
    for (size_t i = 1; i <= count; i++) {
        const uint64_t *const value = first + i * step - slot_words;
        if (jt_tape_is_container(*value) && !check_tree(check, value))
            return false;
    }
    return has_distinct_keys(check, slot);
}

static bool check_slots(void *context, const uint64_t *slot, const uint64_t *end)
{
    key_check *const check = context;
    const size_t slot_words = check->doc->head.slot_words;
    for (; slot < end; slot += slot_words)
        if (!has_distinct_keys(check, slot))
            return false;
    return true;
}

jt_status jt_doc_check_keys(jt_doc *doc)
{
    key_check check;
    check.doc = doc;
    check.status = JT_OK;
    /* From the arena, so that a reused document allocates nothing. */
    jt_members_init_in_arena(&check.members, &doc->builder.arena, (jt_hash_seed){0, 0});
    if (doc->builder.lanes_ready == 0) {
        if (jt_tape_is_container(doc->builder.root[0]))
            check_tree(&check, doc->builder.root);
        return check.status;
    }
    for (const jt_builder *b = &doc->builder; b && check.status == JT_OK; b = b->sibling)
        jt_sweep(b, check_slots, &check);
    return check.status;
}
