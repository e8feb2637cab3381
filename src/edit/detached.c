/*
 * The slots of detached values. They lie in blocks that hold nothing else, so that a slot's address
 * tells whether its value is detached. The blocks double, and stay until the next parse.
 * A detached slot lies inside no value, so a move to it needs no search for a cycle.
 */
#include "edit/change.h"

typedef struct jt_holder {
    uint64_t slot[2];
    struct jt_holder *next_free; /* itself, while it is in use */
} jt_holder;

typedef struct jt_holder_block {
    struct jt_holder_block *older;
    size_t count;
    jt_holder holders[];
} jt_holder_block;

static void list_as_free(jt_edits *edits, jt_holder *holder)
{
    *holder = (jt_holder){{JT_TAPE_NULL, JT_NO_SPAN}, edits->free_holders};
    edits->free_holders = holder;
}

static bool add_holders(jt_doc *doc)
{
    enum { FIRST_HOLDERS = 4 };
    jt_edits *const edits = doc->edits;
    const size_t count = edits->holders ? 2 * edits->holders->count : FIRST_HOLDERS;
    const size_t size = sizeof(jt_holder_block) + count * sizeof(jt_holder);
    jt_holder_block *const block = jt_store_take(doc, size);
    if (!block)
        return false;
    doc->builder.record_bytes -= size; /* each holder counts only while it is in use */
    block->older = edits->holders;
    block->count = count;
    edits->holders = block;
    for (size_t i = count; i-- > 0;)
        list_as_free(edits, &block->holders[i]);
    return true;
}

uint64_t *jt_detached_new(jt_doc *doc)
{
    if (!doc->edits->free_holders && !add_holders(doc))
        return NULL;
    jt_holder *const holder = doc->edits->free_holders;
    doc->edits->free_holders = holder->next_free;
    holder->next_free = holder;
    doc->builder.record_bytes += sizeof *holder;
    return holder->slot;
}

bool jt_is_detached(const jt_doc *doc, const uint64_t *slot)
{
    for (const jt_holder_block *block = doc->edits->holders; block; block = block->older)
        if ((uintptr_t)slot - (uintptr_t)block->holders < block->count * sizeof(jt_holder))
            return ((const jt_holder *)slot)->next_free == (const jt_holder *)slot;
    return false;
}

void jt_detached_end(jt_doc *doc, uint64_t *slot)
{
    jt_tree_free(doc, *slot);
    list_as_free(doc->edits, (jt_holder *)slot);
    doc->builder.record_bytes -= sizeof(jt_holder);
}

jt_status jt_check_outside(jt_doc *doc, const uint64_t *top, const uint64_t *slot)
{
    if (slot == top)
        return JT_ERR_ARGUMENT;
    const bool is_root = slot == (doc->root ? doc->root : doc->builder.root);
    if (!jt_tape_is_container(*top) || is_root || jt_is_detached(doc, slot))
        return JT_OK;
    jt_stack stack;
    jt_stack_init(&stack, &doc->pool, sizeof *top);
    *(uint64_t *)jt_stack_push(&stack) = *top;
    jt_status status = JT_OK;
    while (!status && stack.count > 0) {
        const uint64_t container = *(const uint64_t *)jt_stack_pop(&stack);
        const jt_tape_edited *const list =
            jt_is_edited_container(container) ? &jt_list_of(container)->head : NULL;
        for (size_t i = list ? jt_tape_positions(list) : jt_tape_count(container);
             !status && i-- > 0;) {
            uint64_t *const child = list ? list->children[i] : jt_child_slot(doc, container, i);
            if (!child)
                continue;
            const uint64_t *const inner = jt_child_value(doc, container, child);
            if (inner == slot)
                status = JT_ERR_ARGUMENT;
            else if (jt_tape_is_container(*inner) && !(status = jt_stack_reserve(&stack, 1)))
                *(uint64_t *)jt_stack_push(&stack) = *inner;
        }
    }
    jt_stack_free(&stack);
    return status;
}
