/* The parts of the GPU benchmark. */
#ifndef BENCH_GPU_GPU_BENCH_H
#define BENCH_GPU_GPU_BENCH_H

#include "bench/support/bench.h"

#ifdef __cplusplus
extern "C" {
#endif

/* bare.c: the device without the scheduler around it, through a context of its own. */
void bare_open(void);
void bare_compare_bus(bench *b);
bench_contender bare_kernels(const corpus_text *text);

/* cold.c: a new process for each parse. This one must not have loaded the plugin. */
void cold_compare(bench *b, const char *input, const corpus_text *text, uint32_t threads);

/* documents.c: whole parses with the device started. `pinned` has the same bytes as `text`. */
void documents_compare(bench *b, const char *input, const corpus_text *text,
                       const corpus_text *pinned, uint32_t threads);
#define DOCUMENT_WORKLOADS 4

/* simdjson.cpp: its stage 1 and its document, with the memory reused. One text at a time. */
void simdjson_open(bench *b);
bench_contender simdjson_index(const corpus_text *text);
bench_contender simdjson_document(const corpus_text *text);

#ifdef __cplusplus
}
#endif

#endif
