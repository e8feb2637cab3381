/* The public edits, but for the fast path in add.c: each is a change of one step. */
#include "edit/change.h"

static jt_place at_key(jt_value object, const char *key, size_t len)
{
    return jt_place_key(jt_writable(object.slot_), (jt_str){key, len});
}

static jt_place at_index(jt_place_kind kind, jt_value v, size_t i)
{
    return (jt_place){.kind = kind, .slot = jt_writable(v.slot_), .index = i};
}

static size_t length_of(const char *text)
{
    return text ? strlen(text) : 0;
}

/* Checks a key or a pointer, and makes it UTF-8 under JT_REPLACE_BAD_UNICODE. */
JT_ALWAYS_INLINE jt_status take_name(jt_change *change, jt_str *name)
{
    if (!name->ptr || jt_is_negative_size(name->len))
        return JT_ERR_ARGUMENT;
    return change->doc->settings.flags & JT_REPLACE_BAD_UNICODE ? jt_change_mend(change, name)
                                                                : JT_OK;
}

JT_ALWAYS_INLINE jt_status begin_at(jt_change *change, jt_doc *doc, jt_value v, jt_place *place)
{
    const jt_status status = jt_change_begin(change, doc, v);
    return status || place->kind != JT_PLACE_KEY ? status : take_name(change, &place->key);
}

JT_ALWAYS_INLINE jt_status begin_at_pointer(jt_change *change, jt_doc *doc, jt_value v,
                                            jt_str *pointer, jt_place_kind in_array,
                                            jt_place *place)
{
    jt_status status = jt_change_begin(change, doc, v);
    if (!status)
        status = take_name(change, pointer);
    return status ? status
                  : jt_path_resolve(change, jt_writable(v.slot_), *pointer, in_array, place);
}

/* `may_be_inside` is false if `place` is known to lie outside any value that is moved. */
static jt_status put_or_move(jt_change *change, jt_place place, bool may_be_inside, jt_item item,
                             uint64_t **slot)
{
    if (jt_item_kind(item) != JT_ITEM_MOVE)
        return jt_change_put(change, place, item, slot);
    const jt_value v = jt_item_value(item);
    if (!v.slot_ || v.doc_ != change->doc)
        return v.slot_ ? JT_ERR_ARGUMENT : jt_tape_reason(v);
    const bool stays = place.kind == JT_PLACE_SELF && place.slot == v.slot_;
    const jt_status status =
        may_be_inside && !stays ? jt_check_outside(change->doc, v.slot_, place.slot) : JT_OK;
    return status ? status : jt_change_move(change, place, jt_writable(v.slot_), slot);
}

/* `item` has gone to `slot`, if all went well. A detached value that was moved ends. */
static jt_value end_with_value(jt_change *change, jt_status status, jt_item item,
                               const uint64_t *slot)
{
    uint64_t *const from = jt_writable(jt_item_value(item).slot_);
    const bool ends = !status && jt_item_kind(item) == JT_ITEM_MOVE && from != slot &&
                      jt_is_detached(change->doc, from);
    if (jt_change_end(change, status))
        return jt_tape_missing(status);
    if (ends)
        jt_detached_end(change->doc, from);
    return jt_value_at(change->doc, slot);
}

static jt_value put_item(jt_doc *doc, jt_value v, jt_place place, jt_item item)
{
    jt_change change;
    uint64_t *slot = NULL;
    jt_status status = begin_at(&change, doc, v, &place);
    if (!status)
        status = put_or_move(&change, place, true, item, &slot);
    return end_with_value(&change, status, item, slot);
}

static jt_value put_at_pointer(jt_doc *doc, jt_value v, const char *pointer, jt_place_kind in_array,
                               jt_item item)
{
    jt_change change;
    jt_str path = {pointer, length_of(pointer)};
    jt_place place = {0};
    uint64_t *slot = NULL;
    jt_status status = begin_at_pointer(&change, doc, v, &path, in_array, &place);
    if (!status)
        status = put_or_move(&change, place, true, item, &slot);
    if (!status)
        status = jt_path_drop_hidden(&change, jt_writable(v.slot_), path);
    return end_with_value(&change, status, item, slot);
}

