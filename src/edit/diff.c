/*
 * The JSON Patch from one value to another.
 *
 * Both values are first laid out as trees of nodes, each with a hash. The hashes only choose which
 * elements of two arrays to pair. Every pair is then compared exactly, so a collision can lengthen
 * the patch but never falsify it.
 */
#include "base/pointer.h"
#include "document/equal.h"
#include "edit/change.h"

/*
 * Each operation repeats its path, so many of them under a long path could take quadratic room. A
 * container is replaced whole if the paths inside it would outweigh it by this much.
 */
enum { VALUE_WEIGHT = 8, PATH_BYTES_A_WEIGHT = 16, FREE_PATH_BYTES = 4096 };

/* In breadth-first order, so that the children of each lie side by side. */
typedef struct diff_node {
    const uint64_t *slot;
    size_t parent, first_child;
    _Alignas(8) uint64_t hash; /* so that the hashes of an array lie whole words apart */
    size_t weight;             /* roughly the bytes of its text */
    size_t path_len;           /* roughly those of its pointer */
} diff_node;

typedef struct diff_tree {
    const jt_doc *doc;
    jt_stack nodes;
} diff_tree;

/* An operation on a child of a node of the new tree. */
typedef struct diff_operation {
    const char *name;
    size_t parent; /* NO_NODE for the root */
    size_t index;  /* of an element */
    jt_str key;    /* of a member */
    size_t value;  /* a node of the new tree, or NO_NODE */
} diff_operation;

#define NO_NODE SIZE_MAX

/* Two containers of one type. The pair stays on the stack while those inside it are compared. */
typedef struct diff_pair {
    size_t from, to;
    bool is_open;
    size_t operations_before, path_bytes_before;
} diff_pair;

typedef struct differ {
    diff_tree from, to;
    jt_stack pairs, operations;
    size_t path_bytes; /* of all operations */
    jt_stack pointer;  /* bytes */
    jt_aligner aligner;
    jt_members from_keys, to_keys;
    jt_comparison comparison;
    jt_status status; /* the first failure */
} differ;

/* Room for `count` more entries, or NULL. */
static void *push_entries(differ *d, jt_stack *stack, size_t count)
{
    if (d->status || (d->status = jt_stack_reserve(stack, count)))
        return NULL;
    stack->count += count;
    return stack->entries + (stack->count - count) * stack->entry_size;
}

/* ---- The trees ------------------------------------------------------------------------------- */

static diff_node *node_at(const diff_tree *tree, size_t i)
{
    return (diff_node *)(void *)tree->nodes.entries + i;
}

static jt_value value_of_node(const diff_tree *tree, size_t i)
{
    return jt_value_at(tree->doc, node_at(tree, i)->slot);
}

static uint64_t mix_hash(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * 0x9E3779B97F4A7C15u + 1;
    return hash ^ hash >> 32;
}

static uint64_t hash_bytes_of(jt_str text)
{
    uint64_t hash = text.len;
    for (; text.len > 8; text.ptr += 8, text.len -= 8)
        hash = mix_hash(hash, jt_load64(text.ptr));
    return mix_hash(hash, jt_key_ends(text));
}

/* 1 and 1.0 get one hash, and integers that no double tells apart get different ones. */
static void hash_scalar_node(diff_node *node, jt_value v)
{
    jt_str text = {0};
    int64_t integer;
    double real;
    const bool has_text = jt_as_string(v, &text) == JT_OK || jt_as_number_text(v, &text) == JT_OK;
    node->weight += text.len;
    if (jt_as_int64(v, &integer) == JT_OK)
        node->hash = mix_hash(JT_INTEGER, (uint64_t)integer);
    else if (jt_as_uint64(v, &node->hash) == JT_OK)
        node->hash = mix_hash(JT_INTEGER, node->hash);
    else if (jt_type_of(v) == JT_DOUBLE && jt_as_double(v, &real) == JT_OK)
        node->hash = mix_hash(JT_DOUBLE, jt_load_native64(&real));
    else
        node->hash = has_text ? hash_bytes_of(text) : *v.slot_;
}

