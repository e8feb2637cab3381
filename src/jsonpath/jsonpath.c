/* Making and freeing a compiled query. */
#include "base/error.h"
#include "document/options.h"
#include "jsonpath/program.h"
#include "os/grow.h"

_Static_assert(JT_REGEXP_MAX_NESTING == JT_JSONPATH_MAX_NESTING, "one limit is stated for both");

void jt_jsonpath_free(jt_jsonpath *path)
{
    if (!path)
        return;
    jt_heap *const heap = &path->heap;
    for (size_t i = 0; i < path->op_count; i++) {
        jt_regexp *const regexp =
            jt_is_pattern_op(&path->ops[i]) ? path->ops[i].pattern.compiled : NULL;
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

/* In a query's string, \b is a backspace. In a pattern, a word boundary was surely meant. */
static bool has_backspace_escape(jt_str literal)
{
    for (size_t i = 0; i < literal.len; i++)
        if (literal.ptr[i] == '\\' && literal.ptr[++i] == 'b')
            return true;
    return false;
}

/* `room` is what is left of JT_JSONPATH_MAX_PATTERN. */
static jt_status compile_literal_pattern(jt_jsonpath *path, jt_filter_op *op, jt_str query,
                                         size_t *room, jt_error *err)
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
        if (!has_backspace_escape((jt_str){query.ptr + op->pattern.offset, op->pattern.len}))
            return JT_OK;
        jt_error_set(err, JT_ERR_JSONPATH,
                     JT_REGEXP_NO_WORD_BOUNDARY ", or \\u0008 for a backspace");
    } else {
        jt_regexp_release(regexp, &path->heap);
        jt_heap_release(&path->heap, regexp, sizeof *regexp);
    }
    err->offset = op->pattern.offset;
    if (err->status != JT_ERR_JSONPATH || !path->is_lenient)
        return err->status;
    if (path->bad_pattern.status == JT_OK)
        path->bad_pattern = *err;
    return JT_OK;
}

/*
 * Enough for every selector, op and state of a pattern to be applied once to all of the document.
 * A byte of a pattern makes two states at most, unless it is repeated. What counted repeats and
 * patterns from the document add is capped, so that a few bytes cannot buy minutes of work.
 */
static uint64_t count_steps_per_byte(const jt_jsonpath *path)
{
    enum { FOR_ANY_QUERY = 32, FOR_A_PART = 4, MOST_FOR_REPEATS = 1000 };
    uint64_t for_patterns = 0, spelled_out = 0;
    for (size_t i = 0; i < path->op_count; i++) {
        const jt_filter_op *const op = &path->ops[i];
        if (jt_is_pattern_op(op) && op->pattern.compiled) {
            for_patterns += jt_regexp_steps_per_character(op->pattern.compiled);
            spelled_out += 2 * (uint64_t)op->pattern.len;
        } else if (jt_is_pattern_op(op) && !op->pattern.is_literal) {
            for_patterns += MOST_FOR_REPEATS;
        }
    }
    return FOR_ANY_QUERY + FOR_A_PART * (path->selector_count + path->op_count) +
           jt_min64(for_patterns, spelled_out + MOST_FOR_REPEATS);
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
        if (jt_is_pattern_op(&path->ops[i]) && path->ops[i].pattern.is_literal)
            status = compile_literal_pattern(path, &path->ops[i], query, &room, err);
    path->steps_per_byte = count_steps_per_byte(path);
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

typedef enum query_form { WHOLE_QUERY, LENIENT_QUERY, FILTER_ALONE } query_form;

static jt_jsonpath *new_jsonpath(jt_str query, query_form form, const jt_options *opt,
                                 jt_error *err)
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
    *path = (jt_jsonpath){
        .heap = heap, .is_filter = form == FILTER_ALONE, .is_lenient = form == LENIENT_QUERY};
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
    return new_jsonpath((jt_str){query, len}, WHOLE_QUERY, opt, err);
}

jt_jsonpath *jt_jsonpath_new_lenient(const char *query, size_t len, const jt_options *opt,
                                     jt_error *err)
{
    return new_jsonpath((jt_str){query, len}, LENIENT_QUERY, opt, err);
}

jt_jsonpath *jt_jsonpath_new_filter(const char *filter, size_t len, const jt_options *opt,
                                    jt_error *err)
{
    return new_jsonpath((jt_str){filter, len}, FILTER_ALONE, opt, err);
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
