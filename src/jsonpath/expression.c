/* From a filter's expression to its ops. */
#include "jsonpath/grammar.h"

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
        return jt_add_op(p, (jt_filter_op){JT_OP_EXISTS, .left = term->holder});
    return term->kind == JT_TERM_TRUTH ||
           jt_query_refuse(&p->reader, term->offset, "a value is not a test: compare it");
}

/* A comparison or a pattern's op. One that does not depend on @ gets a register for its truth. */
static bool add_test_of(jt_query_parser *p, jt_filter_op op, const jt_term *a, const jt_term *b)
{
    op.is_constant = a->is_constant && b->is_constant;
    if (op.is_constant)
        op.result = jt_query_add_register(&p->reader, (jt_str){"0", 1});
    return jt_add_op(p, op);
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
            return jt_open_scope(p, (jt_grammar_scope){JT_IN_CALL, .call = call}) ? JT_RULE_TERM
                                                                                  : JT_RULE_FAILED;
    }
    return jt_rule_refuse(p, offset, "the functions are length, count, value, match and search");
}

/* Leaves the call as the parser's term. */
static bool end_call(jt_query_parser *p)
{
    const jt_call_scope call = jt_innermost_scope(p)->call;
    const jt_term *const first = &call.arguments[0], *const second = &call.arguments[1];
    jt_close_scope(p);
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
        return jt_add_op(p, op);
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
        return jt_query_take(r, ",")
                   ? JT_RULE_TERM
                   : jt_rule_refuse(p, r->at, "expected a comma and then a pattern");
    if (!jt_query_take(r, ")"))
        return jt_rule_refuse(p, r->at, "expected a ) after the function's last argument");
    return end_call(p) ? JT_RULE_AFTER_TERM : JT_RULE_FAILED;
}

jt_rule jt_rule_term(jt_query_parser *p)
{
    jt_query_reader *const r = &p->reader;
    jt_query_skip_blanks(r);
    if (jt_query_peek(r) == '@' || jt_query_peek(r) == '$')
        return JT_RULE_QUERY;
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
        return jt_rule_refuse(p, p->term.offset,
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

jt_rule jt_rule_test(jt_query_parser *p)
{
    jt_query_reader *const r = &p->reader;
    jt_group_scope *const group = &jt_innermost_scope(p)->group;
    jt_query_skip_blanks(r);
    group->comparator = NULL;
    group->is_negated = jt_query_take(r, "!");
    jt_query_skip_blanks(r);
    return jt_query_take(r, "(") ? jt_begin_filter_group(p, true) : JT_RULE_TERM;
}

static bool add_comparison(jt_query_parser *p, const jt_group_scope *group)
{
    const bool swaps = group->comparator->swaps;
    const uint32_t before = group->left.holder, after = p->term.holder;
    const jt_filter_op op = {group->comparator->op, .left = swaps ? after : before,
                             .right = swaps ? before : after};
    return use_as_value(p, &p->term) && add_test_of(p, op, &group->left, &p->term);
}

jt_rule jt_rule_after_term(jt_query_parser *p)
{
    jt_query_reader *const r = &p->reader;
    jt_grammar_scope *const scope = jt_innermost_scope(p);
    jt_query_skip_blanks(r);
    if (scope->kind == JT_IN_CALL)
        return take_argument(p, &scope->call);
    jt_group_scope *const group = &scope->group;
    if (group->comparator)
        return add_comparison(p, group) ? JT_RULE_AFTER_TEST : JT_RULE_FAILED;

    const size_t offset = r->at;
    group->comparator = take_comparator(r);
    if (!group->comparator && jt_query_peek(r) == '=')
        return jt_rule_refuse(p, offset, "write == to compare, or use match or search");
    if (!group->comparator)
        return use_as_test(p, &p->term) ? JT_RULE_AFTER_TEST : JT_RULE_FAILED;
    if (group->is_negated)
        return jt_rule_refuse(p, offset, "a comparison after ! needs parentheses");
    group->is_negated = group->comparator->negates;
    group->left = p->term;
    return use_as_value(p, &p->term) ? JT_RULE_TERM : JT_RULE_FAILED;
}

/* ---- Groups ---------------------------------------------------------------------------------- */

jt_rule jt_begin_filter_group(jt_query_parser *p, bool in_parentheses)
{
    const jt_group_scope group = {in_parentheses, .jumps_past_and = JT_NO_LINK,
                                  .jumps_past_or = JT_NO_LINK};
    return jt_open_scope(p, (jt_grammar_scope){JT_IN_GROUP, .group = group}) ? JT_RULE_TEST
                                                                             : JT_RULE_FAILED;
}

static jt_rule add_waiting_jump(jt_query_parser *p, jt_op_kind kind, uint32_t *jumps)
{
    const jt_filter_op op = {kind, .target = *jumps};
    *jumps = (uint32_t)p->reader.path->op_count;
    return jt_add_op(p, op) ? JT_RULE_TEST : JT_RULE_FAILED;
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
    jt_close_scope(p);
    if (in_parentheses)
        return jt_query_take(r, ")") ? JT_RULE_AFTER_TEST
                                     : jt_rule_refuse(p, r->at, "expected &&, || or a )");
    if (!jt_add_op(p, (jt_filter_op){.kind = JT_OP_VERDICT}))
        return JT_RULE_FAILED;
    if (p->open == 0)
        return r->at == r->text.len
                   ? JT_RULE_FINISHED
                   : jt_rule_refuse(p, r->at, "expected &&, || or the end of the filter");
    return jt_query_peek(r) == ',' || jt_query_peek(r) == ']'
               ? JT_RULE_AFTER_SELECTOR
               : jt_rule_refuse(p, r->at, "expected &&, ||, a comma or a ]");
}

jt_rule jt_rule_after_test(jt_query_parser *p)
{
    jt_query_reader *const r = &p->reader;
    jt_group_scope *const group = &jt_innermost_scope(p)->group;
    if (group->is_negated && !jt_add_op(p, (jt_filter_op){.kind = JT_OP_NOT}))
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
