/* Making, growing and freeing a list, and inserting and removing where it has no holes. */
#include "edit/list.h"

#include "base/assert.h"

static size_t pointer_bytes(size_t count)
{
    return count * sizeof(uint64_t *);
}

jt_status jt_list_new(jt_doc *doc, uint64_t like, size_t capacity, uint64_t *container)
{
    const size_t own = capacity <= JT_LARGEST_OWN_ROOM ? capacity : 1;
    jt_list *const list = jt_store_take(doc, jt_list_size(own));
    uint64_t **const room = !list             ? NULL
                            : own == capacity ? list->own
                                              : jt_store_take(doc, pointer_bytes(capacity));
    if (!room) {
        jt_store_give(doc, list, jt_list_size(own));
        return jt_store_failure(doc);
    }
    *container = jt_list_init(list, jt_container_tag(like), own);
    list->head.children = list->room = room;
    list->capacity = capacity;
    return JT_OK;
}

void jt_list_free(jt_doc *doc, jt_list *list)
{
    jt_list_free_room(doc, list, (jt_list_room){list->room, list->capacity});
    jt_store_give(doc, list, jt_list_size(list->own_capacity));
}

jt_status jt_list_convert(jt_doc *doc, uint64_t *slot)
{
    const uint64_t parsed = *slot;
    const size_t count = jt_tape_count(parsed);
    const jt_status status = jt_list_new(doc, parsed, count + count / 16 + 4, slot);
    if (status)
        return status;
    jt_list *const list = jt_list_of(*slot);
    for (size_t i = 0; i < count; i++)
        list->room[i] = jt_child_slot(doc, parsed, i);
    list->head.count = count;
    if (count > 0 && jt_tape_is_object(parsed))
        list->filter = JT_ANY_KEY;
    else if (count > 0)
        list->array.parsed =
            (jt_parsed_slots){(uintptr_t)list->room[0], (uintptr_t)list->room[count - 1]};
    list->was_parsed = true;
    return JT_OK;
}

static bool is_nearer_front(const jt_list *list, size_t i)
{
    return 2 * i < list->head.count;
}

static bool has_room(const jt_list *list, bool at_front)
{
    return at_front ? list->head.children > list->room : jt_list_has_room_at_back(list);
}

jt_status jt_list_reserve(jt_doc *doc, jt_list *list, size_t i, jt_list_room *old)
{
    const bool at_front = is_nearer_front(list, i);
    if (has_room(list, at_front))
        return JT_OK;

    const size_t count = list->head.count;
    const bool grow = list->capacity - count <= count / 2;
    const size_t larger = jt_max(2 * count + 2, jt_min(4 * count, JT_SMALL_PIECE / 8));
    const size_t capacity = grow ? larger : list->capacity;
    uint64_t **const room = grow ? jt_store_take(doc, pointer_bytes(capacity)) : list->room;
    if (!room)
        return jt_store_failure(doc);

    /* Most lists only ever grow at the back. Otherwise each end gets half of the spare room. */
    const size_t front = grow && !at_front ? 0 : (capacity - count + at_front) / 2;
    memmove(room + front, list->head.children, pointer_bytes(count));
    if (grow)
        *old = (jt_list_room){list->room, list->capacity};
    list->head.children = room + front;
    list->room = room;
    list->capacity = capacity;
    return JT_OK;
}

void jt_list_free_room(jt_doc *doc, const jt_list *list, jt_list_room room)
{
    if (room.pointers != list->own)
        jt_store_give(doc, room.pointers, pointer_bytes(room.capacity));
}

void jt_list_move_back(jt_doc *doc, jt_list *list, jt_list_room old)
{
    jt_assert(list->head.count <= old.capacity);
    memcpy(old.pointers, list->head.children, pointer_bytes(list->head.count));
    jt_list_free_room(doc, list, (jt_list_room){list->room, list->capacity});
    list->head.children = list->room = old.pointers;
    list->capacity = old.capacity;
}

void jt_list_insert(jt_list *list, size_t i, uint64_t *child)
{
    uint64_t **const children = list->head.children;
    if (is_nearer_front(list, i) ? has_room(list, true) : !has_room(list, false)) {
        memmove(children - 1, children, pointer_bytes(i));
        list->head.children--;
    } else {
        memmove(children + i + 1, children + i, pointer_bytes(list->head.count - i));
    }
    list->head.children[i] = child;
    list->head.count++;
}

uint64_t *jt_list_remove(jt_list *list, size_t i)
{
    uint64_t **const children = list->head.children;
    uint64_t *const child = children[i];
    list->head.count--;
    if (is_nearer_front(list, i)) {
        memmove(children + 1, children, pointer_bytes(i));
        list->head.children++;
    } else {
        memmove(children + i, children + i + 1, pointer_bytes(list->head.count - i));
    }
    return child;
}

size_t jt_list_index(const jt_list *list, const uint64_t *child)
{
    for (size_t front = 0, back = list->head.count - 1;; front++, back--) {
        if (list->head.children[front] == child)
            return front;
        if (list->head.children[back] == child)
            return back;
    }
}
