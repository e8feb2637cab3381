/*
 * json-c, strict and checking UTF-8, with a tokener to reuse. Jansson exports json_object_get and
 * json_object_iter_next too and is linked first, so this file must call neither.
 */
#include <json-c/json.h>

typedef json_object *node;
#include "tree_tasks.h"

ALWAYS_INLINE uint64_t visit(node v, digest *check)
{
    switch (json_object_get_type(v)) {
    case json_type_string:
        return take_string(check, json_object_get_string(v), (size_t)json_object_get_string_len(v));
    case json_type_int: {
        const int64_t value = json_object_get_int64(v);
        return value < INT64_MAX ? take_signed(check, value)
                                 : take_unsigned(check, json_object_get_uint64(v));
    }
    case json_type_double:
        return take_double(check, json_object_get_double(v));
    case json_type_boolean:
        return take_bool(check, json_object_get_boolean(v));
    case json_type_array:
    case json_type_object:
        return visit_children(v, check);
    default:
        return take_mark(check, MARK_NULL);
    }
}

static uint64_t visit_children(node v, digest *check)
{
    uint64_t sum = 0;
    if (json_object_is_type(v, json_type_array)) {
        for (size_t i = 0, size = json_object_array_length(v); i < size; i++)
            sum += visit(json_object_array_get_idx(v, i), check);
        return sum + take_mark(check, MARK_ARRAY);
    }
    for (const struct lh_entry *at = json_object_get_object(v)->head; at; at = at->next) {
        sum += take_string(check, at->k, strlen(at->k));
        sum += visit((node)(uintptr_t)at->v, check);
    }
    return sum + take_mark(check, MARK_OBJECT);
}

static bool follow(node v, const pick *step, node *child)
{
    if (step->key)
        return json_object_object_get_ex(v, step->key, child);
    if (!json_object_is_type(v, json_type_array))
        return false;
    *child = json_object_array_get_idx(v, step->index); /* NULL is its null */
    return true;
}

static void *open_tokener(size_t longest, unsigned threads)
{
    (void)longest, (void)threads;
    json_tokener *const tokener = json_tokener_new();
    if (!tokener)
        bench_fail("out of memory");
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    return tokener;
}

static void close_tokener(void *memory)
{
    json_tokener_free(memory);
}

static bool read_text(void *memory, unsigned threads, corpus_text text, const task *job)
{
    json_tokener *const tokener = memory ? memory : open_tokener(text.len, threads);
    json_object *const root = json_tokener_parse_ex(tokener, text.data, (int)text.len + 1);
    const bool accepted = json_tokener_get_error(tokener) == json_tokener_success;
    if (accepted)
        do_task(root, job);
    json_object_put(root);
    if (!memory)
        json_tokener_free(tokener);
    else if (!accepted)
        json_tokener_reset(tokener);
    return accepted;
}

static void introduce(bench *b)
{
    bench_note(b, "json-c", "%s", json_c_version());
}

const parser json_c_parser = {.name = "json-c",
                              .tasks = TASKS_OF_A_TREE,
                              .open = open_tokener,
                              .close = close_tokener,
                              .read = read_text,
                              .introduce = introduce};
