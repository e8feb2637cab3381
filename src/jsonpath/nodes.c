/* The cursor's walk through a document. */
#include "base/error.h"
#include "document/room.h"
#include "jsonpath/cursor.h"
#include "os/grow.h"

/* ---- Frames ---------------------------------------------------------------------------------- */

static int64_t clamp_index(int64_t index, int64_t low, int64_t high)
{
    return index < low ? low : index > high ? high : index;
}

static void offer_children(jt_walk_frame *f, int64_t first, int64_t step, size_t count)
{
    f->index = first - step;
    f->step = step;
    f->left = count;
}

static void offer_slice(jt_walk_frame *f, jt_value array)
{
    const int64_t step = f->selector->slice.step;
    /* Going down, the bounds lie one lower: from just before the first element to the last. */
    const int64_t low = step < 0 ? -1 : 0, high = (int64_t)jt_inline_size(array) + low;
    const int64_t start =
        clamp_index(jt_index_from_start(f->selector->slice.start, array), low, high);
    const int64_t end = clamp_index(jt_index_from_start(f->selector->slice.end, array), low, high);
    const int64_t distance = step < 0 ? start - end : end - start;
    if (step != 0 && distance > 0)
        offer_children(f, start, step, (size_t)((distance - 1) / (step < 0 ? -step : step) + 1));
}

/* Sets out the children that the frame's selector offers. */
static void begin_selector(jt_nodes *n, jt_walk_frame *f)
{
    const jt_value container = {n->root.doc_, f->container};
    const jt_selector_kind kind = f->selector ? f->selector->kind : JT_SELECT_ALL;
    f->left = 0;
    n->work--;
    if (kind == JT_SELECT_ALL || kind == JT_SELECT_FILTER) {
        offer_children(f, 0, 1, jt_inline_size(container));
    } else if (jt_inline_type_of(container) == JT_OBJECT) {
        if (kind == JT_SELECT_NAME) {
            f->child = jt_nodes_member(n, container, f->selector->name);
            offer_children(f, 0, 0, f->child != NULL);
        }
    } else if (kind == JT_SELECT_INDEX) {
        const int64_t index = jt_index_from_start(f->selector->index, container);
        offer_children(f, index, 1, (uint64_t)index < jt_inline_size(container));
    } else if (kind == JT_SELECT_SLICE) {
        offer_slice(f, container);
    }
}

/* Applies a segment to a value next, if that has children. False on a failure. */
static bool enter_value(jt_nodes *n, const uint64_t *slot, const jt_selector *segment)
{
    if (jt_inline_size((jt_value){n->root.doc_, slot}) == 0)
        return true;
    if (n->depth == n->frame_capacity) {
        jt_walk_frame *const frames =
            jt_grow(&n->heap, n->frames, NULL, sizeof *frames, &n->frame_capacity);
        if (!frames) {
            jt_nodes_fail(n, n->heap.failure, NULL);
            return false;
        }
        n->frames = frames;
    }
    jt_walk_frame *const f = &n->frames[n->depth++];
    f->segment = f->selector = segment;
    f->container = slot;
    begin_selector(n, f);
    return true;
}

/* Moves on to the next child of any selector, and then of the descent. False if there is none. */
static bool take_next_child(jt_nodes *n, jt_walk_frame *f)
{
    const jt_value container = {n->root.doc_, f->container};
    while (n->work >= 0) {
        while (f->left > 0) {
            f->left--;
            n->work--;
            if (f->step == 0)
                return true;
            f->index += f->step;
            const jt_value child = jt_inline_at(container, (size_t)f->index);
            f->child = child.slot_;
            if (f->selector || jt_inline_size(child) > 0) /* the descent has no use for a leaf */
                return true;
        }
        if (!f->selector || (f->selector->next == JT_NO_LINK && !f->segment->descends))
            return false;
        f->selector =
            f->selector->next == JT_NO_LINK ? NULL : &n->path->selectors[f->selector->next];
        begin_selector(n, f);
    }
    return false;
}

/* ---- The walk -------------------------------------------------------------------------------- */

/* The child at hand in the top frame; without a frame, the root. */
static const uint64_t *node_at_hand(const jt_nodes *n)
{
    return n->depth ? n->frames[n->depth - 1].child : n->root.slot_;
}

