#include "edit/change.h"

#include "edit/keys.h"
#include "edit/scalar.h"

/* ---- Steps that no reader can see ------------------------------------------------------------ */

/* Makes a list of the container in `slot`, and room in the log for one more step. */
static jt_status prepare_change(jt_change *change, uint64_t *slot)
{
    const jt_content parsed = {*slot, JT_NO_SPAN};
    jt_status status = jt_stack_reserve(&change->log, 2);
    if (status || jt_is_edited_container(*slot))
        return status;
    status = jt_list_convert(change->doc, slot);
    if (!status)
        jt_change_record(change, (jt_step){JT_STEP_CONVERTED, .slot = slot, .old = parsed});
    return status;
}

/* The same, and room in the list for a child at `index`. */
static jt_status prepare_insertion(jt_change *change, uint64_t *slot, size_t index)
{
    jt_list_room old = {NULL, 0};
    jt_status status = prepare_change(change, slot);
    if (!status)
        status = jt_list_reserve(change->doc, jt_list_of(*slot), index, &old);
    if (!old.pointers)
        return status;
    jt_change_record(change, (jt_step){JT_STEP_GREW, .room = old.pointers, .container = *slot,
                                       .capacity = old.capacity});
    return jt_stack_reserve(&change->log, 1);
}

static jt_status hash_keys(jt_change *change, uint64_t *slot)
{
    jt_status status = prepare_change(change, slot);
    if (!status)
        status = jt_keys_build_table(change->doc, jt_list_of(*slot));
    if (!status)
        jt_change_record(change, (jt_step){JT_STEP_HASHED, .container = *slot});
    return status;
}

/*
 * A parsed object has no place to count its scans, so the document counts too: a few edits leave
 * large objects as they are.
 */
static jt_status find_key(jt_change *change, uint64_t *slot, jt_str key, jt_found_key *found)
{
    jt_status status = JT_OK;
    if (jt_keys_need_long_scan(*slot) && ++change->doc->edits->long_scans > JT_SCANS_BEFORE_TABLE) {
        status = prepare_change(change, slot);
        if (!status && ++jt_list_of(*slot)->long_scans > JT_SCANS_BEFORE_TABLE)
            status = hash_keys(change, slot);
    }
    if (!status)
        *found = jt_keys_find(change->doc, *slot, key);
    return status;
}

jt_status jt_change_count_keys(jt_change *change, uint64_t *slot, size_t *count)
{
    const jt_status status = jt_keys_need_long_scan(*slot) ? hash_keys(change, slot) : JT_OK;
    if (!status)
        *count = jt_keys_count(change->doc, *slot);
    return status;
}

/* ---- Steps that edit ------------------------------------------------------------------------- */

/* Inserts a child whose value is null. */
static jt_status insert_child(jt_change *change, jt_place place, size_t index, uint64_t **child)
{
    jt_doc *const doc = change->doc;
    uint64_t key = JT_TAPE_NULL;
    jt_status status = prepare_insertion(change, place.slot, index);
    if (!status && place.kind == JT_PLACE_KEY)
        status = jt_scalar_string(doc, place.key, &key);
    if (status)
        return status;
    const uint64_t container = *place.slot;
    *child = jt_tree_new_child(doc, container, key);
    if (!*child)
        return jt_store_failure(doc);
    jt_link_child(doc, container, index, *child);
    jt_change_record(change, (jt_step){JT_STEP_INSERTED, .slot = *child, .container = container,
                                       .index = index});
    return JT_OK;
}

