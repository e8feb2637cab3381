/* I-Regexp by another method, to hold the library to. */
#ifndef TESTS_JSONPATH_REGEXP_MODEL_H
#define TESTS_JSONPATH_REGEXP_MODEL_H

#include "jtape.h"
#include "support/rng.h"
#include "support/text.h"

/* A pattern, which is often not I-Regexp, and a text made of the same few characters. */
void model_pattern(rng *r, text *pattern);
void model_subject(rng *r, text *subject);

typedef struct regexp_tally {
    size_t refused, matched, found, missed;
} regexp_tally;

/*
 * Whether the library has the model's verdict on the pattern, and its answers for match and search.
 * Only the subject's first 31 characters count. Bytes that are not UTF-8 are left out.
 */
bool model_agrees_on_a_pattern(jt_str pattern, jt_str subject, regexp_tally *tally);

#endif
