#include "parse/duplicates.h"

#include "document/members.h"
#include "tape/sweep.h"

typedef struct key_check {
    jt_doc *doc;
    jt_status status;
    jt_members members;
} key_check;

static bool check_slots(void *context, const uint64_t *slot, const uint64_t *end)
{
    key_check *const check = context;
    const size_t slot_words = check->doc->head.slot_words;
    for (; slot < end; slot += slot_words) {
        if (!jt_tape_is_object(*slot) || jt_tape_count(*slot) < 2)
            continue;
        if (!jt_members_fill(&check->members, jt_value_at(check->doc, slot)))
            check->status = check->doc->pool.heap.failure;
        else if (check->members.distinct < check->members.count)
            check->status = JT_ERR_DUPLICATE_KEY;
        if (check->status)
            return false;
    }
    return true;
}

jt_status jt_doc_check_keys(jt_doc *doc)
{
    key_check check;
    check.doc = doc;
    check.status = JT_OK;
    /* From the arena, so that a reused document allocates nothing. */
    jt_members_init_in_arena(&check.members, &doc->builder.arena, (jt_hash_seed){0, 0});
    for (const jt_builder *b = &doc->builder; b && check.status == JT_OK; b = b->sibling)
        jt_sweep(b, check_slots, &check);
    return check.status;
}