/* Leaves the object's table of keys to the caller. */
static jt_status sweep(jt_change *change, uint64_t *slot, jt_member_test *goes, const void *context)
{
    const jt_doc *const doc = change->doc;
    jt_status status = prepare_change(change, slot);
    const size_t start = change->log.count;
    for (size_t i = 0; !status && i < jt_tape_count(*slot); i++) {
        uint64_t *const member = jt_child_slot(doc, *slot, i);
        const jt_value value = jt_value_at(doc, jt_child_value(doc, *slot, member));
        if (!goes(context, jt_tape_string(doc, *member), value))
            continue;
        const size_t index = i - (change->log.count - start);
        status = jt_stack_reserve(&change->log, 2);
        if (!status)
            jt_change_record(change, (jt_step){JT_STEP_REMOVED, .slot = member, .container = *slot,
                                               .index = index});
    }
    if (status) {
        change->log.count = start;
        return status;
    }

    jt_list *const list = jt_list_of(*slot);
    const jt_step *const gone = (const jt_step *)(const void *)change->log.entries + start;
    const size_t count = change->log.count - start;
    for (size_t i = 0, passed = 0; i < list->head.count; i++) {
        if (passed < count && list->head.children[i] == gone[passed].slot)
            passed++;
        else
            list->head.children[i - passed] = list->head.children[i];
    }
    list->head.count -= count;
    jt_change_record(change, (jt_step){JT_STEP_SWEPT, .container = *slot, .count = count});
    return JT_OK;
}

jt_status jt_change_sweep(jt_change *change, uint64_t *slot, jt_member_test *goes,
                          const void *context)
{
    const jt_status status = sweep(change, slot, goes, context);
    if (!status)
        jt_keys_free(change->doc, jt_list_of(*slot));
    return status;
}

static bool is_hidden_by(const void *last, jt_str key, jt_value value)
{
    const jt_doc *const doc = value.doc_;
    return value.slot_ - doc->head.slot_words != last && jt_member_has_key(doc, last, key);
}

static bool is_hidden(const void *object_slot, jt_str key, jt_value value)
{
    const jt_doc *const doc = value.doc_;
    const jt_found_key last = jt_keys_find(doc, *(const uint64_t *)object_slot, key);
    return last.member != value.slot_ - doc->head.slot_words;
}

/*
 * Removes the members that `last` hides, in one pass, since a hostile text may have very many. It
 * may as well repeat very many keys, and a pass for each would take quadratic time. So a change
 * that has passed over more members than an honest one would removes all that are hidden.
 */
static jt_status remove_hidden(jt_change *change, uint64_t *slot, const uint64_t *last)
{
    enum { MOST_PASSED = 1 << 24 };
    if (change->members_passed > MOST_PASSED && jt_tape_count(*slot) >= JT_LARGE_OBJECT) {
        const jt_status status = jt_keys_table_of(*slot) ? JT_OK : hash_keys(change, slot);
        return status ? status : jt_change_sweep(change, slot, is_hidden, slot);
    }
    change->members_passed += jt_tape_count(*slot);
    const jt_status status = sweep(change, slot, is_hidden_by, last);
    if (!status)
        jt_keys_now_single(change->doc, jt_list_of(*slot), last);
    return status;
}

/* Checks a place other than JT_PLACE_SELF, and finds its child, if it has one. */
static jt_status locate(jt_change *change, jt_place place, jt_found_key *found)
{
    const uint64_t word = *place.slot;
    *found = (jt_found_key){NULL, false};
    if (!jt_tape_is_container(word))
        return JT_ERR_TYPE;
    if (place.kind == JT_PLACE_KEY)
        return jt_tape_is_object(word) ? find_key(change, place.slot, place.key, found)
                                       : JT_ERR_TYPE;
    if (place.kind == JT_PLACE_GAP) {
        if (jt_tape_is_object(word))
            return JT_ERR_TYPE;
        return place.index > jt_tape_count(word) ? JT_ERR_NOT_FOUND : JT_OK;
    }
    if (place.index >= jt_tape_count(word))
        return JT_ERR_NOT_FOUND;
    found->member = jt_child_slot(change->doc, word, place.index);
    return JT_OK;
}

