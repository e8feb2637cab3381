/* New texts in the shape of a real one, so that no branch predictor can learn them by heart. */
#ifndef BENCH_PARSE_VARY_H
#define BENCH_PARSE_VARY_H

#include "corpus/corpus.h"

/*
 * Keeps the keys, the nesting and the white space of `model`. The elements of each array, and the
 * members of each object large enough to be a map, come in a random order. Each scalar is drawn
 * from all those that the model has under the same key. Data is NULL if the model is not JSON.
 */
corpus_text vary(corpus_text model, uint64_t seed);

#endif
