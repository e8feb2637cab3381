/*
 * Compiling a selection from queries. A value is reached by a set of goals, each of which is the
 * rest of some query. A node is made for each such set, breadth first, as in the subset
 * construction of a DFA.
 */
#include <stdlib.h>

#include "base/error.h"
#include "document/options.h"
#include "jsonpath/program.h"
#include "jtape/select.h"
#include "os/grow.h"
#include "parse/selected.h"

/* The limit on goals and moves together. Overlapping wildcards can make exponentially many. */
enum { MOST_SELECTION_WORK = 1 << 20 };

/* The rest of a query, from this segment on. With JT_NO_LINK, the value is one of its nodes. */
typedef struct pick_goal {
    const jt_jsonpath *path;
    uint32_t segment;
} pick_goal;

typedef enum move_kind { TO_ANY, TO_NAME, TO_INDEX } move_kind;

/* The goal that a child inherits. */
typedef struct pick_move {
    move_kind kind;
    jt_str key; /* as in jt_branch */
    pick_goal goal;
} pick_move;

/* A node whose children are still to be made. */
typedef struct pick_task {
    struct pick_task *next;
    jt_pick *pick;
    size_t depth, count;
    pick_goal goals[];
} pick_task;

typedef struct pick_compiler {
    jt_arena nodes, tasks;
    jt_pool task_pool;
    pick_task *queue, **queue_end;
    pick_move *moves; /* of the present task */
    size_t move_count, move_capacity;
    size_t work;
} pick_compiler;

static const jt_pick null_pick = {.kind = JT_PICK_NULL};

/* ---- From goals to moves --------------------------------------------------------------------- */

static bool add_move(pick_compiler *c, move_kind kind, jt_str key, pick_goal goal)
{
    if (c->move_count == c->move_capacity) {
        pick_move *const moves =
            jt_grow(&c->task_pool.heap, c->moves, NULL, sizeof *moves, &c->move_capacity);
        if (!moves)
            return false;
        c->moves = moves;
    }
    c->moves[c->move_count++] = (pick_move){kind, key, goal};
    c->work++;
    return true;
}

static bool is_query_op(const jt_filter_op *op)
{
    return op->kind == JT_OP_QUERY || op->kind == JT_OP_LOOKUP;
}

/* The queries from @ in the filter that starts at this op, but not those in its inner filters. */
static bool add_moves_of_filter(pick_compiler *c, const jt_jsonpath *path, uint32_t first_op)
{
    for (const jt_filter_op *op = &path->ops[first_op]; op->kind != JT_OP_VERDICT;
         op = is_query_op(op) ? &path->ops[op->target] : op + 1) {
        c->work++;
        if (is_query_op(op) && !op->query.is_absolute &&
            !add_move(c, TO_ANY, (jt_str){0}, (pick_goal){path, op->query.first_segment}))
            return false;
    }
    return true;
}

static bool add_moves_of_segment(pick_compiler *c, pick_goal goal)
{
    const jt_selector *const selectors = goal.path->selectors;
    const pick_goal rest = {goal.path, selectors[goal.segment].next_segment};
    for (uint32_t i = goal.segment; i != JT_NO_LINK; i = selectors[i].next) {
        const jt_selector *const s = &selectors[i];
        bool added;
        if (s->kind == JT_SELECT_NAME)
            added = add_move(c, TO_NAME, s->name, rest);
        else if (s->kind == JT_SELECT_INDEX && s->index >= 0) /* no array reaches SIZE_MAX / 2 */
            added = add_move(
                c, TO_INDEX,
                (jt_str){NULL, (uint64_t)s->index < SIZE_MAX / 2 ? (size_t)s->index : SIZE_MAX / 2},
                rest);
        else
            added = add_move(c, TO_ANY, (jt_str){0}, rest) &&
                    (s->kind != JT_SELECT_FILTER || add_moves_of_filter(c, goal.path, s->first_op));
        if (!added)
            return false;
    }
    return true;
}

static int order_of_children(const pick_move *a, const pick_move *b)
{
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : jt_branch_order(a->key, b->key);
}

static int order_of_moves(const void *left, const void *right)
{
    const pick_move *const a = left, *const b = right;
    const uintptr_t a_path = (uintptr_t)a->goal.path, b_path = (uintptr_t)b->goal.path;
    const int order = order_of_children(a, b);
    if (order)
        return order;
    if (a_path != b_path)
        return a_path < b_path ? -1 : 1;
    return (a->goal.segment > b->goal.segment) - (a->goal.segment < b->goal.segment);
}

static void sort_moves(pick_compiler *c)
{
    if (c->move_count < 2)
        return;
    qsort(c->moves, c->move_count, sizeof *c->moves, order_of_moves);
    size_t distinct = 1;
    for (size_t i = 1; i < c->move_count; i++)
        if (order_of_moves(&c->moves[distinct - 1], &c->moves[i]) != 0)
            c->moves[distinct++] = c->moves[i];
    c->move_count = distinct;
}

/* ---- From moves to nodes --------------------------------------------------------------------- */