static jt_status remove_from(jt_doc *doc, jt_value v, jt_place place)
{
    jt_change change;
    uint64_t *slot;
    const jt_status status = begin_at(&change, doc, v, &place);
    return jt_change_end(&change, status ? status : jt_change_remove(&change, place, &slot));
}

/* The root's slot. Without a root, it is where a parse would keep one, and holds null. */
static uint64_t *root_slot(jt_doc *doc)
{
    if (doc->root)
        return doc->root;
    jt_slot_store(doc, doc->builder.root, (jt_content){JT_TAPE_NULL, JT_NO_SPAN});
    return doc->builder.root;
}

jt_value jt_set_root(jt_doc *doc, jt_item item)
{
    if (!doc)
        return jt_tape_missing(JT_ERR_ARGUMENT);
    uint64_t *const slot = root_slot(doc);
    const jt_value root = put_item(doc, jt_value_at(doc, slot), jt_place_self(slot), item);
    if (root.slot_)
        doc->root = slot;
    return root;
}

/*
 * The value goes to a spare slot first, so that taking its own is the last thing that can fail, and
 * never has to be undone.
 */
jt_value jt_new_with_log(jt_doc *doc, jt_item item)
{
    jt_change change;
    uint64_t spare[2] = {JT_TAPE_NULL, JT_NO_SPAN};
    uint64_t *slot = NULL;
    jt_status status = jt_change_begin(&change, doc, jt_value_at(doc, spare));
    if (!status)
        status = put_or_move(&change, jt_place_self(spare), false, item, &slot);
    if (!status && !(slot = jt_detached_new(doc)))
        status = jt_store_failure(doc);
    if (!status)
        jt_swap_slots(doc, spare, slot);
    return end_with_value(&change, status, item, slot);
}

jt_status jt_discard(jt_doc *doc, jt_value v)
{
    jt_change change;
    jt_status status = jt_change_begin(&change, doc, v);
    if (!status && !jt_is_detached(doc, v.slot_))
        status = JT_ERR_ARGUMENT;
    if (!jt_change_end(&change, status))
        jt_detached_end(doc, jt_writable(v.slot_));
    return status;
}

jt_value jt_set_with_log(jt_doc *doc, jt_value object, jt_str key, jt_item item)
{
    return put_item(doc, object, at_key(object, key.ptr, key.len), item);
}

jt_value jt_set_at(jt_doc *doc, jt_value v, size_t i, jt_item item)
{
    return put_item(doc, v, at_index(JT_PLACE_INDEX, v, i), item);
}

jt_value jt_insert_at(jt_doc *doc, jt_value array, size_t i, jt_item item)
{
    return put_item(doc, array, at_index(JT_PLACE_BEFORE, array, i), item);
}

jt_value jt_set_pointer(jt_doc *doc, jt_value v, const char *pointer, jt_item item)
{
    return put_at_pointer(doc, v, pointer, JT_PLACE_INDEX, item);
}

jt_value jt_insert_pointer(jt_doc *doc, jt_value v, const char *pointer, jt_item item)
{
    return put_at_pointer(doc, v, pointer, JT_PLACE_BEFORE, item);
}

jt_status jt_remove(jt_doc *doc, jt_value object, const char *key)
{
    return jt_removen(doc, object, key, length_of(key));
}

jt_status jt_removen(jt_doc *doc, jt_value object, const char *key, size_t len)
{
    return remove_from(doc, object, at_key(object, key, len));
}

jt_status jt_remove_at(jt_doc *doc, jt_value v, size_t i)
{
    return remove_from(doc, v, at_index(JT_PLACE_INDEX, v, i));
}

jt_status jt_remove_pointer(jt_doc *doc, jt_value v, const char *pointer)
{
    jt_change change;
    jt_str path = {pointer, length_of(pointer)};
    jt_place place = {0};
    uint64_t *slot;
    jt_status status = begin_at_pointer(&change, doc, v, &path, JT_PLACE_INDEX, &place);
    if (!status)
        status = jt_change_remove(&change, place, &slot);
    if (!status)
        status = jt_path_drop_hidden(&change, jt_writable(v.slot_), path);
    return jt_change_end(&change, status);
}

jt_status jt_edit_status(const jt_doc *doc, size_t *edit)
{
    if (edit)
        *edit = doc && doc->edit_failure ? doc->edits_before_failure : SIZE_MAX;
    return doc ? doc->edit_failure : JT_ERR_ARGUMENT;
}
