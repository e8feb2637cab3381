/* The writers that are timed. */
#ifndef BENCH_WRITE_CONTENDERS_H
#define BENCH_WRITE_CONTENDERS_H

#include "bench/support/bench.h"

/* Each writes a parsed document to a fresh block of memory, for free(). */
typedef struct writer_under_test {
    const char *name;
    void *(*parse)(const char *json, size_t len);
    char *(*write)(const void *doc, bool indented, size_t *len); /* by two spaces */
    void (*free)(void *doc);
} writer_under_test;

extern const writer_under_test yyjson_writer;

/* `jtape min` and `jq -c .` as whole processes, on each input and on a few large ones. */
void race_commands(bench *b, const char *jtape, const bench_input *inputs, size_t count);

#endif
