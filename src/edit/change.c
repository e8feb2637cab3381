#include "edit/change.h"

#include "edit/keys.h"
#include "edit/scalar.h"

typedef enum step_kind { REPLACED, INSERTED, REMOVED, SWEPT, SWAPPED, SHELTERED } step_kind;

typedef struct path_step {
    step_kind kind;
    uint64_t *slot; /* a child, for INSERTED and REMOVED */
    union {
        jt_content old;  /* REPLACED */
        uint64_t *other; /* SWAPPED */
        struct {
            uint64_t container; /* a list's word, which never changes */
            size_t index;       /* for SWEPT, how many REMOVED steps before it were one pass */
        };
    };
} path_step;

/* ---- The log --------------------------------------------------------------------------------- */

static void record(jt_change *change, path_step s)
{
    *(path_step *)jt_stack_push(&change->log) = s;
}

static void link_child(jt_doc *doc, uint64_t container, size_t index, uint64_t *child)
{
    jt_list_insert(jt_list_of(container), index, child);
    jt_keys_added(doc, jt_list_of(container), child);
}

static uint64_t *unlink_child(const jt_doc *doc, uint64_t container, size_t index)
{
    uint64_t *const child = jt_list_remove(jt_list_of(container), index);
    jt_keys_removed(doc, jt_list_of(container), child);
    return child;
}

static void swap_slots(const jt_doc *doc, uint64_t *a, uint64_t *b)
{
    const jt_content content = jt_slot_load(doc, a);
    jt_slot_store(doc, a, jt_slot_load(doc, b));
    jt_slot_store(doc, b, content);
}

static void keep(jt_doc *doc, const path_step *s)
{
    if (s->kind == REPLACED)
        jt_tree_free(doc, s->old.word);
    else if (s->kind == REMOVED || s->kind == SHELTERED)
        jt_tree_free_child(doc, s->container, s->slot);
}

/* Puts back the children of a sweep, whose steps are at the top of the log, in one pass too. */
static void undo_sweep(jt_change *change, jt_list *list, size_t count)
{
    jt_keys_free(change->doc, list);
    size_t unmoved = list->head.count;
    uint64_t **const children = jt_list_extend(list, count);
    for (; count > 0; count--) {
        const path_step *const s = jt_stack_pop(&change->log);
        memmove(children + s->index + count, children + s->index,
                (unmoved - s->index) * sizeof *children);
        children[s->index + count - 1] = s->slot;
        unmoved = s->index;
    }
}

static void undo(jt_change *change, const path_step *s)
{
    jt_doc *const doc = change->doc;
    switch (s->kind) {
    case REPLACED:
        jt_tree_free(doc, *s->slot);
        jt_slot_store(doc, s->slot, s->old);
        break;
    case INSERTED:
        jt_tree_free_child(doc, s->container, unlink_child(doc, s->container, s->index));
        break;
    case REMOVED:
        link_child(doc, s->container, s->index, s->slot);
        break;
    case SWEPT:
        undo_sweep(change, jt_list_of(s->container), s->index);
        break;
    case SWAPPED:
        swap_slots(doc, s->slot, s->other);
        break;
    case SHELTERED:
        keep(doc, s);
        break;
    }
}

jt_status jt_change_begin(jt_change *change, jt_doc *doc, jt_value target)
{
    change->doc = doc;
    jt_stack_init(&change->log, doc ? &doc->pool : NULL, sizeof(path_step));
    jt_stack_init(&change->key, change->log.pool, 1);
    if (!target.slot_)
        return jt_tape_reason(target);
    if (!doc || target.doc_ != doc)
        return JT_ERR_ARGUMENT;
    return jt_store_open(doc);
}

jt_status jt_change_end(jt_change *change, jt_status status)
{
    while (change->log.count > 0) {
        const path_step *const s = jt_stack_pop(&change->log);
        if (status)
            undo(change, s);
        else
            keep(change->doc, s);
    }
    jt_stack_free(&change->log);
    jt_stack_free(&change->key);
    return status;
}