/* A node for the goals of the first `any` moves, and of those from `first` to `end`. */
static const jt_pick *add_pick(pick_compiler *c, size_t depth, size_t any, size_t first, size_t end)
{
    jt_pick *const pick = jt_arena_allocate(&c->nodes, sizeof *pick);
    if (!pick)
        return NULL;
    *pick = (jt_pick){.kind = JT_PICK_ALL, .any = pick};
    if (c->work > MOST_SELECTION_WORK || depth == JT_SELECTION_MAX_STEPS)
        return pick;
    const size_t count = any + end - first;
    pick_task *const task = jt_arena_allocate(&c->tasks, sizeof *task + count * sizeof(pick_goal));
    if (!task)
        return NULL;
    *task = (pick_task){NULL, pick, depth, count};
    for (size_t i = 0; i < count; i++)
        task->goals[i] = c->moves[i < any ? i : first + i - any].goal;
    c->work += count;
    *c->queue_end = task;
    c->queue_end = &task->next;
    return pick;
}

static bool set_branch(pick_compiler *c, jt_pick *pick, jt_branch *branch, jt_str key)
{
    branch->key = key;
    if (!key.ptr) {
        pick->index_count++;
        pick->length = key.len + 1;
        return true;
    }
    char *const name = jt_arena_allocate(&c->nodes, key.len + 1); /* so that "" has an address */
    if (!name)
        return false;
    branch->key.ptr = memcpy(name, key.ptr, key.len);
    pick->name_count++;
    pick->name_lengths |= jt_length_bit(key.len);
    c->work += key.len / 64;
    return true;
}

/* The moves are sorted. */
static bool add_branches(pick_compiler *c, jt_pick *pick, size_t depth)
{
    size_t any = 0;
    while (any < c->move_count && c->moves[any].kind == TO_ANY)
        any++;
    jt_branch *const branches =
        jt_arena_allocate(&c->nodes, (c->move_count - any + 1) * sizeof *branches);
    *pick = (jt_pick){.kind = JT_PICK_PART, .names = branches};
    if (!branches || (any && !(pick->any = add_pick(c, depth, any, 0, 0))))
        return false;
    pick->filler = any ? pick->any : &null_pick;
    jt_branch *branch = branches;
    for (size_t first = any, end; first < c->move_count; first = end, branch++) {
        for (end = first + 1;
             end < c->move_count && order_of_children(&c->moves[first], &c->moves[end]) == 0;)
            end++;
        branch->pick = add_pick(c, depth, any, first, end);
        if (!branch->pick || !set_branch(c, pick, branch, c->moves[first].key))
            return false;
    }
    pick->indices = branches + pick->name_count;
    return true;
}

/* A node keeps its whole value until this has given it children. */
static bool do_task(pick_compiler *c, const pick_task *task)
{
    c->move_count = 0;
    for (const pick_goal *goal = task->goals; goal < task->goals + task->count; goal++) {
        if (goal->segment == JT_NO_LINK || goal->path->selectors[goal->segment].descends ||
            c->work > MOST_SELECTION_WORK)
            return true;
        if (!add_moves_of_segment(c, *goal))
            return false;
    }
    sort_moves(c);
    return add_branches(c, task->pick, task->depth + 1);
}

static const jt_pick *compile_picks(pick_compiler *c, const jt_jsonpath *const *queries,
                                    size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const jt_jsonpath *const path = queries[i];
        for (const jt_filter_op *op = path->ops; op < path->ops + path->op_count; op++)
            if (is_query_op(op) && op->query.is_absolute &&
                !add_move(c, TO_ANY, (jt_str){0}, (pick_goal){path, op->query.first_segment}))
                return NULL;
        if (path->is_filter && !add_moves_of_filter(c, path, 0))
            return NULL;
    }
    const jt_pick *const root = add_pick(c, 0, c->move_count, 0, 0);
    pick_task *done = NULL;
    for (pick_task *task; (task = c->queue); done = task) {
        if (!do_task(c, task))
            return NULL;
        c->queue = task->next;
        task->next = done;
    }
    /* From the leaves up: to keep every child whole is to keep the value whole. */
    for (; done; done = done->next) {
        jt_pick *const pick = done->pick;
        if (pick->any && pick->any->kind == JT_PICK_ALL)
            *pick = (jt_pick){.kind = JT_PICK_ALL, .any = pick};
        pick->is_flat = !pick->any && pick->index_count == 0;
        for (size_t i = 0; i < pick->name_count; i++)
            pick->is_flat &= pick->names[i].pick->kind == JT_PICK_ALL;
    }
    return root;
}

void jt_selection_free(jt_selection *selection)
{
    if (!selection)
        return;
    jt_pool_release(&selection->pool);
    jt_heap_release(&selection->pool.heap, selection, sizeof *selection);
}