/* One move of the top frame. YES means that the node at hand has been selected by its segment. */
static jt_verdict move_top_frame(jt_nodes *n)
{
    jt_walk_frame *const f = &n->frames[n->depth - 1];
    if (!take_next_child(n, f)) {
        n->depth--;
        return JT_VERDICT_NO;
    }
    if (!f->selector)
        return enter_value(n, f->child, f->segment) ? JT_VERDICT_NO : JT_VERDICT_FAILED;
    if (f->selector->kind == JT_SELECT_FILTER)
        return jt_filter_run(n, f->selector->first_op, f->child);
    return JT_VERDICT_YES;
}

/* Hands the selected node to the next segment, or to an inner walk. YES if it is the caller's. */
static jt_verdict pass_node_on(jt_nodes *n)
{
    const uint64_t *const node = node_at_hand(n);
    const uint32_t next = n->depth ? n->frames[n->depth - 1].segment->next_segment : JT_NO_LINK;
    if (next != JT_NO_LINK)
        return enter_value(n, node, &n->path->selectors[next]) ? JT_VERDICT_NO : JT_VERDICT_FAILED;
    if (n->walk_count == 0)
        return JT_VERDICT_YES;
    jt_inner_walk *const walk = &n->walks[n->walk_count - 1];
    if (walk->count++ == 0)
        walk->first = node;
    const jt_query_use use = walk->op->query.use;
    if (use == JT_FOR_ANY_NODE || (use == JT_FOR_ONLY_NODE && walk->count == 2))
        n->depth = walk->floor; /* more nodes would change nothing */
    return JT_VERDICT_NO;
}

/* A filter has just asked for the innermost walk. Gives LATER, unless that fails. */
static jt_verdict start_inner_walk(jt_nodes *n)
{
    const jt_inner_walk *const walk = &n->walks[n->walk_count - 1];
    const jt_selector *const segment = &n->path->selectors[walk->op->query.first_segment];
    return enter_value(n, walk->origin, segment) ? JT_VERDICT_LATER : JT_VERDICT_FAILED;
}

/* Walks until the caller's next node is at hand (YES), or there is none (NO). */
static jt_verdict walk_to_next_node(jt_nodes *n)
{
    while (n->work >= 0) {
        jt_verdict verdict;
        if (n->walk_count > 0 && n->depth == n->walks[n->walk_count - 1].floor)
            verdict = jt_filter_resume(n, node_at_hand(n));
        else if (n->depth > 0)
            verdict = move_top_frame(n);
        else
            break;
        if (verdict == JT_VERDICT_YES)
            verdict = pass_node_on(n);
        else if (verdict == JT_VERDICT_LATER)
            verdict = start_inner_walk(n);
        if (verdict == JT_VERDICT_YES || verdict == JT_VERDICT_FAILED)
            return verdict;
    }
    return JT_VERDICT_NO;
}

/* ---- Giving nodes ---------------------------------------------------------------------------- */

static jt_status give_outcome(const jt_nodes *n, jt_value *out, jt_error *err)
{
    *out = jt_tape_missing(n->outcome == JT_END ? JT_ERR_NOT_FOUND : n->outcome);
    return err ? jt_error_set(err, n->outcome, n->message) : n->outcome;
}

JT_ALWAYS_INLINE jt_status give_node(jt_nodes *n, jt_verdict verdict, const uint64_t *node,
                                     jt_value *out, jt_error *err)
{
    if (n->work < 0) { /* whatever ran out of steps has left its answer unfinished */
        jt_nodes_fail(n, JT_ERR_WORK_LIMIT,
                      "the query takes more work than its limit allows on this document");
    } else if (verdict == JT_VERDICT_YES) {
        n->phase = JT_NODES_AT_NODE;
        *out = jt_value_at(n->root.doc_, node);
        return jt_error_clear(err);
    } else if (verdict == JT_VERDICT_NO) {
        jt_nodes_fail(n, JT_END, "no more nodes");
    }
    n->phase = JT_NODES_OVER;
    return give_outcome(n, out, err);
}

JT_NOINLINE static jt_status give_next_node(jt_nodes *n, jt_value *out, jt_error *err)
{
    const jt_verdict verdict = walk_to_next_node(n);
    return give_node(n, verdict, verdict == JT_VERDICT_YES ? node_at_hand(n) : NULL, out, err);
}

