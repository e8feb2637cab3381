/* Lists with holes: see list.h. A Fenwick tree counts the children in each group of positions. */
#include "edit/list.h"

/* A list's holes, and where its pointers lie, so that a move to a new room can be undone. */
typedef struct holes_record {
    jt_tape_holes head;
    uint64_t **children;
    jt_list_room room;
    size_t sums[];
} holes_record;

static size_t holes_size(size_t groups)
{
    return sizeof(holes_record) + groups * sizeof(size_t);
}

static size_t lowest_bit(size_t n)
{
    return n & (0 - n);
}

/* `more` is 1 or -1. */
static void count_child(jt_list *list, size_t position, ptrdiff_t more)
{
    const jt_tape_holes *const holes = list->head.holes;
    for (size_t g = position / JT_TAPE_GROUP + 1; g < holes->groups; g += lowest_bit(g))
        holes->sums[g] += (size_t)more;
    list->head.count += (size_t)more;
}

/* ---- Getting and losing holes ---------------------------------------------------------------- */

/* Positions stay in proportion to the children, however large the room once had to be. */
bool jt_holes_open(jt_doc *doc, jt_list *list)
{
    const size_t count = list->head.count, offset = (size_t)(list->head.children - list->room);
    const size_t front = jt_min(offset, count / 2);
    const size_t back = jt_min(list->capacity - offset - count, count / 2);
    size_t groups = 1;
    while (groups * JT_TAPE_GROUP < front + count + back)
        groups *= 2;
    holes_record *const record = jt_store_take(doc, holes_size(groups));
    if (!record)
        return false;

    uint64_t **const children = list->head.children - front;
    memset(children, 0, front * sizeof *children);
    memset(children + front + count, 0, back * sizeof *children);
    record->head = (jt_tape_holes){front + count + back, groups, record->sums};
    record->children = children;
    record->room = (jt_list_room){list->room, list->capacity};
    for (size_t g = 0; g < groups; g++) {
        const size_t from = jt_max((g - lowest_bit(g)) * JT_TAPE_GROUP, front);
        const size_t to = jt_min(g * JT_TAPE_GROUP, front + count);
        record->sums[g] = to > from ? to - from : 0;
    }
    list->head.children = children;
    list->head.holes = &record->head;
    return true;
}

/* `to` may lie in the list itself, at or before its first child. */
static void pack_children(jt_list *list, uint64_t **to)
{
    uint64_t *const *from = list->head.children;
    for (size_t packed = 0; packed < list->head.count; from++)
        if (*from)
            to[packed++] = *from;
    list->head.children = to;
    list->head.holes = NULL;
    list->work = 0;
}

void jt_holes_close(jt_doc *doc, jt_list *list)
{
    jt_tape_holes *const holes = list->head.holes;
    const size_t first = list->head.count > 0 ? jt_tape_position(&list->head, 0) : 0;
    pack_children(list, list->head.children + first);
    jt_holes_free(doc, holes);
}

void jt_holes_free(jt_doc *doc, jt_tape_holes *holes)
{
    if (holes)
        jt_store_give(doc, holes, holes_size(holes->groups));
}

/* ---- Removing -------------------------------------------------------------------------------- */

uint64_t *jt_holes_remove(jt_list *list, size_t position)
{
    uint64_t *const child = list->head.children[position];
    list->head.children[position] = NULL;
    count_child(list, position, -1);
    list->work += JT_PASSES_BEFORE_SWITCH; /* so the holes close when they outnumber the children */
    return child;
}

void jt_holes_restore(jt_list *list, size_t position, uint64_t *child)
{
    list->head.children[position] = child;
    count_child(list, position, 1);
}

/* ---- Inserting ------------------------------------------------------------------------------- */

typedef struct insertion {
    size_t position; /* for the new child */
    size_t hole;     /* the first from there to the nearer end; past the positions if none */
} insertion;

static insertion plan_insertion(const jt_list *list, size_t i)
{
    const jt_tape_edited *const head = &list->head;
    const bool at_front = 2 * i < head->count;
    const size_t position = at_front ? jt_tape_position(head, i) - 1
                            : i > 0  ? jt_tape_position(head, i - 1) + 1
                                     : 0;
    size_t hole = position;
    while (hole < head->holes->positions && head->children[hole])
        hole = at_front ? hole - 1 : hole + 1;
    return (insertion){position, hole};
}

/* Overwrites the pointer at `from`, and frees that at `to`, by moving those between them. */
static void move_hole(uint64_t **children, size_t from, size_t to)
{
    if (from < to)
        memmove(children + from, children + from + 1, (to - from) * sizeof *children);
    else
        memmove(children + to + 1, children + to, (from - to) * sizeof *children);
}

jt_status jt_holes_reserve(jt_doc *doc, jt_list *list, size_t i, jt_tape_holes **old)
{
    if (plan_insertion(list, i).hole < list->head.holes->positions)
        return JT_OK;
    const size_t spare_at_each_end = list->head.count / 2 + 1;
    const size_t capacity = list->head.count + 2 * spare_at_each_end;
    uint64_t **const room = jt_store_take(doc, capacity * sizeof *room);
    if (!room)
        return jt_store_failure(doc);
    *old = list->head.holes;
    pack_children(list, room + spare_at_each_end);
    list->room = room;
    list->capacity = capacity;
    return JT_OK;
}

void jt_holes_free_room(jt_doc *doc, const jt_list *list, jt_tape_holes *old)
{
    jt_list_free_room(doc, list, ((const holes_record *)old)->room);
    jt_holes_free(doc, old);
}

/* The old room still holds the children as they were when the list left it. */
void jt_holes_move_back(jt_doc *doc, jt_list *list, jt_tape_holes *old)
{
    const holes_record *const record = (const holes_record *)old;
    jt_list_free_room(doc, list, (jt_list_room){list->room, list->capacity});
    list->head.children = record->children;
    list->head.holes = old;
    list->room = record->room.pointers;
    list->capacity = record->room.capacity;
}

size_t jt_holes_insert(jt_list *list, size_t i, uint64_t *child)
{
    const insertion plan = plan_insertion(list, i);
    move_hole(list->head.children, plan.hole, plan.position);
    list->head.children[plan.position] = child;
    count_child(list, plan.hole, 1);
    jt_holes_count_work(list, jt_max(plan.hole, plan.position) - jt_min(plan.hole, plan.position));
    return plan.hole;
}

void jt_holes_undo_insert(jt_list *list, size_t hole, const uint64_t *child)
{
    uint64_t **const children = list->head.children;
    size_t position = hole;
    /* The child lies on one side of the hole or the other, so both are searched by turns. */
    for (size_t turn = 1; position >= list->head.holes->positions || children[position] != child;
         turn++)
        position = turn % 2 ? position + turn : position - turn;
    move_hole(children, position, hole);
    children[hole] = NULL;
    count_child(list, hole, -1);
}
