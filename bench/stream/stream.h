/* The parts of the benchmark of streams. */
#ifndef BENCH_STREAM_STREAM_H
#define BENCH_STREAM_STREAM_H

#include "bench/support/bench.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One pass over a text of records. The parsers must agree on the two counts. */
typedef struct pass {
    corpus_text text;
    uint32_t threads;
    const char *elements; /* for jtape; NULL for lines */
    size_t batch;         /* for simdjson; 0 for its default */
    size_t records;
    size_t children; /* of the records' roots */
} pass;

void jtape_stream_run(void *a_pass);

/* bench_compare, for contenders whose contexts are passes, once they agree. */
void compare_passes(bench *b, const char *workload, const bench_input *input, bench_contender *list,
                    size_t count);

/* The records of a text of lines as the elements of an array, for free. */
corpus_text as_array(corpus_text lines);

/* The elements of that array, against the lines. */
void compare_elements(bench *b, const bench_input *input);

/* `jtape check` on an array of copies of a document, against a parse of all of it. */
void compare_check(bench *b, const char *jtape, const bench_input *input, size_t bytes);

void simdjson_lines_open(bench *b);
void simdjson_lines_run(void *a_pass);

/* `jtape get --lines` against jq, both printing one string of each record. */
void compare_commands(bench *b, const char *jtape, const bench_input *input);

/* Notes the most memory that `jtape get` holds while `bytes` of lines, or of an array, are piped.
 */
void measure_pipe(bench *b, const char *jtape, const bench_input *input, size_t bytes, bool array);

#ifdef __cplusplus
}
#endif

#endif
