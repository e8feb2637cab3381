/*
 * A compiled query: selectors, which say where to go, and ops, which decide filters. Both lie in
 * the order of the text, so what is nested comes between its neighbours, and links lead past it.
 *
 *     $.a[?@.b > 1 && @..c, 0]
 *
 *     selector 0  name a          next_segment 1       op 0  QUERY from selector 0
 *              1  filter at op 1  next 4                  1  LOOKUP from selector 2
 *              2  name b                                  2  LESS
 *              3  name c          descends                3  JUMP_UNLESS to 6
 *              4  index 0                                 4  QUERY from selector 3
 *                                                         5  EXISTS
 *                                                         6  VERDICT
 *
 * Each literal and each result has a register of its own in the cursor. No stack is needed, because
 * a part of a query is never entered again before it is finished.
 */
#ifndef JT_JSONPATH_PROGRAM_H
#define JT_JSONPATH_PROGRAM_H

#include "base/str.h"
#include "jtape/jsonpath.h"
#include "regexp/regexp.h"

#define JT_NO_LINK UINT32_MAX

typedef enum jt_selector_kind {
    JT_SELECT_NAME,
    JT_SELECT_INDEX,
    JT_SELECT_SLICE,
    JT_SELECT_ALL,
    JT_SELECT_FILTER
} jt_selector_kind;

typedef struct jt_selector {
    jt_selector_kind kind;
    uint32_t next;   /* in the same brackets */
    uint32_t offset; /* in the query: its own, or that of the .. before it */

    /* A segment is known by its first selector, and only that one has these two. */
    uint32_t next_segment;
    bool descends;

    union {
        uint32_t name_register; /* while the query is being read */
        jt_str name;
        int64_t index;
        struct {
            int64_t start, end, step; /* one that was left out lies beyond any array */
        } slice;
        uint32_t first_op;
    };
} jt_selector;

/* Besides the registers, ops share one truth value. */
typedef enum jt_op_kind {
    /* These set the register `result`, and go on at `target`. */
    JT_OP_QUERY,
    JT_OP_LOOKUP, /* the commonest query: singular, from @, and for its node */
    /* This sets `result` from the register `left`. */
    JT_OP_LENGTH,
    /* These set the truth from `left`, and all but the first from `right` too. */
    JT_OP_EXISTS,
    JT_OP_EQUAL,
    JT_OP_LESS,
    JT_OP_LESS_OR_EQUAL,
    JT_OP_MATCH,
    JT_OP_SEARCH,
    /* These use the truth. */
    JT_OP_NOT,
    JT_OP_JUMP_IF,
    JT_OP_JUMP_UNLESS,
    JT_OP_VERDICT
} jt_op_kind;

/* What a query inside a filter is run for. */
typedef enum jt_query_use {
    JT_FOR_ANY_NODE,  /* its first node, or nothing */
    JT_FOR_ONLY_NODE, /* its node if it has just one, or nothing */
    JT_FOR_COUNT
} jt_query_use;

typedef struct jt_subquery {
    uint32_t first_segment; /* JT_NO_LINK if it has none */
    jt_query_use use;
    bool is_absolute;
    bool is_singular; /* each segment is one name or index */
} jt_subquery;

typedef struct jt_filter_op {
    jt_op_kind kind;
    uint32_t left, right, result;
    uint32_t target;
    bool is_constant; /* a length or a test that does not depend on @: `result` keeps its answer */
    union {
        jt_subquery query;
        struct {
            bool is_literal;
            uint32_t offset, len; /* of the literal, in the query */
            jt_regexp *compiled;  /* NULL unless it is a literal and I-Regexp */
        } pattern;
    };
} jt_filter_op;

static inline bool jt_is_pattern_op(const jt_filter_op *op)
{
    return op->kind == JT_OP_MATCH || op->kind == JT_OP_SEARCH;
}

struct jt_jsonpath {
    jt_heap heap;
    bool is_filter;  /* op 0 starts an expression; otherwise it is the whole query */
    bool is_lenient; /* a pattern that is not I-Regexp is kept, and matches nothing */

    jt_selector *selectors;
    size_t selector_count, selector_capacity;
    jt_filter_op *ops;
    size_t op_count, op_capacity;

    /*
     * What the registers hold at first, as a JSON array: names, literals, and a 0 for each result.
     * So a literal is read by the same code as the documents that it is compared with.
     */
    char *registers_text;
    size_t registers_len, registers_capacity;
    uint32_t register_count;
    jt_doc *registers;

    uint64_t steps_per_byte; /* of the document, in the default limit on work */

    jt_error bad_pattern; /* the first that is not I-Regexp */
};

/*
 * Fills in the selectors, the ops and `registers_text`, which has jt_registers_room. On failure,
 * sets the status, message and offset in `err`, which is not NULL.
 */
jt_status jt_jsonpath_parse(jt_jsonpath *path, jt_str query, jt_error *err);

/* No token takes more than twice its length there: @ becomes 0, and .a becomes "a", with commas. */
static inline size_t jt_registers_room(size_t query_len)
{
    return 2 * query_len + 8;
}

#endif
