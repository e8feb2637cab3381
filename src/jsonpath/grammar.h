/*
 * The grammar of RFC 9535, without recursion. A rule reads a little of the text and names the rule
 * that comes next. What a recursive parser would keep in its callers is in a stack of scopes.
 */
#ifndef JT_JSONPATH_GRAMMAR_H
#define JT_JSONPATH_GRAMMAR_H

#include "jsonpath/tokens.h"

typedef enum jt_rule {
    /* In a query's scope: segments.c. */
    JT_RULE_SEGMENT,
    JT_RULE_SELECTOR,
    JT_RULE_AFTER_SELECTOR,
    /* In a group's or a call's: expressions.c. A test is what && and || join. */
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

typedef struct jt_scope {
    jt_scope_kind kind;
    union {
        jt_query_scope query;
        jt_group_scope group;
        jt_call_scope call;
    };
} jt_scope;

typedef struct jt_query_parser {
    jt_query_reader reader;
    jt_term term;   /* for JT_RULE_AFTER_TERM */
    size_t nesting; /* the open scopes other than queries */
    size_t open;
    jt_scope scopes[2 * JT_JSONPATH_MAX_NESTING + 1]; /* no query lies directly in another */
} jt_query_parser;

static inline jt_scope *jt_innermost_scope(jt_query_parser *p)
{
    return &p->scopes[p->open - 1];
}

static inline jt_rule jt_rule_refuse(jt_query_parser *p, size_t offset, const char *message)
{
    jt_query_refuse(&p->reader, offset, message);
    return JT_RULE_FAILED;
}

/* Both return false on a failure, which they have recorded. */
bool jt_open_scope(jt_query_parser *p, jt_scope scope);
bool jt_add_op(jt_query_parser *p, jt_filter_op op);

void jt_close_scope(jt_query_parser *p);

/* At a $ or an @. */
jt_rule jt_begin_query(jt_query_parser *p);
jt_rule jt_rule_segment(jt_query_parser *p);
jt_rule jt_rule_selector(jt_query_parser *p);
jt_rule jt_rule_after_selector(jt_query_parser *p);

jt_rule jt_begin_group(jt_query_parser *p, bool in_parentheses);
jt_rule jt_rule_test(jt_query_parser *p);
jt_rule jt_rule_term(jt_query_parser *p);
jt_rule jt_rule_after_term(jt_query_parser *p);
jt_rule jt_rule_after_test(jt_query_parser *p);

#endif
