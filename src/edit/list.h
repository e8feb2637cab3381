/*
 * An edited container: pointers to its children, with spare room at both ends. A child's position
 * is where it stands in head.children. That is its index, unless the list has holes.
 */
#ifndef JT_EDIT_LIST_H
#define JT_EDIT_LIST_H

#include "edit/store.h"
#include "edit/text.h"

/* Pointers in jt_list.own: for a container that is made empty, and at most. */
#ifdef JT_TINY
enum { JT_FIRST_ROOM = 2, JT_LARGEST_OWN_ROOM = 4 };
#else
enum { JT_FIRST_ROOM = 11, JT_LARGEST_OWN_ROOM = 21 };
#endif

typedef struct jt_list {
    _Alignas(8) union {
        struct {
            jt_tape_edited head;
            jt_key_filter filter; /* an object's: JT_ANY_KEY once there has been a table */
        };
        jt_edited_array array; /* the same head, and what an array has in place of a filter */
    };
    uint64_t **room;    /* head.children lies within it: `own`, until the list outgrows that */
    size_t capacity;    /* a removal leaves it, so that undoing one needs no memory */
    size_t draft_limit; /* add.c may append while the count is below it; 0 is always safe */
    struct jt_member_table *keys;
    uint64_t work;       /* pointers moved or passed, since it last got or lost its holes */
    uint32_t long_scans; /* of an object, for a key */
    bool was_parsed;
    uint8_t own_capacity; /* at least 1, so that no other room can start where `own` does */
    uint64_t *own[];
} jt_list;

static inline jt_list *jt_list_of(uint64_t container)
{
    return jt_writable(jt_tape_body(container));
}

static inline size_t jt_list_size(size_t own_capacity)
{
    return sizeof(jt_list) + jt_round_up(own_capacity * sizeof(uint64_t *), 8);
}

/* Gives the word of an empty container. `tag` is JT_TAPE_ARRAY or JT_TAPE_OBJECT. */
JT_ALWAYS_INLINE uint64_t jt_list_init(jt_list *list, uint64_t tag, size_t own_capacity)
{
    /* Field by field: for the whole struct, gcc calls on a string instruction that is slow. */
    list->head = (jt_tape_edited){0, list->own, NULL};
    list->room = list->own;
    list->capacity = own_capacity;
    list->filter = (jt_key_filter){0, 0};
    list->draft_limit = 0;
    list->work = 0;
    list->keys = NULL;
    list->long_scans = 0;
    list->was_parsed = false;
    list->own_capacity = (uint8_t)own_capacity;
    return jt_container_word(tag, list, JT_TAPE_EDITED);
}

/* An empty container of the same type as `like`, with room for `capacity` children, at least 1. */
jt_status jt_list_new(jt_doc *doc, uint64_t like, size_t capacity, uint64_t *container);

/* Frees all but the children, the table of keys and the holes. */
void jt_list_free(jt_doc *doc, jt_list *list);

/* Gives the parsed container in `slot` this form. No reader can tell. */
jt_status jt_list_convert(jt_doc *doc, uint64_t *slot);

/* The rest of this part is for lists without holes. */

typedef struct jt_list_room {
    uint64_t **pointers;
    size_t capacity;
} jt_list_room;

static inline bool jt_list_has_room_at_back(const jt_list *list)
{
    return list->head.children + list->head.count < list->room + list->capacity;
}

/* Until the next logged step on the list. A draft has no spans. */
static inline void jt_list_allow_drafts(const jt_doc *doc, jt_list *list)
{
    if (doc->head.slot_words == 1)
        list->draft_limit = list->capacity - (size_t)(list->head.children - list->room);
}

/*
 * Makes room for one more child at `i`. If the list has to move, it sets *old, which is then for
 * one of the next two. The first of them does not read the list, which may have been freed.
 */
jt_status jt_list_reserve(jt_doc *doc, jt_list *list, size_t i, jt_list_room *old);
void jt_list_free_room(jt_doc *doc, const jt_list *list, jt_list_room room);
void jt_list_move_back(jt_doc *doc, jt_list *list, jt_list_room old);

/* These two move the children on the shorter side. The first needs room at either end. */
void jt_list_insert(jt_list *list, size_t i, uint64_t *child);
uint64_t *jt_list_remove(jt_list *list, size_t i);

/* Of a child that is there. */
size_t jt_list_index(const jt_list *list, const uint64_t *child);

/* ---- holes.c --------------------------------------------------------------------------------- */

/*
 * Lists with holes. To move the children up after each of many removals would take quadratic time.
 * So once that has cost as much as several passes over a list, a removal leaves a NULL, and readers
 * find a child's position in O(log n). When the holes in turn have cost that much, they are closed.
 *
 * Undoing a step here puts every child back at its very position, so the log may hold positions.
 * The members of an object never move. A list's table of keys must go when it gets or loses holes.
 */

