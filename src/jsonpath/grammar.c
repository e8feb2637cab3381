#include "jsonpath/grammar.h"

#include "base/assert.h"
#include "base/unicode.h"
#include "os/grow.h"

bool jt_open_scope(jt_query_parser *p, jt_scope scope)
{
    if (scope.kind != JT_IN_QUERY && ++p->nesting > JT_JSONPATH_MAX_NESTING)
        return jt_query_fail(&p->reader, JT_ERR_DEPTH, p->reader.at - 1,
                             "the query has more than 64 filters, parentheses and calls inside "
                             "one another");
    jt_assert(p->open <= 2 * p->nesting);
    p->scopes[p->open++] = scope;
    return true;
}

void jt_close_scope(jt_query_parser *p)
{
    p->nesting -= p->scopes[--p->open].kind != JT_IN_QUERY;
}

bool jt_add_op(jt_query_parser *p, jt_filter_op op)
{
    jt_jsonpath *const path = p->reader.path;
    if (path->op_count == path->op_capacity) {
        jt_filter_op *const ops =
            jt_grow(&path->heap, path->ops, NULL, sizeof op, &path->op_capacity);
        if (!ops)
            return jt_query_fail(&p->reader, path->heap.failure, 0, NULL);
        path->ops = ops;
    }
    path->ops[path->op_count++] = op;
    return true;
}

static jt_rule begin_whole_query(jt_query_parser *p)
{
    const jt_str text = p->reader.text;
    uint32_t code;
    for (size_t at = 0, len; at < text.len; at += len) {
        len = jt_read_character((const uint8_t *)text.ptr + at, text.len - at, &code);
        if (len == 0)
            return jt_rule_refuse(p, at, "the query is not UTF-8");
    }
    if (p->reader.path->is_filter)
        return jt_begin_group(p, false);
    if (jt_query_peek(&p->reader) != '$')
        return jt_rule_refuse(p, 0, "a query starts with $, as in $.items[0].name");
    return jt_begin_query(p);
}

jt_status jt_jsonpath_parse(jt_jsonpath *path, jt_str query, jt_error *err)
{
    static jt_rule (*const rules[])(jt_query_parser *) = {
        [JT_RULE_SEGMENT] = jt_rule_segment,
        [JT_RULE_SELECTOR] = jt_rule_selector,
        [JT_RULE_AFTER_SELECTOR] = jt_rule_after_selector,
        [JT_RULE_TEST] = jt_rule_test,
        [JT_RULE_TERM] = jt_rule_term,
        [JT_RULE_AFTER_TERM] = jt_rule_after_term,
        [JT_RULE_AFTER_TEST] = jt_rule_after_test,
    };
    jt_query_parser p; /* the scopes are many, and are set as they open */
    p.reader = (jt_query_reader){.text = query, .path = path, .err = err};
    p.nesting = p.open = 0;
    jt_rule rule = begin_whole_query(&p);
    while (rule < JT_RULE_FINISHED)
        rule = rules[rule](&p);
    if (rule == JT_RULE_FAILED)
        return err->status;
    jt_assert(path->register_count > 0); /* so the array has been opened */
    path->registers_text[path->registers_len++] = ']';
    return JT_OK;
}
