/* Matching the elements of two sequences in order, for a diff, in nearly linear time. */
#ifndef JT_EDIT_ALIGN_H
#define JT_EDIT_ALIGN_H

#include "edit/store.h"

/* A hash table from words to numbers that are not 0. */
typedef struct jt_word_table {
    jt_stack cells;
    uint64_t multiplier; /* odd; random once the table is large enough to be worth an attack */
    unsigned shift;
} jt_word_table;

/* Empties it, and makes room for `count` words. */
jt_status jt_word_table_clear(jt_word_table *table, size_t count);

/* The word's number. If that is 0, setting it adds the word. */
size_t *jt_word_table_at(jt_word_table *table, uint64_t word);

/* Hashes that lie `stride` words apart. */
typedef struct jt_sequence {
    const uint64_t *first;
    size_t stride, count;
} jt_sequence;

typedef struct jt_index_pair {
    size_t a, b;
} jt_index_pair;

/* It keeps its memory from one alignment to the next, and must not move. */
typedef struct jt_aligner {
    jt_stack matches; /* the result: jt_index_pairs of equal hashes, in which both indices rise */
    jt_word_table table;
    jt_stack shared, trace;
} jt_aligner;

void jt_aligner_init(jt_aligner *aligner, jt_pool *pool);
void jt_aligner_free(jt_aligner *aligner);
jt_status jt_align(jt_aligner *aligner, jt_sequence a, jt_sequence b);

#endif
