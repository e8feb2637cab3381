/*
 * Search by a naive walk of the tree through the public accessors, to check the library against.
 * The checks return NULL if the two agree, or else say how they differ.
 */
#ifndef SEARCH_ORACLE_H
#define SEARCH_ORACLE_H

#include "jtape/search.h"
#include "support/rng.h"
#include "support/text.h"

typedef struct oracle_node {
    jt_node node;
    size_t parent; /* an earlier node; the root's is itself */
    size_t index;  /* of the element or member in it */
} oracle_node;

/* Every key and value of a document, in order. */
typedef struct oracle {
    const jt_doc *doc;
    oracle_node *nodes;
    size_t count;
} oracle;

oracle oracle_new(const jt_doc *doc);
void oracle_free(oracle *o);

const char *oracle_check_query(const oracle *o, jt_search *search, jt_str query,
                               const jt_find_options *opt);

/* jt_node_at, jt_pointer_at and jt_child_at. */
const char *oracle_check_offset(const oracle *o, size_t offset);

/* Draws queries from the nodes and from the text as typed, with options, and checks each. */
const char *oracle_check_queries(const oracle *o, jt_search *search, rng *r, size_t rounds);

#endif
