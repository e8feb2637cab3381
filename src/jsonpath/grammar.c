/*
 * The grammar of RFC 9535, without recursion. A rule reads a little of the text and names the rule
 * that comes next. What a recursive parser would keep in its callers is in a stack of scopes.
 */
#include "base/assert.h"
#include "base/unicode.h"
#include "jsonpath/program.h"
#include "os/grow.h"

typedef enum jt_rule {
    /* In a query's scope. */
    JT_RULE_SEGMENT,
    JT_RULE_SELECTOR,
    JT_RULE_AFTER_SELECTOR,
    /* In a group's or a call's. A test is what && and || join. */
    JT_RULE_TEST,
    JT_RULE_TERM,
    JT_RULE_AFTER_TERM,
    JT_RULE_AFTER_TEST,

    JT_RULE_FINISHED,
    JT_RULE_FAILED
} jt_rule;

/* A literal, a query or a call that has been read. Its ops are in place. */
typedef struct jt_term {
    enum { JT_TERM_LITERAL, JT_TERM_QUERY, JT_TERM_VALUE, JT_TERM_TRUTH } kind;
    size_t offset;
    size_t len;              /* a string literal's */
    bool is_constant;        /* it does not depend on @ */
    uint32_t holder;         /* the register with its value */
    uint32_t op;             /* a query's */
    bool has_padded_bracket; /* as in @[ 0 ], which the standard does not count as singular */
} jt_term;

typedef struct jt_query_scope {
    jt_term term;
    uint32_t last_segment;
    size_t offset;          /* for the next selector */
    uint32_t last_selector; /* JT_NO_LINK before a segment's first */
    bool descends;          /* the segment being read */
} jt_query_scope;

/* A filter's whole expression, or one in parentheses. */
typedef struct jt_group_scope {
    bool in_parentheses;
    /* Jumps whose target is still to come. Until then, each one's names the one before. */
    uint32_t jumps_past_and, jumps_past_or;
    /* The test being read. */
    bool is_negated;
    const struct jt_comparator *comparator; /* NULL until one is read */
    jt_term left;
} jt_group_scope;

typedef struct jt_call_scope {
    const struct jt_function *function;
    size_t offset;
    size_t argument_count;
    jt_term arguments[2];
} jt_call_scope;

typedef enum jt_scope_kind { JT_IN_QUERY, JT_IN_GROUP, JT_IN_CALL } jt_scope_kind;

typedef struct jt_grammar_scope {
    jt_scope_kind kind;
    union {
        jt_query_scope query;
        jt_group_scope group;
        jt_call_scope call;
    };
} jt_grammar_scope;

typedef struct jt_query_parser {
    jt_query_reader reader;
    jt_term term;   /* for JT_RULE_AFTER_TERM */
    size_t nesting; /* the open scopes other than queries */
    size_t open;
    jt_grammar_scope
        scopes[2 * JT_JSONPATH_MAX_NESTING + 1]; /* no query lies directly in another */
} jt_query_parser;

static inline jt_grammar_scope *innermost_scope(jt_query_parser *p)
{
    return &p->scopes[p->open - 1];
}

static inline jt_rule rule_refuse(jt_query_parser *p, size_t offset, const char *message)
{
    jt_query_refuse(&p->reader, offset, message);
    return JT_RULE_FAILED;
}

/* This and add_op return false on a failure, which they have recorded. */
static bool open_scope(jt_query_parser *p, jt_grammar_scope scope)
{
    if (scope.kind != JT_IN_QUERY && ++p->nesting > JT_JSONPATH_MAX_NESTING)
        return jt_query_fail(&p->reader, JT_ERR_DEPTH, p->reader.at - 1,
                             "the query has more than 64 filters, parentheses and calls inside "
                             "one another");
    jt_assert(p->open <= 2 * p->nesting);
    p->scopes[p->open++] = scope;
    return true;
}

