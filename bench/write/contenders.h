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

/*
 * Parses *len bytes, and either adds a member to the first object or sets the first scalar. Returns
 * the new text, for free(), and sets *len.
 */
typedef char *forward_fn(const char *json, size_t *len, bool adds);
forward_fn yyjson_forward;

void compare_forwarding(bench *b, const bench_input *input, bool adds);

/* `jtape min` and `jq -c .` as whole processes, on each input and on a few large ones. */
void compare_commands(bench *b, const char *jtape, const bench_input *inputs, size_t count);

#endif
