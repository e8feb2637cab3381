#ifndef BENCH_THREADS_BANDWIDTH_H
#define BENCH_THREADS_BANDWIDTH_H

#include "bench/support/bench.h"

#define MAX_THREAD_COUNTS 16

/* Reads and copies a text on each of these numbers of threads: what no parser can outrun. */
void compare_bandwidth(bench *b, corpus_text text, const unsigned *threads, size_t count);

#endif
