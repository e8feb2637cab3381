/*
 * Reading a query by the grammar of RFC 9535, without recursion. A rule reads a little of the text
 * and names the rule that comes next. What a recursive parser would keep in its callers is in a
 * stack of scopes.
 *
 *     grammar.c      the loop over the rules, and the rules for segments and selectors
 *     expression.c   the rules for a filter's expression
 *     tokens.c       names and literals
 */
#ifndef JT_JSONPATH_GRAMMAR_H
#define JT_JSONPATH_GRAMMAR_H

#include "base/assert.h"
#include "jsonpath/program.h"
#include "os/grow.h"

/* ---- tokens.c: names and literals are checked, and copied out as JSON ------------------------ */

typedef struct jt_query_reader {
    jt_str text; /* known to be UTF-8 */
    size_t at;
    jt_jsonpath *path;
    jt_error *err;
} jt_query_reader;

/* Every function here that returns false for a fault has recorded it through one of these. */
bool jt_query_fail(jt_query_reader *r, jt_status status, size_t offset, const char *message);

static inline bool jt_query_refuse(jt_query_reader *r, size_t offset, const char *message)
{
    return jt_query_fail(r, JT_ERR_JSONPATH, offset, message);
}

/* The next byte, or a NUL at the end. No rule accepts a NUL, so the two need not be told apart. */
static inline char jt_query_peek(const jt_query_reader *r)
{
    if (r->at < r->text.len)
        return r->text.ptr[r->at];
    return '\0';
}

/* Passes `token` if it stands next. */
static inline bool jt_query_take(jt_query_reader *r, const char *token)
{
    const size_t len = strlen(token);
    if (r->text.len - r->at < len || memcmp(r->text.ptr + r->at, token, len) != 0)
        return false;
    r->at += len;
    return true;
}

static inline void jt_query_skip_blanks(jt_query_reader *r)
{
    while (jt_is_json_space(jt_query_peek(r)))
        r->at++;
}

bool jt_query_at_number(const jt_query_reader *r);
bool jt_query_at_string(const jt_query_reader *r);

/* Passes the name of a function, or a word such as true. Empty if none stands next. */
jt_str jt_query_take_word(jt_query_reader *r);

/* An index, or a part of a slice. */
bool jt_query_read_integer(jt_query_reader *r, int64_t *value);

/* A new register that holds this JSON at first. */
uint32_t jt_query_add_register(jt_query_reader *r, jt_str json);

/* Each reads its token into a new register. A bare name is the one after a dot. */
bool jt_query_read_number(jt_query_reader *r, uint32_t *added);
bool jt_query_read_string(jt_query_reader *r, uint32_t *added);
bool jt_query_read_bare_name(jt_query_reader *r, uint32_t *added);

/* ---- Rules and scopes ------------------------------------------------------------------------ */

typedef enum jt_rule {
    JT_RULE_QUERY, /* at a $ or an @ */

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

static inline jt_grammar_scope *jt_innermost_scope(jt_query_parser *p)
{
    return &p->scopes[p->open - 1];
}

static inline jt_rule jt_rule_refuse(jt_query_parser *p, size_t offset, const char *message)
{
    jt_query_refuse(&p->reader, offset, message);
    return JT_RULE_FAILED;
}

/* This and jt_add_op return false on a failure, which they have recorded. */
static inline bool jt_open_scope(jt_query_parser *p, jt_grammar_scope scope)
{
    if (scope.kind != JT_IN_QUERY && ++p->nesting > JT_JSONPATH_MAX_NESTING)
        return jt_query_fail(&p->reader, JT_ERR_DEPTH, p->reader.at - 1,
                             "the query has more than 64 filters, parentheses and calls inside "
                             "one another");
    jt_assert(p->open <= 2 * p->nesting);
    p->scopes[p->open++] = scope;
    return true;
}

static inline void jt_close_scope(jt_query_parser *p)
{
    p->nesting -= p->scopes[--p->open].kind != JT_IN_QUERY;
}

static inline bool jt_add_op(jt_query_parser *p, jt_filter_op op)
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

/* ---- expression.c ---------------------------------------------------------------------------- */

/* After the ? of a filter, or after a parenthesis in one. */
jt_rule jt_begin_filter_group(jt_query_parser *p, bool in_parentheses);

jt_rule jt_rule_test(jt_query_parser *p);
jt_rule jt_rule_term(jt_query_parser *p);
jt_rule jt_rule_after_term(jt_query_parser *p);
jt_rule jt_rule_after_test(jt_query_parser *p);

#endif
