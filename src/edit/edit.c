/* The public edits: each is a change of one step. */
#include "edit/change.h"
#include "edit/store.h"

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

/* Checks and mends a key or a pointer. */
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

static jt_value end_with_value(jt_change *change, jt_status status, const uint64_t *slot)
{
    return jt_change_end(change, status) ? jt_tape_missing(status) : jt_value_at(change->doc, slot);
}

static jt_value put_item(jt_doc *doc, jt_value v, jt_place place, jt_item item)
{
    jt_change change;
    uint64_t *slot = NULL;
    jt_status status = begin_at(&change, doc, v, &place);
    if (!status)
        status = jt_change_put(&change, place, item, &slot);
    return end_with_value(&change, status, slot);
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
        status = jt_change_put(&change, place, item, &slot);
    if (!status)
        status = jt_path_drop_hidden(&change, jt_writable(v.slot_), path);
    return end_with_value(&change, status, slot);
}

static jt_status remove_from(jt_doc *doc, jt_value v, jt_place place)
{
    jt_change change;
    uint64_t *slot;
    const jt_status status = begin_at(&change, doc, v, &place);
    return jt_change_end(&change, status ? status : jt_change_remove(&change, place, &slot));
}

/* The slot where a parse keeps the root too. What a failed one left is not memory in use. */
static uint64_t *first_root(jt_doc *doc)
{
    doc->builder.lanes_ready = doc->builder.record_bytes = 0;
    doc->builder.sibling = NULL;
    jt_slot_store(doc, doc->builder.root, (jt_content){JT_TAPE_NULL, JT_NO_SPAN});
    return doc->builder.root;
}

jt_value jt_set_root(jt_doc *doc, jt_item item)
{
    if (!doc)
        return jt_tape_missing(JT_ERR_ARGUMENT);
    uint64_t *const slot = doc->root ? doc->root : first_root(doc);
    const jt_value root = put_item(doc, jt_value_at(doc, slot), jt_place_self(slot), item);
    if (root.slot_)
        doc->root = slot;
    return root;
}

jt_value jt_set(jt_doc *doc, jt_value object, const char *key, jt_item item)
{
    return jt_setn(doc, object, key, length_of(key), item);
}

jt_value jt_setn(jt_doc *doc, jt_value object, const char *key, size_t len, jt_item item)
{
    return put_item(doc, object, at_key(object, key, len), item);
}

jt_value jt_set_at(jt_doc *doc, jt_value v, size_t i, jt_item item)
{
    return put_item(doc, v, at_index(JT_PLACE_INDEX, v, i), item);
}

jt_value jt_insert_at(jt_doc *doc, jt_value array, size_t i, jt_item item)
{
    return put_item(doc, array, at_index(JT_PLACE_GAP, array, i), item);
}

jt_value jt_append(jt_doc *doc, jt_value array, jt_item item)
{
    return jt_insert_at(doc, array, jt_size(array), item);
}

jt_value jt_set_pointer(jt_doc *doc, jt_value v, const char *pointer, jt_item item)
{
    return put_at_pointer(doc, v, pointer, JT_PLACE_INDEX, item);
}

jt_value jt_insert_pointer(jt_doc *doc, jt_value v, const char *pointer, jt_item item)
{
    return put_at_pointer(doc, v, pointer, JT_PLACE_GAP, item);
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
