/* From a query to its selectors. */
#include "jsonpath/grammar.h"

#include "base/unicode.h"

/* ---- A query, its segments and their selectors ----------------------------------------------- */

static jt_subquery *query_being_read(jt_query_parser *p)
{
    return &p->reader.path->ops[jt_innermost_scope(p)->query.term.op].query;
}

static jt_rule rule_query(jt_query_parser *p)
{
    jt_query_reader *const r = &p->reader;
    const jt_term term = {.kind = JT_TERM_QUERY,
                          .offset = r->at,
                          .is_constant = jt_query_peek(r) == '$',
                          .holder = jt_query_add_register(r, (jt_str){"0", 1}),
                          .op = (uint32_t)r->path->op_count};
    const jt_subquery query = {.first_segment = JT_NO_LINK,
                               .is_absolute = r->text.ptr[r->at++] == '$',
                               .is_singular = true};
    const jt_grammar_scope scope = {JT_IN_QUERY,
                                    .query = {.term = term, .last_segment = JT_NO_LINK}};
    const jt_filter_op op = {JT_OP_QUERY, .result = term.holder, .query = query};
    return jt_add_op(p, op) && jt_open_scope(p, scope) ? JT_RULE_SEGMENT : JT_RULE_FAILED;
}

/* `end` is before any blanks that have been passed. */
static jt_rule end_query(jt_query_parser *p, size_t end)
{
    jt_query_reader *const r = &p->reader;
    p->term = jt_innermost_scope(p)->query.term;
    jt_close_scope(p);
    jt_filter_op *const op = &r->path->ops[p->term.op];
    op->target = (uint32_t)r->path->op_count;
    if (op->query.is_singular && !op->query.is_absolute)
        op->kind = JT_OP_LOOKUP;
    if (p->open > 0)
        return JT_RULE_AFTER_TERM;
    if (r->at < r->text.len)
        return jt_rule_refuse(p, r->at, "expected a dot, a [ or the end of the query");
    if (end < r->text.len)
        return jt_rule_refuse(p, end, "a query cannot end with white space");
    return JT_RULE_FINISHED;
}

/* Links it to the selector before it, or else to the segment before, or else to its query. */
static bool add_selector(jt_query_parser *p, jt_selector selector)
{
    jt_jsonpath *const path = p->reader.path;
    if (path->selector_count == path->selector_capacity) {
        jt_selector *const selectors =
            jt_grow(&path->heap, path->selectors, NULL, sizeof selector, &path->selector_capacity);
        if (!selectors)
            return jt_query_fail(&p->reader, path->heap.failure, 0, NULL);
        path->selectors = selectors;
    }
    jt_query_scope *const scope = &jt_innermost_scope(p)->query;
    jt_subquery *const query = query_being_read(p);
    const uint32_t added = (uint32_t)path->selector_count++;
    selector.next = selector.next_segment = JT_NO_LINK;
    selector.descends = scope->descends;
    selector.offset = (uint32_t)scope->offset;
    path->selectors[added] = selector;

    if (scope->last_selector != JT_NO_LINK)
        path->selectors[scope->last_selector].next = added;
    else if (scope->last_segment != JT_NO_LINK)
        path->selectors[scope->last_segment].next_segment = added;
    else
        query->first_segment = added;
    if (scope->last_selector == JT_NO_LINK)
        scope->last_segment = added;
    scope->last_selector = added;
    query->is_singular &= added == scope->last_segment && !scope->descends &&
                          (selector.kind == JT_SELECT_NAME || selector.kind == JT_SELECT_INDEX);
    return true;
}

static jt_rule rule_segment(jt_query_parser *p)
{
    jt_query_reader *const r = &p->reader;
    jt_query_scope *const scope = &jt_innermost_scope(p)->query;
    const size_t end = r->at;
    jt_query_skip_blanks(r);
    scope->last_selector = JT_NO_LINK;
    scope->offset = r->at;
    scope->descends = jt_query_take(r, "..");
    if (jt_query_take(r, "["))
        return JT_RULE_SELECTOR;
    if (!scope->descends && !jt_query_take(r, "."))
        return end_query(p, end);
    jt_selector selector = {.kind = jt_query_take(r, "*") ? JT_SELECT_ALL : JT_SELECT_NAME};
    if (selector.kind == JT_SELECT_NAME && !jt_query_read_bare_name(r, &selector.name_register))
        return JT_RULE_FAILED;
    return add_selector(p, selector) ? JT_RULE_SEGMENT : JT_RULE_FAILED;
}

