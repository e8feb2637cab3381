/*
 * What a stream gives, as a line of text for each call, and what it should give by a plain model:
 *
 *     ok OFFSET LINE TEXT
 *     bad OFFSET LINE: STATUS at OFFSET LINE:COLUMN
 *
 * On the way, each value is checked against the scalar kernel's parse of the record's text.
 */
#ifndef TESTS_STREAM_TRANSCRIPT_H
#define TESTS_STREAM_TRANSCRIPT_H

#include "jtape/stream.h"
#include "support/rng.h"
#include "support/text.h"

/* Appends until the stream has no record to give, and returns JT_NEED_INPUT or JT_END. */
jt_status transcribe(jt_stream *stream, const jt_stream_options *opt, text *out);

/* All of these are for text_free. */
text transcript_of_memory(jt_str input, const jt_stream_options *opt);
text transcript_of_file(jt_str input, const jt_stream_options *opt);

/* In chunks of `most` bytes, or of up to that if `r` is set. Each is freed as early as it may be.
 */
text transcript_of_pushes(jt_str input, const jt_stream_options *opt, rng *r, size_t most);

/* Cuts at each newline, or parses one value after another, with the scalar kernel. */
text transcript_of_model(jt_str input, const jt_stream_options *opt);

/* NULL if they are the same, or else the first lines that differ. Frees `actual`. */
const char *transcript_difference(text actual, const text *expected);

#endif