static void close_scope(jt_query_parser *p)
{
    p->nesting -= p->scopes[--p->open].kind != JT_IN_QUERY;
}

static bool add_op(jt_query_parser *p, jt_filter_op op)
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

static jt_rule begin_group(jt_query_parser *p, bool in_parentheses)
{
    const jt_group_scope group = {in_parentheses, .jumps_past_and = JT_NO_LINK,
                                  .jumps_past_or = JT_NO_LINK};
    return open_scope(p, (jt_grammar_scope){JT_IN_GROUP, .group = group}) ? JT_RULE_TEST
                                                                          : JT_RULE_FAILED;
}

/* ---- A query, its segments and their selectors ----------------------------------------------- */

static jt_subquery *query_being_read(jt_query_parser *p)
{
    return &p->reader.path->ops[innermost_scope(p)->query.term.op].query;
}

/* At a $ or an @. */
static jt_rule begin_query(jt_query_parser *p)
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
    return add_op(p, op) && open_scope(p, scope) ? JT_RULE_SEGMENT : JT_RULE_FAILED;
}

/* `end` is before any blanks that have been passed. */
static jt_rule end_query(jt_query_parser *p, size_t end)
{
    jt_query_reader *const r = &p->reader;
    p->term = innermost_scope(p)->query.term;
    close_scope(p);
    jt_filter_op *const op = &r->path->ops[p->term.op];
    op->target = (uint32_t)r->path->op_count;
    if (op->query.is_singular && !op->query.is_absolute)
        op->kind = JT_OP_LOOKUP;
    if (p->open > 0)
        return JT_RULE_AFTER_TERM;
    if (r->at < r->text.len)
        return rule_refuse(p, r->at, "expected a dot, a [ or the end of the query");
    if (end < r->text.len)
        return rule_refuse(p, end, "a query cannot end with white space");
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
    jt_query_scope *const scope = &innermost_scope(p)->query;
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
    jt_query_scope *const scope = &innermost_scope(p)->query;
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
    innermost_scope(p)->query.term.has_padded_bracket |= p->reader.at > start;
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
    if (!innermost_scope(p)->query.descends)
        innermost_scope(p)->query.offset = r->at;
    if (jt_query_take(r, "?")) {
        const jt_selector filter = {JT_SELECT_FILTER, .first_op = (uint32_t)r->path->op_count};
        return add_selector(p, filter) ? begin_group(p, false) : JT_RULE_FAILED;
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
        return rule_refuse(p, r->at,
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
    return rule_refuse(p, p->reader.at, "expected a comma or a ]");
}

/* ---- A filter's terms, with the standard's types --------------------------------------------- */

/* To be compared, or passed as a value. */
static bool use_as_value(jt_query_parser *p, const jt_term *term)
{
    jt_query_reader *const r = &p->reader;
    if (term->kind == JT_TERM_TRUTH)
        return jt_query_refuse(r, term->offset, "match and search are tests, and have no value");
    if (term->kind != JT_TERM_QUERY)
        return true;
    if (!r->path->ops[term->op].query.is_singular)
        return jt_query_refuse(r, term->offset,
                               "this query may select several nodes, so it is not a value: use "
                               "only names and indices, value(), or a filter inside it");
    if (term->has_padded_bracket)
        return jt_query_refuse(r, term->offset,
                               "a query used as a value cannot have spaces inside its brackets");
    return true;
}

static bool use_as_nodes(jt_query_parser *p, const jt_term *term, jt_query_use use)
{
    if (term->kind != JT_TERM_QUERY)
        return jt_query_refuse(&p->reader, term->offset, "count and value take a query");
    jt_filter_op *const op = &p->reader.path->ops[term->op];
    op->kind = JT_OP_QUERY;
    op->query.use = use;
    return true;
}

static bool use_as_test(jt_query_parser *p, const jt_term *term)
{
    if (term->kind == JT_TERM_QUERY)
        return add_op(p, (jt_filter_op){JT_OP_EXISTS, .left = term->holder});
    return term->kind == JT_TERM_TRUTH ||
           jt_query_refuse(&p->reader, term->offset, "a value is not a test: compare it");
}

/* A comparison or a pattern's op. One that does not depend on @ gets a register for its truth. */
static bool add_test_of(jt_query_parser *p, jt_filter_op op, const jt_term *a, const jt_term *b)
{
    op.is_constant = a->is_constant && b->is_constant;
    if (op.is_constant)
        op.result = jt_query_add_register(&p->reader, (jt_str){"0", 1});
    return add_op(p, op);
}

/* ---- Calls ----------------------------------------------------------------------------------- */

typedef struct jt_function {
    const char *name;
    size_t parameters;
    jt_op_kind op;    /* JT_OP_QUERY if its argument's own op does the work */
    jt_query_use use; /* of that query */
} jt_function;

static const jt_function standard_functions[] = {
    {"length", 1, .op = JT_OP_LENGTH},           {"count", 1, JT_OP_QUERY, JT_FOR_COUNT},
    {"value", 1, JT_OP_QUERY, JT_FOR_ONLY_NODE}, {"match", 2, .op = JT_OP_MATCH},
    {"search", 2, .op = JT_OP_SEARCH},
};

static jt_rule begin_call(jt_query_parser *p, jt_str name, size_t offset)
{
    for (size_t i = 0; i < JT_COUNT_OF(standard_functions); i++) {
        const jt_call_scope call = {.function = &standard_functions[i], .offset = offset};
        if (jt_str_equals(name, call.function->name))
            return open_scope(p, (jt_grammar_scope){JT_IN_CALL, .call = call}) ? JT_RULE_TERM
                                                                               : JT_RULE_FAILED;
    }
    return rule_refuse(p, offset, "the functions are length, count, value, match and search");
}

/* Leaves the call as the parser's term. */
static bool end_call(jt_query_parser *p)
{
    const jt_call_scope call = innermost_scope(p)->call;
    const jt_term *const first = &call.arguments[0], *const second = &call.arguments[1];
    close_scope(p);
    p->term = (jt_term){JT_TERM_VALUE, .offset = call.offset, .is_constant = first->is_constant,
                        .holder = first->holder};
    if (call.function->op == JT_OP_QUERY)
        return use_as_nodes(p, first, call.function->use);

    jt_filter_op op = {call.function->op, .left = first->holder};
    if (!use_as_value(p, first))
        return false;
    if (op.kind == JT_OP_LENGTH) {
        op.is_constant = first->is_constant;
        op.result = p->term.holder = jt_query_add_register(&p->reader, (jt_str){"0", 1});
        return add_op(p, op);
    }
    p->term.kind = JT_TERM_TRUTH;
    op.right = second->holder;
    op.pattern.is_literal = second->kind == JT_TERM_LITERAL;
    op.pattern.offset = (uint32_t)second->offset;
    op.pattern.len = (uint32_t)second->len;
    op.pattern.compiled = NULL;
    return use_as_value(p, second) && add_test_of(p, op, first, second);
}

static jt_rule take_argument(jt_query_parser *p, jt_call_scope *call)
{
    jt_query_reader *const r = &p->reader;
    call->arguments[call->argument_count++] = p->term;
    if (call->argument_count < call->function->parameters)
        return jt_query_take(r, ",") ? JT_RULE_TERM
                                     : rule_refuse(p, r->at, "expected a comma and then a pattern");
    if (!jt_query_take(r, ")"))
        return rule_refuse(p, r->at, "expected a ) after the function's last argument");
    return end_call(p) ? JT_RULE_AFTER_TERM : JT_RULE_FAILED;
}

static jt_rule rule_term(jt_query_parser *p)
{
    jt_query_reader *const r = &p->reader;
    jt_query_skip_blanks(r);
    if (jt_query_peek(r) == '@' || jt_query_peek(r) == '$')
        return begin_query(p);
    p->term = (jt_term){JT_TERM_LITERAL, .offset = r->at, .is_constant = true};
    if (jt_query_at_string(r)) {
        const bool is_read = jt_query_read_string(r, &p->term.holder);
        p->term.len = r->at - p->term.offset;
        return is_read ? JT_RULE_AFTER_TERM : JT_RULE_FAILED;
    }
    if (jt_query_at_number(r))
        return jt_query_read_number(r, &p->term.holder) ? JT_RULE_AFTER_TERM : JT_RULE_FAILED;
    const jt_str word = jt_query_take_word(r);
    if (word.len > 0 && jt_query_take(r, "("))
        return begin_call(p, word, p->term.offset);
    if (!jt_str_equals(word, "true") && !jt_str_equals(word, "false") &&
        !jt_str_equals(word, "null"))
        return rule_refuse(p, p->term.offset,
                           "expected a query such as @.name, a string in quotes, a number, "
                           "true, false, null or a function");
    p->term.holder = jt_query_add_register(r, word);
    return JT_RULE_AFTER_TERM;
}

/* ---- Tests ----------------------------------------------------------------------------------- */

typedef struct jt_comparator {
    const char *token;
    jt_op_kind op;
    bool swaps;
    bool negates;
} jt_comparator;

static const jt_comparator *take_comparator(jt_query_reader *r)
{
    static const jt_comparator all[] = {
        {"==", .op = JT_OP_EQUAL},         {"!=", JT_OP_EQUAL, .negates = true},
        {"<=", .op = JT_OP_LESS_OR_EQUAL}, {">=", JT_OP_LESS_OR_EQUAL, .swaps = true},
        {"<", .op = JT_OP_LESS},           {">", JT_OP_LESS, .swaps = true},
    };
    for (size_t i = 0; i < JT_COUNT_OF(all); i++)
        if (jt_query_take(r, all[i].token))
            return &all[i];
    return NULL;
}

static jt_rule rule_test(jt_query_parser *p)
{
    jt_query_reader *const r = &p->reader;
    jt_group_scope *const group = &innermost_scope(p)->group;
    jt_query_skip_blanks(r);
    group->comparator = NULL;
    group->is_negated = jt_query_take(r, "!");
    jt_query_skip_blanks(r);
    return jt_query_take(r, "(") ? begin_group(p, true) : JT_RULE_TERM;
}

static bool add_comparison(jt_query_parser *p, const jt_group_scope *group)
{
    const bool swaps = group->comparator->swaps;
    const uint32_t before = group->left.holder, after = p->term.holder;
    const jt_filter_op op = {group->comparator->op, .left = swaps ? after : before,
                             .right = swaps ? before : after};
    return use_as_value(p, &p->term) && add_test_of(p, op, &group->left, &p->term);
}

static jt_rule rule_after_term(jt_query_parser *p)
{
    jt_query_reader *const r = &p->reader;
    jt_grammar_scope *const scope = innermost_scope(p);
    jt_query_skip_blanks(r);
    if (scope->kind == JT_IN_CALL)
        return take_argument(p, &scope->call);
    jt_group_scope *const group = &scope->group;
    if (group->comparator)
        return add_comparison(p, group) ? JT_RULE_AFTER_TEST : JT_RULE_FAILED;

    const size_t offset = r->at;
    group->comparator = take_comparator(r);
    if (!group->comparator && jt_query_peek(r) == '=')
        return rule_refuse(p, offset, "write == to compare, or use match or search");
    if (!group->comparator)
        return use_as_test(p, &p->term) ? JT_RULE_AFTER_TEST : JT_RULE_FAILED;
    if (group->is_negated)
        return rule_refuse(p, offset, "a comparison after ! needs parentheses");
    group->is_negated = group->comparator->negates;
    group->left = p->term;
    return use_as_value(p, &p->term) ? JT_RULE_TERM : JT_RULE_FAILED;
}

/* ---- Groups ---------------------------------------------------------------------------------- */

static jt_rule add_waiting_jump(jt_query_parser *p, jt_op_kind kind, uint32_t *jumps)
{
    const jt_filter_op op = {kind, .target = *jumps};
    *jumps = (uint32_t)p->reader.path->op_count;
    return add_op(p, op) ? JT_RULE_TEST : JT_RULE_FAILED;
}

/* Makes them all lead to the op that is added next. */
static void land_waiting_jumps(jt_jsonpath *path, uint32_t *jumps)
{
    while (*jumps != JT_NO_LINK) {
        jt_filter_op *const jump = &path->ops[*jumps];
        *jumps = jump->target;
        jump->target = (uint32_t)path->op_count;
    }
}

static jt_rule end_group(jt_query_parser *p, bool in_parentheses)
{
    jt_query_reader *const r = &p->reader;
    close_scope(p);
    if (in_parentheses)
        return jt_query_take(r, ")") ? JT_RULE_AFTER_TEST
                                     : rule_refuse(p, r->at, "expected &&, || or a )");
    if (!add_op(p, (jt_filter_op){.kind = JT_OP_VERDICT}))
        return JT_RULE_FAILED;
    if (p->open == 0)
        return r->at == r->text.len
                   ? JT_RULE_FINISHED
                   : rule_refuse(p, r->at, "expected &&, || or the end of the filter");
    return jt_query_peek(r) == ',' || jt_query_peek(r) == ']'
               ? JT_RULE_AFTER_SELECTOR
               : rule_refuse(p, r->at, "expected &&, ||, a comma or a ]");
}

static jt_rule rule_after_test(jt_query_parser *p)
{
    jt_query_reader *const r = &p->reader;
    jt_group_scope *const group = &innermost_scope(p)->group;
    if (group->is_negated && !add_op(p, (jt_filter_op){.kind = JT_OP_NOT}))
        return JT_RULE_FAILED;
    jt_query_skip_blanks(r);
    if (jt_query_take(r, "&&"))
        return add_waiting_jump(p, JT_OP_JUMP_UNLESS, &group->jumps_past_and);
    land_waiting_jumps(r->path, &group->jumps_past_and);
    if (jt_query_take(r, "||"))
        return add_waiting_jump(p, JT_OP_JUMP_IF, &group->jumps_past_or);
    land_waiting_jumps(r->path, &group->jumps_past_or);
    return end_group(p, group->in_parentheses);
}

/* ---- The whole query ------------------------------------------------------------------------- */

static jt_rule begin_whole_query(jt_query_parser *p)
{
    const jt_str text = p->reader.text;
    uint32_t code;
    for (size_t at = 0, len; at < text.len; at += len) {
        len = jt_read_character((const uint8_t *)text.ptr + at, text.len - at, &code);
        if (len == 0)
            return rule_refuse(p, at, "the query is not UTF-8");
    }
    if (p->reader.path->is_filter)
        return begin_group(p, false);
    if (jt_query_peek(&p->reader) != '$')
        return rule_refuse(p, 0, "a query starts with $, as in $.items[0].name");
    return begin_query(p);
}

jt_status jt_jsonpath_parse(jt_jsonpath *path, jt_str query, jt_error *err)
{
    static jt_rule (*const rules[])(jt_query_parser *) = {
        [JT_RULE_SEGMENT] = rule_segment,
        [JT_RULE_SELECTOR] = rule_selector,
        [JT_RULE_AFTER_SELECTOR] = rule_after_selector,
        [JT_RULE_TEST] = rule_test,
        [JT_RULE_TERM] = rule_term,
        [JT_RULE_AFTER_TERM] = rule_after_term,
        [JT_RULE_AFTER_TEST] = rule_after_test,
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