/* The order of members does not count. */
static void hash_container_node(diff_node *node, const diff_node *child, jt_value v)
{
    node->hash = mix_hash(jt_type_of(v), jt_size(v));
    for (jt_iter it = jt_iterate(v); jt_next(&it); child++) {
        node->hash = it.key.ptr ? node->hash + mix_hash(hash_bytes_of(it.key), child->hash)
                                : mix_hash(mix_hash(node->hash, 0), child->hash);
        node->weight += it.key.len + child->weight;
    }
}

static void lay_out_tree(differ *d, diff_tree *tree, jt_value root)
{
    diff_node *child = push_entries(d, &tree->nodes, 1);
    if (child)
        *child = (diff_node){root.slot_, NO_NODE, .weight = VALUE_WEIGHT};
    for (size_t i = 0; i < tree->nodes.count; i++) {
        const jt_value v = value_of_node(tree, i);
        node_at(tree, i)->first_child = tree->nodes.count;
        if (!(child = push_entries(d, &tree->nodes, jt_size(v))))
            return;
        for (jt_iter it = jt_iterate(v); jt_next(&it);)
            *child++ = (diff_node){it.value.slot_, i, .weight = VALUE_WEIGHT,
                                   .path_len = node_at(tree, i)->path_len + 2 + it.key.len};
    }
    for (size_t i = tree->nodes.count; i-- > 0;) {
        diff_node *const node = node_at(tree, i);
        if (jt_tape_is_container(*node->slot))
            hash_container_node(node, node_at(tree, node->first_child), value_of_node(tree, i));
        else
            hash_scalar_node(node, value_of_node(tree, i));
    }
}

/* ---- Finding the operations ------------------------------------------------------------------ */

static void note_operation(differ *d, diff_operation operation)
{
    diff_operation *const entry = push_entries(d, &d->operations, 1);
    if (entry)
        *entry = operation;
    if (operation.parent != NO_NODE)
        d->path_bytes += node_at(&d->to, operation.parent)->path_len + operation.key.len;
}

/* The operation that puts a node of the new tree in its own place. */
static diff_operation operation_for(const differ *d, const char *name, size_t node)
{
    diff_operation operation = {name, node_at(&d->to, node)->parent, .value = node};
    if (operation.parent == NO_NODE)
        return operation;
    const diff_node *const parent = node_at(&d->to, operation.parent);
    operation.index = node - parent->first_child;
    if (jt_tape_is_object(*parent->slot))
        operation.key = jt_key_of(value_of_node(&d->to, node));
    return operation;
}

static void compare_nodes(differ *d, size_t from, size_t to)
{
    const jt_value a = value_of_node(&d->from, from), b = value_of_node(&d->to, to);
    if (jt_tape_is_container(*a.slot_) && jt_type_of(a) == jt_type_of(b)) {
        diff_pair *const pair = push_entries(d, &d->pairs, 1);
        if (pair)
            *pair = (diff_pair){.from = from, .to = to};
    } else if (!jt_are_equal(&d->comparison, a, b)) {
        note_operation(d, operation_for(d, "replace", to));
    }
}

static void compare_members(differ *d, diff_pair pair)
{
    const jt_value a = value_of_node(&d->from, pair.from), b = value_of_node(&d->to, pair.to);
    if (!jt_members_fill(&d->from_keys, a) || !jt_members_fill(&d->to_keys, b)) {
        d->status = d->to_keys.heap->failure;
        return;
    }
    /* The table of keys gives a slot, and this one leads from that to its node. */
    jt_word_table *const nodes = &d->aligner.table;
    if ((d->status = jt_word_table_clear(nodes, jt_size(a))))
        return;
    size_t node = node_at(&d->from, pair.from)->first_child;
    for (jt_iter it = jt_iterate(a); jt_next(&it); node++) {
        *jt_word_table_at(nodes, (uintptr_t)it.value.slot_) = node;
        if (!jt_members_hide(&d->from_keys, it.value) && !jt_members_find(&d->to_keys, it.key))
            note_operation(d, (diff_operation){"remove", pair.to, 0, it.key, NO_NODE});
    }
    node = node_at(&d->to, pair.to)->first_child;
    for (jt_iter it = jt_iterate(b); jt_next(&it); node++) {
        if (jt_members_hide(&d->to_keys, it.value))
            continue;
        const uint64_t *const old = jt_members_find(&d->from_keys, it.key);
        if (old)
            compare_nodes(d, *jt_word_table_at(nodes, (uintptr_t)old), node);
        else
            note_operation(d, operation_for(d, "add", node));
    }
}

