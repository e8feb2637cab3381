/* Plain, recursive readings of JSON Schema and of its patterns, on random cases. They abort on a
 * difference. */
#ifndef TESTS_SCHEMA_MODEL_H
#define TESTS_SCHEMA_MODEL_H

#include "jtape/schema.h"
#include "support/rng.h"

typedef struct model_tally {
    size_t valid, invalid;
} model_tally;

/* One random schema, on some random values. */
void check_a_random_schema(rng *r, model_tally *tally);

/* One random pattern, on some random strings. */
void check_a_random_pattern(rng *r, model_tally *tally);

/* The verdict, once each violation has been seen to point at its value, and into `schema`. */
jt_status explained_verdict(jt_validator *validator, jt_value schema, jt_value value);

#endif
