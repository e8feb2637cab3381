/*
 * Patterns in I-Regexp (RFC 9485) for JSONPath, and in ECMA-262's syntax for JSON Schema. A pattern
 * becomes a nondeterministic automaton, and all the states that it can be in move on together, a
 * character at a time. So a match takes at most the text's length times the pattern's size, and
 * never backtracks. Patterns and texts are UTF-8.
 */
#ifndef JT_REGEXP_REGEXP_H
#define JT_REGEXP_REGEXP_H

#include "base/compiler.h"
#include "os/heap.h"

#define JT_REGEXP_NO_WORD_BOUNDARY                                                                 \
    "I-Regexp has no \\b: write (^|[^A-Za-z0-9_]) before a word and ([^A-Za-z0-9_]|$) after it"

enum { JT_REGEXP_MAX_NESTING = 64 }; /* groups inside one another */

typedef enum jt_regexp_state_kind {
    /* These take a character, and lead to the next state. */
    JT_REGEXP_CHARACTER, /* the code point `operand` */
    JT_REGEXP_CLASS,     /* any in the class of that number */
    /* These take none. A distance is relative, so that states can be moved and copied. */
    JT_REGEXP_FORK, /* to the next state, and to that at the distance `operand` */
    JT_REGEXP_JUMP, /* only to the latter */
    JT_REGEXP_AT_START,
    JT_REGEXP_AT_END,
    JT_REGEXP_IF,     /* to the next state, where the condition numbered `operand` holds */
    JT_REGEXP_UNLESS, /* or where it does not */
    JT_REGEXP_ACCEPT
} jt_regexp_state_kind;

typedef struct jt_regexp_state {
    uint8_t kind;
    bool comes_first; /* it can be reached without a character or an anchor */
    int32_t operand;
} jt_regexp_state;

typedef struct jt_code_range {
    uint32_t first, last;
} jt_code_range;

typedef struct jt_regexp_class {
    uint64_t ascii[2]; /* the whole answer for these; the other fields are for the rest */
    bool is_negated;
    uint32_t categories; /* a bit for each */
    uint32_t first_range, range_count;
} jt_regexp_class;

/*
 * A lookahead or a lookbehind, as an automaton of its own. One pass over the text finds all the
 * places where it holds. A lookahead's parts are in reverse order, and its pass runs backwards.
 */
typedef struct jt_regexp_lookaround {
    jt_regexp_state *states;
    size_t state_count;
    bool is_ahead;
} jt_regexp_lookaround;

/* Condition 0 is a word boundary, and condition i + 1 is lookaround i. */
enum { JT_REGEXP_MAX_LOOKAROUNDS = 31 };

/* Start from {0}. Compiling I-Regexp into it again reuses its memory. */
typedef struct jt_regexp {
    jt_regexp_state *states;
    size_t state_count, state_capacity;
    jt_regexp_class *classes;
    size_t class_count, class_capacity;
    jt_code_range *ranges;
    size_t range_count, range_capacity;
    jt_regexp_lookaround *lookarounds; /* each comes after those inside it */
    size_t lookaround_count, lookaround_capacity;
    bool has_conditions;
    bool can_begin[256]; /* the bytes at which a match may begin, away from the text's two ends */
} jt_regexp;

/*
 * Takes its size, which also bounds the time, from *room. Fails with JT_ERR_JSONPATH if the pattern
 * is not I-Regexp, JT_ERR_TOO_LARGE, JT_ERR_DEPTH, or for memory. `err` is not NULL.
 */
jt_status jt_regexp_compile(jt_regexp *regexp, jt_str pattern, jt_heap *heap, size_t *room,
                            jt_error *err);

/* The same for ECMA-262, with JT_ERR_SCHEMA for a pattern that is malformed or not supported. */
jt_status jt_regexp_compile_ecma(jt_regexp *regexp, jt_str pattern, jt_heap *heap, size_t *room,
                                 jt_error *err);

/* The most steps that a match can take for one character of the text. */
uint64_t jt_regexp_steps_per_character(const jt_regexp *regexp);

void jt_regexp_release(jt_regexp *regexp, jt_heap *heap);

/* What a match works in, for any pattern. Start from {0}. */
typedef struct jt_regexp_memory {
    struct jt_regexp_cell *cells;
    size_t capacity;
    uint64_t round;       /* counts the places in texts that it has been at */
    uint32_t *conditions; /* for each place in the text, a bit for each condition that holds */
    size_t condition_capacity;
} jt_regexp_memory;

/*
 * Whether the pattern matches all of the text, or with `anywhere` some part. Takes its steps from
 * *work, and fails with JT_ERR_WORK_LIMIT once that is negative, or for memory. The pattern has no
 * conditions, as none in I-Regexp does.
 */
jt_status jt_regexp_match(const jt_regexp *regexp, jt_str text, bool anywhere,
                          jt_regexp_memory *memory, jt_heap *heap, int64_t *work, bool *matches);

/* The same with `anywhere`, for any pattern. */
jt_status jt_regexp_search(const jt_regexp *regexp, jt_str text, jt_regexp_memory *memory,
                           jt_heap *heap, int64_t *work, bool *matches);

void jt_regexp_memory_release(jt_regexp_memory *memory, jt_heap *heap);

/* ---- dfa.c ----------------------------------------------------------------------------------- */

/*
 * A deterministic automaton, which searches ASCII text for a pattern with one table lookup a byte.
 * It is made in advance, so that threads can share it, and only up to a size. Where a text leads
 * out of the table, it gives no answer, and jt_regexp_search must.
 */

/* A cell holds one of the first three, or the offset of a row. */
enum { JT_DFA_NO_ANSWER, JT_DFA_NO_MATCH, JT_DFA_MATCH, JT_DFA_FIRST_ROW };

/* All zeros is a table that never answers. */
typedef struct jt_dfa {
    uint16_t *cells; /* a row for each state; its column 0 is for the end of the text */
    size_t cell_capacity;
    uint16_t start;
    uint8_t column_of[256]; /* bytes that the pattern does not tell apart share a column */
} jt_dfa;

/* Takes its steps from *work, and leaves the table unfinished if they run out. False for memory. */
bool jt_dfa_build(jt_dfa *dfa, const jt_regexp *regexp, jt_heap *heap, int64_t *work);

static inline void jt_dfa_release(jt_dfa *dfa, jt_heap *heap)
{
    jt_heap_release(heap, dfa->cells, dfa->cell_capacity * sizeof *dfa->cells);
}

JT_ALWAYS_INLINE size_t jt_dfa_search(const jt_dfa *dfa, jt_str subject)
{
    size_t row = dfa->start;
    for (size_t i = 0; row >= JT_DFA_FIRST_ROW; i++) {
        if (i == subject.len)
            return dfa->cells[row];
        row = dfa->cells[row + dfa->column_of[(uint8_t)subject.ptr[i]]];
    }
    return row;
}

#endif
