/*
 * A contender that runs in a process of its own. Allocating trees is most of the time here, and
 * contenders that share a heap each pay for the disorder in which the other leaves its free lists.
 */
#ifndef BENCH_SHIMS_WORKER_H
#define BENCH_SHIMS_WORKER_H

#include <sys/types.h>

#include "bench/support/bench.h"

typedef struct worker {
    pid_t pid;
    int socket;
    double seconds; /* of the last run */
} worker;

/* Forks, and returns a contender that has the child do the runs of `local`, one at a time. */
bench_contender worker_start(worker *w, const bench_contender *local);

void worker_stop(const worker *w);

#endif
