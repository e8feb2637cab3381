/*
 * The steps of a change: finding, putting, moving and removing a value at a place. Each is logged,
 * so that log.c can keep or undo it.
 */
#include "edit/change.h"

/* Comes before the value in `slot` is replaced, moved or made a list. */
static void mark_edited_part(jt_doc *doc, const uint64_t *slot)
{
    if (doc->head.slot_words > 1 && slot[1] != JT_NO_SPAN)
        doc->edited_parts |= jt_doc_part_at(doc, jt_span_range(slot[1]).offset);
}

/* ---- Steps that no reader can see ------------------------------------------------------------ */

/* Makes a list of the container in `slot`, and room in the log for one more step. */
static jt_status prepare_change(jt_change *change, uint64_t *slot)
{
    const jt_content parsed = {*slot, JT_NO_SPAN};
    jt_status status = jt_stack_reserve(&change->log, 2);
    if (status)
        return status;
    if (jt_is_edited_container(*slot)) {
        jt_list_of(*slot)->draft_limit = 0; /* its children may move, or get holes */
        return JT_OK;
    }
    mark_edited_part(change->doc, slot);
    status = jt_list_convert(change->doc, slot);
    if (!status)
        jt_change_record(change, (jt_step){JT_STEP_CONVERTED, .slot = slot, .old = parsed});
    return status;
}

static jt_status reserve_hole(jt_change *change, uint64_t container, size_t index)
{
    jt_tape_holes *old = NULL;
    const jt_status status = jt_holes_reserve(change->doc, jt_list_of(container), index, &old);
    if (!old)
        return status;
    jt_keys_free(change->doc, jt_list_of(container));
    jt_change_record(change, (jt_step){JT_STEP_PACKED, .holes = old, .container = container});
    return jt_stack_reserve(&change->log, 1);
}

/* As prepare_change, and room in the list for a child at `index`. */
static jt_status prepare_insertion(jt_change *change, uint64_t *slot, size_t index)
{
    jt_status status = prepare_change(change, slot);
    if (status)
        return status;
    if (jt_list_of(*slot)->head.holes)
        return reserve_hole(change, *slot, index);
    jt_list_room old = {NULL, 0};
    status = jt_list_reserve(change->doc, jt_list_of(*slot), index, &old);
    if (!old.pointers)
        return status;
    jt_change_record(change, (jt_step){JT_STEP_GREW, .room = old.pointers, .container = *slot,
                                       .capacity = old.capacity});
    return jt_stack_reserve(&change->log, 1);
}

static bool needs_holes(const jt_list *list)
{
    return jt_holes_switch_is_due(list) && !list->head.holes;
}

/*
 * Changes all positions in the list. The log has room. Without memory the list stays as it is for
 * another while, because a removal is how a full document gets room.
 */
static void open_holes(jt_change *change, uint64_t container)
{
    jt_list *const list = jt_list_of(container);
    if (jt_holes_open(change->doc, list)) {
        jt_keys_free(change->doc, list);
        jt_change_record(change, (jt_step){JT_STEP_HOLED, .container = container});
    }
    list->work = 0;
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
JT_ALWAYS_INLINE jt_status find_key(jt_change *change, uint64_t *slot, jt_str key,
                                    jt_found_key *found)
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
    if (!jt_is_utf8(place.key))
        return JT_ERR_ENCODING;
    const jt_status status = prepare_insertion(change, place.slot, index);
    if (status)
        return status;
    const uint64_t container = *place.slot;
    *child = jt_tree_new_child(doc, container, place.key);
    if (!*child)
        return jt_store_failure(doc);
    jt_list *const list = jt_list_of(container);
    size_t position = index;
    if (list->head.holes) {
        position = jt_holes_insert(list, index, *child);
        change->holes_due |= jt_holes_switch_is_due(list);
    } else {
        jt_list_insert(list, index, *child);
    }
    if (jt_tape_is_object(container))
        jt_filter_add(&list->filter, jt_text_load(place.key));
    if (list->keys)
        jt_keys_enter(doc, list, position);
    jt_change_record(change, (jt_step){JT_STEP_INSERTED, .slot = *child, .container = container,
                                       .position = position});
    return JT_OK;
}

/* `kind` is JT_STEP_REMOVED or JT_STEP_DROPPED. */
JT_ALWAYS_INLINE jt_status remove_child(jt_change *change, uint64_t container, size_t position,
                                        jt_step_kind kind)
{
    const jt_status status = jt_stack_reserve(&change->log, 1);
    if (status)
        return status;
    jt_list *const list = jt_list_of(container);
    if (list->keys)
        jt_keys_forget(change->doc, list, position);
    uint64_t *child;
    if (list->head.holes) {
        child = jt_holes_remove(list, position);
        change->holes_due |= jt_holes_switch_is_due(list);
    } else {
        child = jt_list_remove(list, position);
        jt_holes_count_work(list, jt_min(position, list->head.count - position));
    }
    jt_change_record(change,
                     (jt_step){kind, .slot = child, .container = container, .position = position});
    return JT_OK;
}

/*
 * Makes a list of the container at `place`, with holes if they are due, and gives the position of
 * the child that was found there.
 */
