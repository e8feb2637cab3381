/* JSON Merge Patch, RFC 7396. */
#include "edit/change.h"
#include "edit/members.h"

/* An object of the patch, part of the way through, and the object that it changes. */
typedef struct level {
    jt_members patch;
    uint64_t *target;
} level;

/* Merges a value other than an object, or starts on an object. */
static jt_status begin_merge(jt_change *change, jt_place place, jt_value patch, jt_stack *levels)
{
    uint64_t *slot;
    if (jt_type_of(patch) != JT_OBJECT)
        return jt_change_put(change, place, jt_make_copy(patch), &slot);

    jt_status status = jt_change_open(change, place, &slot);
    if (!status && !jt_tape_is_object(*slot))
        status = jt_change_put(change, jt_place_self(slot), jt_make_object(), &slot);
    if (!status)
        status = jt_stack_reserve(levels, 1);
    if (status)
        return status;
    level *const entered = jt_stack_push(levels);
    entered->target = slot;
    return jt_members_open(&entered->patch, patch);
}

static void leave_level(jt_stack *levels)
{
    jt_members_close(&((level *)jt_stack_pop(levels))->patch);
}

static jt_status merge_next_member(jt_change *change, jt_stack *levels)
{
    level *const top = jt_stack_top(levels);
    jt_str key;
    jt_value value;
    if (!jt_members_next(&top->patch, &key, &value)) {
        leave_level(levels);
        return JT_OK;
    }
    const jt_place place = jt_place_key(top->target, key);
    if (jt_type_of(value) != JT_NULL)
        return begin_merge(change, place, value, levels);
    uint64_t *slot;
    const jt_status status = jt_change_remove(change, place, &slot);
    return status == JT_ERR_NOT_FOUND ? JT_OK : status;
}

static jt_status merge(jt_change *change, uint64_t *target, jt_value patch)
{
    jt_stack levels;
    jt_stack_init(&levels, &change->doc->pool, sizeof(level));
    jt_status status = begin_merge(change, jt_place_self(target), patch, &levels);
    while (!status && levels.count > 0)
        status = merge_next_member(change, &levels);
    while (levels.count > 0)
        leave_level(&levels);
    jt_stack_free(&levels);
    return status;
}

jt_status jt_merge_patch(jt_doc *doc, jt_value target, jt_value patch)
{
    jt_change change;
    jt_status status = jt_change_begin(&change, doc, target);
    if (!status)
        status = jt_change_shelter(&change, &patch);
    if (!status)
        status = merge(&change, jt_writable(target.slot_), patch);
    return jt_change_end(&change, status);
}
