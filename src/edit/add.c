/*
 * Building: jt_new_detached, and jt_set and jt_append on a container that is a list. There are
 * three paths.
 *
 * A draft writes the new child and its records into the store's fresh memory, and keeps them by
 * moving one pointer. To give up, it has nothing to undo. Its key is short and plain.
 *
 * The direct path also grows the list, searches it, and reuses freed pieces. It needs no log,
 * because it makes all that it needs before it changes anything that a reader can see.
 *
 * Neither reports a failure. They leave the edit to the logged path in edit.c, which finds the
 * status, or mends a text that is not UTF-8.
 */
#include "edit/change.h"

/* Where jt_set_short_ finds a key's length, in its second word. */
enum { LENGTH_SHIFT = 56 };

/* Whether `word` is a list of the type `tag`, which is JT_TAPE_ARRAY or JT_TAPE_OBJECT. */
JT_ALWAYS_INLINE bool read_list(uint64_t word, uint64_t tag, jt_list **list)
{
    const uint64_t rest = word - tag - JT_TAPE_EDITED; /* of such a word, an address times 4 */
    *list = (jt_list *)(uintptr_t)(rest >> 2);
    return jt_likely((rest >> 5 | rest << 59) >> 45 == 0);
}

static bool is_list_without_holes(uint64_t word, uint64_t tag)
{
    jt_list *list;
    return read_list(word, tag, &list) && !list->head.holes;
}

/* Only an edit that succeeded leaves the store open, so the document counts as edited already. */
JT_ALWAYS_INLINE jt_value count_success(jt_doc *doc, const uint64_t *slot)
{
    jt_count_edit(doc, JT_OK);
    return jt_value_at(doc, slot);
}

/* ---- The direct path ------------------------------------------------------------------------- */

/*
 * The item's value, on its way into the container in `target`. A detached value stays in its slot
 * for now. Other moves, and copies, are left to the logged path.
 */
static bool make_directly(jt_doc *doc, const uint64_t *target, jt_item item, jt_content *content)
{
    if (!jt_item_is_value(item))
        return jt_tree_make(doc, item, content) == JT_OK;
    const jt_value v = jt_item_value(item);
    if (jt_item_kind(item) != JT_ITEM_MOVE || v.doc_ != doc || !jt_is_detached(doc, v.slot_) ||
        jt_check_outside(doc, v.slot_, target))
        return false;
    *content = jt_slot_load(doc, v.slot_);
    return true;
}

/* Puts what make_directly gave into `slot`. If that is NULL, takes it back and returns false. */
static bool store_or_free(jt_doc *doc, uint64_t *slot, jt_item item, jt_content content)
{
    const bool moves = jt_item_kind(item) == JT_ITEM_MOVE;
    if (!slot) {
        if (!moves)
            jt_tree_free(doc, content.word);
        return false;
    }
    jt_slot_store(doc, slot, content);
    if (moves) {
        uint64_t *const from = jt_writable(jt_item_value(item).slot_);
        *from = JT_TAPE_NULL;
        jt_detached_end(doc, from);
    }
    return true;
}

jt_value jt_new_detached(jt_doc *doc, jt_item item)
{
    jt_content content;
    if (doc && doc->edits && !jt_item_is_value(item) && !jt_tree_make(doc, item, &content)) {
        uint64_t *const slot = jt_detached_new(doc);
        if (store_or_free(doc, slot, item, content))
            return count_success(doc, slot);
    }
    return jt_new_with_log(doc, item);
}

/* Gives the slot for the value, or NULL. An object lacks the key. */
static uint64_t *add_last(jt_doc *doc, uint64_t container, jt_str key)
{
    jt_list *const list = jt_list_of(container);
    if (!jt_list_has_room_at_back(list)) {
        jt_list_room old = {NULL, 0};
        if (jt_list_reserve(doc, list, list->head.count, &old))
            return NULL;
        jt_list_free_room(doc, list, old);
    }
    uint64_t *const child = jt_tree_new_child(doc, container, key);
    if (!child)
        return NULL;
    if (key.ptr && !(*child & JT_TAPE_PLAIN) && !jt_is_utf8(key)) {
        jt_tree_free_child(doc, container, child);
        return NULL;
    }
    list->head.children[list->head.count++] = child;
    jt_list_allow_drafts(doc, list);
    return jt_child_value(doc, container, child);
}

/*
 * Gives the slot for the value, with any old one freed, or NULL. Tables of keys are built by the
 * logged path, which also removes hidden members.
 */
static uint64_t *open_member(jt_doc *doc, uint64_t object, jt_str key)
{
    jt_list *const list = jt_list_of(object);
    if (jt_filter_add(&list->filter, jt_text_load(key)))
        return add_last(doc, object, key);
    if (jt_keys_need_long_scan(object))
        return NULL;
    const jt_found_key found = jt_keys_find(doc, object, key);
    if (!found.member) {
        uint64_t *const slot = add_last(doc, object, key);
        if (slot && list->keys)
            jt_keys_enter_last(doc, list, found);
        return slot;
    }
    if (found.repeated)
        return NULL;
    uint64_t *const slot = jt_child_value(doc, object, found.member);
    jt_tree_free(doc, *slot);
    return slot;
}

