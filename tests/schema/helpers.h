/* Schemas and values are written with ' for ", to spare the backslashes. */
#ifndef TESTS_SCHEMA_HELPERS_H
#define TESTS_SCHEMA_HELPERS_H

#include "jtape/schema.h"
#include "support/expect.h"

/* The document owns its text. */
jt_doc *parse_quoted(const char *json, uint32_t flags);

/* NULL on failure. The schema's document is freed before this returns. */
jt_schema *try_schema(const char *json, const jt_schema_options *opt, jt_schema_error *err);

/* What jt_validate says, which must not depend on spans, and must be what an explanation says. */
jt_status verdict_with(const jt_schema_options *opt, const char *schema, const char *value);

/* `valid` and `invalid` are arrays of values. */
void expect_verdicts_with(const jt_schema_options *opt, const char *schema, const char *valid,
                          const char *invalid);
void expect_verdicts(const char *schema, const char *valid, const char *invalid);

#endif
