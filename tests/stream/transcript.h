/*
 * What a stream gives, as a line of text for each call, and what it should give by a plain model:
 *
 *     ok OFFSET LINE TEXT
 *     ok OFFSET LINE KEY=TEXT                        a member, under `elements`
 *     bad OFFSET LINE: STATUS at OFFSET LINE:COLUMN
 *     bad: STATUS at OFFSET LINE:COLUMN, MESSAGE     under `elements`, and from a check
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

/* The same by jt_stream_run, whose JT_OK is given as JT_END. `opt` and `out` outlive the job. */
jt_status transcribe_job(jt_stream *stream, const jt_stream_options *opt, text *out);

/* All of these are for text_free. */
text transcript_of_memory(jt_str input, const jt_stream_options *opt);
text transcript_of_file(jt_str input, const jt_stream_options *opt);

/* In chunks of `most` bytes, or of up to that if `r` is set. */
text transcript_of_pushes(jt_str input, const jt_stream_options *opt, rng *r, size_t most);

typedef enum source_kind { FROM_MEMORY, FROM_FILE, FROM_CHUNKS, FROM_FUNCTION } source_kind;

typedef struct source {
    source_kind kind;
    bool checks;  /* with jt_stream_check, whose transcript is "ok" or its error */
    size_t first; /* the first chunk's size, or 0 for that of any other */
    size_t most;  /* in a chunk, or from one call of the read function */
    rng *sizes;
    bool as_job; /* with jt_stream_run */
} source;

text transcript_of(jt_str input, const jt_stream_options *opt, const source *from);

/*
 * By the scalar kernel: it cuts at each newline, parses one value after another, or walks to the
 * elements. It does not know JSON text sequences.
 */
text transcript_of_model(jt_str input, const jt_stream_options *opt);

/* What a check should give, by jt_parse. */
text transcript_of_parse(jt_str input, const jt_stream_options *opt);

/* For the models. */
jt_options scalar_options(const jt_stream_options *opt);
void add_record(text *out, const jt_record *record);
void add_error(text *out, size_t offset, size_t line, const jt_error *err);
void add_documents_error(text *out, const jt_error *err);

/* NULL if they are the same, or else the first lines that differ. Frees `actual`. */
const char *transcript_difference(text actual, const text *expected);

#endif