/*
 * These take a jt_item or a jt_value field by field. If a draft passed on a whole one, gcc would
 * store it in halves and load it as a vector, which stalls.
 */

JT_NOINLINE static jt_value refuse_target(jt_doc *doc, const jt_doc *owner, const uint64_t *slot)
{
    return jt_set_at(doc, jt_value_at(owner, slot), 0, jt_make_null());
}

JT_NOINLINE static jt_value append_directly(jt_doc *doc, const uint64_t *array, uint64_t kind,
                                            uint64_t bits)
{
    const jt_item item = {kind, bits};
    jt_content content;
    if (is_list_without_holes(*array, JT_TAPE_ARRAY) && make_directly(doc, array, item, &content)) {
        uint64_t *const slot = add_last(doc, *array, (jt_str){NULL, 0});
        if (store_or_free(doc, slot, item, content))
            return count_success(doc, slot);
    }
    const jt_value v = jt_value_at(doc, array);
    return jt_insert_at(doc, v, jt_size(v), item);
}

JT_NOINLINE static jt_value set_directly(jt_doc *doc, const uint64_t *object, const char *key,
                                         size_t len, uint64_t kind, uint64_t bits)
{
    const jt_item item = {kind, bits};
    jt_content content;
    if (key && !jt_is_negative_size(len) && is_list_without_holes(*object, JT_TAPE_OBJECT) &&
        make_directly(doc, object, item, &content)) {
        uint64_t *const slot = open_member(doc, *object, (jt_str){key, len});
        if (store_or_free(doc, slot, item, content))
            return count_success(doc, slot);
    }
    return jt_set_with_log(doc, jt_value_at(doc, object), (jt_str){key, len}, item);
}

/* The key is as jt_set_short_ takes it. */
JT_NOINLINE static jt_value set_short_directly(jt_doc *doc, const uint64_t *object, uint64_t low,
                                               uint64_t high, uint64_t kind, uint64_t bits)
{
    const jt_bytes16 key = jt_join_halves(low, high);
    return set_directly(doc, object, (const char *)&key, (size_t)(high >> LENGTH_SHIFT), kind,
                        bits);
}

/* ---- Drafts ---------------------------------------------------------------------------------- */

JT_ALWAYS_INLINE bool can_draft(uint64_t word, uint64_t tag, jt_list **list)
{
    return read_list(word, tag, list) && jt_likely((*list)->head.count < (*list)->draft_limit);
}

/*
 * Whether a small piece of that size may be drafted at `at`. A freed piece must be used first, or a
 * document that is edited for ever would grow for ever.
 */
JT_ALWAYS_INLINE bool may_take(const jt_edits *edits, const uint8_t *at, size_t size)
{
    return jt_likely((uintptr_t)at + size <= (uintptr_t)edits->slabs.end) &&
           jt_likely(!edits->free_pieces[size / 8 - 1]);
}

/* These draft the value for `slot`, with any record at *at, which they move past it. */

typedef bool draft_fn(const jt_edits *edits, uint64_t *slot, uint8_t **at, jt_item item);

JT_ALWAYS_INLINE bool draft_string(const jt_edits *edits, uint64_t *slot, uint8_t **at,
                                   jt_item item)
{
    const jt_str text = jt_item_string(item);
    const size_t size = jt_text_record_size(text.len);
    if (jt_unlikely(!text.ptr) || jt_unlikely(size > JT_SMALL_PIECE) || !may_take(edits, *at, size))
        return false;
    const bool plain = jt_text_fill(*at, jt_text_load(text));
    *slot = jt_text_word(*at, plain);
    *at += size;
    return jt_likely(plain) || jt_is_utf8(text);
}

JT_ALWAYS_INLINE bool draft_word(const jt_edits *edits, uint64_t *slot, uint8_t **at, jt_item item)
{
    (void)edits, (void)at;
    *slot = item.bits_;
    return true;
}

/* Gives up on any item but an empty container. */
JT_ALWAYS_INLINE bool draft_list(const jt_edits *edits, uint64_t *slot, uint8_t **at, jt_item item)
{
    if (item.kind_ != JT_ITEM_CONTAINER || !may_take(edits, *at, jt_list_size(JT_FIRST_ROOM)))
        return false;
    jt_list *const list = (jt_list *)(void *)*at;
    *slot = jt_list_init(list, item.bits_, JT_FIRST_ROOM);
    list->draft_limit = JT_FIRST_ROOM;
    *at += jt_list_size(JT_FIRST_ROOM);
    return true;
}

/* The child and its records lie from `child` to `end`. */
JT_ALWAYS_INLINE void keep_draft(jt_doc *doc, jt_edits *edits, jt_list *list, uint64_t *child,
                                 uint8_t *end)
{
    edits->slabs.fresh = end;
    doc->builder.record_bytes += (size_t)(end - (uint8_t *)child);
    list->head.children[list->head.count++] = child;
}

/* These two give the value's slot, or NULL. */

