/* The caller's allocator behind a lock, for documents that are filled side by side. */
#ifndef JT_STREAM_LOCKED_ALLOCATOR_H
#define JT_STREAM_LOCKED_ALLOCATOR_H

#include <pthread.h>

#include "jtape.h"

typedef struct jt_locked_allocator {
    jt_allocator outer; /* the one to call */
    jt_allocator inner;
    pthread_mutex_t lock;
} jt_locked_allocator;

/* `a` must not move afterwards. */
void jt_locked_allocator_init(jt_locked_allocator *a, const jt_allocator *inner);

#endif
