/* What each contender of the service benchmark is given. */
#ifndef BENCH_SERVICE_SERVICE_H
#define BENCH_SERVICE_SERVICE_H

#include "bench/support/bench.h"

#include <jtape.h>

enum { MOST_ALIVE = 64 };

typedef struct traffic {
    const corpus_text *texts;
    size_t count; /* a multiple of `alive` */
    size_t longest;
    const jt_options *opt; /* a peer takes only their allocator */
    size_t alive;          /* it parses this many, and then frees them all */
    void *memory;          /* to reuse, from the contender's own function */
    uint64_t sum;          /* of what the last run has read, for contenders to agree on */
} traffic;

/* Each takes a traffic. A handler parses an order, looks up 13 fields, and frees it. */
void jtape_handle(void *context);
void jtape_inline_handle(void *context);
void yyjson_handle(void *context);
void yyjson_parse_fresh(void *context);
void yyjson_parse_reused(void *context);

/* For free(). */
void *yyjson_new_pool(size_t longest);

#endif