JT_ALWAYS_INLINE uint64_t *draft_element(draft_fn *draft, jt_doc *doc, uint64_t array, jt_item item)
{
    jt_list *list;
    if (!can_draft(array, JT_TAPE_ARRAY, &list))
        return NULL;
    jt_edits *const edits = doc->edits;
    uint64_t *const slot = (uint64_t *)(void *)edits->slabs.fresh;
    uint8_t *end = (uint8_t *)(slot + 1);
    if (!may_take(edits, edits->slabs.fresh, sizeof *slot) || !draft(edits, slot, &end, item))
        return NULL;
    keep_draft(doc, edits, list, slot, end);
    return slot;
}

/* The key is plain. If the draft is given up after the filter has it, that only costs a search. */
JT_ALWAYS_INLINE uint64_t *draft_member(draft_fn *draft, jt_doc *doc, uint64_t object, uint64_t low,
                                        uint64_t high, jt_item item)
{
    const size_t size = 2 * sizeof object + jt_text_record_size(0);
    jt_list *list;
    const jt_loaded_text key = {{NULL, (size_t)(high >> LENGTH_SHIFT)}, low, high << 8 >> 8};
    if (!can_draft(object, JT_TAPE_OBJECT, &list) || !jt_filter_add(&list->filter, key))
        return NULL;
    jt_edits *const edits = doc->edits;
    uint64_t *const member = (uint64_t *)(void *)edits->slabs.fresh;
    if (!may_take(edits, edits->slabs.fresh, size))
        return NULL;
    uint8_t *end = (uint8_t *)member + size;
    jt_text_fill_short(member + 2, key);
    member[0] = jt_text_word(member + 2, true);
    if (!draft(edits, member + 1, &end, item))
        return NULL;
    keep_draft(doc, edits, list, member, end);
    return member + 1;
}

/* Values with a record are drafted out of line, so that the others have few registers to save. */

JT_NOINLINE static jt_value append_record(jt_doc *doc, const uint64_t *array, uint64_t kind,
                                          uint64_t bits)
{
    const jt_item item = {kind, bits};
    const uint64_t *const slot = jt_item_kind(item) == JT_ITEM_STRING
                                     ? draft_element(draft_string, doc, *array, item)
                                     : draft_element(draft_list, doc, *array, item);
    if (jt_unlikely(!slot))
        return append_directly(doc, array, kind, bits);
    return count_success(doc, slot);
}

JT_NOINLINE static jt_value set_record(jt_doc *doc, const uint64_t *object, uint64_t low,
                                       uint64_t high, uint64_t kind, uint64_t bits)
{
    const jt_item item = {kind, bits};
    const uint64_t *const slot = jt_item_kind(item) == JT_ITEM_STRING
                                     ? draft_member(draft_string, doc, *object, low, high, item)
                                     : draft_member(draft_list, doc, *object, low, high, item);
    if (jt_unlikely(!slot))
        return set_short_directly(doc, object, low, high, kind, bits);
    return count_success(doc, slot);
}

jt_value jt_append(jt_doc *doc, jt_value array, jt_item item)
{
    if (jt_unlikely(!array.slot_ || array.doc_ != doc))
        return refuse_target(doc, array.doc_, array.slot_);
    if (item.kind_ != JT_ITEM_WORD)
        return append_record(doc, array.slot_, item.kind_, item.bits_);
    const uint64_t *const slot = draft_element(draft_word, doc, *array.slot_, item);
    if (jt_unlikely(!slot))
        return append_directly(doc, array.slot_, JT_ITEM_WORD, item.bits_);
    return count_success(doc, slot);
}

jt_value jt_set_short_(jt_doc *doc, const uint64_t *object, uint64_t low, uint64_t high,
                       jt_item item)
{
    if (item.kind_ != JT_ITEM_WORD)
        return set_record(doc, object, low, high, item.kind_, item.bits_);
    const uint64_t *const slot = draft_member(draft_word, doc, *object, low, high, item);
    if (jt_unlikely(!slot))
        return set_short_directly(doc, object, low, high, JT_ITEM_WORD, item.bits_);
    return count_success(doc, slot);
}

jt_value jt_setn(jt_doc *doc, jt_value object, const char *key, size_t len, jt_item item)
{
    if (jt_unlikely(!object.slot_ || object.doc_ != doc))
        return refuse_target(doc, object.doc_, object.slot_);
    if (jt_likely(key) && jt_likely(len < JT_TEXT_BLOCK)) {
        const jt_loaded_text loaded = jt_text_load((jt_str){key, len});
        if (jt_likely(jt_count_plain(jt_join_halves(loaded.low, loaded.high)) == len))
            return jt_set_short_(doc, object.slot_, loaded.low,
                                 loaded.high | (uint64_t)len << LENGTH_SHIFT, item);
    }
    return set_directly(doc, object.slot_, key, len, item.kind_, item.bits_);
}

#undef jt_set

jt_value jt_set(jt_doc *doc, jt_value object, const char *key, jt_item item)
{
    return jt_setn(doc, object, key, key ? strlen(key) : 0, item);
}