/* A singular query, and most filters, are answered here without a walk. */
JT_ALWAYS_INLINE jt_status give_first_node(jt_nodes *n, jt_value *out, jt_error *err)
{
    const jt_subquery *const query = &n->path->ops[0].query;
    const uint64_t *node = n->root.slot_;
    jt_verdict verdict;
    if (n->path->is_filter) {
        verdict = jt_filter_run(n, 0, node);
        if (verdict == JT_VERDICT_LATER)
            verdict = start_inner_walk(n);
    } else if (query->is_singular) {
        node = jt_nodes_look_up(n, node, query);
        verdict = jt_verdict_of(node != NULL);
    } else {
        const jt_selector *const segment = &n->path->selectors[query->first_segment];
        verdict = enter_value(n, node, segment) ? JT_VERDICT_LATER : JT_VERDICT_FAILED;
    }
    return verdict == JT_VERDICT_LATER ? give_next_node(n, out, err)
                                       : give_node(n, verdict, node, out, err);
}

jt_status jt_nodes_next(jt_nodes *nodes, jt_value *out, jt_error *err)
{
    if (!nodes || !out) {
        if (out)
            *out = jt_tape_missing(JT_ERR_ARGUMENT);
        return jt_error_set(err, JT_ERR_ARGUMENT, "the cursor or the place for the node is NULL");
    }
    if (nodes->phase == JT_NODES_FRESH)
        return give_first_node(nodes, out, err);
    return nodes->phase == JT_NODES_AT_NODE ? give_next_node(nodes, out, err)
                                            : give_outcome(nodes, out, err);
}

/* ---- Starting, making and freeing ------------------------------------------------------------ */

static uint64_t default_max_work(const jt_jsonpath *path, const jt_doc *doc)
{
    enum { STEPS_FOR_ANY_DOCUMENT = 10 * 1000 * 1000 };
    /* A byte earns fewer than 2^20 steps, so the product fits. */
    return STEPS_FOR_ANY_DOCUMENT +
           path->steps_per_byte * jt_min64(jt_doc_extent(doc), (uint64_t)1 << 42);
}

void jt_nodes_start(jt_nodes *nodes, jt_value root)
{
    /* Without jt_forget, gcc joins the two halves of `root` on the stack, and stalls. */
    const jt_doc *const doc = root.doc_;
    const uint64_t *slot = root.slot_;
    jt_forget(slot);
    if (!nodes)
        return;
    if (!slot) {
        nodes->phase = JT_NODES_OVER;
        jt_nodes_fail(nodes, jt_tape_reason(root), "the value to search is missing");
        return;
    }
    nodes->starts++;
    nodes->root = jt_value_at(doc, slot);
    nodes->phase = JT_NODES_FRESH;
    nodes->depth = nodes->walk_count = 0;
    nodes->pattern_slot = NULL;
    nodes->work = (int64_t)(nodes->max_work ? nodes->max_work : default_max_work(nodes->path, doc));
}

void jt_nodes_set_max_work(jt_nodes *nodes, uint64_t steps)
{
    if (nodes)
        nodes->max_work = jt_min64(steps, INT64_MAX);
}

static size_t size_of_cursor(size_t register_count)
{
    return sizeof(jt_nodes) + register_count * sizeof(jt_register);
}

jt_nodes *jt_nodes_new(const jt_jsonpath *path, jt_error *err)
{
    if (!path) {
        jt_error_set(err, JT_ERR_ARGUMENT, "the query is NULL");
        return NULL;
    }
    jt_heap heap;
    jt_heap_init(&heap, &path->heap.allocator, path->heap.limit);
    jt_nodes *const nodes = jt_heap_allocate(&heap, size_of_cursor(path->register_count));
    if (!nodes) {
        jt_heap_error(&heap, err);
        return NULL;
    }
    *nodes = (jt_nodes){.path = path,
                        .heap = heap,
                        .phase = JT_NODES_OVER,
                        .outcome = JT_ERR_ARGUMENT,
                        .message = "call jt_nodes_start first",
                        .register_count = path->register_count};
    jt_comparison_init(&nodes->comparison, &nodes->heap, &nodes->work);
    for (size_t i = 0; i < nodes->register_count; i++)
        nodes->registers[i] = (jt_register){.value = jt_at(jt_root(path->registers), i)};
    jt_error_clear(err);
    return nodes;
}

void jt_nodes_free(jt_nodes *nodes)
{
    if (!nodes)
        return;
    jt_heap *const heap = &nodes->heap;
    jt_comparison_release(&nodes->comparison);
    jt_regexp_release(&nodes->pattern, heap);
    jt_regexp_memory_release(&nodes->regexp_memory, heap);
    jt_release_array(heap, nodes->frames, NULL, sizeof *nodes->frames, nodes->frame_capacity);
    jt_heap_release(heap, nodes, size_of_cursor(nodes->register_count));
}