static void skip_blanks_in_brackets(jt_query_parser *p)
{
    const size_t start = p->reader.at;
    jt_query_skip_blanks(&p->reader);
    jt_innermost_scope(p)->query.term.has_padded_bracket |= p->reader.at > start;
}

static bool read_index_or_slice(jt_query_parser *p, jt_selector *selector)
{
    jt_query_reader *const r = &p->reader;
    enum { START, END, STEP, PARTS };
    int64_t parts[PARTS] = {[STEP] = 1};
    bool is_given[PARTS] = {false};
    size_t count = 0;
    do {
        skip_blanks_in_brackets(p);
        is_given[count] = jt_query_at_number(r);
        if (is_given[count] && !jt_query_read_integer(r, &parts[count]))
            return false;
        skip_blanks_in_brackets(p);
    } while (++count < PARTS && jt_query_take(r, ":"));

    if (count == 1) {
        *selector = (jt_selector){JT_SELECT_INDEX, .index = parts[START]};
        return true;
    }
    const int64_t beyond = parts[STEP] < 0 ? -((int64_t)1 << 62) : (int64_t)1 << 62;
    *selector =
        (jt_selector){JT_SELECT_SLICE, .slice = {is_given[START] ? parts[START] : -beyond,
                                                 is_given[END] ? parts[END] : beyond, parts[STEP]}};
    return true;
}

static jt_rule rule_selector(jt_query_parser *p)
{
    jt_query_reader *const r = &p->reader;
    skip_blanks_in_brackets(p);
    if (!jt_innermost_scope(p)->query.descends)
        jt_innermost_scope(p)->query.offset = r->at;
    if (jt_query_take(r, "?")) {
        const jt_selector filter = {JT_SELECT_FILTER, .first_op = (uint32_t)r->path->op_count};
        return add_selector(p, filter) ? jt_begin_filter_group(p, false) : JT_RULE_FAILED;
    }
    jt_selector selector = {.kind = JT_SELECT_NAME};
    bool is_read = true;
    if (jt_query_take(r, "*"))
        selector.kind = JT_SELECT_ALL;
    else if (jt_query_at_string(r))
        is_read = jt_query_read_string(r, &selector.name_register);
    else if (jt_query_at_number(r) || jt_query_peek(r) == ':')
        is_read = read_index_or_slice(p, &selector);
    else
        return jt_rule_refuse(p, r->at,
                              "expected a name in quotes, an index, a slice, a * or a ? and a "
                              "filter");
    return is_read && add_selector(p, selector) ? JT_RULE_AFTER_SELECTOR : JT_RULE_FAILED;
}

static jt_rule rule_after_selector(jt_query_parser *p)
{
    skip_blanks_in_brackets(p);
    if (jt_query_take(&p->reader, ","))
        return JT_RULE_SELECTOR;
    if (jt_query_take(&p->reader, "]"))
        return JT_RULE_SEGMENT;
    return jt_rule_refuse(p, p->reader.at, "expected a comma or a ]");
}

/* ---- The whole query ------------------------------------------------------------------------- */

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
        return jt_begin_filter_group(p, false);
    if (jt_query_peek(&p->reader) != '$')
        return jt_rule_refuse(p, 0, "a query starts with $, as in $.items[0].name");
    return JT_RULE_QUERY;
}

jt_status jt_jsonpath_parse(jt_jsonpath *path, jt_str query, jt_error *err)
{
    static jt_rule (*const rules[])(jt_query_parser *) = {
        [JT_RULE_QUERY] = rule_query,
        [JT_RULE_SEGMENT] = rule_segment,
        [JT_RULE_SELECTOR] = rule_selector,
        [JT_RULE_AFTER_SELECTOR] = rule_after_selector,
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
