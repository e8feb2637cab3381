/* The parts of the JSON Lines benchmark. */
#ifndef BENCH_STREAM_STREAM_H
#define BENCH_STREAM_STREAM_H

#include "bench/support/bench.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One pass over a text of lines. The parsers must agree on the two counts. */
typedef struct pass {
    corpus_text text;
    uint32_t threads;
    size_t batch; /* for simdjson; 0 for its default */
    size_t records;
    size_t children; /* of the records' roots */
} pass;

void simdjson_lines_open(bench *b);
void simdjson_lines_run(void *a_pass);

/* `jtape get --lines` against jq, both printing one string of each record. */
void race_commands(bench *b, const char *jtape, const bench_input *input);

/* Notes the most memory that `jtape get --lines` holds while `bytes` go through a pipe. */
void measure_pipe(bench *b, const char *jtape, const bench_input *input, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
