/* cJSON. It does not check UTF-8, keeps numbers as doubles, and has no memory to reuse. */
#include <cjson/cJSON.h>

typedef const cJSON *node;
#include "tree_tasks.h"

ALWAYS_INLINE uint64_t visit(node v, digest *check)
{
    switch (v->type & 0xFF) {
    case cJSON_String:
        return take_string(check, v->valuestring, strlen(v->valuestring));
    case cJSON_Number:
        return take_double(check, v->valuedouble);
    case cJSON_False:
    case cJSON_True:
        return take_bool(check, v->type & cJSON_True);
    case cJSON_Array:
    case cJSON_Object:
        return visit_children(v, check);
    default:
        return take_mark(check, MARK_NULL);
    }
}

static uint64_t visit_children(node v, digest *check)
{
    uint64_t sum = 0;
    for (node child = v->child; child; child = child->next) {
        if (child->string)
            sum += take_string(check, child->string, strlen(child->string));
        sum += visit(child, check);
    }
    return sum + take_mark(check, v->type & cJSON_Array ? MARK_ARRAY : MARK_OBJECT);
}

static bool follow(node v, const pick *step, node *child)
{
    *child = step->key ? cJSON_GetObjectItemCaseSensitive(v, step->key)
                       : cJSON_GetArrayItem(v, (int)step->index);
    return *child != NULL;
}

static bool read_text(void *memory, unsigned threads, corpus_text text, const task *job)
{
    (void)memory, (void)threads;
    cJSON *const root = cJSON_ParseWithLength(text.data, text.len);
    if (!root)
        return false;
    do_task(root, job);
    cJSON_Delete(root);
    return true;
}

static void introduce(bench *b)
{
    bench_note(b, "cJSON", "%s", cJSON_Version());
}

const parser cjson_parser = {.name = "cJSON",
                             .tasks = TASKS_OF_A_TREE,
                             .doubles_only = true,
                             .read = read_text,
                             .introduce = introduce};
