/* Random JSON that leans towards what parsers get wrong, and random changes to it. */
#ifndef SUPPORT_GENERATE_H
#define SUPPORT_GENERATE_H

#include "support/rng.h"
#include "support/text.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each appends a valid text. A document is an array or object of roughly `size` bytes. */
void generate_json(rng *r, size_t size, text *out);
void generate_scalar(rng *r, text *out);
void generate_string(rng *r, text *out);
void generate_number(rng *r, text *out);

/* An array of records. All that have the same `family` have much the same keys and layout. */
void generate_alike(rng *r, uint64_t family, size_t size, text *out);

/* One change that knows JSON's tokens. About half of them leave a valid text valid. */
void mutate_json(rng *r, text *t);

/* Drops all after the first value to end past `len` bytes, and closes what is open there. */
void shorten_json(text *t, size_t len);

#ifdef __cplusplus
}
#endif

#endif
