/*
 * Beginning and ending a change. At the end each logged step is kept, which frees what it
 * displaced, or else undone.
 */
#include "base/assert.h"
#include "document/doc.h"
#include "edit/change.h"

static void keep_step(jt_doc *doc, const jt_step *s)
{
    if (s->kind == JT_STEP_REPLACED)
        jt_tree_free(doc, s->old.word);
    else if (s->kind == JT_STEP_REMOVED || s->kind == JT_STEP_TEMPORARY)
        jt_tree_free_child(doc, s->container, s->slot);
    else if (s->kind == JT_STEP_GREW)
        jt_list_free_room(doc, jt_list_of(s->container), (jt_list_room){s->room, s->capacity});
    else if (s->kind == JT_STEP_PACKED)
        jt_holes_free_room(doc, jt_list_of(s->container), s->holes);
}

static void close_holes(jt_doc *doc, jt_list *list)
{
    jt_keys_free(doc, list);
    jt_holes_close(doc, list);
}

/* This has to wait until no undo needs the positions, and come before any list is freed. */
static void close_due_holes(const jt_change *change)
{
    const jt_step *const steps = (const jt_step *)(const void *)change->log.entries;
    for (const jt_step *s = steps; s < steps + change->log.count; s++) {
        if (s->kind != JT_STEP_INSERTED && s->kind != JT_STEP_REMOVED && s->kind != JT_STEP_DROPPED)
            continue;
        jt_list *const list = jt_list_of(s->container);
        if (list->head.holes && jt_holes_switch_is_due(list))
            close_holes(change->doc, list);
    }
}

/* A member is only ever inserted at the end, so its position is that of the hole that it filled. */
static void undo_insertion(jt_doc *doc, const jt_step *s)
{
    jt_list *const list = jt_list_of(s->container);
    if (list->keys)
        jt_keys_forget(doc, list, s->position);
    if (list->head.holes)
        jt_holes_undo_insert(list, s->position, s->slot);
    else
        jt_list_remove(list, s->position);
    jt_tree_free_child(doc, s->container, s->slot);
}

static void undo_removal(jt_doc *doc, const jt_step *s)
{
    jt_list *const list = jt_list_of(s->container);
    if (list->head.holes)
        jt_holes_restore(list, s->position, s->slot);
    else
        jt_list_insert(list, s->position, s->slot);
    if (list->keys)
        jt_keys_enter(doc, list, s->position);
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
        undo_insertion(doc, s);
        break;
    case JT_STEP_REMOVED:
    case JT_STEP_DROPPED:
        undo_removal(doc, s);
        break;
    case JT_STEP_SWAPPED:
        jt_swap_slots(doc, s->slot, s->other);
        break;
    case JT_STEP_TEMPORARY:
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
    case JT_STEP_HOLED:
        close_holes(doc, jt_list_of(s->container));
        break;
    case JT_STEP_PACKED:
        jt_assert(!jt_list_of(s->container)->keys);
        jt_holes_move_back(doc, jt_list_of(s->container), s->holes);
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
    change->begun = change->visible = change->holes_due = change->met_repeat = false;
    jt_stack_init(&change->log, doc ? &doc->pool : NULL, sizeof(jt_step));
    jt_stack_init(&change->key, change->log.pool, 1);
    if (!target.slot_)
        return jt_tape_reason(target);
    if (!doc || target.doc_ != doc)
        return JT_ERR_ARGUMENT;
    if (doc->cstrings)
        jt_cstrings_count_memory(doc);
    const jt_status status = jt_store_open(doc, &change->before);
    change->begun = status == JT_OK;
    return status;
}

jt_status jt_change_end(jt_change *change, jt_status status)
{
    /* A patch that only tests leaves the document unedited too. */
    const bool undone = status != JT_OK || !change->visible;
    if (!undone && change->holes_due)
        close_due_holes(change);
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
    if (change->doc) {
        change->doc->has_extras = true;
        jt_count_edit(change->doc, status);
    }
    return status;
}
