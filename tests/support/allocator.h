/* An allocator that counts, aborts on a wrong size or a foreign block, and fails on request. */
#ifndef SUPPORT_ALLOCATOR_H
#define SUPPORT_ALLOCATOR_H

#include "jtape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Not thread-safe, on purpose: the library promises never to call it from two threads at once. */
typedef struct counter {
    jt_allocator allocator; /* for jt_options; set its `reallocate` to NULL to test without */
    size_t calls;           /* to allocate and reallocate, refused ones too */
    size_t fail_at;         /* refuse the call that brings `calls` to this; 0 for none */
    bool keep_failing;      /* and every call after it */
    size_t refusals;
    size_t blocks; /* held now: a leak if not 0 at the end */
    size_t bytes;  /* held now */
    size_t peak;   /* of `bytes` */
} counter;

/* `c` must not move afterwards. */
void counter_init(counter *c);

/* The default options, with this allocator. */
jt_options counter_options(const counter *c);

#ifdef __cplusplus
}
#endif

#endif