/* To move or pass fewer than JT_SHORT_DISTANCE pointers counts as no work. */
#ifdef JT_TINY
enum { JT_SHORT_DISTANCE = 1, JT_PASSES_BEFORE_SWITCH = 1 };
#else
enum { JT_SHORT_DISTANCE = 256, JT_PASSES_BEFORE_SWITCH = 16 };
#endif

static inline void jt_holes_count_work(jt_list *list, size_t pointers)
{
    if (pointers >= JT_SHORT_DISTANCE)
        list->work += pointers;
}

/* Whether a list without holes should get them, or one with holes should lose them. */
static inline bool jt_holes_switch_is_due(const jt_list *list)
{
    return list->work > (uint64_t)JT_PASSES_BEFORE_SWITCH * list->head.count;
}

/* For a list without holes. The spare room near its ends becomes holes. False if no memory. */
bool jt_holes_open(jt_doc *doc, jt_list *list);

/* The rest of this part is for lists with holes. */

/* Needs no memory. */
void jt_holes_close(jt_doc *doc, jt_list *list);

/* `holes` may be NULL. */
void jt_holes_free(jt_doc *doc, jt_tape_holes *holes);

/* The second undoes the first. */
uint64_t *jt_holes_remove(jt_list *list, size_t position);
void jt_holes_restore(jt_list *list, size_t position, uint64_t *child);

/*
 * Makes room for a child at index `i`. If there is no hole between there and the nearer end, the
 * list moves to a new room, without holes, and sets *old, which is then for one of the next two.
 */
jt_status jt_holes_reserve(jt_doc *doc, jt_list *list, size_t i, jt_tape_holes **old);
void jt_holes_free_room(jt_doc *doc, const jt_list *list, jt_tape_holes *old);
void jt_holes_move_back(jt_doc *doc, jt_list *list, jt_tape_holes *old);

/* Inserts at index `i`, and returns the position of the hole that the children moved into. */
size_t jt_holes_insert(jt_list *list, size_t i, uint64_t *child);
void jt_holes_undo_insert(jt_list *list, size_t hole, const uint64_t *child);

/* ---- keys.c ---------------------------------------------------------------------------------- */

/* Finding members for edits. A large object that is searched again and again gets a hash table. */

typedef struct jt_found_key {
    uint64_t *member; /* the last with the key, or NULL */
    size_t position;  /* of that member, if the list has holes; with none, a place in the table */
    bool repeated;    /* earlier ones may have it too */
} jt_found_key;

/* Hashing an object costs about as much as scanning it JT_SCANS_BEFORE_TABLE times. */
#ifdef JT_TINY
enum { JT_LARGE_OBJECT = 3, JT_SCANS_BEFORE_TABLE = 1 };
#else
enum { JT_LARGE_OBJECT = 32, JT_SCANS_BEFORE_TABLE = 8 };
#endif

static inline struct jt_member_table *jt_keys_table_of(uint64_t object)
{
    return jt_is_edited_container(object) ? jt_list_of(object)->keys : NULL;
}

static inline bool jt_keys_need_long_scan(uint64_t object)
{
    if (!jt_is_edited_container(object))
        return jt_tape_count(object) >= JT_LARGE_OBJECT;
    const jt_list *const list = jt_list_of(object);
    return !list->keys && jt_tape_positions(&list->head) >= JT_LARGE_OBJECT;
}

/* For the list of an object that has none. */
jt_status jt_keys_build_table(jt_doc *doc, jt_list *list);

jt_found_key jt_keys_find(const jt_doc *doc, uint64_t object, jt_str key);

/* The distinct keys of an object that needs no long scan. */
size_t jt_keys_count(const jt_doc *doc, uint64_t object);

#define JT_NO_POSITION SIZE_MAX

/*
 * The position of the nearest member before `position` that has `key`, or JT_NO_POSITION. A member
 * with that key stands at `position`, or did so until it was removed.
 */
size_t jt_keys_earlier(const jt_doc *doc, jt_list *list, size_t position, jt_str key);

/* These keep the table of a list that has one in step with it. They need no memory. */

/* For a child that has just come to `position`. It is not the last of several with its key. */
void jt_keys_enter(jt_doc *doc, jt_list *list, size_t position);

/* The same for a new last member of a list without holes, whose key was just not `found`. */
void jt_keys_enter_last(jt_doc *doc, jt_list *list, jt_found_key found);

/* For a child that is about to leave. */
void jt_keys_forget(const jt_doc *doc, jt_list *list, size_t position);

/* All members with this key but the last have been removed. */
void jt_keys_now_single(const jt_doc *doc, jt_list *list, jt_str key);

void jt_keys_free(jt_doc *doc, jt_list *list);

#endif
