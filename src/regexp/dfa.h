/*
 * A deterministic automaton, which searches ASCII text for a pattern with one table lookup a byte.
 * It is made in advance, so that threads can share it, and only up to a size. Where a text leads
 * out of the table, it gives no answer, and jt_regexp_search must.
 */
#ifndef JT_REGEXP_DFA_H
#define JT_REGEXP_DFA_H

#include "regexp/regexp.h"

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

JT_ALWAYS_INLINE size_t jt_dfa_search(const jt_dfa *dfa, jt_str text)
{
    size_t row = dfa->start;
    for (size_t i = 0; row >= JT_DFA_FIRST_ROW; i++) {
        if (i == text.len)
            return dfa->cells[row];
        row = dfa->cells[row + dfa->column_of[(uint8_t)text.ptr[i]]];
    }
    return row;
}

#endif
