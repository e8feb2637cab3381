#include "select/model.h"

#include <string.h>

#include "support/compare.h"
#include "support/must.h"

/* ---- Paths ----------------------------------------------------------------------------------- */

static void write_step(text *path, const model_step *step)
{
    if (step->kind == BY_INDEX)
        text_printf(path, "[%zu]", step->index);
    else if (step->kind == BY_WILDCARD)
        text_add(path, "[*]");
    if (step->kind != BY_NAME)
        return;
    text_add(path, "[\"");
    for (size_t i = 0; i < step->name.len; i++) {
        const unsigned char byte = (unsigned char)step->name.bytes[i];
        if (byte < ' ' || byte == '"' || byte == '\\')
            text_printf(path, "\\u%04x", byte);
        else
            text_add_byte(path, byte);
    }
    text_add(path, "\"]");
}

static void make_up_path(struct model_path *path, rng *r, jt_value v)
{
    do {
        model_step *const step = &path->steps[path->count++];
        const size_t child = rng_below(r, rng_one_in(r, 2) ? jt_size(v) : jt_size(v) > 3 ? 3 : 1);
        const jt_str key = jt_key_at(v, child);
        const bool in_array = jt_type_of(v) == JT_ARRAY;
        step->kind = rng_one_in(r, in_array ? 2 : 6) ? BY_WILDCARD
                     : in_array != rng_one_in(r, 12) ? BY_INDEX
                                                     : BY_NAME;
        step->index = child + rng_one_in(r, 8);
        if (key.ptr && key.len < 5000 && !rng_one_in(r, 12))
            text_append(&step->name, key.ptr, key.len);
        else
            text_add(&step->name, "a");
        v = jt_at(v, child);
    } while (path->count < MOST_STEPS && !rng_one_in(r, 6) && (jt_size(v) > 0 || rng_one_in(r, 5)));
}

void model_start(model *m, rng *r, jt_value root)
{
    *m = (model){.count = rng_one_in(r, 12) ? 0 : 1 + rng_below(r, MOST_PATHS)};
    text written[MOST_PATHS] = {0};
    const char *paths[MOST_PATHS];
    text_add(&m->written, "paths:");
    for (size_t i = 0; i < m->count; i++) {
        if (!rng_one_in(r, 100))
            make_up_path(&m->paths[i], r, root);
        text_add(&written[i], "$");
        for (size_t k = 0; k < m->paths[i].count; k++)
            write_step(&written[i], &m->paths[i].steps[k]);
        paths[i] = written[i].bytes;
        text_printf(&m->written, " %s", paths[i]);
    }
    MUST((m->selection = jt_selection_new(paths, m->count, NULL, NULL)));
    for (size_t i = 0; i < m->count; i++)
        text_free(&written[i]);
}

void model_free(model *m)
{
    for (size_t i = 0; i < m->count; i++)
        for (size_t k = 0; k < m->paths[i].count; k++)
            text_free(&m->paths[i].steps[k].name);
    text_free(&m->written);
    jt_selection_free(m->selection);
}

/* ---- A pruning ------------------------------------------------------------------------------- */

typedef struct comparison {
    const model *model;
    unsigned how;
    bool is_condensed; /* spans count in another text, and must show the same bytes there */
} comparison;

