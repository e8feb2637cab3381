/* NOLINTBEGIN(misc-no-recursion): no tree is deeper than JT_CLI_MOST_LEVELS. */
#define JT_INLINE
#include "programs/jtape/output/output.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/str.h"

static const jt_cli_position never = {UINT64_MAX, 0, 0};

static bool is_earlier(const jt_cli_position *a, const jt_cli_position *b)
{
    if (a->input != b->input)
        return a->input < b->input;
    return a->offset != b->offset ? a->offset < b->offset : a->value < b->value;
}

/* Makes the path at `*link` if there is none. */
static jt_cli_path *path_at(jt_cli_paths *tree, jt_cli_path **link, jt_str key)
{
    if (*link)
        return *link;
    *link = tree->count < JT_CLI_MOST_PATHS ? calloc(1, sizeof **link + key.len) : NULL;
    tree->is_cut_short |= !*link;
    if (*link) {
        tree->count++;
        (*link)->first = (*link)->example_at = never;
        (*link)->key_len = key.len;
        if (key.len > 0)
            memcpy((*link)->key, key.ptr, key.len);
    }
    return *link;
}

/* ---- Merging --------------------------------------------------------------------------------- */

static void merge_path(jt_cli_paths *tree, jt_cli_path *into, jt_cli_path *from);

static void merge_members(jt_cli_paths *tree, jt_cli_path *object, jt_cli_path *members)
{
    for (jt_cli_path *next; members; members = next) {
        next = members->next;
        merge_path(tree, jt_cli_member_path(tree, object, (jt_str){members->key, members->key_len}),
                   members);
    }
}

static void turn_into_map(jt_cli_paths *tree, jt_cli_path *object)
{
    jt_cli_path *const members = object->members;
    object->is_map = true;
    object->members = NULL;
    merge_members(tree, object, members);
}

static jt_cli_path *any_member_path(jt_cli_paths *tree, jt_cli_path *object)
{
    return object ? path_at(tree, &object->any_member, (jt_str){"", 0}) : NULL;
}

/* Frees `from`, whose paths count as the tree's. With `into` NULL, they are dropped. */
static void merge_path(jt_cli_paths *tree, jt_cli_path *into, jt_cli_path *from)
{
    if (!from)
        return;
    tree->count--;
    if (into) {
        for (size_t type = 0; type < JT_COUNT_OF(into->counts); type++)
            into->counts[type] += from->counts[type];
        if (is_earlier(&from->first, &into->first))
            into->first = from->first;
        if (is_earlier(&from->example_at, &into->example_at))
            memcpy(&into->example_at, &from->example_at,
                   offsetof(jt_cli_path, elements) - offsetof(jt_cli_path, example_at));
        if (from->is_map && !into->is_map)
            turn_into_map(tree, into);
    }
    merge_path(tree, from->elements ? jt_cli_element_path(tree, into) : NULL, from->elements);
    merge_path(tree, from->any_member ? any_member_path(tree, into) : NULL, from->any_member);
    merge_members(tree, into, from->members);
    free(from);
}

void jt_cli_merge_paths(jt_cli_paths *into, jt_cli_paths *from)
{
    into->is_cut_short |= from->is_cut_short;
    into->count += from->count;
    merge_path(into, from->root ? jt_cli_root_path(into) : NULL, from->root);
    *from = (jt_cli_paths){0};
}

void jt_cli_free_paths(jt_cli_paths *tree)
{
    merge_path(tree, NULL, tree->root);
    tree->root = NULL;
}

/* ---- Finding paths --------------------------------------------------------------------------- */

jt_cli_path *jt_cli_root_path(jt_cli_paths *tree)
{
    return path_at(tree, &tree->root, (jt_str){"", 0});
}

jt_cli_path *jt_cli_element_path(jt_cli_paths *tree, jt_cli_path *array)
{
    return array ? path_at(tree, &array->elements, (jt_str){"", 0}) : NULL;
}

