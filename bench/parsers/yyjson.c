/* yyjson, with its pool allocator when memory is reused. Not in situ: the input is const for all.
 */
#include <stdlib.h>
#include <yyjson.h>

typedef yyjson_val *node;
#define FOR_EACH_ELEMENT(element, array)                                                           \
    size_t i, size;                                                                                \
    node element;                                                                                  \
    yyjson_arr_foreach(array, i, size, element)
#include "tree_queries.h"

/* The unsafe_ getters skip its tests for NULL and for the type. */
ALWAYS_INLINE uint64_t visit(node v, digest *check)
{
    switch (unsafe_yyjson_get_type(v)) {
    case YYJSON_TYPE_STR:
        return take_string(check, unsafe_yyjson_get_str(v), unsafe_yyjson_get_len(v));
    case YYJSON_TYPE_NUM:
        if (unsafe_yyjson_is_real(v))
            return take_double(check, unsafe_yyjson_get_real(v));
        return unsafe_yyjson_is_sint(v) ? take_signed(check, unsafe_yyjson_get_sint(v))
                                        : take_unsigned(check, unsafe_yyjson_get_uint(v));
    case YYJSON_TYPE_BOOL:
        return take_bool(check, unsafe_yyjson_get_bool(v));
    case YYJSON_TYPE_ARR:
    case YYJSON_TYPE_OBJ:
        return visit_children(v, check);
    default:
        return take_mark(check, MARK_NULL);
    }
}

static uint64_t visit_children(node v, digest *check)
{
    uint64_t sum = 0;
    size_t i, size;
    node key, child;
    if (unsafe_yyjson_is_arr(v)) {
        yyjson_arr_foreach(v, i, size, child) sum += visit(child, check);
        return sum + take_mark(check, MARK_ARRAY);
    }
    yyjson_obj_foreach(v, i, size, key, child)
    {
        sum += take_string(check, unsafe_yyjson_get_str(key), unsafe_yyjson_get_len(key));
        sum += visit(child, check);
    }
    return sum + take_mark(check, MARK_OBJECT);
}

static bool follow(node v, const pick *step, node *child)
{
    *child =
        step->key ? yyjson_obj_getn(v, step->key, step->key_len) : yyjson_arr_get(v, step->index);
    return *child != NULL;
}

ALWAYS_INLINE bool find(node object, const char *key, node *child)
{
    *child = yyjson_obj_getn(object, key, strlen(key));
    return *child != NULL;
}

ALWAYS_INLINE int64_t integer_of(node v)
{
    return unsafe_yyjson_get_sint(v);
}

static void *open_pool(size_t longest, unsigned threads)
{
    (void)threads;
    const size_t size = yyjson_read_max_memory_usage(longest, YYJSON_READ_NOFLAG);
    yyjson_alc *const pool = corpus_resize(NULL, sizeof *pool + size);
    yyjson_alc_pool_init(pool, pool + 1, size);
    return pool;
}

static bool read_text(void *memory, unsigned threads, corpus_text text, const task *job)
{
    (void)threads;
    yyjson_doc *const doc =
        job->path ? yyjson_read_file(job->path, YYJSON_READ_NOFLAG, memory, NULL)
                  : yyjson_read_opts(text.data, text.len, YYJSON_READ_NOFLAG, memory, NULL);
    if (!doc)
        return false;
    do_task_or_query(yyjson_doc_get_root(doc), job);
    yyjson_doc_free(doc);
    return true;
}

static void introduce(bench *b)
{
    bench_note(b, "yyjson", "%s", YYJSON_VERSION_STRING);
}

const parser yyjson_parser = {.name = "yyjson",
                              .tasks = TASKS_OF_A_FAST_TREE,
                              .open = open_pool,
                              .close = free,
                              .read = read_text,
                              .introduce = introduce};
