/* Jansson. It has no memory to reuse. */
#include <jansson.h>

typedef json_t *node;
#include "tree_tasks.h"

ALWAYS_INLINE uint64_t visit(node v, digest *check)
{
    switch (json_typeof(v)) {
    case JSON_STRING:
        return take_string(check, json_string_value(v), json_string_length(v));
    case JSON_INTEGER:
        return take_signed(check, json_integer_value(v));
    case JSON_REAL:
        return take_double(check, json_real_value(v));
    case JSON_FALSE:
    case JSON_TRUE:
        return take_bool(check, json_typeof(v) == JSON_TRUE);
    case JSON_ARRAY:
    case JSON_OBJECT:
        return visit_children(v, check);
    default:
        return take_mark(check, MARK_NULL);
    }
}

static uint64_t visit_children(node v, digest *check)
{
    uint64_t sum = 0;
    if (json_typeof(v) == JSON_ARRAY) {
        for (size_t i = 0, size = json_array_size(v); i < size; i++)
            sum += visit(json_array_get(v, i), check);
        return sum + take_mark(check, MARK_ARRAY);
    }
    for (void *at = json_object_iter(v); at; at = json_object_iter_next(v, at)) {
        const char *const key = json_object_iter_key(at);
        sum += take_string(check, key, strlen(key));
        sum += visit(json_object_iter_value(at), check);
    }
    return sum + take_mark(check, MARK_OBJECT);
}

static bool follow(node v, const pick *step, node *child)
{
    *child = step->key ? json_object_get(v, step->key) : json_array_get(v, step->index);
    return *child != NULL;
}

static bool read_text(void *memory, unsigned threads, corpus_text text, const task *job)
{
    (void)memory, (void)threads;
    json_t *const root = json_loadb(text.data, text.len, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    if (!root)
        return false;
    do_task(root, job);
    json_decref(root);
    return true;
}

static void introduce(bench *b)
{
    bench_note(b, "Jansson", "%s", jansson_version_str());
}

const parser jansson_parser = {
    .name = "Jansson", .tasks = TASKS_OF_A_TREE, .read = read_text, .introduce = introduce};