/* A number, a date, a hash or a UUID is data, and no name of a field. */
static bool looks_like_data(jt_str key)
{
    enum { SHORTEST_HASH = 16 };
    if (key.len == 0 || key.len > JT_CLI_KEY_BYTES)
        return key.len > 0;
    if (key.len < SHORTEST_HASH && !isdigit((unsigned char)key.ptr[0]))
        return false;
    for (size_t i = 0; i < key.len; i++)
        if (!isxdigit((unsigned char)key.ptr[i]) && !(key.ptr[i] && strchr("-.:TZ", key.ptr[i])))
            return false;
    return true;
}

static bool has_key(const jt_cli_path *member, jt_str key)
{
    return jt_same_bytes((jt_str){member->key, member->key_len}, key);
}

jt_cli_path *jt_cli_member_path(jt_cli_paths *tree, jt_cli_path *object, jt_str key)
{
    if (!object || object->is_map || looks_like_data(key))
        return any_member_path(tree, object);
    jt_cli_path **link = &object->members;
    while (*link && !has_key(*link, key))
        link = &(*link)->next;
    if (*link || object->member_count++ < JT_CLI_MOST_KEYS)
        return path_at(tree, link, key);
    turn_into_map(tree, object);
    return any_member_path(tree, object);
}

void jt_cli_sort_members(jt_cli_path *object)
{
    jt_cli_path *rest = object->members;
    object->members = NULL;
    while (rest) {
        jt_cli_path *const member = rest, **link = &object->members;
        rest = rest->next;
        while (*link && is_earlier(&(*link)->first, &member->first))
            link = &(*link)->next;
        member->next = *link;
        *link = member;
    }
}

/* ---- Counting -------------------------------------------------------------------------------- */

/* A tree sees its values in their order, so the first that it counts on a path is its earliest. */
void jt_cli_count_type(jt_cli_paths *tree, jt_cli_path *path, jt_type type)
{
    tree->now.value++;
    if (path && path->counts[type]++ == 0 && is_earlier(&tree->now, &path->first))
        path->first = tree->now;
}

/* The first scalar that says something: not null, nor an empty string. */
JT_NOINLINE static void note_example(const jt_cli_paths *tree, jt_cli_path *path, jt_value value)
{
    jt_str text = {0};
    bool truth = false;
    path->example_is_string = jt_as_string(value, &text) == JT_OK;
    if (jt_as_bool(value, &truth) == JT_OK)
        text = truth ? (jt_str){"true", 4} : (jt_str){"false", 5};
    else if (!path->example_is_string)
        jt_as_number_text(value, &text);
    if (text.len == 0)
        return;
    size_t len = jt_min(text.len, sizeof path->example);
    while (len < text.len && jt_cli_is_continuation(text.ptr[len]))
        len--;
    memcpy(path->example, text.ptr, len);
    path->example_len = (uint8_t)len;
    path->example_is_cut = len < text.len;
    path->example_at = tree->now;
}

void jt_cli_count_value(jt_cli_paths *tree, jt_cli_path *path, jt_value value, size_t level)
{
    const jt_type type = jt_type_of(value);
    jt_cli_count_type(tree, path, type);
    if (!path || type < JT_ARRAY) {
        if (path && path->example_len == 0 && type != JT_NULL)
            note_example(tree, path, value);
        return;
    }
    if (level >= JT_CLI_MOST_LEVELS) {
        tree->is_cut_short |= jt_size(value) > 0;
        return;
    }
    /* Keys mostly come in the order of the list, which then needs no search. */
    jt_cli_path *guess = path->members;
    for (jt_iter it = jt_iterate(value); jt_next(&it);) {
        jt_cli_path *const child = type == JT_ARRAY ? jt_cli_element_path(tree, path)
                                   : guess && has_key(guess, it.key)
                                       ? guess
                                       : jt_cli_member_path(tree, path, it.key);
        jt_cli_count_value(tree, child, it.value, level + 1);
        guess = child ? child->next : NULL;
    }
}
/* NOLINTEND(misc-no-recursion) */