jt_status jt_change_find(jt_change *change, jt_place place, uint64_t **slot)
{
    *slot = place.slot;
    if (place.kind == JT_PLACE_SELF)
        return JT_OK;
    jt_found_key found;
    const jt_status status = locate(change, place, &found);
    if (status || !found.member)
        return status ? status : JT_ERR_NOT_FOUND;
    *slot = jt_child_value(change->doc, *place.slot, found.member);
    return JT_OK;
}

jt_status jt_change_open(jt_change *change, jt_place place, uint64_t **slot)
{
    *slot = place.slot;
    if (place.kind == JT_PLACE_SELF)
        return JT_OK;
    jt_found_key found;
    jt_status status = locate(change, place, &found);
    if (!status && found.repeated)
        status = remove_hidden(change, place.slot, found.member);
    if (!status && !found.member) {
        const size_t index = place.kind == JT_PLACE_KEY ? jt_tape_count(*place.slot) : place.index;
        status = insert_child(change, place, index, &found.member);
    }
    if (!status)
        *slot = jt_child_value(change->doc, *place.slot, found.member);
    return status;
}

jt_status jt_change_put(jt_change *change, jt_place place, jt_item item, uint64_t **slot)
{
    jt_doc *const doc = change->doc;
    /* The value is made first, because it may be a copy of what is about to change. */
    jt_content content;
    jt_status status = jt_tree_make(doc, item, &content);
    if (status)
        return status;
    status = jt_change_open(change, place, slot);
    if (!status)
        status = jt_stack_reserve(&change->log, 1);
    if (status) {
        jt_tree_free(doc, content.word);
        return status;
    }
    jt_change_record(change,
                     (jt_step){JT_STEP_REPLACED, .slot = *slot, .old = jt_slot_load(doc, *slot)});
    jt_slot_store(doc, *slot, content);
    return JT_OK;
}

jt_status jt_change_remove(jt_change *change, jt_place place, uint64_t **slot)
{
    if (place.kind == JT_PLACE_SELF)
        return JT_ERR_ARGUMENT;
    jt_found_key found;
    jt_status status = locate(change, place, &found);
    if (!status && !found.member)
        status = JT_ERR_NOT_FOUND;
    if (!status && found.repeated)
        status = remove_hidden(change, place.slot, found.member);
    if (!status)
        status = prepare_change(change, place.slot);
    if (status)
        return status;
    const uint64_t container = *place.slot;
    const size_t index = place.kind == JT_PLACE_KEY
                             ? jt_list_index(jt_list_of(container), found.member)
                             : place.index;
    uint64_t *const child = jt_unlink_child(change->doc, container, index);
    jt_change_record(
        change, (jt_step){JT_STEP_REMOVED, .slot = child, .container = container, .index = index});
    *slot = jt_child_value(change->doc, container, child);
    return JT_OK;
}

jt_status jt_change_swap(jt_change *change, uint64_t *a, uint64_t *b)
{
    const jt_status status = jt_stack_reserve(&change->log, 1);
    if (status)
        return status;
    jt_swap_slots(change->doc, a, b);
    jt_change_record(change, (jt_step){JT_STEP_SWAPPED, .slot = a, .other = b});
    return JT_OK;
}

jt_status jt_change_shelter(jt_change *change, jt_value *v)
{
    jt_doc *const doc = change->doc;
    if (!v->slot_)
        return jt_tape_reason(*v);
    if (v->doc_ != doc)
        return JT_OK;
    jt_status status = jt_stack_reserve(&change->log, 1);
    if (status)
        return status;
    /* The copy is an element that is in no array. */
    uint64_t *const slot = jt_tree_new_child(doc, JT_TAPE_ARRAY, JT_TAPE_NULL);
    if (!slot)
        return jt_store_failure(doc);
    jt_change_record(change,
                     (jt_step){JT_STEP_SHELTERED, .slot = slot, .container = JT_TAPE_ARRAY});
    jt_content content;
    status = jt_tree_make(doc, jt_make_copy(*v), &content);
    if (status)
        return status;
    jt_slot_store(doc, slot, content);
    v->slot_ = slot;
    return JT_OK;
}
