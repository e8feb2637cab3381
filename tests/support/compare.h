/*
 * Comparing through the public API, at any depth. Each function returns NULL if the two are the
 * same, or else says where they differ, in a string that is valid until this thread calls again.
 */
#ifndef SUPPORT_COMPARE_H
#define SUPPORT_COMPARE_H

#include "jtape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Also compare the span of each key and value, and the digits of each number. */
#define COMPARE_SPANS 1u

/*
 * Also compare which numbers keep their text because their double misleads. COMPARE_SPANS implies
 * it. Without either, such a number is the same as its double, which is how it is printed.
 */
#define COMPARE_ROUNDING 2u

/* Whether it is such a number. With spans, no public function tells. */
bool is_misleading(jt_value v);

/* Types, order of members, the bytes of strings and the bits of numbers must all agree. */
const char *compare_values(jt_value a, jt_value b, unsigned how);

/* Status, offset, line, column and message. */
const char *compare_errors(const jt_error *a, const jt_error *b);

/*
 * Parses `json` under both options. Compares the errors, the bytes consumed, the values, and the
 * spans if both keep them. JT_ERR_INTERNAL on either side is a difference.
 */
const char *compare_parses(const char *json, size_t len, const jt_options *a, const jt_options *b);

/* The same for a parse into `doc`, whose options are `opt`, and a fresh one by the scalar kernel.
 */
const char *compare_reuse(jt_doc *doc, const char *json, size_t len, const jt_options *opt);

#ifdef __cplusplus
}
#endif

#endif
