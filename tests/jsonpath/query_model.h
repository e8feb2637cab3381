/* Random queries, and a plain recursive reading of RFC 9535 to hold the library to. */
#ifndef TESTS_JSONPATH_QUERY_MODEL_H
#define TESTS_JSONPATH_QUERY_MODEL_H

#include "jsonpath/selection.h"
#include "support/rng.h"

/* A small document with few distinct keys and values, so that queries find much in it. */
void model_document(rng *r, text *json);

/*
 * Makes up a query, or sometimes a filter alone, and adds it to `query`. Returns whether the
 * library selects what the model does. `found` counts those nodes.
 */
bool model_agrees_on_a_query(rng *r, jt_value root, text *query, size_t *found);

#endif