static jt_sequence elements_of_node(const diff_tree *tree, size_t node)
{
    const size_t count = jt_size(value_of_node(tree, node));
    const diff_node *const first = node_at(tree, count ? node_at(tree, node)->first_child : 0);
    return (jt_sequence){&first->hash, sizeof *first / sizeof first->hash, count};
}

/*
 * The operations go from front to back, so each one's index is that in the new array. Between two
 * matches, as many elements as both arrays have count as changed.
 */
static void compare_elements(differ *d, diff_pair pair)
{
    const jt_sequence a = elements_of_node(&d->from, pair.from);
    const jt_sequence b = elements_of_node(&d->to, pair.to);
    const size_t from = node_at(&d->from, pair.from)->first_child;
    const size_t to = node_at(&d->to, pair.to)->first_child;
    if ((d->status = jt_align(&d->aligner, a, b)))
        return;
    const jt_index_pair *const matches = (const void *)d->aligner.matches.entries;
    for (size_t m = 0, i = 0, j = 0; m <= d->aligner.matches.count; m++) {
        const bool is_match = m < d->aligner.matches.count;
        const jt_index_pair end = is_match ? matches[m] : (jt_index_pair){a.count, b.count};
        while (i < end.a && j < end.b)
            compare_nodes(d, from + i++, to + j++);
        for (; i < end.a; i++)
            note_operation(d, (diff_operation){"remove", pair.to, j, .value = NO_NODE});
        for (; j < end.b; j++)
            note_operation(d, operation_for(d, "add", to + j));
        if (is_match)
            compare_nodes(d, from + i++, to + j++);
    }
}

static void open_pair(differ *d, diff_pair *pair)
{
    *pair = (diff_pair){pair->from, pair->to, true, d->operations.count, d->path_bytes};
    size_t low = d->pairs.count;
    if (jt_tape_is_object(*node_at(&d->to, pair->to)->slot))
        compare_members(d, *pair);
    else
        compare_elements(d, *pair);
    /* The first of the inner pairs goes on top, so that the patch follows the document. */
    diff_pair *const pairs = (void *)d->pairs.entries;
    for (size_t high = d->pairs.count - 1; low < high; low++, high--) {
        const diff_pair first = pairs[low];
        pairs[low] = pairs[high];
        pairs[high] = first;
    }
}

static void close_pair(differ *d, diff_pair pair)
{
    const diff_node *const to = node_at(&d->to, pair.to);
    const size_t weight = node_at(&d->from, pair.from)->weight + to->weight;
    if (d->path_bytes - pair.path_bytes_before <=
        to->path_len + FREE_PATH_BYTES + PATH_BYTES_A_WEIGHT * weight)
        return;
    d->operations.count = pair.operations_before;
    d->path_bytes = pair.path_bytes_before;
    note_operation(d, operation_for(d, "replace", pair.to));
}

static void find_operations(differ *d)
{
    compare_nodes(d, 0, 0);
    while (!d->status && d->pairs.count > 0) {
        diff_pair *const top = jt_stack_top(&d->pairs);
        if (top->is_open)
            close_pair(d, *(const diff_pair *)jt_stack_pop(&d->pairs));
        else
            open_pair(d, top);
    }
}

/* ---- Writing the patch ----------------------------------------------------------------------- */

static void push_pointer_byte(differ *d, char byte)
{
    char *const entry = push_entries(d, &d->pointer, 1);
    if (entry)
        *entry = byte;
}