/* ---- Steps ----------------------------------------------------------------------------------- */

/* Readies the container in `slot`, and the log, for an insertion or a removal. */
static jt_status prepare_change(jt_change *change, uint64_t *slot)
{
    const jt_status status = jt_stack_reserve(&change->log, 1);
    return status ? status : jt_list_convert(change->doc, slot);
}

/* Inserts a child whose value is null. */
static jt_status insert_child(jt_change *change, jt_place place, size_t index, uint64_t **child)
{
    jt_doc *const doc = change->doc;
    uint64_t key = JT_TAPE_NULL;
    jt_status status = prepare_change(change, place.slot);
    if (!status)
        status = jt_list_reserve(doc, jt_list_of(*place.slot), index);
    if (!status && place.kind == JT_PLACE_KEY)
        status = jt_scalar_string(doc, place.key, &key);
    if (status)
        return status;
    const uint64_t container = *place.slot;
    *child = jt_tree_new_child(doc, container, key);
    if (!*child)
        return jt_store_failure(doc);
    link_child(doc, container, index, *child);
    record(change, (path_step){INSERTED, *child, .container = container, .index = index});
    return JT_OK;
}

/* Leaves the object's table of keys to the caller. */
static jt_status sweep(jt_change *change, uint64_t *slot, jt_member_test *goes, const void *context)
{
    const jt_doc *const doc = change->doc;
    const size_t start = change->log.count;
    jt_status status = prepare_change(change, slot);
    for (size_t i = 0; !status && i < jt_tape_count(*slot); i++) {
        uint64_t *const member = jt_child_slot(doc, *slot, i);
        const jt_value value = jt_value_at(doc, jt_child_value(doc, *slot, member));
        if (!goes(context, jt_tape_string(doc, *member), value))
            continue;
        const size_t index = i - (change->log.count - start);
        status = jt_stack_reserve(&change->log, 2);
        if (!status)
            record(change, (path_step){REMOVED, member, .container = *slot, .index = index});
    }
    if (status) {
        change->log.count = start;
        return status;
    }

    jt_list *const list = jt_list_of(*slot);
    const path_step *const gone = (const path_step *)(const void *)change->log.entries + start;
    const size_t count = change->log.count - start;
    for (size_t i = 0, passed = 0; i < list->head.count; i++) {
        if (passed < count && list->head.children[i] == gone[passed].slot)
            passed++;
        else
            list->head.children[i - passed] = list->head.children[i];
    }
    list->head.count -= count;
    record(change, (path_step){SWEPT, NULL, .container = *slot, .index = count});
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

/* Removes the members that `last` hides. A hostile text may have very many. */
static jt_status remove_hidden(jt_change *change, uint64_t *slot, const uint64_t *last)
{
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
        return jt_tape_is_object(word) ? jt_keys_find(change->doc, place.slot, place.key, found)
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
    record(change, (path_step){REPLACED, *slot, .old = jt_slot_load(doc, *slot)});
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
    uint64_t *const child = unlink_child(change->doc, container, index);
    record(change, (path_step){REMOVED, child, .container = container, .index = index});
    *slot = jt_child_value(change->doc, container, child);
    return JT_OK;
}

jt_status jt_change_swap(jt_change *change, uint64_t *a, uint64_t *b)
{
    const jt_status status = jt_stack_reserve(&change->log, 1);
    if (status)
        return status;
    swap_slots(change->doc, a, b);
    record(change, (path_step){SWAPPED, a, .other = b});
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
    record(change, (path_step){SHELTERED, slot, .container = JT_TAPE_ARRAY});
    jt_content content;
    status = jt_tree_make(doc, jt_make_copy(*v), &content);
    if (status)
        return status;
    jt_slot_store(doc, slot, content);
    v->slot_ = slot;
    return JT_OK;
}
