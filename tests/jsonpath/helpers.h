/* Assertions about queries. */
#ifndef TESTS_JSONPATH_HELPERS_H
#define TESTS_JSONPATH_HELPERS_H

#include "jsonpath/selection.h"
#include "jtape/write.h"
#include "support/expect.h"

static inline jt_jsonpath *compile_valid(const char *query, const jt_options *opt)
{
    jt_error err;
    jt_jsonpath *const path = jt_jsonpath_new(query, strlen(query), opt, &err);
    if (!path)
        cr_assert_fail("%s: at %zu: %s", quoted(query, strlen(query)), err.offset, err.message);
    return path;
}

/* Runs the query to its end, which it returns, and counts the nodes. */
static inline jt_status count_nodes(jt_nodes *nodes, jt_value root, size_t *count)
{
    jt_nodes_start(nodes, root);
    jt_value node;
    jt_status status;
    for (*count = 0; (status = jt_nodes_next(nodes, &node, NULL)) == JT_OK;)
        ++*count;
    return status;
}

/* `expected` has each node's path, an equals sign and its JSON, and a space between nodes. */
static inline void expect_nodes_of(jt_value root, const char *query, const char *expected)
{
    jt_jsonpath *const path = compile_valid(query, NULL);
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    selection s = {0};
    const jt_status status = select_all(nodes, root, &s);
    text actual = {0};
    text_clear(&actual);
    for (size_t i = 0; i < s.count; i++) {
        char *const json = jt_to_json(s.nodes[i].value, NULL, NULL, NULL);
        text_printf(&actual, "%s%s=%s", i ? " " : "", s.nodes[i].place.bytes, json);
        free(json);
    }
    if (status != JT_END || strcmp(actual.bytes, expected) != 0)
        cr_expect_fail("%s gives '%s' and %s, not '%s'", query, actual.bytes,
                       jt_status_name(status), expected);
    text_free(&actual);
    selection_free(&s);
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
}

static inline void expect_nodes(const char *json, const char *query, const char *expected)
{
    for (uint32_t flags = 0; flags <= JT_KEEP_SPANS; flags += JT_KEEP_SPANS) {
        jt_doc *const doc = parse_valid(json, flags);
        expect_nodes_of(jt_root(doc), query, expected);
        jt_doc_free(doc);
    }
}

/* JT_OK if the filter holds of the document, JT_END if not, or the error. */
static inline jt_status verdict_on(const char *json, uint32_t flags, const char *filter)
{
    jt_doc *const doc = parse_valid(json, flags);
    jt_error err;
    jt_jsonpath *const path = jt_jsonpath_new_filter(filter, strlen(filter), NULL, &err);
    jt_nodes *const nodes = path ? jt_nodes_new(path, &err) : NULL;
    jt_nodes_start(nodes, jt_root(doc));
    jt_value node;
    const jt_status status = nodes ? jt_nodes_next(nodes, &node, NULL) : err.status;
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
    jt_doc_free(doc);
    return status;
}

#endif