/* Nodes lead only to their parents, so the pointer is written backwards, and then reversed. */
static jt_item pointer_of(differ *d, diff_operation step)
{
    d->pointer.count = 0;
    for (; step.parent != NO_NODE; step = operation_for(d, NULL, step.parent)) {
        for (size_t i = step.key.len; i-- > 0;) {
            const char *const escape = jt_pointer_escape(step.key.ptr[i]);
            push_pointer_byte(d, *(escape ? &escape[1] : &step.key.ptr[i]));
            if (escape)
                push_pointer_byte(d, escape[0]);
        }
        for (bool more = !step.key.ptr; more; more = (step.index /= 10) > 0)
            push_pointer_byte(d, (char)('0' + step.index % 10));
        push_pointer_byte(d, '/');
    }
    uint8_t *const bytes = d->pointer.entries;
    for (size_t i = 0, len = d->pointer.count; i < len / 2; i++) {
        const uint8_t first = bytes[i];
        bytes[i] = bytes[len - 1 - i];
        bytes[len - 1 - i] = first;
    }
    return jt_make_stringn((const char *)bytes, d->pointer.count);
}

static void write_operations(differ *d, jt_doc *doc, jt_value patch)
{
    const diff_operation *const operations = (const void *)d->operations.entries;
    for (size_t i = 0; i < d->operations.count && !d->status; i++) {
        const diff_operation op = operations[i];
        const jt_value entry = jt_append(doc, patch, jt_make_object());
        jt_status status = jt_status_of(jt_set(doc, entry, "op", jt_make_string(op.name)));
        if (!status)
            status = jt_status_of(jt_set(doc, entry, "path", pointer_of(d, op)));
        if (!status && op.value != NO_NODE)
            status = jt_status_of(
                jt_set(doc, entry, "value", jt_make_copy(value_of_node(&d->to, op.value))));
        d->status = d->status ? d->status : status;
    }
}

static jt_status fill_patch(jt_doc *doc, jt_value patch, jt_value from, jt_value to)
{
    differ d;
    int64_t work = INT64_MAX;
    d.status = JT_OK;
    d.path_bytes = 0;
    d.from.doc = from.doc_;
    d.to.doc = to.doc_;
    jt_stack_init(&d.from.nodes, &doc->pool, sizeof(diff_node));
    jt_stack_init(&d.to.nodes, &doc->pool, sizeof(diff_node));
    jt_stack_init(&d.pairs, &doc->pool, sizeof(diff_pair));
    jt_stack_init(&d.operations, &doc->pool, sizeof(diff_operation));
    jt_stack_init(&d.pointer, &doc->pool, 1);
    jt_aligner_init(&d.aligner, &doc->pool);
    jt_members_init(&d.from_keys, &doc->pool.heap);
    jt_members_init(&d.to_keys, &doc->pool.heap);
    jt_comparison_init(&d.comparison, &doc->pool.heap, &work);

    lay_out_tree(&d, &d.from, from);
    lay_out_tree(&d, &d.to, to);
    if (!d.status)
        find_operations(&d);
    write_operations(&d, doc, patch);

    jt_comparison_release(&d.comparison);
    jt_members_release(&d.to_keys);
    jt_members_release(&d.from_keys);
    jt_aligner_free(&d.aligner);
    jt_stack *const stacks[] = {&d.from.nodes, &d.to.nodes, &d.pairs, &d.operations, &d.pointer};
    for (size_t i = 0; i < JT_COUNT_OF(stacks); i++)
        jt_stack_free(stacks[i]);
    return d.status;
}

jt_value jt_diff(jt_doc *doc, jt_value from, jt_value to)
{
    if (!doc)
        return jt_tape_missing(JT_ERR_ARGUMENT);
    /* To jt_edit_status all the edits below are one. */
    const size_t edits = doc->edits_before_failure;
    const jt_status failure = doc->edit_failure;
    jt_value patch = !from.slot_ ? from : !to.slot_ ? to : jt_new_detached(doc, jt_make_array());
    if (patch.slot_) {
        const jt_value draft = patch;
        const jt_status status = fill_patch(doc, draft, from, to);
        patch = status ? jt_tape_missing(status) : jt_set_root(doc, jt_make_move(draft));
        if (!patch.slot_)
            jt_discard(doc, draft);
    }
    doc->has_extras = true;
    doc->edits_before_failure = edits + (!failure && patch.slot_);
    doc->edit_failure = failure ? failure : jt_status_of(patch);
    return patch;
}