static bool same_bytes(jt_str a, jt_str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static jt_str text_of(jt_value v)
{
    jt_range span;
    return jt_span(v, &span) == JT_OK ? (jt_str){jt_doc_text(v.doc_).ptr + span.offset, span.len}
                                      : (jt_str){NULL, 0};
}

/* Of the `paths` that reach a container, those that go on into its child. */
static unsigned paths_into(const model *m, unsigned paths, size_t depth, jt_value parent, size_t i)
{
    const bool in_object = jt_type_of(parent) == JT_OBJECT;
    for (size_t k = 0; k < m->count; k++) {
        const model_step *const step = &m->paths[k].steps[depth];
        const jt_str name = {step->name.bytes, step->name.len};
        if (!(step->kind == BY_WILDCARD ||
              (in_object ? step->kind == BY_NAME && same_bytes(name, jt_key_at(parent, i))
                         : step->kind == BY_INDEX && step->index == i)))
            paths &= ~(1u << k);
    }
    return paths;
}

static bool same_span(jt_status status, const jt_range *a, const jt_range *b)
{
    return status == JT_OK && a->offset == b->offset && a->len == b->len;
}

/* NOLINTNEXTLINE(misc-no-recursion): it is no deeper than a path is long. */
static const char *compare_pruned(const comparison *c, jt_value whole, jt_value kept,
                                  unsigned paths, size_t depth)
{
    const model *const m = c->model;
    const jt_type type = jt_type_of(whole);
    bool is_whole = type != JT_ARRAY && type != JT_OBJECT;
    size_t length = 0;
    for (size_t k = 0; k < m->count; k++) {
        if (!(paths >> k & 1))
            continue;
        const model_step *const step = &m->paths[k].steps[depth];
        if (m->paths[k].count == depth)
            is_whole = true;
        else if (step->kind == BY_INDEX && step->index >= length)
            length = step->index + 1;
    }
    if (is_whole && c->is_condensed && !same_bytes(text_of(whole), text_of(kept)))
        return "a span shows other text";
    if (is_whole)
        return compare_values(whole, kept, c->how);
    jt_range a, b;
    if (jt_type_of(kept) != type)
        return "a container's type differs";
    if ((c->how & COMPARE_SPANS) && !same_span(jt_span(whole, &a) | jt_span(kept, &b), &a, &b))
        return "a container's span differs";

    size_t count = 0;
    for (size_t i = 0; i < jt_size(whole); i++) {
        const unsigned inner = paths_into(m, paths, depth, whole, i);
        if (!inner && type == JT_ARRAY && i < length && jt_type_of(jt_at(kept, count++)) != JT_NULL)
            return "no null keeps an element's place";
        if (!inner && type == JT_ARRAY && i < length && (c->how & COMPARE_SPANS) &&
            (jt_span(jt_at(whole, i), &a) || jt_span(jt_at(kept, i), &b) || a.offset != b.offset ||
             b.len != 0))
            return "a null's span is not empty, and at its element";
        if (!inner)
            continue;
        if (!same_bytes(jt_key_at(whole, i), jt_key_at(kept, count)))
            return "keys differ";
        if (type == JT_OBJECT && (c->how & COMPARE_SPANS) &&
            !same_span(jt_key_span(whole, i, &a) | jt_key_span(kept, count, &b), &a, &b))
            return "a key's span differs";
        const char *const difference =
            compare_pruned(c, jt_at(whole, i), jt_at(kept, count++), inner, depth + 1);
        if (difference)
            return difference;
    }
    size_t iterated = 0;
    for (jt_iter it = jt_iterate(kept); jt_next(&it);)
        iterated++;
    return count == jt_size(kept) && count == iterated ? NULL : "a container has other children";
}

static const char *compare_roots(const model *m, jt_value whole, jt_value kept, uint32_t flags,
                                 bool is_condensed)
{
    const bool same_spans = (flags & JT_KEEP_SPANS) && !is_condensed;
    const comparison c = {m, same_spans ? COMPARE_SPANS : COMPARE_ROUNDING, is_condensed};
    return compare_pruned(&c, whole, kept, (1u << m->count) - 1, 0);
}

/* ---- Parses ---------------------------------------------------------------------------------- */

typedef struct reader {
    jt_str rest;
    size_t most;
} reader;

static int read_some(void *context, char *buffer, size_t size, size_t *len)
{
    reader *const r = context;
    *len = size < r->most ? size : r->most;
    *len = *len < r->rest.len ? *len : r->rest.len;
    memcpy(buffer, r->rest.ptr, *len);
    r->rest = (jt_str){r->rest.ptr + *len, r->rest.len - *len};
    return 0;
}

/* From memory if `most` is 0. */
static void parse_somehow(jt_doc *doc, jt_str json, size_t most, jt_error *err)
{
    if (most)
        jt_parse_callback_into(doc, read_some, &(reader){json, most}, err);
    else
        jt_parse_into(doc, json.ptr, json.len, err);
}

/* After a file's fault: its text is from the input, and holds the fault. */
static bool shows_fault(const jt_doc *doc, const jt_doc *whole, const jt_error *err)
{
    const jt_str part = jt_doc_text(doc), all = jt_doc_text(whole);
    const size_t offset = jt_doc_text_offset(doc);
    return err->status >= JT_ERR_NOT_FOUND || !all.len ||
           (offset <= err->offset && err->offset <= offset + part.len &&
            offset + part.len <= all.len && same_bytes(part, (jt_str){all.ptr + offset, part.len}));
}

const char *model_check_file(const model *m, jt_doc *doc, jt_str json, const jt_options *opt,
                             size_t most)
{
    const jt_options oracle = {
        .flags = opt->flags, .max_depth = opt->max_depth, .kernel = "scalar"};
    jt_doc *const whole = jt_doc_new(&oracle, NULL);
    jt_error expected, err;
    parse_somehow(whole, json, most, &expected);
    parse_somehow(doc, json, most, &err);
    const char *difference = compare_errors(&expected, &err);
    if (!difference && jt_doc_consumed(doc) != jt_doc_consumed(whole))
        difference = "the bytes consumed differ";
    if (!difference && err.status != JT_OK && !shows_fault(doc, whole, &err))
        difference = "the text does not show the fault";
    if (!difference && err.status == JT_OK)
        difference = compare_roots(m, jt_root(whole), jt_root(doc), opt->flags, most > 0);
    jt_doc_free(whole);
    return difference;
}

const char *model_check_parse(const model *m, jt_doc *doc, jt_str json, const jt_options *opt)
{
    return model_check_file(m, doc, json, opt, 0);
}

const char *model_check_stream(const model *m, jt_str json, jt_stream_options opt,
                               size_t *by_automaton)
{
    jt_options plain = opt.parse ? *opt.parse : (jt_options){0};
    plain.flags &= ~(JT_ONE_VALUE | JT_MAP_FILE | JT_ALLOW_JSON5);
    jt_options selected = plain;
    selected.select = m->selection;
    plain.kernel = "scalar";
    opt.parse = &plain;
    jt_stream *const a = jt_stream_new_memory(json.ptr, json.len, &opt, NULL);
    opt.parse = &selected;
    jt_stream *const b = jt_stream_new_memory(json.ptr, json.len, &opt, NULL);
    MUST(a && b);
    const char *difference = NULL;
    for (jt_error expected = {0}, err; !difference && expected.status != JT_END;) {
        jt_record whole, kept;
        jt_stream_next(a, &whole, &expected);
        jt_stream_next(b, &kept, &err);
        difference = compare_errors(&expected, &err);
        if (difference || err.status != JT_OK)
            continue;
        *by_automaton += strstr(jt_doc_engines(kept.doc), "automaton") != NULL;
        difference = whole.offset == kept.offset && whole.text.len == kept.text.len &&
                             whole.line == kept.line && same_bytes(whole.key, kept.key)
                         ? compare_roots(m, whole.root, kept.root, plain.flags, false)
                         : "the records lie elsewhere";
    }
    jt_stream_free(a);
    jt_stream_free(b);
    return difference;
}
