/* JSON Merge Patch, RFC 7396. */
#include "document/members.h"
#include "edit/change.h"

/* A member of the patch that waits to be merged into the object in `target`. */
typedef struct waiting_member {
    uint64_t *target;
    const uint64_t *value;
} waiting_member;

/* Merges a value other than an object, or stacks an object's members with the first on top. */
static jt_status merge_value(jt_change *change, jt_place place, jt_value patch, jt_members *members,
                             jt_stack *waiting)
{
    uint64_t *slot;
    if (*patch.slot_ == JT_TAPE_NULL && place.kind == JT_PLACE_KEY) {
        place.may_be_absent = true;
        return jt_change_remove(change, place, &slot);
    }
    if (!jt_tape_is_object(*patch.slot_))
        return jt_change_put(change, place, jt_make_copy(patch), &slot);

    jt_status status = jt_change_open(change, place, &slot);
    if (!status && !jt_tape_is_object(*slot))
        status = jt_change_put(change, jt_place_self(slot), jt_make_object(), &slot);
    if (!status)
        status = jt_stack_reserve(waiting, jt_size(patch));
    if (status || !jt_members_fill(members, patch))
        return status ? status : members->heap->failure;
    for (size_t i = members->count; i-- > 0;) {
        const jt_value value = jt_at(patch, i);
        if (!jt_members_hide(members, value))
            *(waiting_member *)jt_stack_push(waiting) = (waiting_member){slot, value.slot_};
    }
    return JT_OK;
}

static jt_status merge(jt_change *change, uint64_t *target, jt_value patch)
{
    jt_heap heap = patch.doc_->pool.heap; /* a copy, since other threads may be reading the patch */
    jt_members members;
    jt_members_init(&members, &heap);
    jt_stack waiting;
    jt_stack_init(&waiting, &change->doc->pool, sizeof(waiting_member));
    jt_status status = merge_value(change, jt_place_self(target), patch, &members, &waiting);
    while (!status && waiting.count > 0) {
        const waiting_member next = *(const waiting_member *)jt_stack_pop(&waiting);
        patch.slot_ = next.value;
        const jt_place place = jt_place_key(next.target, jt_key_of(patch));
        status = merge_value(change, place, patch, &members, &waiting);
    }
    jt_stack_free(&waiting);
    jt_members_release(&members);
    return status;
}

jt_status jt_merge_patch(jt_doc *doc, jt_value target, jt_value patch)
{
    jt_change change;
    jt_status status = jt_change_begin(&change, doc, target);
    if (!status)
        status = jt_change_snapshot(&change, &patch);
    if (!status)
        status = merge(&change, jt_writable(target.slot_), patch);
    return jt_change_end(&change, status);
}
