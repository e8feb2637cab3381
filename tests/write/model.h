/* The plainest possible writer, on the public API, to compare the real one with. */
#ifndef WRITE_MODEL_H
#define WRITE_MODEL_H

#include "jtape/write.h"
#include "support/text.h"

/* Appends valid UTF-8, escaped, without quotes. */
void model_escape(text *out, jt_str s, uint32_t flags);

/* Checks that memory, a callback and the streaming writer all give the model's text for `v`. */
void expect_model(jt_value v, uint32_t flags, uint32_t indent);

/* Checks jt_to_json of `json`, parsed with `parse_flags`. */
void expect_rewritten(const char *json, uint32_t parse_flags, uint32_t flags, uint32_t indent,
                      const char *expected);

/* A jt_write_fn that appends to a `text`. */
jt_write_fn collect;

jt_write_options write_options(uint32_t flags, uint32_t indent);

/* The text must be valid, and outlive the document. */
jt_doc *parse_with(const char *json, uint32_t flags);

#endif
