/* Making and freeing a compiled query. */
#include "base/error.h"
#include "base/grow.h"
#include "document/options.h"
#include "jsonpath/program.h"

static bool is_pattern_op(const jt_filter_op *op)
{
    return op->kind == JT_OP_MATCH || op->kind == JT_OP_SEARCH;
}

void jt_jsonpath_free(jt_jsonpath *path)
{
    if (!path)
        return;
    jt_heap *const heap = &path->heap;
    for (size_t i = 0; i < path->op_count; i++) {
        jt_regexp *const regexp =
            is_pattern_op(&path->ops[i]) ? path->ops[i].pattern.compiled : NULL;
        if (regexp)
            jt_regexp_release(regexp, heap);
        jt_heap_release(heap, regexp, sizeof *regexp);
    }
    jt_doc_free(path->registers);
    jt_heap_release(heap, path->registers_text, path->registers_capacity);
    jt_release_array(heap, path->ops, NULL, sizeof *path->ops, path->op_capacity);
    jt_release_array(heap, path->selectors, NULL, sizeof *path->selectors, path->selector_capacity);
    jt_heap_release(heap, path, sizeof *path);
}

/* The document of the registers counts against the query's own max_memory. */
static jt_status parse_registers(jt_jsonpath *path, const jt_settings *settings, jt_error *err)
{
    const jt_options opt = {
        .flags = JT_KEEP_SPANS, /* so that a number keeps all its digits */
        .max_memory = settings->max_memory ? jt_max(jt_heap_room(&path->heap), 1) : 0,
        .allocator = settings->allocator,
        .kernel = "scalar",
        .gpu = JT_GPU_OFF,
    };
    path->registers = jt_parse(path->registers_text, path->registers_len, &opt, err);
    if (!path->registers)
        return jt_error_set(err, err->status, err->message);
    path->heap.held += jt_doc_memory(path->registers).reserved;
    for (size_t i = 0; i < path->selector_count; i++) {
        jt_selector *const selector = &path->selectors[i];
        if (selector->kind == JT_SELECT_NAME)
            jt_as_string(jt_at(jt_root(path->registers), selector->name_register), &selector->name);
    }
    return JT_OK;
}

/* `room` is what is left of JT_JSONPATH_MAX_PATTERN. */
static jt_status compile_literal_pattern(jt_jsonpath *path, jt_filter_op *op, size_t *room,
                                         jt_error *err)
{
    jt_str pattern = {0};
    if (jt_as_string(jt_at(jt_root(path->registers), op->right), &pattern) != JT_OK)
        return JT_OK;
    jt_regexp *const regexp = jt_heap_allocate(&path->heap, sizeof *regexp);
    if (!regexp)
        return jt_heap_error(&path->heap, err);
    *regexp = (jt_regexp){0};
    if (jt_regexp_compile(regexp, pattern, &path->heap, room, err) == JT_OK) {
        op->pattern.compiled = regexp;
        return JT_OK;
    }
    jt_regexp_release(regexp, &path->heap);
    jt_heap_release(&path->heap, regexp, sizeof *regexp);
    err->offset = op->pattern.offset;
    if (err->status != JT_ERR_JSONPATH)
        return err->status;
    if (path->bad_pattern.status == JT_OK)
        path->bad_pattern = *err;
    return JT_OK;
}

static jt_status compile_jsonpath(jt_jsonpath *path, jt_str query, const jt_settings *settings,
                                  jt_error *err)
{
    if (query.len > JT_JSONPATH_MAX_LENGTH) {
        jt_error_set(err, JT_ERR_TOO_LARGE, "the query is longer than 65536 bytes");
        err->offset = JT_JSONPATH_MAX_LENGTH;
        return err->status;
    }
    path->registers_capacity = jt_registers_room(query.len);
    path->registers_text = jt_heap_allocate(&path->heap, path->registers_capacity);
    if (!path->registers_text)
        return jt_heap_error(&path->heap, err);
    jt_status status = jt_jsonpath_parse(path, query, err);
    if (status == JT_OK)
        status = parse_registers(path, settings, err);
    size_t room = JT_JSONPATH_MAX_PATTERN;
    for (size_t i = 0; i < path->op_count && status == JT_OK; i++)
        if (is_pattern_op(&path->ops[i]) && path->ops[i].pattern.is_literal)
            status = compile_literal_pattern(path, &path->ops[i], &room, err);
    return status;
}

/* A fault of the query gets its line and column. One of the call, such as no memory, has none. */
static void locate_in_query(jt_error *err, jt_str query)
{
    if (err->status == JT_OK || err->status >= JT_ERR_ARGUMENT) {
        err->offset = 0;
        return;
    }
    const jt_location place = jt_locate(query.ptr, query.len, err->offset);
    err->line = place.line;
    err->column = place.column;
}

static jt_jsonpath *new_jsonpath(jt_str query, bool is_filter, const jt_options *opt, jt_error *err)
{
    jt_error ignored;
    err = err ? err : &ignored;
    if ((!query.ptr && query.len) || jt_is_negative_size(query.len)) {
        jt_error_set(err, JT_ERR_ARGUMENT, "the query is NULL, or its length is negative");
        return NULL;
    }
    jt_settings settings;
    if (jt_settings_read(&settings, opt, err) != JT_OK)
        return NULL;
    jt_heap heap;
    jt_heap_init(&heap, settings.allocator, settings.max_memory);
    jt_jsonpath *const path = jt_heap_allocate(&heap, sizeof *path);
    if (!path) {
        jt_heap_error(&heap, err);
        return NULL;
    }
    *path = (jt_jsonpath){.heap = heap, .is_filter = is_filter};
    jt_error_clear(&path->bad_pattern);
    if (compile_jsonpath(path, query, &settings, err) != JT_OK) {
        locate_in_query(err, query);
        jt_jsonpath_free(path);
        return NULL;
    }
    locate_in_query(&path->bad_pattern, query);
    jt_error_clear(err);
    return path;
}

jt_jsonpath *jt_jsonpath_new(const char *query, size_t len, const jt_options *opt, jt_error *err)
{
    return new_jsonpath((jt_str){query, len}, false, opt, err);
}

jt_jsonpath *jt_jsonpath_new_filter(const char *filter, size_t len, const jt_options *opt,
                                    jt_error *err)
{
    return new_jsonpath((jt_str){filter, len}, true, opt, err);
}

bool jt_jsonpath_is_singular(const jt_jsonpath *path)
{
    return path && (path->is_filter || path->ops[0].query.is_singular);
}

jt_status jt_jsonpath_check_patterns(const jt_jsonpath *path, jt_error *err)
{
    if (!path)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the query is NULL");
    if (err)
        *err = path->bad_pattern;
    return path->bad_pattern.status;
}