/* Unless it `is_exact`, it may keep more than the queries need. */
static jt_selection *new_selection(jt_heap *heap, const jt_jsonpath *const *queries, size_t count,
                                   bool is_exact, jt_error *err)
{
    enum { FIRST_CHUNK = 1024 };
    pick_compiler c = {.tasks.pool = &c.task_pool, .queue_end = &c.queue};
    jt_selection *const selection = jt_heap_allocate(heap, sizeof *selection);
    if (!selection) {
        jt_heap_error(heap, err);
        return NULL;
    }
    *selection = (jt_selection){.produce = jt_produce_selected,
                                .produce_lines = jt_produce_selected_lines,
                                .parse_text = jt_parse_selected_text,
                                .parse_source = jt_parse_selected_source};
    selection->pool = c.task_pool = (jt_pool){.heap = *heap, .first_size = FIRST_CHUNK};
    c.nodes.pool = &selection->pool;
    selection->root = compile_picks(&c, queries, count);
    jt_release_array(&c.task_pool.heap, c.moves, NULL, sizeof *c.moves, c.move_capacity);
    jt_pool_release(&c.task_pool);
    if (!selection->root) {
        jt_heap_error(c.task_pool.heap.failure ? &c.task_pool.heap : &selection->pool.heap, err);
    } else if (is_exact && c.work > MOST_SELECTION_WORK) {
        jt_error_set(err, JT_ERR_TOO_LARGE,
                     "the paths are too many, or their wildcards overlap in too many ways");
    } else {
        jt_error_clear(err);
        return selection;
    }
    jt_selection_free(selection);
    return NULL;
}

/* ---- The two ways in ------------------------------------------------------------------------- */

static bool start_selection(jt_heap *heap, bool has_list, size_t count, const jt_options *opt,
                            jt_error *err)
{
    jt_settings settings;
    if (jt_settings_read(&settings, opt, err) != JT_OK)
        return false;
    jt_heap_init(heap, settings.allocator, settings.max_memory);
    if ((has_list || count == 0) && count < SIZE_MAX / 2 / sizeof(void *))
        return true;
    jt_error_set(err, JT_ERR_ARGUMENT, "the list is NULL, or its count is negative");
    return false;
}

jt_selection *jt_selection_new_from_queries(const jt_jsonpath *const *queries, size_t count,
                                            const jt_options *opt, jt_error *err)
{
    jt_heap heap;
    if (!start_selection(&heap, queries, count, opt, err))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        if (!queries[i]) {
            jt_error_set(err, JT_ERR_ARGUMENT, "a query is NULL");
            return NULL;
        }
    }
    return new_selection(&heap, queries, count, false, err);
}

/* Why a path may not have this selector, or NULL. */
static const char *fault_in_step(const jt_selector *s)
{
    if (s->descends)
        return "a selection cannot descend with '..': name each step, or use "
               "jt_selection_new_from_queries";
    if (s->kind == JT_SELECT_FILTER)
        return "a selection cannot filter: write [*], or use jt_selection_new_from_queries";
    return s->kind == JT_SELECT_SLICE ? "a selection takes no slice: write [*], or list the indices"
                                      : NULL;
}

static jt_jsonpath *compile_plain_path(const char *text, const jt_options *opt, jt_error *err)
{
    if (!text) {
        jt_error_set(err, JT_ERR_ARGUMENT, "a path is NULL");
        return NULL;
    }
    jt_jsonpath *const path = jt_jsonpath_new(text, strlen(text), opt, err);
    size_t steps = 1;
    for (size_t i = 0; path && i < path->selector_count; i++) {
        const jt_selector *const s = &path->selectors[i];
        const char *const fault = fault_in_step(s);
        if (fault || steps > JT_SELECTION_MAX_STEPS) {
            jt_error_set(err, fault ? JT_ERR_JSONPATH : JT_ERR_DEPTH,
                         fault ? fault : "a selection's path has more than 64 steps");
            err->offset = s->offset;
            err->column = jt_locate(text, s->offset, s->offset).column;
            jt_jsonpath_free(path);
            return NULL;
        }
        steps += s->next == JT_NO_LINK;
    }
    return path;
}

jt_selection *jt_selection_new(const char *const *paths, size_t count, const jt_options *opt,
                               jt_error *err)
{
    jt_error ignored;
    err = err ? err : &ignored;
    jt_heap heap;
    if (!start_selection(&heap, paths, count, opt, err))
        return NULL;
    jt_heap list_heap = heap;
    const size_t list_size = (count + 1) * sizeof(jt_jsonpath *);
    jt_jsonpath **const queries = jt_heap_allocate(&list_heap, list_size);
    if (!queries) {
        jt_heap_error(&list_heap, err);
        return NULL;
    }
    size_t made = 0;
    while (made < count && (queries[made] = compile_plain_path(paths[made], opt, err)))
        made++;
    jt_selection *selection = NULL;
    if (made == count)
        selection = new_selection(&heap, (const jt_jsonpath *const *)queries, count, true, err);
    else if (err->status < JT_ERR_ARGUMENT)
        err->line = made + 1;
    while (made > 0)
        jt_jsonpath_free(queries[--made]);
    jt_heap_release(&list_heap, queries, list_size);
    return selection;
}