JT_ALWAYS_INLINE jt_status prepare_removal(jt_change *change, jt_place place, jt_found_key *found,
                                           size_t *position)
{
    jt_status status = prepare_change(change, place.slot);
    if (!status && needs_holes(jt_list_of(*place.slot))) {
        open_holes(change, *place.slot);
        if (place.kind == JT_PLACE_KEY)
            status = find_key(change, place.slot, place.key, found);
    }
    if (status)
        return status;
    const jt_list *const list = jt_list_of(*place.slot);
    *position = place.kind != JT_PLACE_KEY ? jt_tape_position(&list->head, place.index)
                : list->head.holes         ? found->position
                                           : jt_list_index(list, found->member);
    return JT_OK;
}

/*
 * Removes the members that the one found by key hides. Those of a parsed object stay intact: the
 * caller may be iterating over an object that a pointer only leads through, and a stranger's text
 * must not send that loop into freed memory. They are part of the text, so they cannot pile up.
 */
JT_COLD static jt_status remove_hidden(jt_change *change, jt_place place, jt_found_key *found)
{
    size_t position = 0;
    jt_status status = prepare_removal(change, place, found, &position);
    while (!status) {
        jt_list *const list = jt_list_of(*place.slot);
        position = jt_keys_earlier(change->doc, list, position, place.key);
        if (position == JT_NO_POSITION) {
            jt_keys_now_single(change->doc, list, place.key);
            break;
        }
        status = remove_child(change, *place.slot, position,
                              list->was_parsed ? JT_STEP_DROPPED : JT_STEP_REMOVED);
        if (!status && needs_holes(list))
            status = prepare_removal(change, place, found, &position);
    }
    return status;
}

/* Checks a place other than JT_PLACE_SELF, and finds its child, if it has one. */
JT_ALWAYS_INLINE jt_status locate(jt_change *change, jt_place place, jt_found_key *found)
{
    const uint64_t word = *place.slot;
    *found = (jt_found_key){0};
    if (!jt_tape_is_container(word))
        return JT_ERR_TYPE;
    if (place.kind == JT_PLACE_KEY)
        return jt_tape_is_object(word) ? find_key(change, place.slot, place.key, found)
                                       : JT_ERR_TYPE;
    if (place.kind == JT_PLACE_BEFORE) {
        if (jt_tape_is_object(word))
            return JT_ERR_TYPE;
        return place.index > jt_tape_count(word) ? JT_ERR_NOT_FOUND : JT_OK;
    }
    if (place.index >= jt_tape_count(word))
        return JT_ERR_NOT_FOUND;
    found->member = jt_child_slot(change->doc, word, place.index);
    return JT_OK;
}

static jt_status report_absence(jt_place place, uint64_t **slot)
{
    *slot = NULL;
    return place.may_be_absent ? JT_OK : JT_ERR_NOT_FOUND;
}

jt_status jt_change_find(jt_change *change, jt_place place, uint64_t **slot)
{
    *slot = place.slot;
    if (place.kind == JT_PLACE_SELF)
        return JT_OK;
    jt_found_key found;
    const jt_status status = locate(change, place, &found);
    if (status || !found.member)
        return status ? status : report_absence(place, slot);
    change->met_repeat |= found.repeated;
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
        status = remove_hidden(change, place, &found);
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
    mark_edited_part(doc, *slot);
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
        return report_absence(place, slot);
    if (!status && found.repeated)
        status = remove_hidden(change, place, &found);
    size_t position = 0;
    if (!status)
        status = prepare_removal(change, place, &found, &position);
    if (!status)
        status = remove_child(change, *place.slot, position, JT_STEP_REMOVED);
    if (!status)
        *slot = jt_child_value(change->doc, *place.slot, found.member);
    return status;
}

/* The value changes slots with a null. What it replaces may hold `from`, and is freed with that. */
jt_status jt_change_move(jt_change *change, jt_place place, uint64_t *from, uint64_t **slot)
{
    jt_status status = jt_change_open(change, place, slot);
    if (status || *slot == from)
        return status;
    status = jt_change_put(change, jt_place_self(*slot), jt_make_null(), slot);
    if (!status)
        status = jt_stack_reserve(&change->log, 1);
    if (status)
        return status;
    mark_edited_part(change->doc, from);
    jt_swap_slots(change->doc, from, *slot);
    jt_change_record(change, (jt_step){JT_STEP_SWAPPED, .slot = from, .other = *slot});
    return JT_OK;
}

jt_status jt_change_make(jt_change *change, jt_item item, jt_value *v)
{
    jt_doc *const doc = change->doc;
    jt_status status = jt_stack_reserve(&change->log, 1);
    if (status)
        return status;
    /* It is an element that is in no array. */
    uint64_t *const slot = jt_tree_new_child(doc, JT_TAPE_ARRAY, (jt_str){NULL, 0});
    if (!slot)
        return jt_store_failure(doc);
    jt_change_record(change,
                     (jt_step){JT_STEP_TEMPORARY, .slot = slot, .container = JT_TAPE_ARRAY});
    jt_content content;
    status = jt_tree_make(doc, item, &content);
    if (status)
        return status;
    jt_slot_store(doc, slot, content);
    *v = jt_value_at(doc, slot);
    return JT_OK;
}

jt_status jt_change_snapshot(jt_change *change, jt_value *v)
{
    if (!v->slot_)
        return jt_tape_reason(*v);
    return v->doc_ == change->doc ? jt_change_make(change, jt_make_copy(*v), v) : JT_OK;
}

jt_status jt_change_mend(jt_change *change, jt_str *text)
{
    if (jt_is_utf8(*text))
        return JT_OK;
    jt_value mended = {0};
    const jt_status status = jt_change_make(change, jt_make_stringn(text->ptr, text->len), &mended);
    return status ? status : jt_as_string(mended, text);
}
