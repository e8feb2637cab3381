/* jtape through its public API. Compiled with and without JT_INLINE. */
#include "jtape_engines.h"

#include <fcntl.h>
#include <jtape.h>
#include <unistd.h>

typedef jt_value node;
#define FOR_EACH_ELEMENT(element, array)                                                           \
    node element;                                                                                  \
    for (jt_iter it = jt_iterate(array); jt_next(&it) && ((element) = it.value, true);)
#include "tree_queries.h"

ALWAYS_INLINE uint64_t visit(node v, digest *check)
{
    switch (jt_type_of(v)) {
    case JT_STRING: {
        jt_str s = {"", 0};
        jt_as_string(v, &s);
        return take_string(check, s.ptr, s.len);
    }
    case JT_INTEGER: {
        int64_t value;
        uint64_t large;
        if (jt_as_int64(v, &value) == JT_OK)
            return take_signed(check, value);
        if (jt_as_uint64(v, &large) == JT_OK)
            return take_unsigned(check, large);
    }
        __attribute__((fallthrough));
    case JT_DOUBLE: {
        double value = 0;
        jt_as_double(v, &value);
        return take_double(check, value);
    }
    case JT_BOOL: {
        bool value = false;
        jt_as_bool(v, &value);
        return take_bool(check, value);
    }
    case JT_ARRAY:
    case JT_OBJECT:
        return visit_children(v, check);
    default:
        return take_mark(check, MARK_NULL);
    }
}

static uint64_t visit_children(node v, digest *check)
{
    uint64_t sum = 0;
    if (jt_type_of(v) == JT_ARRAY) {
        for (jt_iter it = jt_iterate(v); jt_next(&it);)
            sum += visit(it.value, check);
        return sum + take_mark(check, MARK_ARRAY);
    }
    for (jt_iter it = jt_iterate(v); jt_next(&it);) {
        sum += take_string(check, it.key.ptr, it.key.len);
        sum += visit(it.value, check);
    }
    return sum + take_mark(check, MARK_OBJECT);
}

static bool follow(node v, const pick *step, node *child)
{
    *child = step->key ? jt_getn(v, step->key, step->key_len) : jt_at(v, step->index);
    return jt_type_of(*child) != JT_MISSING;
}

ALWAYS_INLINE bool find(node object, const char *key, node *child)
{
    *child = jt_getn(object, key, strlen(key));
    return jt_type_of(*child) != JT_MISSING;
}

ALWAYS_INLINE int64_t integer_of(node v)
{
    int64_t value = -1;
    jt_as_int64(v, &value);
    return value;
}

/* The defaults, but for the GPU, which has a benchmark of its own. */
static jt_options cpu_options(uint32_t flags, unsigned threads)
{
    return (jt_options){.flags = flags, .threads = threads, .gpu = JT_GPU_OFF};
}

static void *open_doc(size_t longest, unsigned threads)
{
    (void)longest;
    const jt_options opt = cpu_options(0, threads);
    return jt_doc_new(&opt, NULL);
}

static void close_doc(void *memory)
{
    jt_doc_free(memory);
}

static jt_status parse_file_into(jt_doc *doc, const char *path)
{
    const int fd = open(path, O_RDONLY);
    if (fd < 0)
        return JT_ERR_IO;
    const jt_status status = jt_parse_fd_into(doc, fd, NULL);
    close(fd);
    return status;
}

static bool read_reused(jt_doc *doc, corpus_text text, const task *job)
{
    if (!job->keeps_learning)
        forget_shapes(doc);
    if (job->path ? parse_file_into(doc, job->path) : jt_parse_into(doc, text.data, text.len, NULL))
        return false;
    do_task_or_query(jt_root(doc), job);
    return true;
}

static bool read_fresh(jt_options opt, corpus_text text, const task *job)
{
    jt_doc *const doc = job->path ? jt_parse_file(job->path, &opt, NULL)
                                  : jt_parse(text.data, text.len, &opt, NULL);
    if (!doc)
        return false;
    do_task_or_query(jt_root(doc), job);
    jt_doc_free(doc);
    return true;
}

static bool read_text(void *memory, unsigned threads, corpus_text text, const task *job)
{
    return memory ? read_reused(memory, text, job) : read_fresh(cpu_options(0, threads), text, job);
}
