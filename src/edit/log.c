#include "edit/log.h"

#include "base/assert.h"
#include "edit/keys.h"
#include "edit/tree.h"

static void keep_step(jt_doc *doc, const jt_step *s)
{
    if (s->kind == JT_STEP_REPLACED)
        jt_tree_free(doc, s->old.word);
    else if (s->kind == JT_STEP_REMOVED || s->kind == JT_STEP_SHELTERED)
        jt_tree_free_child(doc, s->container, s->slot);
    else if (s->kind == JT_STEP_GREW)
        jt_list_free_room(doc, (jt_list_room){s->room, s->capacity});
}

/* Puts back the children of a sweep, whose steps are at the top of the log, in one pass too. */
static void undo_sweep(jt_change *change, jt_list *list, size_t count)
{
    jt_keys_free(change->doc, list);
    size_t unmoved = list->head.count;
    uint64_t **const children = jt_list_extend(list, count);
    for (; count > 0; count--) {
        const jt_step *const s = jt_stack_pop(&change->log);
        memmove(children + s->index + count, children + s->index,
                (unmoved - s->index) * sizeof *children);
        children[s->index + count - 1] = s->slot;
        unmoved = s->index;
    }
}

static void undo(jt_change *change, const jt_step *s)
{
    jt_doc *const doc = change->doc;
    switch (s->kind) {
    case JT_STEP_REPLACED:
        jt_tree_free(doc, *s->slot);
        jt_slot_store(doc, s->slot, s->old);
        break;
    case JT_STEP_INSERTED:
        jt_tree_free_child(doc, s->container, jt_unlink_child(doc, s->container, s->index));
        break;
    case JT_STEP_REMOVED:
        jt_link_child(doc, s->container, s->index, s->slot);
        break;
    case JT_STEP_SWEPT:
        undo_sweep(change, jt_list_of(s->container), s->count);
        break;
    case JT_STEP_SWAPPED:
        jt_swap_slots(doc, s->slot, s->other);
        break;
    case JT_STEP_SHELTERED:
        keep_step(doc, s);
        break;
    case JT_STEP_CONVERTED:
        jt_assert(!jt_list_of(*s->slot)->keys);
        jt_list_free(doc, jt_list_of(*s->slot));
        *s->slot = s->old.word;
        break;
    case JT_STEP_GREW:
        jt_list_move_back(doc, jt_list_of(s->container), (jt_list_room){s->room, s->capacity});
        break;
    case JT_STEP_HASHED:
        jt_keys_free(doc, jt_list_of(s->container));
        jt_list_of(s->container)->long_scans = 0; /* or each failure would build the table anew */
        break;
    }
}

jt_status jt_change_begin(jt_change *change, jt_doc *doc, jt_value target)
{
    change->doc = doc;
    change->begun = change->visible = false;
    change->members_passed = 0;
    jt_stack_init(&change->log, doc ? &doc->pool : NULL, sizeof(jt_step));
    jt_stack_init(&change->key, change->log.pool, 1);
    if (!target.slot_)
        return jt_tape_reason(target);
    if (!doc || target.doc_ != doc)
        return JT_ERR_ARGUMENT;
    const jt_status status = jt_store_open(doc, &change->before);
    change->begun = status == JT_OK;
    return status;
}

jt_status jt_change_end(jt_change *change, jt_status status)
{
    /* A patch that only tests leaves the document unedited too. */
    const bool undone = status != JT_OK || !change->visible;
    while (change->log.count > 0) {
        const jt_step *const s = jt_stack_pop(&change->log);
        if (undone)
            undo(change, s);
        else
            keep_step(change->doc, s);
    }
    if (undone && change->begun)
        jt_store_rewind(change->doc, &change->before);
    jt_stack_free(&change->log);
    jt_stack_free(&change->key);
    return status;
}
